// Writing a sheet and changing it, at a hunt or on a campaign's roster.

import { button, form } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { forget, lasting } from "../../lib/memory.js";
import { same } from "../../lib/schema.js";
import { ours } from "../../lib/wording.js";
import { humane } from "../../lib/words.js";
import { lines } from "./controls.js";
import { following, touched } from "./following.js";
import { badge, upTo } from "./marks.js";
import { picker } from "./picker.js";
import { agendaPick, boldItemPick, listPick } from "./picks.js";
import { SKILLS } from "./words.js";

/** @typedef {{name?: string, description?: string}} Entry */

/** The lists whose entries can be described, and what one entry is called. @type {Record<string, string>} */
const DESCRIBED = { abilities: "Ability", powers: "Power", gear: "Item" };
const MOST_ENTRIES = 20;
const LINE = { type: "string", maxLength: 500 };
// A guide while she writes. It is the server that refuses an illegal sheet.
const SPREAD = [
  { level: 2, wanted: 2 },
  { level: 0, wanted: 3 },
];
const COUNT = { type: "integer", minimum: 0, maximum: 999 };
/** @type {Record<string, JsonSchema>} */
const NUMBERS = {
  cat: { ...COUNT, title: "CAT", minimum: 1, maximum: 5 },
  hunts_survived: COUNT,
  xp: { ...COUNT, title: "XP" },
  scrip: COUNT,
  strain: COUNT,
  strain_cap: { ...COUNT, maximum: 10 },
  marks: COUNT,
  advances: COUNT,
};

/**
 * A sheet as the editor holds it.
 * @param {Fields} [sheet] A sheet or an executioner. @param {Record<string, string>} [descriptions] @returns {Fields}
 */
export function editable(sheet = {}, descriptions = sheet.descriptions ?? {}) {
  const skills = Object.keys(SKILLS).filter((skill) => skill !== "mental");
  const texts = new Map(Object.entries(descriptions));
  const entry = (/** @type {string} */ name) => ({ name, description: texts.get(name) });
  return {
    skills: Object.fromEntries(skills.map((skill) => [skill, sheet.skills?.[skill] ?? 1])),
    agenda: sheet.agenda ?? undefined,
    bold_items: [...(sheet.bold_items ?? [])],
    ...Object.fromEntries(Object.keys(DESCRIBED).map((list) => [list, (sheet[list] ?? []).map(entry)])),
  };
}

/** @param {Record<string, number>} skills @param {boolean} [veteran] She may have raised some. */
export function skillGrid(skills, veteran) {
  const row = (/** @type {string} */ skill) => {
    const radio = (/** @type {number} */ level) => {
      const oninput = () => {
        skills[skill] = level;
      };
      const props = { type: "radio", name: `cain-skill-${skill}`, checked: skills[skill] === level, oninput };
      return h("label.option", h("input", props), level);
    };
    return h(
      "div",
      { role: "radiogroup", "aria-label": humane(skill) },
      h("span.grow", humane(skill), h("small", ours(SKILLS[skill]))),
      upTo(veteran ? 4 : 3).map(radio),
    );
  };
  const tally = SPREAD.map(({ level, wanted }) => {
    const count = Object.values(skills).filter((value) => value === level).length;
    return badge(
      `${count === wanted ? "✓ " : ""}${count} of ${wanted} at ${level}`,
      count === wanted ? "good" : "bad",
    );
  });
  return [
    veteran
      ? h("p", "She began with two skills at 2 and three at 0, and may have raised them six times since.")
      : h(
          "div.spread",
          h("p", "Put two skills at 2 and three at 0."),
          h("div.row", { role: "status" }, tally),
        ),
    h("div.cain-skill-grid", { class: { "cain-veteran": veteran } }, Object.keys(skills).map(row)),
  ];
}

