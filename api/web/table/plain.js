// The table of a game that has no folder, and the defaults for one that has.
import { actionList, moves } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { fieldsOf } from "../lib/fields.js";

/** @param {Table} table */
export function render(table) {
  const offers = moves(table.view);
  return h(
    "section.panel.stack",
    { class: { lit: offers.length > 0 }, tabindex: -1 },
    h("h2", offers.length ? "What will you do?" : "Nothing to decide"),
    offers.length ? actionList(table, offers) : h("p.muted", "The story tells what has happened so far."),
  );
}

/** @param {Table} table */
export const lobby = (table) => moves(table.view).length > 0 && render(table);

/** @param {Api["GameInfo"]} info */
export const help = (info) => [h("p", info.summary), h("p", "The table offers only what the rules allow.")];

export async function prepare() {}

/** @param {Fields} options @param {Api["GameInfo"]} info */
export const optionFields = (options, info) => fieldsOf(info.options, options, "options");

export const seatFields = () => null;

export const lateRoles = () => [];

export const isFree = () => false;
