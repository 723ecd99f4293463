// What a player has besides her moves: her sheet to edit, her notes, plain dice, and coming and going.
import { actionButton, button, offered } from "../../lib/actions.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { changeForm, editable } from "./editor.js";
import { buttons } from "./forms.js";
import { latest } from "./hunt.js";
import { secretBand } from "./marks.js";
import { descriptionsOf } from "./papers.js";

/** @import {Hunt} from "./hunt.js" */

/** Opens the editor on a sheet. @param {string} label @param {number} seat @param {Fields} command @param {Props} [props] */
function changeButton(label, seat, command, { text = label, ...props } = {}) {
  const content = () => {
    const { table, state, papers } = latest().hunt;
    const one = state.executioners.find((other) => other.seat === seat);
    if (!one) return h("p.muted", "She has left the hunt.");
    const sheet = editable(one, descriptionsOf(papers, seat));
    return changeForm(table, command, { name: one.name, career: one, sheet }, dialog.close);
  };
  return button(text, {
    key: label,
    "aria-haspopup": "dialog",
    onclick: () => dialog.open(label, content),
    ...props,
  });
}

/** For the Admin. @param {Hunt} hunt @param {Api["CainExecutioner"]} one @param {Props} [props] */
export const correctButton = (hunt, { seat, name }, props) =>
  hunt
    .about("seat", seat, "correct_sheet")
    .map(({ action: { type } }) =>
      changeButton(`Correct ${name}’s sheet`, seat, { type, seat, reason: "" }, props),
    );

/** @param {Api["CainPapers"]} papers */
const notes = ({ my_notes: mine }) =>
  mine.length > 0 &&
  h(
    "section.cain-hidden",
    { "aria-label": "Your notes" },
    secretBand("Your notes: only you see them, or whoever takes over your seat"),
    h(
      "ul.cain-entries.cain-inset",
      mine.map((text) => h("li.cain-typed", text)),
    ),
  );

/** @param {Hunt} hunt @param {Child} [more] */
export function ownThings(hunt, more) {
  const { me, table, papers } = hunt;
  if (!me) return notes(papers);
  const controls = [
    hunt.take("edit_sheet").map(({ label, action: { type } }) => changeButton(label, me.seat, { type })),
    more ?? [],
    buttons(hunt, hunt.take("buy_gear", "dice", "note", ...(me.out ? [] : ["sit_out"]))),
    offered(table.view, "table.release_seat").map((action) =>
      actionButton(table, { ...action, label: "Withdraw from the hunt" }, { class: "quiet" }),
    ),
  ].flat();
  return [
    controls.some(Boolean) &&
      h("div.row.cain-small", { role: "group", "aria-label": "Your own things" }, controls),
    notes(papers),
  ];
}

/** The roles in which she could join the running hunt. @param {Pick<Table<Api["CainView"]>, "view" | "invite">} table */
export function lateRoles({ view, invite }) {
  const { executioners, door_open: doorOpen, in_session: inSession, ending } = view.state;
  const mine = executioners.find(({ seat }) => seat === view.you?.seat);
  const welcome = view.you
    ? mine && mine.fate !== "alive"
    : executioners.length < 6 && (doorOpen || (invite && !inSession));
  return welcome && !ending && view.rules_version > 1 ? ["executioner"] : [];
}
