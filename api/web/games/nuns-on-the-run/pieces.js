// What everyone sees on the board.
import { capital } from "../../lib/words.js";
import { figure, habit, livery, token, trail } from "./shapes.js";

/** @typedef {import("./chart.js").Chart} Chart @typedef {import("./board.js").Layer} Layer */
/** @typedef {Table<Api["NotrView"]>} NotrTable */

/** @param {Chart} chart @param {Api["NotrGuard"]} guard */
export const cardOf = (chart, guard) => chart.map.patrols.find(({ id }) => id === guard.card);

/** @param {Api["NotrView"]} state @returns {import("./beats.js").Scene} */
const sceneOf = ({ guards, novices, tokens }) => ({
  guards: Object.fromEntries(guards.map(({ guard, space }) => [guard, space])),
  shown: Object.fromEntries(novices.map(({ seat, space }) => [seat, space ?? null])),
  caught: novices.filter(({ status }) => status === "caught").map(({ seat }) => seat),
  tokens,
});

/**
 * @param {NotrTable} table
 * @param {number[]} [placed] The seats whose figures another layer draws. Otherwise that is only one's own.
 * @param {import("./beats.js").Beat} [beat] A moment to show in place of the present.
 * @returns {Layer}
 */
export function publicMarks(table, placed, beat) {
  const { state } = table.view;
  const { guards, shown, caught, tokens } = beat?.scene ?? sceneOf(state);
  const others = state.novices.filter(({ seat, cell }) =>
    placed ? !placed.includes(seat) : cell !== state.me?.cell,
  );
  const marks = [
    ...Object.entries(guards).map(([guard, space]) => ({
      space,
      about: `The ${capital(guard)}`,
      shape: figure(habit(guard)),
      from: beat?.step?.guard === guard ? beat.step.from : undefined,
      pointed: true,
    })),
    ...others.flatMap(({ seat }) => {
      const [space, own, name] = [shown[seat], livery(table, seat), table.name(seat)];
      if (!space) return [];
      const cross = { space, about: `${name}, caught`, shape: token("caught", { look: own.look }) };
      return [{ space, about: name, shape: figure(own) }, ...(caught.includes(seat) ? [cross] : [])];
    }),
    ...(state.revealed && !beat ? [] : tokens).map(({ kind, seat, space }) => ({
      space,
      about: `${table.name(seat)}, ${kind}`,
      shape: token(kind === "noise" ? "noise" : "vanished", livery(table, seat)),
    })),
  ];
  return { marks };
}

/** Where each guard came from, where her card leads, and what has alerted her. @param {NotrTable} table @param {Chart} chart @returns {Layer} */
export function guardDuties(table, chart) {
  const { guards } = table.view.state;
  const ahead = guards.map((guard) => cardOf(chart, guard)?.path.slice(guard.place) ?? []);
  const behind = guards.map(({ came_from, path = [] }) => (came_from ? [came_from, ...path] : []));
  return {
    lines: [trail(chart, ahead, "notr-patrol", () => -7), trail(chart, behind, "notr-behind", () => 7)],
    marks: guards.flatMap(({ guard, alerts = [] }) =>
      alerts.map((space) => ({
        space,
        about: `Alert for the ${capital(guard)}`,
        shape: token("alert", { look: "notr-neutral", letter: habit(guard).letter }),
      })),
    ),
  };
}
