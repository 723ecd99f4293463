// Joining a table, inviting others, and the wait before the game starts.

import { button, form, offered } from "../lib/actions.js";
import { h } from "../lib/dom.js";
import { bind, field } from "../lib/fields.js";
import { remember } from "../lib/memory.js";
import { newcomerFields } from "../lib/newcomer.js";
import { inTurn } from "../lib/notices.js";
import { optionsOf } from "../lib/schema.js";
import { onlyWatching, session } from "../lib/session.js";
import { sharedLink } from "../lib/sharing.js";
import { ours } from "../lib/wording.js";
import { counted, humane, listed } from "../lib/words.js";
import { seatList } from "./seats.js";
import { placeAt } from "./sitting.js";
import { terms } from "./terms.js";

const FULL = "Every seat is taken. You can watch, and sit down if one comes free before the game starts.";

/** @param {View} view @param {Api["RoleInfo"]} role */
const seated = (view, role) => view.seats.filter((seat) => seat.role === role.id).length;

/** @param {View} view @param {string} id */
export function inviteLink(view, id) {
  if (!view.invite) return null;
  const reach = view.status === "lobby" ? "sit down or watch" : "watch";
  return sharedLink(
    id,
    "Invite link",
    `#/table/${view.id}?invite=${view.invite}`,
    `Anyone with it can ${reach}.`,
  );
}

/** @param {Table} table @param {Api["GameInfo"]} info @param {Game} game @param {(seat: Fields) => unknown} sit */
export function joining(table, info, game, sit) {
  const { view } = table;
  const watching = view.spectators.some((person) => person.id === session.player?.id);
  const late = view.status === "lobby" ? undefined : game.lateRoles(table);
  const free = info.roles.filter((role) => (late ? late.includes(role.id) : seated(view, role) < role.max));
  const roles = free.map((role) => ({ const: role.id, title: humane(role.id) }));
  if (!watching && !view.you) roles.push({ const: "spectator", title: "Just watch" });
  if (onlyWatching() || (view.you && !late?.length) || view.outcome || view.status === "abandoned")
    return null;
  // A seat that is waiting for her has its button in the status bar.
  if (!free.length && offered(view, "table.take_seat").length) return null;
  const full = view.status === "lobby" && !free.length && h("p.callout", FULL);
  if (!roles.length) return full;
  /** @type {Fields} */
  const seat = remember("seat", { role: placeAt(view)?.role });
  if (!roles.some((role) => role.const === seat.role)) seat.role = roles[0].const;
  const playing = seat.role !== "spectator";
  const kept = placeAt(view)?.role === seat.role ? placeAt(view)?.name : null;
  const name = {
    title: "Name in the story",
    type: "string",
    maxLength: 60,
    description: "It stays in the game’s record.",
  };
  return h(
    "section.panel.lit.stack",
    h("h2", view.you ? "Bring another character" : free.length ? "Take a seat" : "Pull up a pew"),
    full,
    form(
      () => sit(playing ? seat : { role: seat.role }),
      {},
      newcomerFields(),
      roles.length > 1 && field({ title: "Join as", oneOf: roles }, bind(seat, "role", { required: true })),
      playing && field(name, bind(seat, "name", { placeholder: kept ?? "Leave blank to be given one" })),
      playing && game.seatFields(seat, table),
      playing && terms(view, info),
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
  const addBot = (/** @type {Action} */ { label, command }) =>
    button(label, { key: label, "data-repeats": true, onclick: () => inTurn(() => table.send(command)) });
  const expected = view.expected.map(({ name, role }) => name ?? ours(`one ${role}`));
  const lacking = info.roles
    .filter((role) => seated(view, role) < role.min)
    .map((role) => ours(counted(role.min - seated(view, role), `more ${role.id}`)));
  return h(
    "section.panel.stack.gathering",
    { tabindex: -1 },
    h(
      "div.spread",
      h("h2", "At the table"),
      h("span.muted", `${view.seats.length} of ${info.max_seats} seats`),
    ),
    // Above the seats, so that the buttons stay under her finger as the list grows.
    h("div.row", offered(view, "table.add_bot").map(addBot)),
    view.seats.length > 0 && seatList(view, removal),
    lacking.length > 0 && h("p.muted", `The game needs ${listed(lacking)}.`),
    expected.length > 0 && h("p.muted", `Still to come from the last game: ${listed(expected)}.`),
    view.you && terms(view, info),
    inviteLink(view, "invite-link"),
  );
}
