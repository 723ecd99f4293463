// The one map that she is working on, with its history. It is kept in this browser, and outlasts a reload.
import { isPassing, post, sleep } from "../../../lib/api.js";
import { redraw } from "../../../lib/dom.js";
import { explain } from "../../../lib/notices.js";
import { session } from "../../../lib/session.js";
import { storage } from "../../../lib/storage.js";

const MOST_UNDOS = 100;
// A map can be a twentieth of all that a browser stores for a site.
const MOST_STORED_UNDOS = 8;

/**
 * `notes` came with the file, `tested` is what bots found on exactly this map, and `saved` is where it was saved.
 * @typedef {Api["NotrMap"]} GameMap
 * @typedef {{map: GameMap, notes: string[], tested?: Omit<Api["TestedMap"], "map">,
 *   saved?: Api["SavedMapSummary"], unsaved: boolean}} Version
 * @typedef {{id: string, task: string, opened?: Version}} Job `opened` is a file that is being furnished.
 * @typedef {{now: Version | null, past: Version[], future: Version[], job: Job | null}} Draft
 */

/** @type {Map<string, Draft>} */
const loaded = new Map();

/** Hers alone, since people share browsers. @returns {Draft} */
export function draft() {
  const name = `notr-draft.${session.player?.id}`;
  const known = loaded.get(name);
  if (known) return known;
  const read = () => ({ now: null, past: [], future: [], job: null, ...storage.get(name) });
  const found = read();
  loaded.set(name, found);
  storage.onChange(name, () => {
    Object.assign(found, read());
    redraw();
  });
  return found;
}

/** @param {Partial<Draft>} changes */
export function update(changes) {
  const { now, past, job } = Object.assign(draft(), changes);
  storage.set(`notr-draft.${session.player?.id}`, { now, job, past: past.slice(-MOST_STORED_UNDOS) });
  redraw();
}

/** Even another file is one more step, so that undoing brings her earlier work back. @param {Version} version */
export function advance(version) {
  const { now, past } = draft();
  update({ now: version, past: now ? [...past, now].slice(-MOST_UNDOS) : past, future: [] });
}

/** Every version of the same saved map learns its new revision. @param {Api["SavedMapSummary"]} saved @param {Version} version */
export function markSaved(saved, version) {
  const { now, past, future } = draft();
  for (const each of [...past, ...(now ? [now] : []), ...future]) {
    if (each === version || each.saved?.id === saved.id)
      Object.assign(each, { saved, unsaved: each !== version });
  }
  update({});
}

export function undo() {
  const { now, past, future } = draft();
  if (now && past.length) update({ now: past.at(-1), past: past.slice(0, -1), future: [now, ...future] });
}

export function redo() {
  const { now, past, future } = draft();
  if (now && future.length) update({ now: future[0], past: [...past, now], future: future.slice(1) });
}

/** @type {WeakMap<GameMap, Api["NotrFault"][] | undefined>} */
const checked = new WeakMap();

/** The faults of the map that she is working on, once the server has said. @param {GameMap} map */
export function faultsOf(map) {
  if (!checked.has(map)) {
    checked.set(map, undefined);
    check(map).finally(redraw);
  }
  return checked.get(map);
}

/** @param {GameMap} map */
async function check(map) {
  await sleep(200);
  try {
    if (draft().now?.map === map) checked.set(map, (await post("/v1/maps/check", map)).faults);
    else checked.delete(map);
  } catch (error) {
    checked.set(map, [{ code: "not-checked", detail: explain(error), spaces: [] }]);
    if (!isPassing(error)) return;
    redraw();
    await sleep(3000);
    checked.delete(map);
  }
}
