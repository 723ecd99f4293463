// The campaign's CAIN executioners.

import { changeForm, editable, numberFields, skillGrid, wordFields } from "../../games/cain/editor.js";
import { descriptionsOf } from "../../games/cain/papers.js";
import { picker } from "../../games/cain/picker.js";
import { pickFor } from "../../games/cain/picks.js";
import { described } from "../../games/cain/sheet.js";
import { actionButton, actionForm, button, form, offered, unwritten } from "../../lib/actions.js";
import { get } from "../../lib/api.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { loadStyles } from "../../lib/files.js";
import { loadGame } from "../../lib/games.js";
import { forget, lasting, remember } from "../../lib/memory.js";
import { act } from "../../lib/notices.js";
import { ours } from "../../lib/wording.js";
import { capital, counted, humane } from "../../lib/words.js";
import { part } from "./part.js";
import { offeredFor } from "./store.js";

/** @typedef {import("./store.js").Campaign} Campaign */
/** @typedef {Api["CampaignCharacter"]} Character */

await loadStyles("games/cain/style.css");

/** @param {Campaign} campaign @param {Action} action */
async function create(campaign, action) {
  const { sheetFields } = await loadGame("cain");
  /** @type {Fields} */
  const draft = lasting("character", {});
  const submit = async () => {
    if (!(await campaign.send({ ...action.command, ...draft }))) return;
    forget("character");
    dialog.close();
  };
  dialog.open(action.label, () =>
    form(
      submit,
      {},
      field(action.choices.name, bind(draft, "name", { required: true })),
      sheetFields?.(draft) ?? field(action.choices.sheet, bind(draft, "sheet")),
      h("div", button("Add her to the roster", { class: "primary" })),
    ),
  );
}

/** @param {Campaign} campaign @param {Action} action */
function admit(campaign, action) {
  /** @type {Fields} */
  const draft = lasting("veteran", { player: action.command.player, sheet: editable() });
  const submit = async () => {
    if (!(await campaign.send({ ...action.command, ...draft }))) return;
    forget("veteran");
    dialog.close();
  };
  dialog.open(action.label, () =>
    form(
      submit,
      {},
      field(action.choices.name, bind(draft, "name", { required: true })),
      field(action.choices.player, bind(draft, "player", { required: true, menu: true })),
      numberFields(draft),
      skillGrid(draft.sheet.skills, true),
      wordFields(draft.sheet),
      h("div", button("Add her to the roster", { class: "primary" })),
    ),
  );
}

/** Her sheet as it stands at her hunt, since the roster has it as she set out. @param {Character} character */
async function atHunt({ table, name, player }) {
  /** @type {[Table<Api["CainView"]>["view"], Api["CainPapers"]]} */
  const [view, papers] = await Promise.all([get(`/v1/tables/${table}`), get(`/v1/tables/${table}/papers`)]);
  const team = view.state.executioners.filter((one) => one.from_campaign);
  // She may have sat down under another name.
  const seat = view.seats.find((one) => one.player?.id === player)?.seat;
  const career = team.find((one) => one.name === name) ?? team.find((one) => one.seat === seat);
  return career && { name, career, sheet: editable(career, descriptionsOf(papers, career.seat)) };
}

/** Opens the editor on her sheet. @param {Campaign} campaign @param {string} title @param {Fields} command */
async function change(campaign, title, command) {
  const find = () => campaign.view.characters.find(({ id }) => id === command.character);
  const character = find();
  /** @type {Awaited<ReturnType<typeof atHunt>>} */
  let away;
  const look = async () => {
    away = character?.table ? await atHunt(character) : undefined;
  };
  if (!(await act(look))) return;
  dialog.open(title, () => {
    const found = find();
    if (!found) return h("p.muted", "She has left the roster.");
    const standing = (found.table && away) || { ...found, sheet: editable(found.career.sheet) };
    return [
      found.table && h("p.callout", "She is on a hunt. What you change here changes there."),
      changeForm(campaign, command, standing, dialog.close),
    ];
  });
}

/** Its form, with what the library has for it. @param {Campaign} campaign @param {Action} action @param {string} key @param {boolean} [primary] */
function purchase(campaign, action, key, primary) {
  const pick = pickFor(action.command);
  return h(
    "div.stack",
    pick && picker(key, remember(key, {}), pick),
    actionForm(campaign, action, { key, sent: dialog.close, primary }),
  );
}

/** @param {Campaign} campaign @param {Character} character */
function advance(campaign, { id, name }) {
  const offer = (/** @type {Action} */ action) =>
    purchase(
      campaign,
      { ...unwritten(action, "text"), label: capital(action.label.replace(`${name}: `, "")) },
      `${id} ${action.command.kind}`,
      false,
    );
  dialog.open(`An advance for ${name}`, () =>
    h("div.advances", offeredFor(campaign, "buy_advance", "character", id).map(offer)),
  );
}

