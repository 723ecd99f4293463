// One table's view and story, kept current.
import { takeSeat } from "../evidence/shares.js";
import { Witness } from "../evidence/witness.js";
import { get, Problem, post } from "../lib/api.js";
import { embedding } from "../lib/embedding.js";
import { loadGame, tableOf } from "../lib/games.js";
import { follow, serially } from "../lib/live.js";
import { ensurePlayer } from "../lib/newcomer.js";
import { act, explain, notify } from "../lib/notices.js";

/** In the lobby, a seat passed to her is taken by its role, so that she can commit to a share. @param {View} view */
function roleOnOffer({ status, actions, seats }) {
  const [offer, another] = actions.filter(({ type }) => type === "table.take_seat");
  return status === "lobby" && !another && seats.find(({ seat }) => seat === offer?.command.seat)?.role;
}

/** Why a private table has closed to her, as far as what she last saw of it tells. @param {View} view @param {FeedEvent[]} events */
function farewell({ you, status }, events) {
  if (!you) return "You are no longer at that private table. Its invite link lets you back in.";
  const offeredIt = events.some(
    ({ type, seat, data }) => type === "table.consented" && seat === you.seat && data.by_seat === seat,
  );
  if (offeredIt) return "Your seat has passed to its new player, so you have left that private table.";
  return status === "lobby"
    ? "The host has cleared your seat."
    : "You no longer have a seat at that private table.";
}

/** @param {string} id @param {string | undefined} invite @param {AbortSignal} signal @param {(view: View) => void} changed */
export async function openTable(id, invite, signal, changed) {
  const path = `/v1/tables/${encodeURIComponent(id)}`;
  /** @type {View} */
  let view = await get(path, { invite });
  /** @type {FeedEvent[]} */
  let events = [];
  const [game, witness] = await Promise.all([loadGame(view.game), Witness.open(view, invite)]);

  /**
   * Shows `next` together with the events that led to it. It fetches those that are not among `heard`.
   * @param {View} next @param {FeedEvent[]} heard @returns {Promise<void>}
   */
  async function show(next, heard = []) {
    let story = next.feed === view.feed ? events.slice(0, next.cursor) : [];
    for (const event of heard) if (event.n === story.length + 1) story.push(event);
    while (story.length < next.cursor) {
      const limit = Math.min(next.cursor - story.length, 1000);
      const page = await get(`${path}/events`, { after: story.length, limit, invite });
      if (page.feed !== next.feed || !page.events.length) return show(await get(path, { invite }));
      story = story.concat(page.events);
    }
    await game.prepare(next, invite);
    [view, events] = [{ ...next, free: game.isFree(next) }, story];
    witness.see(view, events);
    changed(view);
  }

  /** @param {unknown} error */
  function refused(error) {
    if (signal.aborted) return;
    if (error instanceof Problem && error.status === 404) {
      notify(farewell(view, events), true);
      location.hash = "#/";
    } else notify(explain(error));
  }

  await show(view);
  /** What the stream has brought and the page does not show yet. @type {{next: View, heard: FeedEvent[]} | undefined} */
  let news;
  let mustFetch = false;
  const update = serially(async () => {
    const [brought, fetching] = [news, mustFetch];
    [news, mustFetch] = [undefined, false];
    if (fetching) await show(await get(path, { invite }));
    else if (brought?.next.feed === view.feed && brought.next.cursor > view.cursor) {
      await show({ ...brought.next, invite: view.invite }, brought.heard);
    }
  });

  function refresh() {
    mustFetch = true;
    return update();
  }

  /** @param {View} next @param {FeedEvent[]} heard */
  function viewed(next, heard) {
    // A streamed view lacks the invite, which the table's own events can change.
    const managed = heard.some(({ type }) => type.startsWith("table.") && type !== "table.said");
    if (managed || next.feed !== view.feed) return refresh();
    news = { next, heard: [...(news?.heard ?? []), ...heard] };
    return update();
  }

  const query = () => ({ after: view.cursor, invite, view: "always", linger: true });
  const stream = () => ({ path: `${path}/stream`, query: query() });
  const reconnect = follow({ stream, refresh, viewed, signal, refused });

  /** Once she has left a private table only its invite shows it to her, so it goes into the page's address. */
  function keepInvite() {
    if (!view.invite || view.visibility === "public" || embedding) return;
    invite = witness.invite = view.invite;
    history.replaceState(null, "", `#/table/${view.id}?invite=${invite}`);
  }

  /** @param {Fields} command */
  const send = (command) =>
    act(async () => {
      await witness.before(command);
      if (command.type === "table.leave") keepInvite();
      const role = command.type === "table.take_seat" && roleOnOffer(view);
      await (role ? takeSeat(view, { role }) : post(`${path}/commands`, command));
      await refresh().catch(refused);
    });

  /** @param {Fields} seat */
  const sit = (seat) =>
    act(async () => {
      await ensurePlayer();
      await takeSeat(view, { invite, ...seat });
      await reconnect();
    });

  return { game, sit, witness, current: () => ({ ...tableOf(view, events, send), invite }) };
}
