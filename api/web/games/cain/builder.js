// An executioner putting a roll together. The server works out the odds once it is declared.

import { button, form } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { forget, remember } from "../../lib/memory.js";
import { optionsOf } from "../../lib/schema.js";
import { ours } from "../../lib/wording.js";
import { humane } from "../../lib/words.js";
import { buttons, draftOf } from "./forms.js";
import { dots, tabs } from "./marks.js";
import { poolOf } from "./rolls.js";
import { BOONS, SKILLS } from "./words.js";

/** @import {Hunt, Offer} from "./hunt.js" */
/** @import {Draft} from "./forms.js" */

const AIMS = ["ally", "benefit", "tag", "threat"];
const ADVANTAGES = ["burst", "power", "abilities", "bargain", "team"];

/** @param {Api["CainExecutioner"]} me @param {string} skill @returns {number} */
const level = (me, skill) => /** @type {Fields} */ (me.skills)[skill] ?? me.mental;

/** @param {Api["CainExecutioner"]} me @param {Offer} offer @param {Draft} draft */
function skills(me, { action }, { key, command, edits }) {
  const radio = (/** @type {{value: string}} */ { value }) => {
    const oninput = () => {
      edits.skill = value;
    };
    return h(
      "label.option",
      h("input", { type: "radio", name: `${key}-skill`, checked: command.skill === value, oninput }),
      h("span", humane(value), " ", dots(level(me, value), 3)),
    );
  };
  return h(
    "fieldset",
    h("legend", "Skill ", h("span.muted", `· ${ours(SKILLS[command.skill])}`)),
    h("div.cain-skill-choice", optionsOf(action.choices.skill)?.map(radio)),
  );
}

/** @param {Api["CainExecutioner"]} me @param {Fields} command */
function asked(me, command) {
  const extras = [
    { label: "Abilities", dice: command.abilities },
    { label: "Burst", dice: command.burst ? 1 : 0 },
    { label: "Setup", dice: Number(me.setup === "die") },
    { label: "Opening", dice: Number(me.opening === "die") },
    { label: "Bargain", dice: Number(command.bargain === "die") },
  ];
  const skill = { label: humane(command.skill), dice: level(me, command.skill) };
  return poolOf([skill, ...extras.filter(({ dice }) => dice > 0 && dice < 10)]);
}

/** @param {Hunt} hunt @param {Api["CainExecutioner"]} me @param {Offer} offer */
function declaration(hunt, me, offer) {
  const draft = draftOf(hunt, offer);
  const { command, names, control } = draft;
  const shown = [...AIMS, ...(offer.action.command.power ? ["power"] : [])];
  const advantages = ADVANTAGES.filter((name) => !shown.includes(name));
  const rest = names.filter((name) => !["intent", "skill", ...shown, ...advantages].includes(name));
  const fields = (/** @type {string[]} */ some) =>
    some.some((name) => names.includes(name)) &&
    h(
      "div.cain-fields",
      some.map((name) => control(name)),
    );
  const fold = (/** @type {string} */ title, /** @type {Child} */ content) =>
    content && h("details.cain-fold", h("summary", title), content);
  const held = [me.setup, me.opening].flatMap((boon) => (boon && boon !== "die" ? BOONS[boon] : []));
  return form(
    async () => (await draft.send()) && forget("cain move"),
    { key: draft.key },
    control("intent"),
    skills(me, offer, draft),
    fields(shown),
    h(
      "div",
      fold(ours("Advantages: bursts, powers, a bargain, teamwork"), fields(advantages)),
      fold("Target and danger", fields(rest)),
    ),
    h("div.spread", asked(me, command), button("Declare it", { class: "primary" })),
    h(
      "p.hint",
      held.map((boon) => `You are owed ${boon}. `),
      "Declaring spends nothing. You see the exact odds next, and can still back out.",
    ),
  );
}

/** @param {Hunt} hunt */
export function builder(hunt) {
  const { me, state } = hunt;
  const offers = hunt.take("declare");
  if (!me || !offers.length) return null;
  const chosen = remember("cain move", { label: "" });
  const offer = offers.find(({ label }) => label === chosen.label) ?? offers[0];
  const choose = (/** @type {string} */ label) => {
    chosen.label = label;
  };
  const entries = offers.map(({ label }) => ({ id: label, label }));
  return h(
    "section.panel.stack",
    { "aria-label": "Your move", class: { lit: state.fighting } },
    h(
      "div.spread",
      h("h2", state.fighting ? `Your turn in round ${state.scene.round}` : "Your move"),
      !state.fighting && h("p.hint", "Outside a conflict, you may act whenever you like."),
      h("div.row.cain-small", buttons(hunt, hunt.take("defend", "pass"))),
    ),
    offers.length > 1 && tabs("Kind of move", entries, offer.label, choose),
    declaration(hunt, me, offer),
  );
}
