// A campaign's library: reading it, searching it, and showing an entry.

import { button } from "../../lib/actions.js";
import { get, Problem } from "../../lib/api.js";
import { dialog } from "../../lib/dialog.js";
import { h, redraw } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { explain } from "../../lib/notices.js";
import { ours } from "../../lib/wording.js";
import { secretBadge } from "./marks.js";

/** @typedef {Api["CainLibraryEntry"]} Entry */
/** @typedef {Api["ListedEntry"]} Listed */
/** @typedef {Entry["kind"]} Kind */
/** @typedef {{items?: Listed[], trouble?: string, query: string, pages: number, asked: number}} Shelf */

/** What one is called, and many. @type {Record<Kind, [string, string]>} */
export const KINDS = {
  agenda: ["Agenda", "Agendas"],
  agenda_item: ["Agenda item", "Agenda items"],
  ability: ["Ability", "Abilities"],
  power: ["Power", "Powers"],
  affliction: ["Affliction", "Afflictions"],
  gear: ["Gear", "Gear"],
  anomaly: ["Anomaly", "Prepared anomalies"],
  anomaly_power: ["Anomaly’s power", "Anomalies’ powers"],
};
export const ALL_KINDS = /** @type {Kind[]} */ (Object.keys(KINDS));
const PAGE = 8;

/** @param {Kind} kind */
export const isSecret = (kind) => kind.startsWith("anomaly");

/** The campaign of the page on screen, if it has one. */
export const home = () => remember("cain library", /** @type {{campaign?: string | null}} */ ({}));

/** Entries that have been fetched, and her search among them. @returns {Shelf} */
export const newShelf = () => ({ query: "", pages: 1, asked: 0 });

/** @param {Shelf} shelf @param {Kind} [kind] */
export async function load(shelf, kind) {
  const asked = ++shelf.asked;
  let found;
  try {
    const { items } = await get(`/v1/campaigns/${home().campaign}/library`, { kind });
    found = { items, trouble: undefined };
  } catch (error) {
    const isOutside = error instanceof Problem && [401, 403, 404].includes(error.status);
    found = { trouble: isOutside ? "Only the campaign’s members can read its library." : explain(error) };
  }
  if (asked === shelf.asked) Object.assign(shelf, found);
  redraw();
}

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'").toLowerCase();

/** @type {WeakMap<Entry, {name: string, all: string}>} */
const searchable = new WeakMap();

/** @param {Entry} entry */
function wordsOf(entry) {
  const { name, group, description, items, bold_items: bold, anomaly } = entry;
  const words = searchable.get(entry) ?? {
    name: folded(name),
    all: folded([name, group, description, items, bold, Object.values(anomaly ?? {})].flat(2).join("\n")),
  };
  searchable.set(entry, words);
  return words;
}

/** Those that have every word, with the best names first. @param {Listed[]} items @param {string} query */
export function matching(items, query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const inName = (/** @type {Listed} */ { entry }) =>
    words.filter((word) => wordsOf(entry).name.includes(word)).length;
  return items
    .filter(({ entry }) => words.every((word) => wordsOf(entry).all.includes(word)))
    .sort((a, b) => inName(b) - inName(a));
}

/** @param {Entry} entry @returns {string[]} */
function paragraphs({ description, items = [], bold_items: bold = [], anomaly }) {
  const { questions = [], answers = [], palace, powers = [], points = [], notes = [] } = anomaly ?? {};
  return [
    description ?? "",
    ...items,
    ...bold.map((item) => `Bold: ${item}`),
    ...questions.map((question, index) => `${question} ${answers[index] ?? "(no answer yet)"}`),
    palace ? `Palace: ${palace}` : "",
    ...powers.map((power) => `${ours("Power", "cain.prepare")}: ${power}`),
    ...points.map((point) => `Point of interest: ${point}`),
    ...notes,
  ].filter(Boolean);
}

/** @param {Listed} listed @param {Child} controls @param {boolean} withKind */
function row({ id, entry }, controls, withKind) {
  const { kind, name, group, scrip, anomaly } = entry;
  const cat = anomaly?.cat ?? null;
  const facts = [
    withKind && ours(KINDS[kind][0]),
    group,
    anomaly?.anomaly_type,
    cat !== null && `CAT ${cat}`,
    (scrip ?? null) !== null && `${scrip} scrip`,
  ];
  const texts = paragraphs(entry);
  const title = [h("strong", name), " ", h("span.hint", facts.filter(Boolean).join(" · "))];
  return h(
    "li",
    { key: id },
    texts.length
      ? h(
          "details.cain-described.grow",
          h("summary", title),
          texts.map((text) => h("p", text)),
        )
      : h("p.grow", title),
    h("div.row.cain-small", withKind && isSecret(kind) && secretBadge("Secret"), controls),
  );
}

/**
 * A search box, and a page of what it finds.
 * @param {string} id @param {Shelf} shelf
 * @param {{empty: string, only?: (kind: Kind) => boolean, withKind?: boolean, beside?: Child, controls?: (listed: Listed) => Child,
 *   after?: (found: Listed[]) => Child}} options
 */
export function search(id, shelf, { empty, only, withKind = false, beside, controls, after }) {
  if (shelf.trouble) return h("p.muted", { role: "alert" }, shelf.trouble);
  if (!shelf.items) return h("p.muted", { role: "status" }, "Opening the library…");
  if (!shelf.items.length) return h("p.muted", { role: "status" }, empty);
  const among = shelf.items.filter(({ entry }) => only?.(entry.kind) ?? true);
  const found = matching(among, shelf.query);
  const shown = found.slice(0, PAGE * shelf.pages);
  const box = h("input", {
    id,
    type: "search",
    value: shelf.query,
    autocomplete: "off",
    oninput: (/** @type {Fields} */ { target }) => Object.assign(shelf, { query: target.value, pages: 1 }),
    // It may stand within a form, which Enter would send.
    onkeydown: (/** @type {KeyboardEvent} */ event) => event.key === "Enter" && event.preventDefault(),
  });
  const more = { class: "quiet", "data-repeats": true, onclick: () => (shelf.pages *= 3) };
  return [
    h("div.cain-search", h("div.field", h("label", { for: id }, "Search the library"), box), beside),
    h(
      "ul.entries.cain-shelf",
      shown.map((listed) => row(listed, controls?.(listed), withKind)),
    ),
    h(
      "div.row.cain-small",
      h(
        "p.hint",
        { role: "status" },
        found.length ? `${shown.length} of ${found.length}` : "Nothing matches.",
      ),
      found.length > shown.length && button("Show more", more),
      after?.(found),
    ),
  ];
}

/** For reading at a hunt, such as what an affliction does. */
export function lookUpButton() {
  const onclick = () => {
    const shelf = newShelf();
    const empty = "It is empty. Game masters add to it on the campaign’s page.";
    // A game master may be playing in a hunt that another has prepared.
    const only = (/** @type {Kind} */ kind) => !isSecret(kind);
    dialog.open("The campaign’s library", () =>
      search("cain-look-up", shelf, { empty, only, withKind: true }),
    );
    return load(shelf);
  };
  return Boolean(home().campaign) && button("Look in the library", { "aria-haspopup": "dialog", onclick });
}
