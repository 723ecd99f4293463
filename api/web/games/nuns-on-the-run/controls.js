// What the two planners share. Their panels do all that a click on the board does, so they serve the keyboard.
import { h } from "../../lib/dom.js";

/** @typedef {{panel: Child, layer: import("./board.js").Layer}} Planner */

/** A draft lasts for one phase. @param {View<Api["NotrView"]>} view */
export const draftKey = ({ state }) => `notr-draft ${state.turn} ${state.part} ${state.phase}`;

/** What follows is played out on the board, which on a phone lies above. @param {Sender} table @param {Fields} command */
export async function commit(table, command) {
  const moved = await table.send(command);
  const map = document.querySelector(".notr-map");
  if (moved && map && map.getBoundingClientRect().top < 0) map.scrollIntoView();
}

/** @param {string} name @param {boolean} checked @param {() => void} choose @param {Child[]} label */
export const radio = (name, checked, choose, ...label) =>
  h("label.option", h("input", { type: "radio", name, checked, oninput: choose }), label);

/** @param {Child} text @param {string} label @param {() => void} onclick @param {Props} [props] */
export const chip = (text, label, onclick, props) =>
  h(
    "button.notr-chip",
    {
      type: "button",
      key: label,
      title: label,
      "aria-label": label,
      "data-repeats": true,
      onclick,
      ...props,
    },
    text,
  );

/** @param {string} legend @param {Child} chips */
export const chipRow = (legend, chips) =>
  h("fieldset", h("legend.eyebrow", legend), h("div.notr-chips", chips));

/** @param {number[]} spaces */
export const route = (spaces) => spaces.join(" → ");

/** @param {number[]} a @param {number[]} b */
export const samePath = (a, b) => a.join() === b.join();
