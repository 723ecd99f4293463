// Handing something to the player: text to copy, or a file to keep.
import { button } from "./actions.js";
import { requestBlob } from "./api.js";
import { dialog } from "./dialog.js";
import { h } from "./dom.js";
import { act, notify } from "./notices.js";

/** Copies `value`, which the element `id` shows. @param {string} id @param {string} name @param {string} value */
export function copyButton(id, name, value) {
  const copy = async () => {
    const shown = /** @type {HTMLElement} */ (document.getElementById(id));
    if (shown instanceof HTMLInputElement) shown.select();
    else getSelection()?.selectAllChildren(shown);
    try {
      await navigator.clipboard.writeText(value);
      notify(`The ${name} is copied.`, true);
    } catch {
      notify(`This browser will not copy for you. The ${name} is selected: copy it by hand.`);
    }
  };
  return h("button", { type: "button", onclick: copy }, `Copy ${name.split(" ").at(-1)}`);
}

/** @param {string} id @param {string} label @param {string} value @param {string} hint */
export function copyField(id, label, value, hint) {
  return h(
    "div.field",
    h("label", { for: id }, label),
    h("div.joined", h("input", { id, readonly: true, value }), copyButton(id, label.toLowerCase(), value)),
    h("p.hint", hint),
  );
}

/** @param {string} label @param {string} secret @param {string} use */
export function showOnce(label, secret, use) {
  dialog.open("Copy this now", () => copyField("shown-once", label, secret, `${use} It is not shown again.`));
}

/** A table's name, fit for a file. @param {string} name */
export const fileName = (name) => name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "vespers";

/** With no `file`, it takes the server's name. @param {string} label @param {string | null} file @param {() => Blob | Promise<Blob>} content */
export function saveButton(label, file, content) {
  const save = async () => {
    const saved = await content();
    const href = URL.createObjectURL(saved);
    const download = file ?? /** @type {File} */ (saved).name;
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return button(label, { onclick: () => act(save) });
}

/** A plain link could not carry the token. @param {string} label @param {string | null} file @param {string} path @param {Fields} [query] */
export const downloadButton = (label, file, path, query) =>
  saveButton(label, file, () => requestBlob("GET", path, { query }));
