// A draft of a sheet, while the sheet itself goes on changing.
import { same } from "../../lib/schema.js";

/** @param {any} entry A described entry, or a bold item. */
const nameOf = (entry) => entry.name ?? entry;

/** Her list, with what was added, reworded and removed meanwhile. @param {any[]} base @param {any[]} hers @param {any[]} now */
function merged(base, hers, now) {
  const known = [...base, ...hers].map(nameOf);
  const current = (/** @type {any} */ entry) => now.find((one) => nameOf(one) === nameOf(entry)) ?? [];
  return [
    ...hers.flatMap((entry) => (base.some((was) => same(was, entry)) ? current(entry) : entry)),
    ...now.filter((entry) => !known.includes(nameOf(entry))),
  ];
}

/**
 * Brings into `written` whatever has changed since `base`, except where she has changed it too.
 * @param {{base?: Fields, written: Fields}} draft @param {Fields} current
 */
export function following(draft, current) {
  const { base = {}, written } = draft;
  if (same(base, current)) return written;
  for (const [name, now] of Object.entries(structuredClone(current))) {
    if (same(base[name], written[name])) written[name] = now;
    else if (Array.isArray(base[name])) written[name] = merged(base[name], written[name], now);
  }
  draft.base = current;
  return written;
}

/** The fields that she has changed. @param {{base?: Fields, written: Fields}} draft */
export const touched = ({ base = {}, written }) =>
  Object.keys(written).filter((name) => !same(base[name], written[name]));
