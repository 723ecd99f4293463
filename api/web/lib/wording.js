// The words that the table or campaign on screen has chosen. The server's text comes in them already.
import { remember } from "./memory.js";

const chosen = () => remember("wording", /** @type {{wording?: Api["Wording"], terms?: RegExp}} */ ({}));

/** Holds until the page is left. Without a wording, the words are the default. @param {Api["Wording"]} [wording] */
export function useWording(wording) {
  if (wording === chosen().wording) return;
  const longestFirst = Object.keys(wording?.phrases ?? {}).toSorted((a, b) => b.length - a.length);
  const either = longestFirst.map((phrase) => phrase.replace(/[^\w ]/g, "\\$&")).join("|");
  Object.assign(chosen(), { wording, terms: new RegExp(`\\b(?:${either})\\b`, "g") });
}

/**
 * The page's own text in the chosen words. Never give it anything that a user typed.
 * @param {string} text @param {string} [type] The command in whose sense the text is meant.
 */
export function ours(text, type = "") {
  const { wording, terms } = chosen();
  if (!wording || !terms) return text;
  return text.replace(terms, (phrase) => wording.senses?.[type]?.[phrase] ?? wording.phrases[phrase]);
}
