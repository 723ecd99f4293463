// A hunt being drawn. Each part of the page takes the actions that belong beside it; the rest are listed last.
import { moves } from "../../lib/actions.js";
import { remember } from "../../lib/memory.js";
import { optionsOf } from "../../lib/schema.js";
import { papersOf } from "./papers.js";

/**
 * An action as one place shows it. `fixed` are the choices that the place has made, and `preset` where others start.
 * @typedef {{action: Action, label: string, fixed: Fields, preset?: Fields}} Offer
 */
/** @typedef {ReturnType<typeof huntOf>} Hunt */

/** @param {Action} action */
export const verb = (action) => action.type.replace("cain.", "");

/** Names an action from one view to the next. @param {Action} action */
export const identity = (action) => `${action.label} ${action.command.roll ?? ""}`;

/** The table as last drawn, for a dialog that outlives the view it was opened in. */
export const latest = () => remember("cain", /** @type {{hunt: Hunt}} */ ({}));

/** @param {Action} action @param {string} name @param {unknown} value */
function allows(action, name, value) {
  const options = action.choices[name] && optionsOf(action.choices[name]);
  return options ? options.some((option) => option.value === value) : action.command[name] === value;
}

/** @param {Table<Api["CainView"]>} table */
export function huntOf(table) {
  const { view } = table;
  const actions = moves(view);
  const ended = view.status === "finished" || view.status === "abandoned";
  const placed = new Set();

  /** @param {(action: Action) => unknown} wanted @param {Fields} fixed @returns {Offer[]} */
  const where = (wanted, fixed = {}) =>
    actions.filter(wanted).map((action) => {
      placed.add(action);
      return { action, label: action.label, fixed };
    });

  return {
    table,
    state: view.state,
    papers: papersOf(table),
    me: view.state.executioners.find(({ seat }) => seat === view.you?.seat),
    isAdmin: view.you?.role === "admin",
    ended,
    /** Whether the Admin has shown the table all that she hid. */
    opened: ended && view.secrets_open,
    where,
    /** @param {string[]} verbs */
    take: (...verbs) => where((action) => verbs.includes(verb(action))),
    /** Those whose field `name` can be `value`. @param {string} name @param {unknown} value @param {string[]} verbs */
    about: (name, value, ...verbs) =>
      where((action) => verbs.includes(verb(action)) && allows(action, name, value), { [name]: value }),
    unplaced: () => where((action) => !placed.has(action)),
  };
}

/** @param {Api["CainView"]} state */
export const clocksOf = (state) => [state.tension, state.pressure, state.anomaly.execution, ...state.tags];

/** @param {Offer[]} offers @param {Partial<Offer>} changes */
export const adjusted = (offers, changes) => offers.map((offer) => ({ ...offer, ...changes }));
