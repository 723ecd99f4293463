// Going to a table that was just laid, and sitting down there in the same step.
import { takeSeat } from "../evidence/shares.js";
import { button } from "../lib/actions.js";
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { tick } from "../lib/fields.js";
import { loadGame, tableOf } from "../lib/games.js";
import { remember } from "../lib/memory.js";
import { act } from "../lib/notices.js";
import { onlyWatching, session } from "../lib/session.js";
import { isKeptByBot } from "./absence.js";

/** If the seat is refused she still gets there, and can choose another. @param {View} view @param {Fields} [seat] */
export async function goAndSit(view, seat) {
  try {
    if (!seat) return;
    const game = await loadGame(view.game);
    await game.prepare(view);
    // Drawing the game's own fields fills in their defaults, such as her character.
    game.seatFields(seat, tableOf(view, []));
    await takeSeat(view, seat);
  } finally {
    location.hash = `#/table/${view.id}`;
  }
}

/** Hers in a rematch, until she sits down. @param {View} view */
export const placeAt = (view) => view.expected.find(({ player }) => player === session.player?.id);

/** @param {View} old @param {boolean} rotate */
async function playAgain(old, rotate) {
  /** @type {View} */
  const view = await post(`/v1/tables/${old.id}/rematch`, { rotate });
  const place = view.status === "lobby" ? placeAt(view) : undefined;
  // In the same role, having had no character is a choice to keep. In another, the game proposes one.
  const character = place?.role === old.you?.role ? place?.character : undefined;
  await goAndSit(view, place && { role: place.role, character });
}

/** @param {Table} table */
export function rematch({ view, events }) {
  const { player } = session;
  const ended = view.status === "finished" || view.status === "abandoned";
  if (!ended || !player || onlyWatching()) return null;
  if (!view.you && view.host !== player.id && !isKeptByBot(events)) return null;
  // The token of a frame that is paired with one table cannot reach another.
  if (player.pairing && !player.pairing.campaign) return null;
  const wanted = remember("rematch", { rotate: false });
  const canRotate = !view.rematch && new Set(view.seats.map(({ role }) => role)).size > 1;
  return h(
    "div.row",
    button("Play again", { class: "primary", onclick: () => act(() => playAgain(view, wanted.rotate)) }),
    canRotate && tick("Swap roles", wanted.rotate, (rotate) => Object.assign(wanted, { rotate })),
    view.rematch && h("span.muted", "The next table is laid."),
  );
}
