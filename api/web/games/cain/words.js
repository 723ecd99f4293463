// The game's terms as the page says them.

/** @type {Record<string, string>} */
export const BOONS = {
  die: "+1D",
  less_hard: "a less hard roll",
  less_risky: "a less risky roll",
  free_burst: "a free burst",
  extra_slash: "an extra slash",
};

/** @type {Record<string, string>} */
export const DIFFICULTIES = {
  automatic: "No roll needed",
  normal: "Normal: 4 or more succeeds",
  hard: "Hard: only a 6 succeeds",
  impossible: "Impossible",
};

/** By the face of the risk die. */
export const RISKS = ["", "Much worse", "Worse", "Worse", "As expected", "As expected", "Better"];

/** @type {Record<string, string>} */
export const PRESENCES = {
  at_large: "At large",
  confronted: "Confronted",
  retreated: "It has retreated",
  defeated: "Defeated",
};

/** @type {Record<string, string>} */
export const SECRET_KINDS = {
  cat: "Category",
  answer: "Trauma",
  palace: "Palace",
  power: "Power",
  point: "Point of interest",
  note: "Note",
  roll: "Secret roll",
  tag: "Hidden tag",
};

/** @type {Record<string, string>} */
export const WAITS = {
  death: "Facing death",
  overflow: "Overflowing",
  recover: "Resting",
  join: "Asked to join",
  judge: "Judging",
  roll: "About to roll",
  consequences: "Deciding",
  rest: "Asked to rest",
  turn: "Still to act",
  tension_move: "Deciding",
  spotlight: "In the spotlight",
};

/** @type {Record<string, string>} */
export const SKILLS = {
  force: "Break, strike, shove",
  conditioning: "Run, climb, endure",
  coordination: "Aim, catch, balance",
  covert: "Sneak, hide, steal",
  interfacing: "Work a machine",
  investigation: "Search and study",
  surveillance: "Watch and follow",
  negotiation: "Persuade or lie",
  authority: "Command and cow",
  connection: "Know someone",
  mental: "Use your powers",
};

/** @type {Record<string, string>} */
export const ENDINGS = {
  executed: "The anomaly is executed",
  spared: "The anomaly is spared",
  failed: "The hunt has failed",
};

const TOLD = "Yours to tell: it changes no number.";
const ENDANGERED = "Her rolls are risky for the rest of the scene.";
const HINDERED = "Her rolls are hard for the rest of the scene.";
const SEPARATED = "She can neither help nor be helped for the rest of the scene.";

/** What each consequence or trouble does. @type {Record<string, string>} */
export const EFFECTS = {
  affliction: "It stays on her sheet for the rest of the hunt.",
  attention: TOLD,
  clock: "Slash a tag by the amount, or set out a new one of that length.",
  cut_off: TOLD,
  effectiveness: "The roll makes one slash fewer, if it made more than one.",
  endangered: ENDANGERED,
  gear: "She loses kit points: 1, unless you give an amount.",
  hard_choice: TOLD,
  hinder: HINDERED,
  hindered: HINDERED,
  hook: "A new hook, or a slash on one of that name.",
  other: TOLD,
  safety: ENDANGERED,
  separate: SEPARATED,
  separated: SEPARATED,
  threat: "It hangs over her until a roll stops it. The amount is the stress that it would do.",
  time: "Time passes. It may slash a tag.",
};
