// Writing an entry of the library.

import { lines } from "../../games/cain/controls.js";
import { isSecret, KINDS } from "../../games/cain/library.js";
import { secretBand } from "../../games/cain/marks.js";
import { picker } from "../../games/cain/picker.js";
import { anomalyPowerPick } from "../../games/cain/picks.js";
import { button, form } from "../../lib/actions.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { forget, remember } from "../../lib/memory.js";
import { same } from "../../lib/schema.js";
import { ours } from "../../lib/wording.js";

/** @import {Kind, Listed} from "../../games/cain/library.js" */
/** @typedef {import("./store.js").Campaign} Campaign */

const NAME = { type: "string", maxLength: 60 };
const LINE = { type: "string", maxLength: 500 };
const TEXT = { type: "string", maxLength: 4000 };
const COUNT = { type: "integer", minimum: 0 };
const TRAUMAS = [0, 1, 2];
/** The fields that only one kind has. @type {Partial<Record<Kind, string[]>>} */
const OWN_FIELDS = { agenda: ["items", "bold_items"], gear: ["scrip", "kit"], anomaly: ["anomaly"] };

/** @param {Fields} draft @param {string} name @param {Fields} [more] */
const bound = (draft, name, more) => bind(draft, name, { id: `entry-${name}`, ...more });

/** Its lists go by position, so only their last lines may be blank. @param {Fields} anomaly @param {string} list @param {number} index @param {string} title */
function trauma(anomaly, list, index, title) {
  const texts = TRAUMAS.map((place) => anomaly[list]?.[place]);
  const set = (/** @type {string | undefined} */ text) => {
    const changed = texts.with(index, text);
    anomaly[list] = changed.slice(0, changed.findLastIndex(Boolean) + 1);
  };
  const required = texts.slice(index + 1).some(Boolean);
  return field(
    { ...LINE, title: `${title} ${index + 1}` },
    { id: `entry-${list}-${index}`, path: `${list}.${index}`, value: texts[index], set, required },
  );
}

/** @param {Fields} anomaly */
function anomalyFields(anomaly) {
  return [
    field({ ...NAME, title: "Type" }, bound(anomaly, "anomaly_type")),
    field({ ...COUNT, title: "CAT", maximum: 7 }, bound(anomaly, "cat")),
    TRAUMAS.map((index) => [
      trauma(anomaly, "questions", index, "Trauma question"),
      trauma(anomaly, "answers", index, "Answer"),
    ]),
    field({ ...LINE, title: "Palace" }, bound(anomaly, "palace")),
    lines({ title: ours("Powers", "cain.prepare") }, bound(anomaly, "powers")),
    picker("entry", anomaly, anomalyPowerPick(anomaly.powers)),
    lines({ title: "Hidden points of interest" }, bound(anomaly, "points")),
    field(
      { title: "Notes", type: "array", maxItems: 12, items: { ...TEXT, title: "Note" } },
      bound(anomaly, "notes"),
    ),
  ];
}

/** @param {Fields} draft */
function ownFields(draft) {
  if (draft.kind === "anomaly") {
    draft.anomaly ??= {};
    return anomalyFields(draft.anomaly);
  }
  if (draft.kind === "agenda") {
    return [
      lines({ title: "Items" }, bound(draft, "items")),
      lines({ title: "Bold items" }, bound(draft, "bold_items")),
    ];
  }
  return (
    draft.kind === "gear" && [
      field({ ...COUNT, title: "Price in scrip", maximum: 999 }, bound(draft, "scrip")),
      field({ ...COUNT, title: "Kit points", maximum: 5 }, bound(draft, "kit")),
    ]
  );
}

/** What she wrote for another kind stays in the draft, and is not sent. @param {Fields} draft */
function written(draft) {
  const names = [
    "kind",
    "name",
    "description",
    "group",
    ...(OWN_FIELDS[/** @type {Kind} */ (draft.kind)] ?? []),
  ];
  return Object.fromEntries(names.map((name) => [name, draft[name]]));
}

/** For a new entry, or for `listed`. @param {Campaign} campaign @param {{kind?: Kind, listed?: Listed, saved?: () => void}} options */
export function openEntryForm(campaign, { kind = "power", listed, saved }) {
  const key = `library entry ${listed?.id ?? "new"}`;
  const start = listed?.entry ?? { kind };
  const kept = remember(key, /** @type {{base?: Fields, draft: Fields}} */ ({ draft: {} }));
  // A draft that she has touched outlasts the dialog. One that she has not starts from the entry as it is now.
  if (!kept.base || same(written(kept.base), written(kept.draft))) {
    Object.assign(kept, { base: start, draft: structuredClone(start) });
  }
  const { draft } = kept;
  const submit = async () => {
    const command = listed
      ? { type: "campaign.edit_entry", entry: listed.id }
      : { type: "campaign.add_entry" };
    if (!(await campaign.send({ ...command, ...written(draft) }))) return;
    forget(key);
    dialog.close();
    saved?.();
  };
  const oneOf = Object.entries(KINDS).map(([value, [title]]) => ({ const: value, title: ours(title) }));
  dialog.open(listed ? `Edit ${listed.entry.name}` : "Add to the library", () =>
    form(
      submit,
      {},
      !listed && field({ title: "Kind", oneOf }, bound(draft, "kind", { required: true })),
      isSecret(draft.kind) && secretBand("Only game masters will see this"),
      field(
        { ...(draft.kind === "affliction" ? NAME : LINE), title: "Name" },
        bound(draft, "name", { required: true }),
      ),
      field({ ...TEXT, title: "Description" }, bound(draft, "description")),
      field(
        { ...NAME, title: "Group", description: "What it belongs with, such as an ability’s agenda." },
        bound(draft, "group"),
      ),
      ownFields(draft),
      h(
        "div.row",
        button("Save it", { class: "primary" }),
        listed && h("span.hint", "Sheets keep the words that they have copied."),
      ),
    ),
  );
}
