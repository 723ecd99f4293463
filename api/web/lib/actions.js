// Buttons and forms for whatever the server offers.
import { dialog } from "./dialog.js";
import { h } from "./dom.js";
import { bind, field } from "./fields.js";
import { forget, remember } from "./memory.js";
import { act, isBusy } from "./notices.js";
import { optionsOf, same } from "./schema.js";
import { percent } from "./words.js";

/** The actions that move the game. @param {View} view */
export const moves = (view) => view.actions.filter((action) => !action.type.startsWith("table."));

/** @param {{actions: Action[]}} view @param {string[]} types */
export const offered = (view, ...types) => view.actions.filter((action) => types.includes(action.type));

/** @param {Action} action */
export const hasChoices = (action) => Object.keys(action.choices).length > 0;

/** The command with the defaults that it leaves out, which a form must show. @param {Action} action @returns {Fields} */
export function spelledOut({ command, choices }) {
  const defaults = Object.entries(choices).filter(([, schema]) => schema.default !== undefined);
  return { ...Object.fromEntries(defaults.map(([name, schema]) => [name, schema.default])), ...command };
}

/**
 * The action with its choice `name` settled as `value`, or nothing if that is not on offer.
 * @param {Action} action @param {string} name @param {unknown} value @returns {Action[]}
 */
export function narrowed(action, name, value) {
  const { [name]: schema, ...choices } = action.choices;
  const values = schema ? (optionsOf(schema) ?? []).map((option) => option.value) : [action.command[name]];
  return values.includes(value)
    ? [{ ...action, choices, command: { ...action.command, [name]: value } }]
    : [];
}

/** The action without the sample text of its choice `name`, so that she must write her own. @param {Action} action @param {string} name */
export const unwritten = (action, name) =>
  action.choices[name] ? { ...action, command: { ...action.command, [name]: "" } } : action;

/** The action with the sample text of its choice `name` as a placeholder, sent if she writes nothing. @param {Action} action @param {string} name @returns {Action} */
export const suggested = (action, name) =>
  action.choices[name]
    ? {
        ...action,
        choices: { ...action.choices, [name]: { ...action.choices[name], sample: action.command[name] } },
      }
    : action;

/** @param {number} chance */
export const odds = (chance) => h("span.odds", percent(chance), h("span.unseen", " chance"));

/** @param {string | null | undefined} text */
export const warning = (text) => text && h("p.warning", text);

/** A button that waits while anything is being sent. Without `onclick` it submits. @param {Child} label @param {Props} [props] */
export function button(label, props = {}) {
  return h(
    "button",
    { type: props.onclick ? "button" : "submit", "aria-disabled": isBusy(), ...props },
    label,
  );
}

/** @param {() => unknown} submit @param {Props} props @param {Child[]} children */
export function form(submit, props, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return submit();
  };
  return h("form", { class: "stack", ...props, onsubmit }, children);
}

/** Asks before doing what cannot be undone. @param {string} label @param {string} cost @param {() => Promise<unknown>} work */
export function askFirst(label, cost, work) {
  const onclick = async () => (await act(work)) && dialog.close();
  dialog.open(label, () => [warning(cost), h("div", button(label, { class: "danger", onclick }))]);
}

/**
 * An action's choices as a form, starting from its `command`.
 * @param {Sender} sender @param {Action} action
 * @param {{key?: string, sent?: () => void, primary?: boolean}} [options] `key` names the draft.
 */
export function actionForm(
  sender,
  action,
  { key = `${action.type} ${action.label}`, sent, primary = true } = {},
) {
  /** @type {Fields} */
  const edits = remember(key, {});
  const start = spelledOut(action);
  const command = { ...start, ...edits };
  const fields = Object.entries(action.choices).map(([name, schema]) => {
    const { sample } = schema;
    const required = !sample && (start[name] ?? null) !== null;
    const value = sample ? edits[name] : command[name];
    if (sample) command[name] ??= sample;
    const more = { id: `${key} ${name}`, value, required, placeholder: sample, people: sender.people };
    return field(schema, bind(edits, name, more));
  });
  // The odds are those of the command as offered. Free text does not change them, but other choices may.
  const asOffered = Object.keys(edits).every(
    (name) => action.choices[name]?.maxLength || same(edits[name], start[name]),
  );
  const submit = async () => {
    if (!(await sender.send(command))) return;
    forget(key);
    sent?.();
  };
  const label = [action.label, action.odds && asOffered && odds(action.odds.chance)];
  return form(
    submit,
    { key },
    fields,
    warning(action.warning),
    h("div", button(label, { class: { primary } })),
  );
}

/**
 * Sends an action as it stands, or first opens a dialog if it has choices or a warning.
 * @param {Sender} sender @param {Action} action @param {Props} [props] `label` replaces the action's.
 */
export function actionButton(sender, action, { label = action.label, ...props } = {}) {
  const onclick = () =>
    hasChoices(action) || action.warning
      ? dialog.open(action.label, () => actionForm(sender, action, { sent: dialog.close }))
      : sender.send(action.command);
  return button([label, action.odds && odds(action.odds.chance)], { key: action.label, onclick, ...props });
}

/** Any list of actions: forms that unfold for those with choices, and buttons for the rest. @param {Sender} sender @param {Action[]} actions */
export function actionList(sender, actions) {
  const forms = actions.filter(hasChoices);
  const buttons = actions.filter((action) => !hasChoices(action));
  const folded = (/** @type {Action} */ action, /** @type {number} */ index) =>
    h(
      "details",
      { key: action.label, open: index === 0 },
      h("summary", action.label),
      actionForm(sender, action),
    );
  return h(
    "div.stack",
    forms.length === 1 ? actionForm(sender, forms[0]) : forms.map(folded),
    buttons.length > 0 &&
      h(
        "div.row",
        buttons.map((action, index) =>
          actionButton(sender, action, { class: { primary: !forms.length && !index } }),
        ),
      ),
  );
}
