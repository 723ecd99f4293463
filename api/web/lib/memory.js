// State that belongs to the page on screen, such as a half-written form. Leaving the page clears it,
// except for what is `lasting`.
import { onSessionLost, session } from "./session.js";
import { storage } from "./storage.js";

const MOST_LASTING = 30;

const kept = new Map();
/** Where each lasting object is stored, and its JSON when blank and when last stored. */
const watched = /** @type {Map<string, {name: string, player?: string, blank: string, saved: string}>} */ (
  new Map()
);

/** The object kept under `key`, which starts as `initial`. @template T @param {string} key @param {T} initial @returns {T} */
export function remember(key, initial) {
  if (!kept.has(key)) kept.set(key, initial);
  return kept.get(key);
}

/** Oldest first. @returns {[string, string][]} */
function stored() {
  const { player, drafts = [] } = storage.get("drafts") ?? {};
  return player === session.player?.id ? drafts : [];
}

/**
 * As `remember`, for her writing: it is there again when she comes back to this page, until she signs out.
 * @template T @param {string} key @param {T} initial @returns {T}
 */
export function lasting(key, initial) {
  if (!watched.has(key)) {
    const name = `${location.hash.split("?")[0]} ${session.player?.pairing?.table ?? ""} ${key}`;
    const blank = JSON.stringify(initial);
    const saved = new Map(stored()).get(name) ?? blank;
    watched.set(key, { name, player: session.player?.id, blank, saved });
    kept.set(key, saved === blank ? initial : JSON.parse(saved));
  }
  return kept.get(key);
}

/** Only if it changed, since another tab may hold a newer one. @param {string} key */
function save(key) {
  const draft = watched.get(key);
  if (!draft?.player || draft.player !== session.player?.id) return;
  const text = JSON.stringify(kept.get(key)) ?? draft.blank;
  if (text === draft.saved) return;
  draft.saved = text;
  const others = stored().filter(([name]) => name !== draft.name);
  const drafts = text === draft.blank ? others : [...others, [draft.name, text]];
  storage.set("drafts", { player: draft.player, drafts: drafts.slice(-MOST_LASTING) });
}

const saveAll = () => [...watched.keys()].forEach(save);

// A phone may discard a hidden page with no further word.
document.addEventListener("visibilitychange", saveAll);
addEventListener("pagehide", saveAll);

export const dropOthersDrafts = () => stored().length || storage.set("drafts", null);
onSessionLost(dropOthersDrafts);

/** @param {string} key */
export function forget(key) {
  kept.delete(key);
  save(key);
  watched.delete(key);
}

export function forgetAll() {
  saveAll();
  watched.clear();
  kept.clear();
}
