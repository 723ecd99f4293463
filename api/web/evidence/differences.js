// Where what the server says departs from what this browser saved, in words.
import { canonical, publicPart } from "./hashes.js";

const AFTERTALK = ["table.said", "table.rematched"];

/** Records leave out talk after the ending. @param {FeedEvent[]} saved */
export function withoutAftertalk(saved) {
  const ending = saved.findIndex(({ type }) => type === "table.finished" || type === "table.abandoned");
  return saved.filter(({ type }, place) => ending < 0 || place < ending || !AFTERTALK.includes(type));
}

/** Events have quotation marks of their own. @param {unknown} value */
function quoted(value) {
  const text = typeof value === "string" ? value : canonical(value);
  return `«${text.length > 160 ? `${text.slice(0, 159)}…` : text}»`;
}

/** The first place where two unequal values differ. @param {any} saved @param {any} told @returns {[string, unknown, unknown]} */
function firstDifference(saved, told, path = "") {
  const nested = [saved, told].every((value) => typeof value === "object" && value !== null);
  const keys = nested ? Object.keys({ ...saved, ...told }) : [];
  const key = keys.find((name) => canonical(saved[name]) !== canonical(told[name]));
  if (key === undefined) return [path, saved, told];
  return firstDifference(saved[key], told[key], path ? `${path}.${key}` : key);
}

/** Nothing if they are the same event. @param {FeedEvent} saved @param {Fields} told @param {string} teller */
export function difference(saved, told, teller) {
  const [ours, theirs] = [saved, told].map(publicPart);
  if (canonical(ours) === canonical(theirs)) return undefined;
  const where = `At public event ${saved.public_n}, this browser saved ${quoted(ours.text)}`;
  if (ours.text !== theirs.text) return `${where}, but ${teller} has ${quoted(theirs.text)}.`;
  const [path, was, is] = firstDifference(ours, theirs);
  return `${where} with ${quoted(was)} as its ${path}, but ${teller} has ${quoted(is)}.`;
}

/** @param {FeedEvent[]} saved @param {Api["Record"]} record @returns {string | undefined} */
export function differenceFromRecord(saved, record) {
  const recorded = record.events.filter((event) => event.public_n !== null);
  for (const [place, event] of saved.entries()) {
    if (!recorded[place]) {
      return `The record ends before public event ${event.public_n}, ${quoted(event.text)}, which this browser saved.`;
    }
    const found = difference(event, { ...recorded[place], table: record.table }, "the record");
    if (found) return found;
  }
  return undefined;
}
