// A guard's turn: choosing among the paths that her patrol, or an alert, allows.
import { button, offered } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { capital, counted } from "../../lib/words.js";
import { pathsFrom } from "./chart.js";
import { chip, chipRow, commit, draftKey, radio, route, samePath } from "./controls.js";
import { hint } from "./hints.js";
import { news } from "./news.js";
import { figure, habit, icon, trail } from "./shapes.js";

/** @typedef {{action: Action, way: Api["NotrGuardRoute"]}} Move */

/** @param {Action} action @returns {Move[]} */
const movesOf = (action) => action.help.routes.map((/** @type {Move["way"]} */ way) => ({ action, way }));

/** @param {Action} action */
const usual = (action) =>
  movesOf(action).find(({ way }) => samePath(way.path, action.command.path)) ?? movesOf(action)[0];

/** @param {Move} move */
const draftOf = ({ action, way }) => ({
  label: action.label,
  card: action.command.card,
  index: action.help.routes.indexOf(way),
  detour: 0,
});

/** @param {Move["way"]} way */
const deed = ({ pace, space }) => (pace === "stand" ? `Stay on ${space}` : `${capital(pace)} to ${space}`);

/**
 * @param {Table<Api["NotrView"]>} table @param {import("./chart.js").Chart} chart
 * @returns {import("./controls.js").Planner | null}
 */
export function guardPlanner(table, chart) {
  const { view } = table;
  const all = offered(view, "notr.guard");
  const due = view.state.guards.filter(({ guard }) => all.some(({ command }) => command.guard === guard));
  if (!due.length) return null;
  const turn = remember(draftKey(view), { guard: "" });
  const guard = due.find((each) => each.guard === turn.guard) ?? due[0];
  const actions = all.filter(({ command }) => command.guard === guard.guard);

  // The other guard may take a card meanwhile, so the draft is looked up afresh among the offers.
  const draft = remember(`${draftKey(view)} ${guard.guard}`, draftOf(usual(actions[0])));
  const kept = actions.find(({ label }) => label === draft.label);
  const { action, way } = kept ? movesOf(kept)[draft.index] : usual(actions[0]);
  const choose = (/** @type {Move} */ move) => Object.assign(draft, draftOf(move));
  const moves = [action, ...actions.filter((other) => other !== action)].flatMap(movesOf);
  const pick = (/** @type {number} */ space) => {
    const move = moves.find((each) => each.way.space === space);
    if (move) choose(move);
  };
  const paths = action.help.card ? [way.path] : waysRound(chart, guard, way);
  const path = paths[draft.detour % paths.length];
  const detour = () => {
    draft.detour += 1;
  };

  const panel = h(
    "section.panel.lit.stack.notr-planner",
    { "aria-label": "Your move" },
    news(table),
    h("h2.row", icon(figure(habit(guard.guard))), `The ${capital(guard.guard)}`),
    h(
      "div",
      { role: "status" },
      kept
        ? [
            h("p.notr-route", route([guard.space, ...path])),
            h(
              "p.notr-outlook",
              `She will see ${counted(way.sees.length, "space")}, ringed with dashes.`,
              way.pace === "run" &&
                view.state.numbers.run_sight_percent < 100 &&
                " A run shortens her sight.",
            ),
          ]
        : h(
            "p.warning",
            `The other guard has taken a card, and card ${draft.card} is no longer free. Choose her move again.`,
          ),
    ),
    kept &&
      button(deed(way), {
        class: "primary notr-go",
        onclick: () => commit(table, { ...action.command, path }),
      }),
    hint(table),
    h(
      "fieldset.notr-options",
      h("legend.eyebrow", "Duty"),
      actions.map((each) =>
        radio(
          "notr-duty",
          each === kept,
          () => choose(usual(each)),
          capital(each.label.replace(/^\w+: /, "")),
        ),
      ),
    ),
    chipRow(
      "Stop on",
      movesOf(action).map((move) =>
        chip(
          [move.way.space, " ", h("small", move.way.pace)],
          `${move.way.space} ${move.way.pace}, ${chart.spaces[move.way.space].room}, by ${route([guard.space, ...move.way.path])}`,
          () => choose(move),
          { "aria-current": Boolean(kept) && move.way === way },
        ),
      ),
    ),
    paths.length > 1 &&
      h("button", { type: "button", "data-repeats": true, onclick: detour }, "Go another way"),
    due.map(
      (other) =>
        other !== guard &&
        h(
          "button.quiet",
          { type: "button", onclick: () => Object.assign(turn, { guard: other.guard }) },
          `Move the ${capital(other.guard)} first`,
        ),
    ),
  );
  const card = action.help.card?.path ?? [];
  const layer = {
    lines: kept && [
      trail(chart, [action.command.card ? card : []], "notr-patrol notr-offered"),
      trail(chart, [[guard.space, ...path]], "notr-plan"),
    ],
    looks: {
      "notr-open": moves.map((move) => move.way.space),
      "notr-foreseen": kept ? way.sees : [],
      "notr-chosen": kept ? [way.space] : [],
    },
    focus: guard.space,
    pick,
  };
  return { panel, layer };
}

/**
 * She catches whoever she walks through, so the way matters. Routes list one for each stop and pace; this
 * adds the others of its length, for a guard who is free to investigate.
 * @param {import("./chart.js").Chart} chart @param {Api["NotrGuard"]} guard @param {Move["way"]} way
 */
function waysRound(chart, guard, way) {
  const others = pathsFrom(chart, guard.space, guard.alerts?.length ? way.path.length : 0).filter(
    (path) =>
      path.at(-1) === way.space &&
      !samePath(path, way.path) &&
      !path.some((id) => chart.map.cells.includes(id)),
  );
  return [way.path, ...others];
}
