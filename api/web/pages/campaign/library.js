// The group's own agendas, powers and gear, and its game masters' prepared anomalies.

import { ALL_KINDS, home, KINDS, load, newShelf, search } from "../../games/cain/library.js";
import { button, warning } from "../../lib/actions.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { downloadButton, fileName } from "../../lib/handing.js";
import { forget, remember } from "../../lib/memory.js";
import { ours } from "../../lib/wording.js";
import { counted } from "../../lib/words.js";
import { openEntryForm } from "./entry-form.js";
import { importing } from "./importing.js";
import { part } from "./part.js";

/** @import {Kind, Listed, Shelf} from "../../games/cain/library.js" */
/** @typedef {import("./store.js").Campaign} Campaign */

/** A library can be large, so it is fetched only while it is open. @returns {{shelf: Shelf, open: boolean, read?: number, kind?: Kind, feed: string}} */
const browsing = (/** @type {string} */ feed) => {
  const start = () => remember("campaign library", { shelf: newShelf(), open: false, feed });
  // What she read as a game master goes with the role.
  if (start().feed !== feed) forget("campaign library");
  return start();
};

/** @param {Campaign} campaign @param {Listed[]} gone */
function askToRemove(campaign, gone) {
  const what = gone.length === 1 ? gone[0].entry.name : `${gone.length} entries`;
  const onclick = async () =>
    (await campaign.send({ type: "campaign.remove_entries", entries: gone.map(({ id }) => id) })) &&
    dialog.close();
  dialog.open(`Remove ${what}`, () => [
    warning("This cannot be taken back. Sheets and hunts keep what they have copied."),
    h("div", button("Remove from the library", { class: "danger", onclick })),
  ]);
}

/** @param {Campaign} campaign @param {boolean} isMaster */
function exportButton({ view }, isMaster) {
  const [path, file] = [`/v1/campaigns/${view.id}/library/export`, `${fileName(view.name)}-library`];
  if (!isMaster) return downloadButton("Export", `${file}.json`, path);
  const onclick = () =>
    dialog.open("Export the library", () => [
      h(
        "p",
        ours("Any campaign can import the file. Whoever has the whole one can read your prepared anomalies."),
      ),
      h(
        "div.row",
        downloadButton("Without its secrets", `${file}.json`, path, { secrets: false }),
        downloadButton("The whole library", `${file}-with-secrets.json`, path),
      ),
    ]);
  return button("Export", { onclick });
}

/** @param {Campaign} campaign @param {boolean} isMaster */
function entries(campaign, isMaster) {
  const state = browsing(campaign.view.feed);
  const held = new Set(state.shelf.items?.map(({ entry }) => entry.kind));
  if (state.kind && !held.has(state.kind)) state.kind = undefined;
  const oneOf = ALL_KINDS.filter((kind) => held.has(kind)).map((kind) => ({
    const: kind,
    title: ours(KINDS[kind][1]),
  }));
  const controls = (/** @type {Listed} */ listed) => {
    const props = (/** @type {string} */ verb) => ({
      class: "quiet",
      "aria-label": `${verb} ${listed.entry.name}`,
    });
    return [
      button("Edit", { ...props("Edit"), onclick: () => openEntryForm(campaign, { listed }) }),
      button("Remove", { ...props("Remove"), onclick: () => askToRemove(campaign, [listed]) }),
    ];
  };
  const after = (/** @type {Listed[]} */ found) =>
    found.length > 1 &&
    button(`Remove all ${found.length}`, { class: "quiet", onclick: () => askToRemove(campaign, found) });
  return search("library-search", state.shelf, {
    empty: "It is empty.",
    only: (kind) => kind === (state.kind ?? kind),
    withKind: true,
    beside: field(
      { title: "Show", oneOf },
      bind(state, "kind", { id: "library-kind", menu: true, blank: "Everything" }),
    ),
    ...(isMaster && { controls, after }),
  });
}

/** @param {Campaign} campaign */
export function library(campaign) {
  const { view, events } = campaign;
  home().campaign = view.id;
  const isMaster = Boolean(view.you && view.you.role !== "member");
  const state = browsing(view.feed);
  /** @type {Fields[]} */
  const changes = events.filter(({ type }) => type === "campaign.library_changed").map(({ data }) => data);
  const size = changes.reduce((sum, { added, removed }) => sum + added - removed, 0);
  if (state.open && state.read !== changes.length) {
    state.read = changes.length;
    load(state.shelf);
  }
  const toggle = () => Object.assign(state, { open: !state.open, read: undefined });
  const add = () =>
    openEntryForm(campaign, { kind: state.kind, saved: () => Object.assign(state, { open: true }) });
  return part(
    "Library",
    h(
      "div.row",
      size > 0 && exportButton(campaign, isMaster),
      isMaster && button("Add an entry", { onclick: add }),
    ),
    size > 0
      ? h(
          "div.panel.stack.library",
          h(
            "div",
            button(`${state.open ? "Put away" : "Browse"} its ${counted(size, "entry", "entries")}`, {
              class: "quiet",
              "aria-expanded": `${state.open}`,
              onclick: toggle,
            }),
          ),
          state.open && entries(campaign, isMaster),
        )
      : h(
          "p.empty",
          ours(
            "Nothing yet. Agendas, powers and gear that a game master keeps here can be picked for any CAIN sheet.",
          ),
        ),
    importing(campaign, isMaster),
  );
}
