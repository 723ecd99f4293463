// Two controls that suit this game better than the usual fields.

import { h } from "../../lib/dom.js";
import { field } from "../../lib/fields.js";
import { remember } from "../../lib/memory.js";
import { optionsOf, same } from "../../lib/schema.js";
import { ours } from "../../lib/wording.js";

/** @import {Binding} from "../../lib/fields.js" */

const LONG_TEXT = 10_000;

/** Every option in sight, and under them what the chosen one does. @param {JsonSchema} schema @param {Binding} binding */
export function chips(schema, { id, value: chosen, set }) {
  const options = optionsOf(schema)?.toSorted((a, b) => a.label.localeCompare(b.label));
  const radios = options?.map(({ value, label }) =>
    h(
      "label.option",
      h("input", { type: "radio", name: id, checked: value === chosen, oninput: () => set(value) }),
      label,
    ),
  );
  return h(
    "fieldset",
    h("legend", schema.title),
    h("div.cain-chips", radios),
    h("p.hint", ours(schema.effects?.[chosen] ?? "")),
  );
}

/** @param {string} text */
const split = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** A list of texts, one a line. @param {JsonSchema} schema @param {Binding} binding */
export function lines({ title }, { id, name, value = [], set }) {
  const typed = remember(`${id} typed`, { text: "" });
  if (!same(split(typed.text), value)) typed.text = value.join("\n");
  const write = (text = "") => {
    typed.text = text;
    set(split(text));
  };
  const schema = { title, type: "string", maxLength: LONG_TEXT };
  return field(schema, { id, name, value: typed.text, set: write, placeholder: "One on each line" });
}
