// Buttons, forms and dialogs for offers. Whatever the Admin sends says who will see it.
import { button, form, odds, spelledOut, warning } from "../../lib/actions.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { forget, lasting, remember } from "../../lib/memory.js";
import { optionsOf } from "../../lib/schema.js";
import { listed } from "../../lib/words.js";
import { chips, lines } from "./controls.js";
import { clocksOf, identity, latest, verb } from "./hunt.js";
import { LAYOUTS } from "./layouts.js";
import { lock, secretBand } from "./marks.js";
import { picker } from "./picker.js";
import { pickFor } from "./picks.js";

/** @import {Hunt, Offer} from "./hunt.js" */
/** @typedef {ReturnType<typeof draftOf>} Draft */

// The forms that take long to fill in, and so outlast the page.
const WRITING = ["note", "prepare", "describe_anomaly"];

/** @param {Offer} offer */
const openChoices = ({ action, fixed }) => Object.keys(action.choices).filter((name) => !(name in fixed));

/** @param {Offer} offer */
const keyOf = ({ action, fixed }) => `cain ${identity(action)} ${Object.values(fixed)}`.replace(/\s/g, "-");

/** Forgets what she had picked that is no longer on offer. @param {Fields} edits @param {Action} action */
function prune(edits, action) {
  for (const [name, value] of Object.entries(edits)) {
    const schema = action.choices[name];
    const allowed = schema && optionsOf(schema.items ?? schema)?.map((option) => option.value);
    if (allowed && Array.isArray(value)) edits[name] = value.filter((item) => allowed.includes(item));
    else if (!schema || (allowed && value !== undefined && !allowed.includes(value))) delete edits[name];
  }
}

/** An offer as she has filled it in so far. @param {Hunt} hunt @param {Offer} offer */
export function draftOf(hunt, offer) {
  const { action, fixed, preset } = offer;
  const layout = LAYOUTS[verb(action)] ?? {};
  const key = keyOf(offer);
  /** @type {Fields} */
  const edits = (WRITING.includes(verb(action)) ? lasting : remember)(key, {});
  prune(edits, action);
  const start = { ...spelledOut(action), ...preset, ...fixed };
  /** @type {Fields} */
  const command = { ...start, ...layout.follows?.({ ...start, ...edits }, hunt.state), ...edits };
  for (const name of layout.examples ?? []) command[name] ??= start[name];
  const idle = Object.entries(layout.applies?.(command) ?? {}).flatMap(([name, used]) => (used ? [] : name));
  for (const name of idle) delete command[name];
  const names = openChoices(offer).filter((name) => !idle.includes(name));

  /** @param {string} name @param {JsonSchema} [changes] To its schema. @returns {Child} */
  function control(name, changes) {
    if (!names.includes(name)) return null;
    /** @type {JsonSchema} */
    const schema = { ...action.choices[name], uniqueItems: true, ...layout.schemas?.[name], ...changes };
    Object.assign(schema, layout.reshaped?.[name]?.(schema, command));
    const [example, needed] = [layout.examples?.includes(name), layout.needed?.includes(name)];
    const binding = bind(edits, name, {
      id: `${key}-${name}`,
      value: example || needed ? edits[name] : command[name],
      required: needed || (!example && !layout.optional?.includes(name) && (start[name] ?? null) !== null),
      placeholder: example ? start[name] : undefined,
      set: (value) => {
        edits[name] = value;
        for (const other of layout.resets?.[name] ?? []) delete edits[other];
      },
    });
    const draw = layout.spread?.includes(name) ? chips : schema.items?.type === "string" ? lines : field;
    const brief = ["boolean", "integer"].includes(schema.type);
    return h("div", { key: name, class: { "cain-brief": brief } }, draw(schema, binding));
  }

  const send = async () => {
    const sent = await hunt.table.send(command);
    if (sent) forget(key);
    return sent;
  };
  return { key, layout, edits, command, names, control, send };
}

/** @param {Hunt} hunt @param {Action} action @param {Fields} command */
function isSecret({ state }, action, command) {
  const clock = clocksOf(state).find(({ id }) => id === (command.tag ?? command.of));
  return clock ? clock.hidden : command.secret === true || Boolean(action.help?.secret);
}

