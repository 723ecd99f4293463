// Who is playing in this browser. All its tabs share her. In a frame, she is whoever paired it.
import { embedding } from "./embedding.js";
import { storage } from "./storage.js";

const changes = new EventTarget();

/**
 * What a frame's token reaches. With a campaign, `table` is the one that she has chosen.
 * @typedef {{table: string | null, campaign: string | null, read_only: boolean}} Pairing
 * @typedef {{id: string, name: string, token: string, pairing?: Pairing}} Player
 */

/** @returns {Player | null} */
const stored = () => storage.get("player");

/** `cameFrom` is the page before this one, to go back to after signing in. */
export const session = { player: stored(), cameFrom: "#/" };

/** Whether this is a frame that only watches. It shows what a spectator sees, even if she has a seat. */
export const onlyWatching = () => Boolean(embedding?.watching || session.player?.pairing?.read_only);

addEventListener("hashchange", (event) => {
  session.cameFrom = new URL(event.oldURL).hash || "#/";
});

/** Also call this when her name changes. @param {Player} player */
export function signIn({ id, name, token, pairing }) {
  session.player = { id, name, token, pairing };
  storage.set("player", session.player);
}

/** Forgets the token, and opens the page afresh. */
export function signOut() {
  session.player = null;
  storage.set("player", null);
  changes.dispatchEvent(new Event("lost"));
}

/** @param {() => void} listener */
export function onSessionLost(listener) {
  changes.addEventListener("lost", listener);
}

storage.onChange("player", () => {
  session.player = stored();
  changes.dispatchEvent(new Event("lost"));
});
