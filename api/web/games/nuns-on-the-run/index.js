import { h } from "../../lib/dom.js";
import { board } from "./board.js";
import { chartOf } from "./chart.js";
import { guardPlanner } from "./guard-planner.js";
import { guardRoster, night, noviceRoster } from "./night.js";
import { novicePlanner } from "./novice-planner.js";
import { legend, publicMarks } from "./pieces.js";
import { reveal } from "./reveal.js";
import { errand, ownLog, ownMarks } from "./sheet.js";
import { tabletopMap } from "./tabletop-map.js";

export { prepare } from "./chart.js";
export { help } from "./help.js";
export { optionFields } from "./options.js";

/** @param {Table<Api["NotrView"]>} table */
export function render(table) {
  const chart = chartOf(table.view);
  const { me, turn, watched } = table.view.state;
  if (!turn) return lobby(table);
  const planner = me ? novicePlanner(table, chart, me) : guardPlanner(table, chart);
  const truth = reveal(table, chart);
  const own = me && !truth ? ownMarks(table, chart, me) : null;
  const layers = [publicMarks(table, chart, truth?.placed), own, truth?.layer, planner?.layer];
  return h(
    "div.notr-table",
    h(
      "div.notr-play",
      h("div.notr-map", night(table), board(chart, watched, layers), legend(Boolean(me || truth))),
      h(
        "div.notr-hand.stack",
        { tabindex: -1 },
        planner?.panel,
        truth?.panel,
        !truth && (me ? errand(table, chart, me) : noviceRoster(table, chart)),
      ),
      h(
        "div.notr-notes.stack",
        truth ? truth.logs : me && [ownLog(me), noviceRoster(table, chart)],
        guardRoster(table, chart),
        tabletopMap(table),
      ),
    ),
  );
}

/** @param {Table} table */
export function lobby(table) {
  const chart = chartOf(table.view);
  return h("section.stack", h("h2.rule", chart.map.name), board(chart, [], []), tabletopMap(table));
}