/** @param {Api["CainSheet"]} sheet */
function sheetOf({ skills, bold_items, abilities, powers, gear, descriptions = {} }) {
  const lists = Object.entries({
    "Bold items": bold_items,
    Abilities: abilities,
    [ours("Powers")]: powers,
    Gear: gear,
  });
  return h(
    "details",
    h("summary", "Her sheet"),
    h(
      "dl.skills",
      Object.entries(skills).map(([skill, level]) => h("div", h("dt", humane(skill)), h("dd", level))),
    ),
    lists.map(
      ([title, items = []]) =>
        items.length > 0 &&
        h(
          "div.holdings",
          h("strong", title),
          h(
            "ul",
            items.map((name) => h("li", described(`${name}`, descriptions))),
          ),
        ),
    ),
  );
}

/** She cannot be handed to the player who has her. @param {Action} action @param {Character} character @returns {Action} */
function toSomeoneElse(action, { name, player }) {
  const oneOf = action.choices.player.oneOf.filter(
    (/** @type {JsonSchema} */ option) => option.const !== player,
  );
  return {
    ...action,
    label: `Hand ${name} on`,
    command: { ...action.command, player: oneOf[0]?.const },
    choices: { player: { ...action.choices.player, oneOf } },
  };
}

/** @param {Campaign} campaign @param {Character} character */
function card(campaign, character) {
  const { id, name, career, table } = character;
  const { view } = campaign;
  const player = view.members.find((member) => member.player.id === character.player);
  const whose = player
    ? `Played by ${player.player.id === view.you?.player.id ? "you" : player.name}`
    : "Her player has left";
  const offers = (/** @type {string} */ verb) => offeredFor(campaign, verb, "character", id);
  const { cat, xp, scrip, strain, strain_cap, marks, fate } = career;
  const figures = { CAT: cat, XP: xp, Scrip: scrip, Strain: `${strain}/${strain_cap}`, Marks: marks };
  return h(
    "article.parchment.dossier",
    { key: id, "aria-label": name },
    h(
      "div.spread",
      h(
        "div.grow",
        h("h3", name),
        h("small", `${whose} · ${counted(career.hunts_survived ?? 0, "hunt")} survived`),
      ),
      fate !== "alive" && h("span.badge.bad", humane(fate)),
      character.pending && h("span.badge.bad", "Awaits approval"),
      table && h("a", { href: `#/table/${table}` }, "On a hunt"),
    ),
    career.sheet.agenda && h("p.agenda", career.sheet.agenda),
    h(
      "dl.figures",
      Object.entries(figures).map(([label, value]) => h("div", h("dt", ours(label)), h("dd", value))),
    ),
    sheetOf(career.sheet),
    h(
      "div.row",
      offers("approve_character").map((action) =>
        actionButton(campaign, action, {
          label: "Approve",
          "aria-label": `Approve ${name}`,
          class: "primary",
        }),
      ),
      offers("buy_advance").length > 0 &&
        button("Buy an advance", { class: "primary", onclick: () => advance(campaign, character) }),
      character.player === view.you?.player.id &&
        button("Edit", {
          class: "quiet",
          onclick: () =>
            change(campaign, `Edit ${name}’s sheet`, { type: "campaign.edit_character", character: id }),
        }),
      offers("buy_gear").map((action) =>
        button(action.label, {
          class: "quiet",
          onclick: () =>
            dialog.open(action.label, () => purchase(campaign, unwritten(action, "item"), `${id} gear`)),
        }),
      ),
      view.you &&
        view.you.role !== "member" &&
        button("Correct", {
          class: "quiet",
          onclick: () =>
            change(campaign, `Correct ${name}’s sheet`, {
              type: "campaign.correct_character",
              character: id,
              reason: "",
            }),
        }),
      offers("give_character").map((action) =>
        actionButton(campaign, toSomeoneElse(action, character), { label: "Hand on", class: "quiet" }),
      ),
      offers("retire_character").map((action) =>
        actionButton(campaign, { ...action, label: `Retire ${name}` }, { label: "Retire", class: "quiet" }),
      ),
    ),
  );
}

/** @param {Campaign} campaign */
export function roster(campaign) {
  const { view } = campaign;
  const mine = (/** @type {Character} */ character) => Number(character.player === view.you?.player.id);
  const characters = view.characters.toSorted((a, b) => mine(b) - mine(a));
  return part(
    "Roster",
    h(
      "div.row",
      offered(view, "campaign.admit_veteran").map((action) =>
        button(action.label, { class: "quiet", onclick: () => admit(campaign, action) }),
      ),
      offered(view, "campaign.add_character").map((action) =>
        button(action.label, { onclick: () => create(campaign, action) }),
      ),
    ),
    characters.length
      ? h(
          "div.cards",
          characters.map((character) => card(campaign, character)),
        )
      : h(
          "p.empty",
          ours(
            "No executioners yet. One made here keeps her scars and her pay from one CAIN hunt to the next.",
          ),
        ),
  );
}
