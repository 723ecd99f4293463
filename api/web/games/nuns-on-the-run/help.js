import { h } from "../../lib/dom.js";
import { capital } from "../../lib/words.js";

/** @type {Record<string, string>} */
export const BLESSINGS = {
  swiftness: "Take one extra step.",
  silence: "Make no noise for a turn.",
  veil: "For a turn, no guard can see or catch you.",
  echo: "Skip your noise die, and drop a false noise near where you stop.",
};

const TERMS = [
  [
    "A novice’s errand",
    "Pass over your key, then over your wish, then get back into your own cell. The first one home wins; in a tie, whoever was caught less.",
  ],
  [
    "Novices move",
    "All at once and in secret, twice in the first turn. Choose a white space on the board, or go step by step, and confirm. Everyone learns your pace. The faster it is, the likelier your die leaves a noise where you stop, and a runner’s noise carries further.",
  ],
  [
    "Guards move",
    "The Abbess and the Prioress each walk or run along a patrol card that all can read, and choose another where it ends. Then each rolls a die, and hears any noise within that many steps. After a run she sees and hears less far. The exact numbers follow the count of novices, and are listed under the board.",
  ],
  [
    "Alerts",
    "A guard who hears a noise or glimpses a novice may leave her patrol to investigate on her next move. Afterwards she goes back to it.",
  ],
  [
    "Sight",
    "Lantern light marks the spaces that the guards see. Walls and doors block it. Cross the light and you are glimpsed. If you are in it once the guards have moved, or a guard walks through your space, you are caught. Red dashes ring the spaces where that could happen in this turn. Your own cell is safe.",
  ],
  [
    "Caught",
    "You lose your wish but keep your key, and move in the open. When you start a turn out of sight, or three turns later at most, you are put back to bed and may try again.",
  ],
  [
    "The guards win",
    "When the last candle burns out with nobody home, or when they hold every novice at once. At some tables they need instead one more catch than there are novices. The count above the board shows which.",
  ],
];

export function help() {
  return [
    h(
      "p",
      "It is night in the abbey. Each novice creeps out after a secret wish, unseen by the others, while two guards make their rounds.",
    ),
    h(
      "dl",
      TERMS.map(([term, meaning]) => [h("dt", term), h("dd", meaning)]),
      h("dt", "Blessings"),
      h("dd", "Each novice holds one in secret, to use once with a move."),
    ),
    h(
      "ul",
      Object.entries(BLESSINGS).map(([name, effect]) => h("li", h("strong", `${capital(name)}. `), effect)),
    ),
  ];
}
