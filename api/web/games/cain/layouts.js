// How each command's choices are laid out. A command or field that is not named here is simply shown.
import { ours } from "../../lib/wording.js";
import { DIFFICULTIES, EFFECTS } from "./words.js";

/**
 * @typedef {object} Layout
 * @property {string} [submit] The button, where the action's label would not fit every choice.
 * @property {string[]} [examples] Text that the offer only suggests: a placeholder, sent if she writes nothing.
 * @property {string[]} [needed] Fields that must be written afresh.
 * @property {string[]} [optional] Choices that the offer makes, and she may unmake.
 * @property {string[]} [spread] Choices shown whole, however many options they have.
 * @property {Record<string, JsonSchema>} [schemas] Rewording of fields.
 * @property {Record<string, (schema: JsonSchema, command: Fields) => JsonSchema>} [reshaped] Deeper changes.
 * @property {string} [seenBy] Who will see it, if not the whole table.
 * @property {Record<string, string[]>} [resets] Changing a choice forgets what was typed in these.
 * @property {(offered: Fields) => string[]} [folded] Fields that are seldom wanted.
 * @property {(command: Fields) => Record<string, unknown>} [applies] A field that is false here is left out.
 * @property {(command: Fields, state: Api["CainView"]) => Fields} [follows] Values that track other choices.
 */

/** @param {Fields} command @param {string[]} kinds */
const is = (command, ...kinds) => kinds.includes(command.kind);

/** The server lists difficulties by their ids. @param {JsonSchema} schema */
function easiestFirst({ oneOf }) {
  const rank = (/** @type {JsonSchema} */ option) => Object.keys(DIFFICULTIES).indexOf(option.const);
  return { oneOf: /** @type {JsonSchema[]} */ (oneOf).toSorted((a, b) => rank(a) - rank(b)) };
}

/** Asks only for what this kind of advance needs. @param {JsonSchema} schema @param {Fields} command */
function advanceFields({ properties: { kind, skill, text, description } }, { advance }) {
  const described = { text: { ...text, title: ours(`The new ${advance.kind}`) }, description };
  const detail = is(advance, "ability", "power") ? described : is(advance, "skill") ? { skill } : {};
  const properties = { kind, ...detail };
  return { properties, required: Object.keys(properties).filter((name) => name !== "description") };
}

/** @type {Record<string, Layout>} */
export const LAYOUTS = {
  declare: { examples: ["intent"], optional: ["power", "burst"] },
  advance: { reshaped: { advance: advanceFields } },
  judge: {
    reshaped: { difficulty: easiestFirst },
    schemas: { harm: { description: undefined }, bonus: { description: undefined } },
    folded: (offered) => [
      ...["penalty", "always_hard"].filter((name) => !offered[name]),
      ...(offered.hook ? [] : ["bargain", "hook"]),
      "reason",
    ],
    applies: (command) => ({ hook: command.bargain !== "none" }),
    follows: (command) => ({ harm: command.harm ?? Boolean(command.risky) }),
  },
  consequence: {
    submit: "Impose it",
    schemas: {
      kind: { effects: EFFECTS },
      name: { description: undefined },
      amount: { description: undefined },
    },
    spread: ["kind"],
    needed: ["name"],
    resets: { kind: ["amount"] },
    applies: (command) => ({
      name: is(command, "hook", "affliction") || (is(command, "clock") && !command.tag),
      amount: is(command, "stress", "gear", "clock", "threat") || (is(command, "time") && command.tag),
      tag: is(command, "time", "clock"),
      nonlethal: is(command, "stress"),
    }),
  },
  impose: {
    submit: "Impose it",
    schemas: {
      kind: { effects: EFFECTS },
      name: { description: undefined },
      amount: { description: undefined },
    },
    examples: ["reason"],
    needed: ["name"],
    spread: ["kind"],
    resets: { kind: ["amount"] },
    applies: (command) => ({
      name: is(command, "hook", "affliction"),
      amount: is(command, "stress", "strain"),
      nonlethal: is(command, "stress"),
    }),
  },
  correct: {
    examples: ["reason"],
    needed: ["hook"],
    applies: (command) => ({ hook: command.track === "hook" }),
    resets: { track: ["value"], seat: ["value"], hook: ["value"] },
    follows: ({ seat, track, hook }, state) => {
      /** @type {Fields | undefined} */
      const sheet = state.executioners.find((one) => one.seat === seat);
      const held = sheet?.hooks?.find((/** @type {Api["CainHook"]} */ { name }) => name === hook);
      return { value: (track === "hook" ? held?.slashes : sheet?.[track]) ?? 0 };
    },
  },
  spotlight: { submit: "Hand over the scene" },
  scene: { submit: "Begin the scene" },
  reveal: { schemas: { to: { description: "Tick nobody to reveal it to the whole table." } } },
  slash: { submit: "Slash it" },
  set_timer: { submit: "Start the timer" },
  set_tag: { needed: ["name"], folded: () => ["every_seconds", "between_sessions"] },
  note: { needed: ["text"], submit: "Keep the note" },
  buy_gear: { needed: ["item"] },
  correct_name: { submit: "Correct it", seenBy: "Whoever knows it will see this." },
  use_kit: { needed: ["item"] },
  lift: { examples: ["reason"] },
  correct_fate: { examples: ["reason"] },
  correct_clock: { examples: ["reason"] },
  correct_cat: { examples: ["reason"] },
};
