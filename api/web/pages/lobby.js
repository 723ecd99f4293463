// #/ : the games, my tables, and the public ones.
import { takeSeat } from "../evidence/shares.js";
import { button, form } from "../lib/actions.js";
import { post } from "../lib/api.js";
import { loadOpenTables } from "../lib/awaited.js";
import { h } from "../lib/dom.js";
import { tick } from "../lib/fields.js";
import { catalogue, emblem } from "../lib/games.js";
import { follow, serially } from "../lib/live.js";
import { remember } from "../lib/memory.js";
import { ensurePlayer, newcomerFields } from "../lib/newcomer.js";
import { act } from "../lib/notices.js";
import { loadOffers, offerList } from "../lib/offers.js";
import { everything } from "../lib/paging.js";
import { codeReminder } from "../lib/recovery-code.js";
import { session } from "../lib/session.js";
import { tableList } from "../lib/table-list.js";
import { NOTICE } from "../table/terms.js";

const PAGE = 12;
const GOOD_COMPANY = 3;

/** The roles that one person can take with bots in all the others. @param {Api["GameInfo"]} game */
function soloRoles({ roles }) {
  return roles.filter((mine) => roles.every((role) => role.has_bot || role.min <= Number(role === mine)));
}

/** @param {Api["GameInfo"]} game @param {Api["RoleInfo"]} mine @param {Fields} options */
async function playWithBots(game, mine, options) {
  await ensurePlayer();
  /** @type {View} */
  const view = await post("/v1/tables", { game: game.id, notice_seconds: NOTICE.live, options });
  const { id } = view;
  await takeSeat(view, { role: mine.id });
  for (const role of game.roles.filter((role) => role.has_bot)) {
    const wanted = role.max > GOOD_COMPANY ? Math.max(role.min, GOOD_COMPANY) : role.min;
    for (let count = Number(role === mine); count < wanted; count++) {
      await post(`/v1/tables/${id}/commands`, { type: "table.add_bot", role: role.id });
    }
  }
  await post(`/v1/tables/${id}/commands`, { type: "table.start" });
  location.hash = `#/table/${id}`;
}

/** @param {Api["GameInfo"]} game @param {boolean} isNew Whether she has no table of this game. */
function gameCard(game, isNew) {
  const roles = soloRoles(game);
  const offersGentle = /** @type {JsonSchema} */ (game.options).properties?.bots?.enum?.includes("gentle");
  const bots = remember(`bots ${game.id}`, { gentle: isNew });
  const options = offersGentle && bots.gentle ? { bots: "gentle" } : {};
  const quickStart = (/** @type {Api["RoleInfo"]} */ role) =>
    button(game.roles.length > 1 ? `Play ${role.id} with bots` : "Play with bots", {
      class: "primary",
      onclick: (/** @type {Fields} */ event) =>
        event.target.form.reportValidity() && act(() => playWithBots(game, role, options)),
    });
  return h(
    "article.game-card",
    { "aria-label": game.title },
    emblem(game.id),
    h(
      "div",
      h("h2", game.title),
      h("p.hint", `${game.min_seats} to ${game.max_seats} players · by ${game.author}`),
    ),
    h(
      "div.starts",
      roles.map(quickStart),
      offersGentle &&
        tick("Gentle bots, for a first game", bots.gentle, (gentle) => Object.assign(bots, { gentle })),
      h("a.button", { href: `#/new/${game.id}` }, "Set a table for friends"),
    ),
    h("p.summary", game.summary),
  );
}

/** The newest `count` tables that are `wanted`, and whether there are more. @param {Fields} filter @param {number} count @param {(table: Api["TableSummary"]) => boolean} [wanted] */
async function newest(filter, count, wanted = () => true) {
  const enough = (/** @type {Api["TableSummary"][]} */ found) => found.filter(wanted).length > count;
  const found = (
    await everything("/v1/tables", { ...filter, limit: Math.min(count + 1, 100) }, enough)
  ).filter(wanted);
  return { items: found.slice(0, count), more: found.length > count };
}

/** All her open tables, then the latest of her ended ones and of the others' open ones. @param {number} count */
async function loadTables(count) {
  const own = await loadOpenTables();
  const hers = new Set(own.map(({ id }) => id));
  const other = (/** @type {Api["TableSummary"]} */ { id }) => !hers.has(id);
  const [offers, ended, open] = await Promise.all([
    loadOffers(),
    session.player
      ? newest({ mine: true, ended: true }, count - Math.min(own.length, PAGE), other)
      : { items: [], more: false },
    newest({ ended: false }, count, other),
  ]);
  return { offers, mine: [...own, ...ended.items], open: open.items, more: ended.more || open.more };
}

/** Enter in her name makes her a player, and moves on to the games. */
async function introduce() {
  if (await act(ensurePlayer))
    /** @type {HTMLElement | null} */ (document.querySelector(".starts > *"))?.focus();
}

/** @param {Page} page */
export async function open({ signal }) {
  let count = PAGE;
  let [games, tables, reminder] = await Promise.all([catalogue(), loadTables(count), codeReminder()]);
  const refresh = serially(async () => {
    tables = await loadTables(count);
  });
  follow({
    stream: () => session.player && { path: "/v1/stream", query: { start: "now" } },
    refresh,
    signal,
  });
  const showMore = () => {
    count += PAGE;
    return act(refresh);
  };
  const section = (/** @type {string} */ heading, /** @type {Api["TableSummary"][]} */ items) =>
    items.length > 0 && h("section.stack", h("h2.rule", heading), tableList(items));

  return () => [
    h(
      "div.hero",
      { class: { brief: tables.mine.length > 0 } },
      h("h1", session.player ? `Good evening, ${session.player.name}` : "The bell has rung. Come and play."),
      h("p", "Games of nuns, secrets and monsters, with a referee who never peeks."),
    ),
    h(
      "div.lobby",
      offerList(tables.offers, refresh),
      section("My tables", tables.mine),
      reminder?.(),
      form(
        introduce,
        {},
        newcomerFields(button("Go on")),
        tables.mine.length > 0 && h("h2.rule", "Begin another"),
        h(
          "div.game-cards",
          games.map((game) => gameCard(game, !tables.mine.some((table) => table.game === game.id))),
        ),
      ),
      section("Open tables", tables.open),
      tables.more && h("div", button("Show older tables", { onclick: showMore })),
    ),
  ];
}
