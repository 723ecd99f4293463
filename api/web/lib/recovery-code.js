// A new recovery code, which is on screen only this once, and the reminder to make one.
import { address, get } from "./api.js";
import { h } from "./dom.js";
import { copyButton, saveButton } from "./handing.js";
import { session } from "./session.js";

/** For a login that is older than recovery codes, or whose password a program has changed. */
export async function codeReminder() {
  if (!session.player || session.player.pairing) return null;
  /** @type {Api["Account"] | null} */
  const account = await get("/v1/me/account").catch(() => null);
  if (!account?.login || account.recovery_code_at) return null;
  return () =>
    h(
      "p.callout",
      "You have no recovery code, which lets you back in if you forget your password. ",
      h("a", { href: "#/settings" }, "Make one in Settings"),
      ".",
    );
}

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
