// Joining a table, inviting others, and the wait before the game starts.
import { actionButton, button, form, offered } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { bind, field } from "../lib/fields.js";
import { copyField } from "../lib/handing.js";
import { remember } from "../lib/memory.js";
import { newcomerFields } from "../lib/newcomer.js";
import { optionsOf } from "../lib/schema.js";
import { onlyWatching, session } from "../lib/session.js";
import { counted, humane, listed } from "../lib/words.js";
import { seatList } from "./seats.js";

/** @param {View} view @param {Api["RoleInfo"]} role */
const seated = (view, role) => view.seats.filter((seat) => seat.role === role.id).length;

/** @param {View} view @param {string} id */
export function inviteLink(view, id) {
  if (!view.invite) return null;
  const link = new URL(`#/table/${view.id}?invite=${view.invite}`, document.baseURI).href;
  const reach = view.status === "lobby" ? "sit down or watch" : "watch";
  return copyField(id, "Invite link", link, `Anyone with it can ${reach}.`);
}

/** @param {Table} table @param {Api["GameInfo"]} info @param {Game} game @param {(seat: Fields) => unknown} sit */
export function joining(table, info, game, sit) {
  const { view } = table;
  const watching = view.spectators.some((person) => person.id === session.player?.id);
  const free = view.status === "lobby" ? info.roles.filter((role) => seated(view, role) < role.max) : [];
  const roles = free.map((role) => ({ const: role.id, title: humane(role.id) }));
  if (!watching) roles.push({ const: "spectator", title: "Just watch" });
  if (onlyWatching() || view.you || view.outcome || view.status === "abandoned" || !roles.length) return null;
  /** @type {Fields} */
  const seat = remember("seat", {});
  if (!roles.some((role) => role.const === seat.role)) seat.role = roles[0].const;
  const playing = seat.role !== "spectator";
  const name = {
    title: "Name in the story",
    type: "string",
    maxLength: 60,
    description: "It stays in the game’s record.",
  };
  return h(
    "section.panel.lit.stack",
    h("h2", free.length ? "Take a seat" : "Pull up a pew"),
    form(
      () => sit(playing ? seat : { role: seat.role }),
      {},
      newcomerFields(),
      roles.length > 1 && field({ title: "Join as", oneOf: roles }, bind(seat, "role", { required: true })),
      playing && field(name, bind(seat, "name", { placeholder: "Leave blank to be given one" })),
      playing && game.seatFields(seat, table),
      h("div", button(playing ? "Sit down" : "Watch", { class: "primary" })),
    ),
  );
}

/** @param {Table} table @param {Api["GameInfo"]} info */
export function gathering(table, info) {
  const { view } = table;
  const [clear] = offered(view, "table.clear_seat");
  const removal = (/** @type {Api["SeatView"]} */ { seat, name }) =>
    optionsOf(clear?.choices.seat ?? {})?.some(({ value }) => value === seat) &&
    button("Remove", {
      class: "quiet",
      "aria-label": `Remove ${name}`,
      onclick: () => table.send({ ...clear.command, seat }),
    });
  const lacking = info.roles
    .filter((role) => seated(view, role) < role.min)
    .map((role) => counted(role.min - seated(view, role), `more ${role.id}`));
  return h(
    "section.panel.stack.gathering",
    { tabindex: -1 },
    h(
      "div.spread",
      h("h2", "At the table"),
      h("span.muted", `${view.seats.length} of ${info.max_seats} seats`),
    ),
    view.seats.length > 0 && seatList(view, removal),
    lacking.length > 0 && h("p.muted", `The game needs ${listed(lacking)}.`),
    h(
      "div.row",
      offered(view, "table.add_bot").map((action) => actionButton(table, action)),
    ),
    inviteLink(view, "invite-link"),
  );
}
