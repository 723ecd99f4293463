// What my nun has to decide. Every option, chance and warning comes from her actions.
import {
  actionButton,
  actionList,
  button,
  form,
  moves,
  odds,
  offered,
  suggested,
  warning,
} from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { bind, field, tick } from "../../lib/fields.js";
import { forget, remember } from "../../lib/memory.js";
import { counted } from "../../lib/words.js";
import { rollDice } from "./nuns.js";

/** @typedef {Table<Api["RnrView"]>} RnrTable */

const WAYS = {
  plain: ["Trust to luck", "Two dice. You can still buy more."],
  prayer: ["Prayer", "A 7 always works, and lifts a burden."],
  pact: ["Pact", "More dice now, paid for in DAMNATION."],
};
/** @type {Record<string, string>} */
const QUESTIONS = {
  grace: "Your Prayer is heard. What will you shed?",
  get_out: "There is a way out. Will you follow?",
  last_stand: "They have you. How does it end?",
  confession: "The running is over. Have you anything to confess?",
};
const OWN_CONTROLS = ["rnr.roll", "rnr.accept", "rnr.pact", "rnr.split", "rnr.join"];

/** @param {Action} action */
const wayOf = ({ command }) => (command.prayer ? "prayer" : command.pact ? "pact" : "plain");

/** @param {Action} action @param {number} count */
function chanceOf(action, count) {
  /** @type {number[] | undefined} */
  const chances = action.help?.chances;
  return chances?.[Math.min(count, chances.length) - 1] ?? action.odds?.chance ?? 0;
}

/** @param {JsonSchema} schema @param {{count: number}} draft */
function pactDice(schema, draft) {
  draft.count = Math.min(draft.count, schema.maximum);
  const oninput = (/** @type {Fields} */ event) => {
    draft.count = Number(event.target.value);
  };
  const range = {
    id: "pact-dice",
    type: "range",
    min: schema.minimum,
    max: schema.maximum,
    value: draft.count,
    oninput,
  };
  return h(
    "div.field",
    h("label", { for: range.id }, `${schema.title}: ${draft.count}`),
    h("input", range),
    // The last die on offer is the one that damns her.
    draft.count === schema.maximum ? warning(schema.description) : h("p.hint", schema.description),
  );
}

/** @param {RnrTable} table @param {Action[]} rolls @param {Api["RnrNunView"]} nun */
function rollForm(table, rolls, nun) {
  /** @type {Fields & {count: number}} */
  const draft = remember("rnr.roll", { way: "plain", count: 1, remembering: false });
  const canRemember = rolls.some((action) => action.command.memory);
  const ways = rolls.filter(
    (action) => Boolean(action.command.memory) === (canRemember && draft.remembering),
  );
  const chosen = ways.find((action) => wayOf(action) === draft.way) ?? ways[0];
  const { choices, command } = chosen;
  const aided = rolls.find((action) => action.command.memory && wayOf(action) === wayOf(chosen));
  const kind = draft.kind ?? command.memory?.kind;
  // The ready-made fact only fits its own kind.
  const readyMade = kind === command.memory?.kind ? command.memory?.text : undefined;
  const roll = async () => {
    const sent = await table.send({
      ...command,
      attempt: draft.attempt?.trim() || command.attempt,
      pact: choices.pact && draft.count,
      memory: command.memory && { kind, text: draft.text ?? readyMade },
    });
    if (sent) forget("rnr.roll");
  };
  const wayCard = (/** @type {Action} */ action) => {
    const way = wayOf(action);
    const oninput = () => Object.assign(draft, { way });
    return h(
      "label.option.rnr-way",
      { key: way, class: way },
      h("input", { type: "radio", name: "way", checked: action === chosen, oninput }),
      h("strong", WAYS[way][0]),
      odds(chanceOf(action, draft.count)),
      h("small", WAYS[way][1]),
    );
  };
  return form(
    roll,
    { key: "roll" },
    h("h2", `Beat your HEAT of ${nun.heat}`),
    field(choices.attempt, bind(draft, "attempt", { placeholder: command.attempt })),
    h("fieldset", h("legend.unseen", "Whose help do you ask?"), h("div.rnr-ways", ways.map(wayCard))),
    choices.pact && pactDice(choices.pact, draft),
    canRemember &&
      h(
        "div.row.rnr-memory",
        tick(
          "Remember something about the crime, for 1 DAMNATION",
          draft.remembering,
          bind(draft, "remembering").set,
        ),
        aided && odds(chanceOf(aided, draft.count)),
      ),
    choices.memory && [
      field(choices.memory.properties.kind, bind(draft, "kind", { value: kind, required: true })),
      field(
        choices.memory.properties.text,
        bind(draft, "text", { placeholder: readyMade, required: !readyMade }),
      ),
    ],
    warning(chosen.warning),
    h("div", button(["Roll the dice", odds(chanceOf(chosen, draft.count))], { class: "primary" })),
  );
}

/** @param {RnrTable} table @param {Api["RnrNunView"]} nun @param {Api["RnrRollView"]} roll */
function openRoll(table, nun, roll) {
  const draft = remember("rnr.pact", { count: 1 });
  const buying = (/** @type {Action} */ action) =>
    form(
      async () => (await table.send({ ...action.command, dice: draft.count })) && forget("rnr.pact"),
      { class: "stack rnr-offer" },
      pactDice(action.choices.dice, draft),
      warning(action.warning),
      h(
        "div",
        button([`Buy ${counted(draft.count, "die", "dice")}`, odds(chanceOf(action, draft.count))], {
          class: "danger",
        }),
      ),
    );
  return [
    h("h2", `${roll.total} against your HEAT of ${nun.heat}`),
    h(
      "div.rnr-open",
      h(
        "div.stack",
        h("p.muted", `“${roll.attempt}”`),
        rollDice(roll.dice),
        h(
          "div",
          offered(table.view, "rnr.accept").map((action) =>
            actionButton(table, { ...action, odds: null }, { class: "primary" }),
          ),
        ),
      ),
      offered(table.view, "rnr.pact").map(buying),
    ),
  ];
}

/** @param {RnrTable} table */
export function decision(table) {
  const { view } = table;
  const nun = view.state.nuns.find(({ seat }) => seat === view.you?.seat);
  if (!nun?.deciding || !moves(view).length) return null;
  const rolls = offered(view, "rnr.roll");
  const answers = moves(view).filter((action) => !OWN_CONTROLS.includes(action.type));
  return h(
    "section.panel.lit.stack",
    { "aria-label": "Your decision" },
    answers.length > 0 && [
      h("h2", QUESTIONS[nun.deciding] ?? "What will you do?"),
      actionList(
        table,
        answers.map((action) => suggested(action, "text")),
      ),
    ],
    nun.roll && openRoll(table, nun, nun.roll),
    rolls.length > 0 && rollForm(table, rolls, nun),
  );
}
