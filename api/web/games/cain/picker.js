// Filling in a form from the campaign's library. Her own words are replaced only when she says so.

import { button } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { same } from "../../lib/schema.js";
import { ours } from "../../lib/wording.js";
import { listed } from "../../lib/words.js";
import { home, KINDS, load, newShelf, search } from "./library.js";

/** @import {Entry, Kind, Listed, Shelf} from "./library.js" */
/**
 * `values` are what an entry puts into the draft. A list among them is the whole list, with hers in it.
 * `line` is what it must fit into one line, if anything.
 * @typedef {{kind: Kind, values: (entry: Entry) => Fields, line?: (entry: Entry) => string}} Pick
 */

const MAX_LINE = 500;

/** @param {string} text */
export const asLine = (text) =>
  [...text].length > MAX_LINE ? `${[...text].slice(0, MAX_LINE - 1).join("")}…` : text;

/** @param {string[] | undefined} hers @param {string[]} more */
export const withMore = (hers = [], more = []) => [...hers, ...more.filter((one) => !hers.includes(one))];

/** The fields in which she wrote something else. @param {Fields} draft @param {Fields} values @param {Fields} picked */
function clashes(draft, values, picked) {
  return Object.keys(values).filter((name) => {
    const [hers, theirs] = [draft[name] ?? "", values[name] ?? ""];
    return hers !== "" && theirs !== "" && !Array.isArray(theirs) && hers !== theirs && hers !== picked[name];
  });
}

/** @param {string} key Unique in the page. @param {Fields} draft @param {Pick} pick */
export function picker(key, draft, { kind, values, line }) {
  if (!home().campaign) return null;
  const id = `${key}-picker-${kind}`.replace(/\s/g, "-");
  /** @type {{draft: Fields, shelf?: Shelf, asking?: Entry, picked: Fields, said?: string}} */
  const state = remember(id, { draft, picked: {} });
  // The form has been sent, and begun again.
  if (state.draft !== draft) {
    Object.assign(state, { draft, shelf: undefined, asking: undefined, picked: {}, said: undefined });
  }
  const { shelf, asking, picked } = state;

  /** @param {Entry} entry @param {string[]} kept */
  const take = (entry, kept) => {
    const before = structuredClone(draft);
    for (const [name, value] of Object.entries(values(entry))) {
      // What an earlier pick wrote goes, even if this one has nothing in its place.
      const changes = (value ?? null) !== null || draft[name] === picked[name];
      if (changes && !kept.includes(name)) draft[name] = picked[name] = value ?? undefined;
    }
    const said = same(before, draft) && !kept.length ? "is there already" : "is written in";
    const whole = kept.length ? "" : (line?.(entry) ?? "");
    const cut = asLine(whole) === whole ? "" : `, cut to ${MAX_LINE} characters. The library has all of it`;
    Object.assign(state, { shelf: undefined, asking: undefined, said: `“${entry.name}” ${said}${cut}.` });
  };
  const choose = (/** @type {Entry} */ entry) => {
    if (clashes(draft, values(entry), picked).length) state.asking = entry;
    else take(entry, []);
  };
  const toggle = () => {
    Object.assign(state, { shelf: shelf ? undefined : newShelf(), asking: undefined, said: undefined });
    return state.shelf && load(state.shelf, kind);
  };
  const question = (/** @type {Entry} */ entry) => {
    const hers = clashes(draft, values(entry), picked);
    const words = listed(hers.map((name) => `“${draft[name]}”`));
    return [
      h("p.callout", { role: "alert" }, `“${entry.name}” would replace what is there now: ${words}`),
      h(
        "div.row.cain-small",
        button("Keep those words", { onclick: () => take(entry, hers) }),
        button("Replace them", { onclick: () => take(entry, []) }),
      ),
    ];
  };
  const controls = (/** @type {Listed} */ { entry }) =>
    button("Pick", { "aria-label": `Pick ${entry.name}`, onclick: () => choose(entry) });
  const many = ours(KINDS[kind][1]).toLowerCase();
  const empty = `The library has no ${many} that you can see. Game masters add them on the campaign’s page.`;
  return h(
    "div.stack.cain-picker",
    { key: id, class: { "cain-open": shelf }, tabindex: -1 },
    h(
      "div.row.cain-small",
      button(`${ours(KINDS[kind][1])} in the library`, {
        class: "quiet",
        "aria-expanded": `${Boolean(shelf)}`,
        onclick: toggle,
      }),
      h("span.hint", { role: "status" }, state.said),
    ),
    shelf && (asking ? question(asking) : search(`${id}-search`, shelf, { empty, controls })),
  );
}
