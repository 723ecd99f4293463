// Laying a hunt from an anomaly in the campaign's library.

import { button, form } from "../../lib/actions.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { tick } from "../../lib/fields.js";
import { same } from "../../lib/schema.js";
import { ours } from "../../lib/wording.js";
import { latest } from "./hunt.js";
import { home, load, newShelf, search } from "./library.js";
import { lock, secretBand } from "./marks.js";
import { withMore } from "./picker.js";

/** @import {Hunt} from "./hunt.js" */
/** @import {Entry, Listed} from "./library.js" */
/**
 * `value` is the command's field `name` with the anomaly's words, which are `shown`. It would overwrite `replaces`.
 * @typedef {{name: string, title: string, value: any, shown: string[], replaces: string[]}} Part
 */

/** What the anomaly has and the hunt does not. @param {Hunt} hunt @param {Entry} entry @returns {Part[]} */
function partsOf({ state, table, papers }, entry) {
  const { anomaly_type: type, cat, palace, ...lists } = entry.anomaly ?? {};
  const { questions = [], answers = [], powers = [], points = [], notes = [] } = lists;
  const held = (/** @type {string} */ wanted) =>
    (state.secrets?.items ?? []).filter(({ kind }) => kind === wanted).map(({ text }) => text);
  // A hunt begins with a type, questions and a CAT that nobody wrote.
  const wrote = (/** @type {string} */ event) => table.events.some((one) => one.type === `cain.${event}`);
  const described = wrote("anomaly_described");

  /** @param {string} name @param {string} title @param {any[]} theirs @param {any[]} hers */
  const inPlace = (name, title, theirs, hers, written = true, single = false) => {
    const merged = [...theirs, ...hers.slice(theirs.length)];
    const replaces = written ? hers.filter((one, index) => one !== merged[index]) : [];
    const shown = same(merged, hers) ? [] : theirs.map(String);
    return { name, title, value: single ? merged[0] : merged, shown, replaces: replaces.map(String) };
  };
  /** @param {string} name @param {string} title @param {unknown} theirs @param {unknown[]} hers @param {boolean} written */
  const one = (name, title, theirs, hers, written) =>
    inPlace(name, title, (theirs ?? null) === null ? [] : [theirs], hers, written, true);
  /** @param {string} name @param {string} title @param {string[]} theirs @param {string[]} hers */
  const added = (name, title, theirs, hers) => {
    const value = withMore(hers, theirs);
    return { name, title, value, shown: value.slice(hers.length), replaces: [] };
  };
  const asked = state.anomaly.traumas.map(({ question }) => question);
  const hidden = table.view.actions.find((action) => action.type === "cain.prepare")?.command.cat;
  const noted = [...papers.older_notes.map(({ text }) => text), ...held("note")];
  return [
    one("anomaly_type", "Its type, which the whole table will see", type, [state.anomaly.type], described),
    inPlace("questions", "Its trauma questions, which the whole table will see", questions, asked, described),
    one("cat", "Its CAT", state.anomaly.cat_public ? null : cat, [hidden], wrote("prepared")),
    inPlace("answers", "The answers", answers, held("answer")),
    one("palace", "Its palace", palace, held("palace"), true),
    added("powers", ours("Its powers", "cain.prepare"), powers, held("power")),
    added("points", "Hidden points of interest", points, held("point")),
    added("notes", "Notes", entry.description ? [entry.description, ...notes] : notes, noted),
  ].filter(({ shown }) => shown.length > 0);
}

/** It stops at a refusal. What is left is then offered again. @param {Hunt} hunt @param {Part[]} parts */
async function lay({ table, state }, parts) {
  const named = (/** @type {string[]} */ ...names) => parts.filter(({ name }) => names.includes(name));
  const command = (/** @type {Fields} */ start, /** @type {Part[]} */ some) =>
    some.length ? [{ ...start, ...Object.fromEntries(some.map(({ name, value }) => [name, value])) }] : [];
  const describing = { type: "cain.describe_anomaly", anomaly_type: state.anomaly.type };
  const commands = [
    ...command({ type: "cain.prepare" }, named("cat", "answers", "palace", "powers", "points")),
    ...named("notes").flatMap(({ shown }) => shown.map((text) => ({ type: "cain.note", text }))),
    ...command(describing, named("anomaly_type", "questions")),
  ];
  for (const one of commands) if (!(await table.send(one))) return;
  dialog.close();
}

/** @param {Entry} entry @param {Record<string, boolean>} ticks @param {() => void} back */
function review(entry, ticks, back) {
  const { hunt } = latest();
  const parts = partsOf(hunt, entry);
  const wanted = (/** @type {Part} */ part) => ticks[part.name] ?? !part.replaces.length;
  const line = (/** @type {Part} */ part) =>
    h(
      "li",
      { key: part.name },
      tick(part.title, wanted(part), (checked) => {
        ticks[part.name] = checked;
      }),
      part.shown.map((text) => h("p.cain-typed", text)),
      part.replaces.length > 0 &&
        h("p.callout", `If ticked, it replaces what you wrote: ${part.replaces.join(" · ")}`),
    );
  return form(
    () => lay(hunt, parts.filter(wanted)),
    {},
    h("h3", entry.name),
    parts.length
      ? h("ul.cain-entries", parts.map(line))
      : h("p.muted", "It has nothing that this hunt lacks."),
    h(
      "div.row",
      parts.length > 0 && button("Use what is ticked", { class: "primary" }),
      button("Pick another", { class: "quiet", onclick: back }),
    ),
  );
}

function open() {
  const shelf = newShelf();
  /** @type {{entry: Entry, ticks: Record<string, boolean>} | undefined} */
  let chosen;
  const choose = (/** @type {Entry | undefined} */ entry) => {
    chosen = entry && { entry, ticks: {} };
  };
  const controls = (/** @type {Listed} */ { entry }) =>
    button("Pick", { "aria-label": `Pick ${entry.name}`, onclick: () => choose(entry) });
  const empty = ours("You can see no prepared anomalies. Game masters keep them on the campaign’s page.");
  dialog.open(ours("Use a prepared anomaly"), () => [
    secretBand("Only game masters see these"),
    chosen
      ? review(chosen.entry, chosen.ticks, () => choose(undefined))
      : search("cain-prepared", shelf, { empty, controls }),
  ]);
  return load(shelf, "anomaly");
}

/** @param {Hunt} hunt */
export const preparedButton = (hunt) =>
  Boolean(home().campaign) &&
  hunt.take("prepare").map(() =>
    button([lock(), ours("Use a prepared anomaly")], {
      class: "cain-secret",
      "aria-haspopup": "dialog",
      onclick: open,
    }),
  );