/** @param {Fields} written @param {string} list */
function entries(written, list) {
  /** @type {Entry[]} */
  const held = written[list];
  const noun = DESCRIBED[list];
  const row = (/** @type {Entry} */ entry, /** @type {number} */ index) => {
    const title = `${ours(noun)} ${index + 1}`;
    const bound = (/** @type {string} */ name, required = false) =>
      bind(entry, name, { id: `cain-${list}-${index}-${name}`, path: `${list}.${index}.${name}`, required });
    const remove = { class: "quiet", "aria-label": `Remove ${title}`, onclick: () => held.splice(index, 1) };
    return h(
      "div.cain-entry",
      field({ ...LINE, title }, bound("name", true)),
      button("Remove", remove),
      field(
        { title: `What ${title.toLowerCase()} does`, type: "string", maxLength: 4000 },
        bound("description"),
      ),
    );
  };
  return h(
    "fieldset.stack",
    h("legend", humane(list)),
    held.map(row),
    held.length < MOST_ENTRIES &&
      h(
        "div",
        button(ours(`Add ${list === "powers" ? "a" : "an"} ${noun.toLowerCase()}`), {
          onclick: () => held.push({}),
        }),
      ),
    held.length < MOST_ENTRIES && picker("cain-sheet", written, listPick(written, list)),
  );
}

/** Her agenda and her lists. @param {Fields} written What `editable` gave, which the fields write into. */
export function wordFields(written) {
  const bound = (/** @type {string} */ name) => bind(written, name, { id: `cain-sheet-${name}` });
  const description = "What drives her. Following it, or one of its bold items, earns XP.";
  return [
    field({ ...LINE, title: "Agenda", description }, bound("agenda")),
    picker("cain-sheet", written, agendaPick(written)),
    lines({ title: "Bold items" }, bound("bold_items")),
    picker("cain-sheet", written, boldItemPick(written)),
    Object.keys(DESCRIBED).map((list) => entries(written, list)),
  ];
}

/** What she carries between hunts. @param {Fields} draft */
export function numberFields(draft) {
  const number = (/** @type {string} */ name) =>
    field(NUMBERS[name], bind(draft, name, { id: `cain-career-${name}` }));
  return [
    h("div.cain-numbers", Object.keys(NUMBERS).map(number)),
    h("p.hint", "CAT and hunts survived follow each other, so set just one of them."),
  ];
}

/** Only what she changed, so that nothing done to the sheet meanwhile is undone. @param {Fields} base @param {Fields} written */
function changesOf(base, written) {
  /** @param {string} name */
  const value = (name) => {
    if (!(name in DESCRIBED)) return written[name] ?? null;
    // A bare name keeps its description.
    const untouched = (/** @type {Entry} */ entry) =>
      base[name].some((/** @type {Entry} */ was) => same(was, entry));
    return written[name].map((/** @type {Entry} */ entry) => (untouched(entry) ? entry.name : entry));
  };
  return Object.fromEntries(touched({ base, written }).map((name) => [name, value(name)]));
}

/**
 * The form for a player's edit or, if the command has a `reason`, a game master's correction.
 * @param {Sender} sender @param {Fields} command It names the character.
 * @param {{name: string, career: Fields, sheet: Fields}} character `sheet` is what `editable` gave.
 * @param {() => void} sent
 */
export function changeForm(sender, command, { name, career, sheet }, sent) {
  const correcting = "reason" in command;
  const key = `cain change ${command.type} ${command.seat ?? command.character}`;
  const draft = lasting(key, { base: /** @type {Fields} */ ({}), written: {}, reason: undefined });
  const numbers = [...Object.keys(NUMBERS), "fate"].map((field) => [field, career[field]]);
  const written = following(draft, { name, ...sheet, ...Object.fromEntries(numbers) });
  const submit = async () => {
    const changes = changesOf(draft.base, written);
    if (!(await sender.send({ ...command, ...changes, reason: draft.reason }))) return;
    forget(key);
    sent();
  };
  return form(
    submit,
    { key },
    correcting &&
      field(
        { ...LINE, title: "Why", description: "Shown with the change." },
        bind(draft, "reason", { id: "cain-sheet-reason", required: true }),
      ),
    field(
      { title: "Name", type: "string", maxLength: 60 },
      bind(written, "name", { id: "cain-sheet-name", required: true }),
    ),
    correcting && [
      field({ title: "She is", enum: ["alive", "dead", "lost"] }, bind(written, "fate", { required: true })),
      numberFields(written),
      h("details.cain-fold", h("summary", "Skills"), h("div.stack", skillGrid(written.skills, true))),
      h(
        "details.cain-fold",
        h("summary", ours("Agenda, abilities, powers and gear")),
        h("div.stack", wordFields(written)),
      ),
    ],
    !correcting && wordFields(written),
    h("div", button(correcting ? "Correct it" : "Save my sheet", { class: "primary" })),
  );
}
