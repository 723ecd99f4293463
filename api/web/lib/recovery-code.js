// A new recovery code, which is on screen only this once.
import { address } from "./api.js";
import { h } from "./dom.js";
import { copyButton, saveButton } from "./handing.js";

/** @param {string} login @param {string} code */
function keepsake(login, code) {
  const lines = [
    `Vespers recovery code for ${login}`,
    code,
    `If you forget your password, type it at ${address("/")}#/enter`,
    "It works once. Changing your password or making another code ends it.",
  ];
  return new Blob([`${lines.join("\n\n")}\n`], { type: "text/plain" });
}

/** @param {string} login @param {string} code */
export function recoveryCode(login, code) {
  return [
    h("p", "If you forget your password, this code lets you choose another. It is not shown again."),
    writtenCode("recovery-code", code),
    h(
      "div.row",
      copyButton("recovery-code", "recovery code", code),
      saveButton("Save as a file", "vespers-recovery-code.txt", () => keepsake(login, code)),
    ),
    h("p.hint", "Keep it to yourself, and away from this device. Any earlier code no longer works."),
  ];
}

/** Large enough to copy by hand, and whole on a phone. @param {string} id @param {string} code */
export const writtenCode = (id, code) => h("p.written-code.parchment", { id, translate: "no" }, code);
