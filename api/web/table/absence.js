// Players who seem to have gone: asking after them, playing on without them, and telling them what happened.
import { actionButton, actionForm, button, narrowed, offered } from "../lib/actions.js";
import { get } from "../lib/api.js";
import { countdown, serverNow } from "../lib/clock.js";
import { dialog } from "../lib/dialog.js";
import { h, redraw } from "../lib/dom.js";
import { remember } from "../lib/memory.js";
import { act } from "../lib/notices.js";
import { everything } from "../lib/paging.js";
import { onlyWatching, session } from "../lib/session.js";
import { NOTICE, noticePeriod } from "./terms.js";

/** The notice that she has been given herself. @param {View} view */
export const myNotice = (view) => view.notices.find(({ player }) => player === session.player?.id);

/** @param {string} key @param {Child} words @param {Child} [controls] */
const callout = (key, words, controls) =>
  h("div.callout.spread", { key }, h("p.grow", words), h("div.row", controls));

/** @param {View} view @param {number} seat @param {string[]} types */
const about = (view, seat, ...types) =>
  offered(view, ...types).flatMap((action) => narrowed(action, "seat", seat));

/** What stands under the status bar about each seat that is in doubt, her own included. @param {Table} table */
export function absences(table) {
  return [!onlyWatching() && ownCase(table), table.view.seats.map((seat) => othersCase(table, seat))];
}

/** @param {Table} table @param {Api["SeatView"]} seat */
function othersCase(table, { seat, name, bot, player, awaited }) {
  const { view } = table;
  const notice = view.notices.find((one) => one.seat === seat);
  const buttons = (/** @type {string[]} */ ...types) =>
    about(view, seat, ...types).map((action) => actionButton(table, action));
  const key = `seat ${seat}`;
  if (bot || view.outcome || view.status === "abandoned" || (notice && notice === myNotice(view)))
    return null;
  if (notice?.until) {
    return callout(key, `${name} has been asked whether she is still there.`, countdown(notice.until));
  }
  if (notice || !player) {
    const ways = buttons("table.play_default", "table.hand_to_bot", "table.pass_seat");
    const why = notice ? `${name} has not answered.` : `Nobody is playing ${name}.`;
    const after = view.you && " To give her seat to a friend, have the friend join and watch.";
    return callout(key, [why, after], ways);
  }
  const ask = awaited && hasBeenQuiet(table) && buttons("table.give_notice");
  return ask && ask.length > 0 && callout(key, `Play has been waiting a while for ${name}.`, ask);
}

/** Only where no turn limit will end the wait. @param {Table} table */
function hasBeenQuiet({ view, events }) {
  const last = events.findLast(({ type }) => !type.startsWith("table.") || type === "table.stayed");
  const quiet = last ? (serverNow() - Date.parse(last.at)) / 1000 : 0;
  return !view.deadline && quiet > (view.notice_seconds ?? NOTICE.byPost);
}

/** @param {FeedEvent[]} events */
const lastSitting = (events) =>
  events.findLast(
    ({ type, data }) =>
      ["table.seated", "table.seat_taken"].includes(type) && data.player === session.player?.id,
  );

/** Whether her seat went to a bot and is still hers. After the ending no notice says so. @param {FeedEvent[]} events */
export function isKeptByBot(events) {
  const hers = lastSitting(events)?.seat;
  const last = events.findLast(({ type, seat, data }) =>
    type === "table.spectator_left"
      ? data.player === session.player?.id
      : seat === hers && ["table.seat_taken", "table.handed_to_bot"].includes(type),
  );
  return last?.type === "table.handed_to_bot";
}

/** @param {Table} table */
function ownCase(table) {
  const { view, events } = table;
  const notice = myNotice(view);
  if (notice && !view.you) {
    return callout(
      "own",
      `You did not answer in time, so a bot is playing ${table.name(notice.seat)} for you.`,
    );
  }
  if (notice) {
    const words = notice.until ? "Unless you answer in time, the others" : "Until you answer, the others";
    return callout("own", `${words} may play on without you, or pass your seat and its secrets on.`);
  }
  const hers = lastSitting(events);
  if (!hers || view.you || isKeptByBot(events)) return null;
  const seat = view.seats.find((one) => one.seat === hers.seat);
  if (seat?.player) return callout("own", `Your seat, ${seat.name}, has passed to another player.`);
  if (view.visibility === "public" || isListed(view) || view.campaign) return null;
  return callout(
    "own",
    "You have left this private table, so it is not in your list. Keep this page’s address to find it again.",
  );
}

/** @param {View} view */
const isListed = ({ host, spectators }) =>
  [host, ...spectators.map(({ id }) => id)].includes(session.player?.id ?? "");

/** For a game master of the table's campaign. @param {Table} table */
export function reassigning(table) {
  const { view } = table;
  if (!view.campaign || !session.player || view.outcome || view.status === "abandoned") return null;
  const known = remember("campaign role", { asked: false, master: false });
  if (!known.asked) {
    known.asked = true;
    // Without an answer the button is only missing.
    everything("/v1/campaigns").then((campaigns) => {
      known.master = campaigns.some(({ id, role }) => id === view.campaign && role !== "member");
      redraw();
    }, console.warn);
  }
  return known.master && button("Reassign a seat", { onclick: () => act(() => chooseHeir(table)) });
}

/** @param {Table} table */
async function chooseHeir(table) {
  const { view } = table;
  /** @type {Api["CampaignView"]} */
  const { members } = await get(`/v1/campaigns/${view.campaign}`);
  const seats = view.seats.filter(({ seat }) => seat !== view.you?.seat);
  const heirs = members.filter(({ player }) => !view.seats.some((seat) => seat.player?.id === player.id));
  /** @type {Action} */
  const action = {
    type: "table.pass_seat",
    label: "Reassign the seat",
    deadline: null,
    command: { type: "table.pass_seat", seat: seats[0]?.seat, to: heirs[0]?.player.id },
    choices: {
      seat: { title: "Seat", oneOf: seats.map(({ seat, name }) => ({ const: seat, title: name })) },
      to: { title: "To", oneOf: heirs.map(({ player, name }) => ({ const: player.id, title: name })) },
    },
    warning: `Its player has ${noticePeriod(view)} to answer. If she does not, the new one learns all that it knows.`,
  };
  dialog.open("Reassign a seat", () =>
    seats.length && heirs.length
      ? actionForm(table, action, { sent: dialog.close })
      : h("p", "That takes another player’s seat, and a member of the campaign who has none here."),
  );
}
