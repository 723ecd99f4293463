import { h } from "./dom.js";
import { emblem } from "./games.js";
import { counted, listed, STATUS, when } from "./words.js";

/** What the table wants of her most. @param {Api["TableSummary"]} table */
export const callTo = (table) =>
  table.my_notice ? "Still there?" : table.my_veto ? "A vote" : table.my_question && "Your turn";

/** Tables as links, with those that wait for me first. @param {Api["TableSummary"][]} tables */
export function tableList(tables) {
  const rank = (/** @type {Api["TableSummary"]} */ table) =>
    callTo(table) ? 0 : table.my_turn ? 1 : table.ended_at ? 3 : 2;
  return h("ul.table-list", tables.toSorted((a, b) => rank(a) - rank(b)).map(entry));
}

/** @param {Api["TableSummary"]} table */
function entry(table) {
  const call = callTo(table);
  return h(
    "li",
    { key: table.id },
    h(
      "a",
      { href: `#/table/${table.id}`, class: { awaited: call } },
      emblem(table.game),
      h(
        "span.grow",
        h("strong", table.name),
        h("small", company(table) || "Nobody seated yet", " · ", when(table.created_at)),
      ),
      h(
        "span.badge",
        { class: { lit: call } },
        call || (table.my_turn ? "In your hands" : STATUS[table.status]),
      ),
    ),
  );
}

/** @param {Api["TableSummary"]} table */
function company(table) {
  const people = table.seats.flatMap((seat) => seat.player?.name ?? []);
  const bots = table.seats.filter((seat) => seat.bot).length;
  return listed(bots ? [...people, counted(bots, "bot")] : people);
}

/** Ended tables, as links to their replays. @param {Api["TableSummary"][]} tables */
export const matchList = (tables) => h("ul.table-list.matches", tables.map(match));

/** @param {Api["TableSummary"]} table */
function match(table) {
  const won = table.you && table.outcome?.winners.includes(table.you.seat);
  const notes = [company(table), when(table.ended_at ?? table.created_at), table.seeded && "Practice dice"];
  return h(
    "li",
    { key: table.id },
    h(
      "a",
      { href: `#/replay/${table.id}` },
      emblem(table.game),
      h(
        "span.grow",
        h("strong", table.name),
        table.outcome && h("span.outcome", table.outcome.text),
        h("small", notes.filter(Boolean).join(" · ")),
      ),
      won && h("span.badge.good", "You won"),
      !table.outcome && h("span.badge", STATUS[table.status]),
    ),
  );
}
