// What has happened since her last move, to set beside her next one.
import { h } from "../../lib/dom.js";
import { capital, listed } from "../../lib/words.js";

/** @typedef {Table<Api["NotrView"]>} NotrTable @typedef {{turn: number, text: string, tone?: string}} Item */

/** @type {Record<string, string>} */
const TONES = {
  took_key: "notr-good",
  took_wish: "notr-good",
  caught: "notr-bad",
  caught_in_sight: "notr-bad",
  walked_into: "notr-bad",
  lost_wish: "notr-bad",
};

/** @param {FeedEvent} event */
const mattersToGuards = ({ type, data }) =>
  type === "notr.caught" ||
  type === "notr.returned" ||
  (type === "notr.guard_moved" && data.timed_out) ||
  (type === "notr.seen" && data.guards.length > 0) ||
  (type === "notr.listened" && data.heard.length > 0);

/** From the end of the last guards' phase in which she moved. @param {NotrTable} table @returns {Item[]} */
function guardNews({ events, view, name }) {
  const { turn: now, phase } = view.state;
  let turn = 0;
  /** @type {Item[]} */
  let items = [];
  for (const event of events) {
    const { type, data } = event;
    const heard = data.noises?.map(
      (/** @type {Api["NotrHeard"]} */ each) => `${name(each.seat)} on ${each.space}`,
    );
    const text = heard ? `The ${capital(data.guard)} hears ${listed(heard)}.` : event.text;
    if (type === "notr.phase_began") turn = data.turn;
    const hers = type === "notr.guard_moved" && data.seat === view.you?.seat && !data.timed_out;
    if (hers && (turn < now || phase !== "guards")) items = [];
    if (mattersToGuards(event)) items.push({ turn, text, tone: type === "notr.caught" ? "notr-good" : "" });
  }
  return items.filter((item) => item.turn >= now - 2);
}

/** @param {NotrTable} table */
export function news(table) {
  const { you, state } = table.view;
  /** @type {Item[]} */
  const items =
    state.me?.news.map((each) => ({ ...each, tone: TONES[each.kind] })) ?? (you ? guardNews(table) : []);
  const turns = [...new Set(items.map(({ turn }) => turn))];
  return (
    items.length > 0 &&
    h(
      "section.notr-news",
      { "aria-label": "Since your last move" },
      h("p.eyebrow", "Since your last move"),
      h(
        "ul",
        turns.map((turn) =>
          h(
            "li",
            h("strong", `Turn ${turn}.`),
            items.map((item) => item.turn === turn && [" ", h("span", { class: item.tone }, item.text)]),
          ),
        ),
      ),
    )
  );
}
