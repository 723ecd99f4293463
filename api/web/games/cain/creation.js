// Getting a sheet: a ready-made one, her own, or a character from the campaign's roster.

import { button, form, warning } from "../../lib/actions.js";
import { get, Problem } from "../../lib/api.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { forget, lasting, remember } from "../../lib/memory.js";
import { optionsOf } from "../../lib/schema.js";
import { session } from "../../lib/session.js";
import { ours } from "../../lib/wording.js";
import { editable, skillGrid, wordFields } from "./editor.js";
import { following, touched } from "./following.js";
import { home } from "./library.js";
import { tabs } from "./marks.js";
import { lateRoles } from "./own.js";
import { descriptionsOf, held } from "./papers.js";
import { sheet } from "./sheet.js";

/** @import {Hunt} from "./hunt.js" */

const WAYS = [
  { id: "ready", label: "Ready-made" },
  { id: "own", label: "Write my own" },
];

/** @param {Hunt} hunt */
const draftName = ({ table: { view } }) => `cain sheet ${view.you?.seat}`;

/** @param {Hunt} hunt @returns {{base?: Fields, written: Fields}} */
const draftOf = (hunt) => lasting(draftName(hunt), { written: {} });

/** The sheet that she is writing. @param {Hunt} hunt @param {Api["CainExecutioner"]} me */
function ownDraft(hunt, me) {
  const draft = draftOf(hunt);
  const current = editable(me, descriptionsOf(hunt.papers, me.seat));
  // It is a whole sheet, so once touched it takes nothing from a ready-made one.
  if (!touched(draft).length) following(draft, current);
  return draft;
}

/** @param {Hunt} hunt @param {Api["CainExecutioner"]} me @param {Action} action @param {() => void} saved */
function ownSheet(hunt, me, action, saved) {
  const { written } = ownDraft(hunt, me);
  const save = async () => {
    if (!(await hunt.table.send({ ...action.command, sheet: written }))) return;
    forget(draftName(hunt));
    saved();
  };
  const fields = [skillGrid(written.skills), wordFields(written)];
  return form(save, {}, fields, h("div", button("Save my sheet", { class: "primary" })));
}

/** What she had written for a new character before she looked at the other tab. @type {WeakMap<Fields, Fields>} */
const setAside = new WeakMap();

/** For a campaign's new character. @param {Fields} draft */
export function sheetFields(draft) {
  const choose = (/** @type {string} */ id) => {
    if (!setAside.has(draft)) setAside.set(draft, editable());
    draft.sheet = id === "own" ? setAside.get(draft) : undefined;
  };
  return [
    tabs("Kind of sheet", WAYS, draft.sheet ? "own" : "ready", choose),
    draft.sheet
      ? [skillGrid(draft.sheet.skills), wordFields(draft.sheet)]
      : h("p.muted", ours("She is given an agenda, with skills and a power to match.")),
  ];
}

/** @param {Hunt} hunt @param {Api["CainExecutioner"]} me @param {Action} action */
function readyMade(hunt, me, action) {
  const take = (/** @type {number} */ number) => hunt.table.send({ ...action.command, ready_made: number });
  const replace = async (/** @type {number} */ number) => {
    // With no base, what she wrote stays in the editor when her sheet changes.
    ownDraft(hunt, me).base = undefined;
    if (await take(number)) dialog.close();
  };
  const ask = (/** @type {number} */ number, /** @type {string} */ label) =>
    dialog.open(`Take “${label}”?`, () => [
      warning(`${action.warning} Your words stay under “Write my own” on this device.`),
      h("div", button("Replace my sheet", { class: "danger", onclick: () => replace(number) })),
    ]);
  const pick = (/** @type {{value: number, label: string}} */ { value, label }) => {
    const taken = !action.warning && label === me.agenda;
    const onclick = () => (action.warning ? ask(value, label) : take(value));
    return button([taken && "✓ ", label], { "aria-pressed": `${taken}`, onclick });
  };
  return [
    h("p.muted", ours("Pick the agenda that appeals. Its skills and power come with it.")),
    h("div.cain-ready", optionsOf(action.choices.ready_made)?.map(pick)),
  ];
}

/** The tab that is open, or none once the hunt has started and she is not choosing. @param {Hunt} hunt */
const wayOf = (hunt) => remember("cain creation", { id: touched(draftOf(hunt)).length ? "own" : "" });

/** @param {Hunt} hunt @param {Api["CainExecutioner"]} me */
export function creation(hunt, me) {
  const [offer] = hunt.take("set_sheet");
  const [saying] = hunt.take("writing");
  const way = wayOf(hunt);
  const started = hunt.state.session > 0;
  const hers = sheet(me, descriptionsOf(hunt.papers, me.seat));
  if (!offer || (started && !way.id)) return !started && hers;
  const choose = (/** @type {string} */ id) => {
    way.id = id;
    return saying && me.writing !== (id === "own") && hunt.table.send(saying.action.command);
  };
  const close = () => {
    way.id = "";
  };
  return h(
    "section.panel.stack",
    { key: "creation", tabindex: -1 },
    h(
      "div.spread",
      h("h2", ours("Your executioner")),
      started && button("Back to the hunt", { onclick: close }),
    ),
    started &&
      h("p.callout", "The hunt has started. You can save a new sheet until you first declare a roll."),
    tabs("Kind of sheet", WAYS, way.id || "ready", choose),
    way.id === "own" ? ownSheet(hunt, me, offer.action, close) : [readyMade(hunt, me, offer.action), hers],
  );
}

/** Brings `creation` back once the hunt has started. @param {Hunt} hunt */
export function reopening(hunt) {
  const way = wayOf(hunt);
  const onclick = () => {
    way.id = way.id ? "" : "own";
  };
  return hunt
    .take("set_sheet")
    .map(() => button("Choose a new sheet", { "aria-pressed": `${Boolean(way.id)}`, onclick }));
}

const roster = () => remember("cain roster", { characters: /** @type {Api["CampaignCharacter"][]} */ ([]) });

/** Fetches the roster for someone who could sit down. @param {Table<Api["CainView"]>["view"]} view @param {string} [invite] */
export async function prepare(view, invite) {
  held().invite = invite;
  home().campaign = view.campaign;
  const maySit = view.status === "lobby" ? !view.you : lateRoles({ view, invite }).length > 0;
  if (!view.campaign || !maySit || !session.player) return;
  try {
    roster().characters = (await get(`/v1/campaigns/${view.campaign}`)).characters;
  } catch (error) {
    // Someone outside the campaign may watch its table, but not read its roster.
    if (!(error instanceof Problem)) throw error;
  }
}

/** @param {Fields} seat @param {Table} table */
export function seatFields(seat, { view }) {
  const hers = roster().characters.filter(
    ({ player, table, career, pending }) =>
      seat.role === "executioner" &&
      player === session.player?.id &&
      career.fate === "alive" &&
      (view.seeded || !(table || pending)),
  );
  if (!hers.length) {
    delete seat.character;
    const words = view.campaign
      ? "You have nobody free on the campaign’s roster, so your sheet will last for this hunt only."
      : "You get a ready-made sheet, which you can change or rewrite until your first roll.";
    return seat.role === "executioner" && h("p.hint", words);
  }
  if (seat.character !== null && !hers.some(({ id }) => id === seat.character)) seat.character = hers[0].id;
  const oneOf = [
    ...hers.map(({ id, name, career }) => ({ const: id, title: `${name}, CAT ${career.cat}` })),
    { const: null, title: "Someone new, for this hunt only" },
  ];
  return field({ title: "Your character", oneOf }, bind(seat, "character", { required: true }));
}
