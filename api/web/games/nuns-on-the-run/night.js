// The public state in words: the hour, the guards and what is known of each novice.
import { h } from "../../lib/dom.js";
import { capital, counted, listed } from "../../lib/words.js";
import { place } from "./chart.js";
import { route } from "./controls.js";
import { cardOf } from "./pieces.js";
import { figure, habit, icon, livery } from "./shapes.js";

/** @typedef {import("./chart.js").Chart} Chart @typedef {Table<Api["NotrView"]>} NotrTable */

/** @type {Record<string, string>} */
const CLUES = {
  cell: "In bed:",
  noise: "A noise on",
  seen: "Seen on",
  vanished: "Vanished from",
  caught: "Caught on",
};

/** A candle goes out for each turn. @param {NotrTable} table */
export function night(table) {
  const { turn, last_turn, phase, part, catches, guards_win, novices } = table.view.state;
  const stage =
    phase === "over"
      ? "The night is over"
      : `The ${phase} move${phase === "novices" && part > 1 ? " again" : ""}`;
  const held = novices.filter(({ status }) => status === "caught").length;
  const sofar =
    guards_win === "catch_total"
      ? `Catches: ${catches} of ${novices.length + 1}`
      : `Caught now: ${held} of ${novices.length}`;
  const tally = phase === "over" ? counted(catches, "catch", "catches") : sofar;
  return h(
    "div.notr-night",
    h("p", h("strong", `Turn ${turn} of ${last_turn}`), h("small", stage)),
    h(
      "div.notr-candles",
      { "aria-hidden": true },
      Array.from({ length: last_turn }, (_, index) => h("i", { class: { "notr-out": index + 1 < turn } })),
    ),
    h("span.badge", { class: { bad: held > 0 } }, tally),
  );
}

/** @param {NotrTable} table @param {Chart} chart */
export function guardRoster(table, chart) {
  const { guards, watched } = table.view.state;
  return h(
    "section.panel.stack",
    h("h2", "The guards"),
    h(
      "ul.notr-rosters",
      guards.map((each) => guard(table, chart, each)),
    ),
    h("p.hint", `In their sight: ${watched.join(", ")}.`),
    deck(table, chart),
  );
}

/** @param {NotrTable} table @param {Chart} chart */
export function noviceRoster(table, chart) {
  const { novices, tokens } = table.view.state;
  const lying = tokens.map(
    ({ kind, seat, space }) =>
      `${table.name(seat)} ${kind === "noise" ? "made a noise on" : "vanished from"} ${space}`,
  );
  return h(
    "section.panel.stack",
    h("h2", "What the guards know"),
    h(
      "ul.notr-rosters",
      novices.map((each) => novice(table, chart, each)),
    ),
    lying.length > 0 && h("p.hint", `Tokens: ${listed(lying)}.`),
  );
}

/** @param {VNode} shape @param {string} name @param {Child} badge @param {(string | false | undefined)[]} lines */
const entry = (shape, name, badge, lines) =>
  h(
    "li.notr-entry",
    icon(shape),
    h(
      "div.grow",
      h("div.spread", h("strong", name), badge),
      lines.map((line) => line && h("small", line)),
    ),
  );

/** @param {Api["NotrPatrol"]} card */
const cardName = ({ id, name }) => `Card ${id}${name ? `, ${name}` : ""}`;

/** @param {NotrTable} table @param {Chart} chart @param {Api["NotrGuard"]} guard */
function guard(table, chart, guard) {
  const card = cardOf(chart, guard);
  const { alerts = [], alerted_by = [], space, post } = guard;
  const causes = alerted_by.map(
    ({ cause, seat, space }) => `${cause === "seen" ? "saw" : "heard"} ${table.name(seat)} on ${space}`,
  );
  return entry(
    figure(habit(guard.guard)),
    `The ${capital(guard.guard)}`,
    alerts.length > 0 && h("span.badge.bad", `Alerted to ${alerts.join(", ")}`),
    [
      `On ${place(chart, space)}${guard.ran ? ", after a run" : ""}.${space === post ? "" : ` She left her patrol on ${post}.`}`,
      causes.length > 0 && `She ${listed(causes)}.`,
      card ? `${cardName(card)}: ${route(card.path.slice(guard.place))}` : "No patrol card yet.",
    ],
  );
}

/** @param {NotrTable} table @param {Chart} chart @param {Api["NotrNovice"]} novice */
function novice(table, chart, { seat, cell, clue, status, ready, space }) {
  const choosing = table.view.state.phase === "novices";
  const badge =
    status === "caught"
      ? h("span.badge.bad", "Caught")
      : choosing && h("span.badge", { class: { good: ready } }, ready ? "Ready" : "Choosing");
  const since = clue.paces_since ?? [];
  const paces =
    since.length > 6
      ? `${counted(since.length, "move")}, the last ${since.slice(-6).join(", ")}`
      : since.join(", ");
  return entry(figure(livery(table, seat)), table.name(seat), badge, [
    space
      ? `In view on ${place(chart, space)}.`
      : `${CLUES[clue.kind]} ${place(chart, clue.space)}${clue.turn ? `, in turn ${clue.turn}` : ""}.`,
    [!space && paces && `Since then: ${paces}.`, clue.kind !== "cell" && `Her cell is ${cell}.`]
      .filter(Boolean)
      .join(" "),
  ]);
}

/** @param {NotrTable} table @param {Chart} chart */
function deck(table, chart) {
  const used = table.view.state.used_cards;
  return h(
    "details",
    h("summary", "All patrol cards"),
    h(
      "ul.stack",
      chart.map.patrols.map((card) =>
        h(
          "li",
          h("div.spread", cardName(card), used.includes(card.id) && h("span.badge", "Used")),
          h("small", route(card.path)),
        ),
      ),
    ),
  );
}
