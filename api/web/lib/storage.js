// All that the client keeps in local storage. A frame has names of its own, so it never meets the site's,
// nor those of another host or profile. Where the browser refuses, values last until the page is left.
// biome-ignore-all lint/style/noRestrictedGlobals: this is the one way to local storage.
import { embedding } from "./embedding.js";

const PREFIX = embedding
  ? `vespers-embed.${JSON.stringify([embedding.parent, embedding.profile, embedding.watching, embedding.table])}.`
  : "vespers.";

/** @type {Map<string, unknown>} */
const unsaved = new Map();

export const storage = {
  refused: false,

  /** @param {string} name @returns {any} Null if there is nothing. */
  get(name) {
    if (unsaved.has(name)) return unsaved.get(name);
    try {
      return JSON.parse(localStorage.getItem(PREFIX + name) ?? "null");
    } catch (error) {
      storage.refused ||= error instanceof DOMException;
      return null;
    }
  },

  /** @param {string} name @param {unknown} value Null removes it. */
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(PREFIX + name);
      else localStorage.setItem(PREFIX + name, JSON.stringify(value));
      unsaved.delete(name);
    } catch {
      storage.refused = true;
      unsaved.set(name, value);
    }
  },

  /** Listens for what other tabs and frames set. @param {string} name @param {() => void} listener */
  onChange(name, listener) {
    addEventListener("storage", ({ key }) => key === PREFIX + name && listener());
  },
};
