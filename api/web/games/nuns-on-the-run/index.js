import { h } from "../../lib/dom.js";
import { board } from "./board.js";
import { chartOf } from "./chart.js";
import { guardPlanner } from "./guard-planner.js";
import { legend } from "./legend.js";
import { news } from "./news.js";
import { guardRoster, night, noviceRoster } from "./night.js";
import { novicePlanner } from "./novice-planner.js";
import { tableNumbers } from "./numbers.js";
import { guardDuties, publicMarks } from "./pieces.js";
import { playback } from "./playback.js";
import { reveal } from "./reveal.js";
import { errand, ownLog, ownMarks } from "./sheet.js";
import { tabletopMap } from "./tabletop-map.js";
import { possibleWishes } from "./wishes.js";

export { prepare } from "./chart.js";
export { help } from "./help.js";
export { optionFields } from "./options.js";

/** @param {Table<Api["NotrView"]>} table */
export function render(table) {
  const chart = chartOf(table.view);
  const { me, turn, watched, guards } = table.view.state;
  if (!turn) return lobby(table);
  const planner = me ? novicePlanner(table, chart, me) : guardPlanner(table, chart);
  const { beat, layer, tools, skip } = playback(table, chart);
  const truth = reveal(table, chart);
  const wishes = me || truth ? null : possibleWishes(chart);
  const own = me && (beat || !truth) ? ownMarks(table, chart, me, beat?.scene) : null;
  const pick = (/** @type {number} */ space) => {
    skip();
    planner?.layer.pick?.(space);
  };
  const layers = beat
    ? [publicMarks(table, undefined, beat), own, wishes?.layer, { ...layer, pick }]
    : [
        publicMarks(table, truth?.placed),
        truth?.placed.length ? null : guardDuties(table, chart),
        own,
        wishes?.layer,
        truth?.layer,
        planner?.layer,
      ];
  // The view tells what the guards see only from where they stand now.
  const lit = !beat || guards.every(({ guard, space }) => beat.scene.guards[guard] === space);
  const told = !planner && news(table);
  return h(
    "div.notr-table",
    h(
      "div.notr-play",
      h(
        "div.notr-map",
        night(table),
        board(chart, lit ? watched : [], layers, tools),
        legend(truth ? undefined : table.view.you?.role),
      ),
      h(
        "div.notr-hand.stack",
        { tabindex: -1, onpointerdown: beat && skip, onkeydown: beat && skip },
        planner?.panel ?? (told && h("div.panel", told)),
        truth?.panel,
        !truth && (me ? errand(table, chart, me) : noviceRoster(table, chart)),
      ),
      h(
        "div.notr-notes.stack",
        truth ? truth.logs : me && [ownLog(me), noviceRoster(table, chart)],
        guardRoster(table, chart),
        wishes?.panel,
        tableNumbers(table),
        tabletopMap(table),
      ),
    ),
  );
}

/** @param {Table<Api["NotrView"]>} table */
export function lobby(table) {
  const chart = chartOf(table.view);
  return [
    tableNumbers(table),
    h("section.stack", h("h2.rule", chart.map.name), board(chart, [], []), tabletopMap(table)),
  ];
}
