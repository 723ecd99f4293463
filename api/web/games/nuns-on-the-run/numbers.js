// A table's numbers and its victory rule, in words.
import { h } from "../../lib/dom.js";
import { counted, percent } from "../../lib/words.js";

/** @typedef {Api["NotrTableNumbers"]} Numbers */

/** @param {string} rule @param {number} novices */
function victory(rule, novices) {
  if (rule === "catch_total" || (rule === "auto" && novices === 1)) return `with ${novices + 1} catches`;
  return novices === 1 ? "by catching the novice" : `by holding all ${novices} novices at once`;
}

/** @param {Numbers} numbers @param {number} novices @param {string} rule The option `guards_win`. */
export function numberList(numbers, novices, rule) {
  const { sight_percent, run_sight_percent, run_hearing_divisor, run_carry } = numbers;
  const [sneak, walk, run] = [numbers.sneak_noise, numbers.walk_noise, numbers.run_noise].map((face) =>
    percent((7 - face) / 6),
  );
  const terms = {
    "The guards win": `At dawn, or sooner ${victory(rule, novices)}.`,
    "Chance of noise": `${sneak} sneaking, ${walk} walking, ${run} running.`,
    "A guard moves": `Up to ${counted(numbers.guard_walk, "step")} at a walk, or ${numbers.guard_run} at a run.`,
    "She sees": `${sight_percent}% of the map’s sight range, and ${Math.floor((sight_percent * run_sight_percent) / 100)}% after a run.`,
    "She hears": [
      "As many steps as her die shows.",
      run_hearing_divisor > 1 && ` After a run the die is divided by ${run_hearing_divisor}.`,
      run_carry > 0 && ` A running novice is heard ${counted(run_carry, "step")} further.`,
    ],
  };
  return h(
    "dl.notr-numbers",
    Object.entries(terms).map(([term, meaning]) => [h("dt", term), h("dd", meaning)]),
  );
}

/** @param {Table<Api["NotrView"]>} table */
export function tableNumbers({ view, events }) {
  const { numbers, numbers_by_novices: coming, guards_win, novices } = view.state;
  const count = novices.length || Math.max(1, view.seats.filter(({ role }) => role === "novice").length);
  const varies = new Set(coming.map((row) => JSON.stringify(row))).size > 1;
  return h(
    "section.panel.stack",
    { "aria-label": "This table’s numbers" },
    h("h2", `The rules for ${counted(count, "novice")}`),
    numberList(coming[count - 1] ?? numbers, count, guards_win),
    varies && h("p.hint", "The numbers follow the count of novices, until the game starts."),
    events[0]?.data.options?.bots === "gentle" && h("p.hint", "The bots at this table are gentle."),
  );
}
