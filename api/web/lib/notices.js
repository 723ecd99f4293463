// Telling the player what happened to what she did.
import { Problem } from "./api.js";
import { h, redraw } from "./dom.js";
import { clearFault, sentForm, showFault } from "./faults.js";
import { humane, plain } from "./words.js";

/** @type {Record<string, string>} */
const REWORDED = {
  "stale-ask": "The game moved on before that arrived, so nothing was done.",
  "bad-token": "You have been signed out.",
  "no-token": "Choose a name or sign in first.",
};

/** With `beside`, it stands beside a field, and is here only for a screen reader. @type {{text: string, good: boolean, beside?: boolean} | null} */
let notice = null;
/** Settles when what she asked for is done. @type {Promise<unknown> | null} */
let busy = null;

/** An error in plain words. @param {unknown} error */
export function explain(error) {
  // The detail of a malformed request is in the validator's words.
  if (error instanceof Problem && error.fault && error.message !== error.fault.text) {
    const name = error.fault.field.split(".").findLast((step) => Number.isNaN(Number(step)));
    return `${humane(name)}: ${error.fault.text}`;
  }
  if (error instanceof Problem) return REWORDED[error.code] ?? plain(error.message);
  console.error(error);
  return "Something went wrong in this page. Reloading it loses nothing.";
}

/** Good news fades; bad news stays until it is dismissed or she acts again. @param {string} text */
export function notify(text, good = false) {
  const shown = { text, good };
  notice = shown;
  if (good) setTimeout(() => notice === shown && dismiss(), 4000);
  redraw();
}

function dismiss() {
  notice = null;
  redraw();
}

export const isBusy = () => busy !== null;

/** @param {unknown} error @param {HTMLFormElement | null} form */
function showRefusal(error, form) {
  const fault = error instanceof Problem && error.fault;
  const text = fault ? plain(fault.text) : "";
  if (fault && showFault(form, fault.field, text)) notice = { text, good: false, beside: true };
  else notify(explain(error));
}

/**
 * Does one thing that the player asked for, unless another is under way, and shows any refusal.
 * @param {() => Promise<unknown>} work @returns {Promise<boolean>} Whether it was done.
 */
export async function act(work) {
  if (busy) return false;
  const form = sentForm();
  let finish = () => {};
  busy = new Promise((resolve) => {
    finish = () => resolve(null);
  });
  clearFault();
  dismiss();
  try {
    await work();
    return true;
  } catch (error) {
    showRefusal(error, form);
    return false;
  } finally {
    busy = null;
    finish();
    redraw();
  }
}

/** For a button that is meant to be clicked again and again: each click waits its turn. @param {() => Promise<unknown>} send */
export async function inTurn(send) {
  while (busy) await busy;
  return send();
}

export function notices() {
  return h(
    "div.notices",
    { role: "alert" },
    notice?.beside && h("p.unseen", notice.text),
    notice &&
      !notice.beside &&
      h(
        "div.notice",
        { class: { good: notice.good } },
        h("p", notice.text),
        h("button.quiet", { type: "button", onclick: dismiss }, "Dismiss"),
      ),
  );
}
