// Who is at the table, and who is being waited for.
import { countdown } from "../lib/clock.js";
import { h } from "../lib/dom.js";
import { humane, listed, STATUS } from "../lib/words.js";

/** @param {View} view */
const isAwaited = (view) => view.seats.some((seat) => seat.awaited && seat.seat === view.you?.seat);

/** Whether play waits for her answer. It agrees with `my_question` in a list of tables. @param {View} view */
export const isMyTurn = (view) => isAwaited(view) && !view.free;

/** The notice that she has been given, while she holds her seat. @param {View} view */
export const ownNotice = (view) => view.notices.find(({ seat }) => seat === view.you?.seat);

/** @param {Api["SeatView"]} seat @param {View} view */
export function holder(seat, view) {
  if (seat.seat === view.you?.seat) return "You";
  return seat.bot ? "Bot" : seat.player ? (seat.player.name ?? "A former player") : "Empty seat";
}

/** @param {View} view @param {(seat: Api["SeatView"]) => Child} [extra] */
export function seatList(view, extra) {
  const severalRoles = new Set(view.seats.map((seat) => seat.role)).size > 1;
  const entry = (/** @type {Api["SeatView"]} */ seat) => {
    const notes = [
      holder(seat, view),
      severalRoles && humane(seat.role),
      seat.player && seat.player.id === view.host && "Host",
      view.notices.some((notice) => notice.seat === seat.seat && !notice.until) && "Away",
      seat.awaited && "Deciding",
      view.outcome?.winners.includes(seat.seat) && "Winner",
    ];
    return h(
      "li.seat",
      { key: seat.seat, class: { awaited: seat.awaited } },
      h("span.niche", { "aria-hidden": true }, [...(seat.name.trim().split(" ").at(-1) ?? "")][0]),
      h("span.grow", h("strong", seat.name), h("small", notes.filter(Boolean).join(" · "))),
      extra?.(seat),
    );
  };
  return h("ul.seats", { "aria-label": "Seats" }, view.seats.map(entry));
}

/** @param {View} view */
function situation(view) {
  if (ownNotice(view)) return "Are you still there?";
  if (view.status === "lobby") return "Gathering the players";
  if (view.status !== "playing")
    return view.outcome?.text ?? `The game is ${STATUS[view.status].toLowerCase()}`;
  if (isMyTurn(view)) return "Your turn";
  if (isAwaited(view)) return "In your hands";
  const awaited = view.seats.filter((seat) => seat.awaited).map((seat) => seat.name);
  return awaited.length ? `Waiting for ${listed(awaited)}` : "The game is on";
}

/** @param {View} view @param {Child} [controls] */
export function statusBar(view, controls) {
  // The view's own deadline may be a clock's next tick, which is no limit on anyone's turn.
  const deadline = view.actions.find((action) => action.deadline)?.deadline ?? view.deadline;
  const notice = ownNotice(view);
  const until = notice ? notice.until : view.status === "playing" && view.turn_seconds && deadline;
  return h(
    "div.status-bar",
    { class: { lit: isMyTurn(view) || notice, ended: Boolean(view.outcome) || view.status === "abandoned" } },
    h("p.grow", { role: "status" }, situation(view)),
    until && countdown(until),
    controls,
  );
}
