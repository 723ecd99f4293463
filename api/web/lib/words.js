// Turning the API's names and numbers into words.
import { ours } from "./wording.js";

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "last_stand" becomes "Last stand". @param {unknown} name */
export const humane = (name) => ours(capital(String(name).replace(/[_-]+/g, " ")));

/** Spells out the `field_names` in a description or a refusal. @param {string} text */
export const plain = (text) =>
  text.replace(/`(?:\$\.)?([\w.[\]-]+)`/g, (_, name) => name.replace(/[_.]/g, " "));

/** @param {string[]} items */
export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** Only a certainty is rounded to 0% or 100%. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.01) return "<1%";
  return chance < 1 && chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`;
}

/** The year is left out if it is this one, and the line never breaks inside. @param {string} time */
export function when(time) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date
    .toLocaleString([], { year, month: "short", day: "numeric", hour: "numeric", minute: "2-digit" })
    .replaceAll(" ", "\u00a0");
}

/** @type {Record<string, string>} */
export const STATUS = {
  lobby: "Gathering",
  playing: "In play",
  paused: "Paused",
  finished: "Finished",
  abandoned: "Abandoned",
};

/** Of a webhook or a channel. @type {Record<string, string>} */
export const DELIVERY_STATUS = { active: "Working", failing: "Failing", disabled: "Stopped" };

const UNITS = Object.entries({ year: 31_536_000, week: 604_800, day: 86_400, hour: 3600, minute: 60 });

/** In the largest unit that fits exactly, as in "90 minutes". @param {number} seconds */
export function duration(seconds) {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["second", 1];
  return counted(seconds / size, unit);
}

/** @type {Record<string, string>} */
export const MEMBER_ROLES = { owner: "Owner", game_master: "Game master", member: "Member" };
