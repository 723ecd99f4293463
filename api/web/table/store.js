// One table's view and story, kept current.
import { takeSeat } from "../evidence/shares.js";
import { Witness } from "../evidence/witness.js";
import { get, Problem, post } from "../lib/api.js";
import { loadGame, tableOf } from "../lib/games.js";
import { follow, serially } from "../lib/live.js";
import { ensurePlayer } from "../lib/newcomer.js";
import { act, explain, notify } from "../lib/notices.js";

/** @param {string} id @param {string | undefined} invite @param {AbortSignal} signal @param {(view: View) => void} changed */
export async function openTable(id, invite, signal, changed) {
  const path = `/v1/tables/${encodeURIComponent(id)}`;
  /** @type {View} */
  let view = await get(path, { invite });
  /** @type {FeedEvent[]} */
  let events = [];
  const [game, witness] = await Promise.all([loadGame(view.game), Witness.open(view, invite)]);

  /** Shows `next` together with the events that led to it. @param {View} next @returns {Promise<void>} */
  async function show(next) {
    let story = next.feed === view.feed ? events.slice(0, next.cursor) : [];
    while (story.length < next.cursor) {
      const limit = Math.min(next.cursor - story.length, 1000);
      const page = await get(`${path}/events`, { after: story.length, limit, invite });
      if (page.feed !== next.feed || !page.events.length) return show(await get(path, { invite }));
      story = story.concat(page.events);
    }
    await game.prepare(next, invite);
    [view, events] = [next, story];
    witness.see(view, events);
    changed(view);
  }

  /** @param {unknown} error */
  function refused(error) {
    if (signal.aborted) return;
    if (error instanceof Problem && error.status === 404) {
      notify("You are no longer at that table.", true);
      location.hash = "#/";
    } else notify(explain(error));
  }

  await show(view);
  const refresh = serially(async () => show(await get(path, { invite })));
  const ended = () => view.status === "finished" || view.status === "abandoned";
  const stream = () => (ended() ? null : { path: `${path}/stream`, query: { after: view.cursor, invite } });
  const reconnect = follow({ stream, refresh, signal, refused });

  /** @param {Fields} command */
  const send = (command) =>
    act(async () => {
      await witness.before(command);
      await post(`${path}/commands`, command);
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
