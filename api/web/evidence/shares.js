// A player's share in the dice: committed when she sits, and revealed once the lobby is pinned.
import { post, randomText } from "../lib/api.js";
import { canHash, newShare } from "./hashes.js";
import { Folder } from "./storage.js";

/** Every request for a seat goes through here. @param {View} view @param {Fields} seat */
export async function takeSeat(view, seat) {
  const ask = (/** @type {string} */ commit = "") =>
    post(`/v1/tables/${view.id}/seats`, { entropy: randomText(), ...seat, commit: commit || undefined });
  // A share would change the dice that a practice seed gives.
  if (!canHash || view.seeded || view.status !== "lobby" || seat.role === "spectator") return ask();
  const [folder, mine] = await Promise.all([Folder.open(view.id), newShare(view.id)]);
  await folder.change((notes) => {
    notes.shares.push(mine);
    notes.seated = true;
  });
  if (!folder.durable) return ask();
  await ask(mine.commit);
  await folder.change(({ shares }) => {
    for (const share of shares) share.accepted ||= share.commit === mine.commit;
  });
}

/** The saved events up to the start, or none until it has come. @param {FeedEvent[]} events */
export const lobbyOf = (events) =>
  events.slice(0, events.findIndex(({ type }) => type === "table.started") + 1);

/** Until the start, a seat has the commitment of whoever took it last. @param {FeedEvent} event */
const isSeating = ({ type }) => type === "table.seated" || type === "table.seat_taken";

/** Whether the server took a share from this browser and then let it lapse. @param {Folder} folder */
export function revealIsMissing(folder) {
  const lapses = folder.events.filter(({ type }) => type === "table.share_lapsed");
  const lapsed = lapses.map(({ seat }) => shareOf(folder, seat ?? 0).share);
  return folder.notes.shares.some(({ share, revealed }) => revealed && lapsed.includes(share));
}

/** Whether the server took a commitment from this browser and did not publish it. @param {Folder} folder */
export function commitmentIsMissing({ notes, events }) {
  const lobby = lobbyOf(events);
  const published = lobby.filter(isSeating).map(({ data }) => data.commit);
  return (
    lobby.length > 0 && notes.shares.some(({ commit, accepted }) => accepted && !published.includes(commit))
  );
}

/**
 * What the saved events say of a seat's share, and the share itself if this browser has it.
 * @param {Folder} folder @param {number} seat
 * @returns {{state: "none" | "committed" | "revealed" | "lapsed", share?: string}}
 */
export function shareOf({ notes, events }, seat) {
  const last = (/** @type {string} */ type) =>
    events.findLast((event) => event.type === type && event.seat === seat);
  const lobby = lobbyOf(events);
  const seatings = (lobby.length ? lobby : events).filter(isSeating);
  const commit = seatings.findLast((event) => event.seat === seat)?.data.commit;
  if (!commit) return { state: "none" };
  const state = last("table.share_lapsed")
    ? "lapsed"
    : last("table.share_revealed")
      ? "revealed"
      : "committed";
  return { state, share: notes.shares.find((mine) => mine.commit === commit)?.share };
}