/** @param {Draft} draft */
function fromLibrary({ key, command, edits }) {
  const pick = pickFor(command);
  if (!pick) return null;
  // An advance holds its words in an object of their own.
  if (command.advance) edits.advance ??= { ...command.advance };
  return picker(key, edits.advance ?? edits, pick);
}

/** @param {Hunt} hunt @param {Offer} offer @param {() => void} [sent] Given in a dialog. */
export function offerForm(hunt, offer, sent) {
  const { action } = offer;
  const draft = draftOf(hunt, offer);
  const { key, layout, command, names, control, send } = draft;
  const folded = (layout.folded?.(action.command) ?? []).filter((name) => names.includes(name));
  const fields = (/** @type {string[]} */ some) =>
    some.length > 0 &&
    h(
      "div.cain-fields",
      some.map((name) => control(name)),
    );
  const secret = isSecret(hunt, action, command);
  const told = command.to?.length ? listed(command.to.map(hunt.table.name)) : "everyone";
  const label = verb(action) === "reveal" ? `Reveal to ${told}` : (layout.submit ?? offer.label);
  return form(
    async () => (await send()) && sent?.(),
    { key },
    sent && secret && secretBand("Only you will see this"),
    fields(names.filter((name) => !folded.includes(name))),
    fromLibrary(draft),
    folded.length > 0 && h("details", h("summary", "More options"), fields(folded)),
    warning(action.warning),
    h(
      "div.row",
      button([secret && lock(), label], { class: secret ? "cain-secret" : "primary" }),
      hunt.isAdmin &&
        !secret &&
        told === "everyone" &&
        h("span.hint", layout.seenBy ?? "The whole table will see this."),
    ),
  );
}

/**
 * One offer's form, or several folded, kept current while the dialog is open.
 * @param {string} title @param {Offer[]} offers @param {Child} [lead]
 */
export function openOffers(title, offers, lead) {
  dialog.open(title, () => {
    const { hunt } = latest();
    const current = offers.flatMap((offer) => {
      const action = hunt.table.view.actions.find((one) => identity(one) === identity(offer.action));
      return action ? { ...offer, action } : [];
    });
    if (!current.length) return h("p.muted", "The hunt has moved on, and this is no longer possible.");
    if (offers.length === 1) return [lead, offerForm(hunt, current[0], dialog.close)];
    const folds = current.map((offer) =>
      h(
        "details.cain-fold",
        { key: offer.label, name: "cain-offer" },
        h("summary", offer.label),
        offerForm(hunt, offer, dialog.close),
      ),
    );
    return [lead, h("div", folds)];
  });
}

/**
 * Sends an offer, after a dialog if it leaves a choice or has a warning.
 * @param {Hunt} hunt @param {Offer} offer
 * @param {Props} [props] `text` is a shorter label; `direct` skips the dialog; `lead` heads it.
 */
export function offerButton(hunt, offer, { text, direct, lead, ...props } = {}) {
  const { action, label, fixed } = offer;
  const command = { ...action.command, ...fixed };
  const asks = !direct && (openChoices(offer).length > 0 || action.warning);
  const secret = isSecret(hunt, action, command);
  return button([secret && lock(), text ?? label, action.odds && odds(action.odds.chance)], {
    key: keyOf(offer),
    class: { "cain-secret": secret },
    "aria-label": text && label,
    "aria-haspopup": asks && "dialog",
    onclick: () => (asks ? openOffers(label, [offer], lead) : hunt.table.send(command)),
    ...props,
  });
}

/** @param {Hunt} hunt @param {Offer[]} offers @param {Props} [props] */
export const buttons = (hunt, offers, props) => offers.map((offer) => offerButton(hunt, offer, props));

/** A button for a dialog of several offers. @param {string} text @param {string} title @param {Offer[]} offers */
export function menuButton(text, title, offers) {
  const props = { class: "quiet", "aria-label": `${text}: ${title}`, "aria-haspopup": "dialog" };
  return offers.length > 0 && button(text, { ...props, onclick: () => openOffers(title, offers) });
}
