// Writing and showing text that may run to several paragraphs.
import { h } from "./dom.js";

const BREAK = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
const MOST_ROWS = 8;

/** Enter sends, and Shift+Enter begins a line. A phone has no Shift, so there Enter begins one. @param {KeyboardEvent} event */
function sendOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  /** @type {HTMLTextAreaElement} */ (event.target).form?.requestSubmit();
}

/** The props of a <textarea> that starts as one line and grows. @param {string} text */
export const growing = (text) => ({
  class: "growing",
  rows: Math.min(text.split("\n").length, MOST_ROWS),
  mounted: (/** @type {HTMLElement} */ element) => element.addEventListener("keydown", sendOnEnter),
});

/**
 * An event's text. What follows its first line is set off by a bar, so that it cannot pass for another event.
 * @param {string} text
 */
export function post(text) {
  const [first, ...more] = text.trim().split(BREAK);
  const rest = more.map((line) => line.trimEnd()).join("\n");
  const parted = rest.startsWith("\n");
  return [
    first,
    rest && h("span.continued", { class: { parted } }, rest.replace(/^\n+/, "").replace(/\n{3,}/g, "\n\n")),
  ];
}
