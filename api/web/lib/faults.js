// A refusal that names a field is shown beside that field, in the form that was sent.
import { h } from "./dom.js";

/** @type {{id: string, text: string} | null} */
let fault = null;
/** @type {HTMLFormElement | null} */
let touched = null;

for (const type of ["submit", "click"]) {
  addEventListener(
    type,
    (event) => {
      touched = /** @type {Element} */ (event.target).closest?.("form") ?? null;
    },
    true,
  );
}
addEventListener("input", (event) => {
  if (fault && /** @type {Element} */ (event.target).closest(`[id="${CSS.escape(fault.id)}"]`)) fault = null;
});

/** The form that she has just sent, if any. */
export const sentForm = () => touched;

export function clearFault() {
  fault = null;
}

/** A form may show `sheet.powers.0` as that, as the whole `sheet.powers`, or as plain `powers`. @param {string} path */
function* spellings(path) {
  const parts = path.split(".");
  for (let end = parts.length; end > 0; end--) {
    for (let start = 0; start < end; start++) yield parts.slice(start, end).join(".");
  }
}

/**
 * Puts `text` beside the control for the request's field `path`, and takes her there.
 * @param {HTMLFormElement | null} form @param {string} path @param {string} text
 * @returns {boolean} Whether the form has such a control.
 */
export function showFault(form, path, text) {
  /** @type {HTMLElement[]} */
  const controls = form?.isConnected ? Array.from(form.querySelectorAll("[data-field]")) : [];
  const [control] = [...spellings(path)].flatMap((name) =>
    controls.filter((one) => one.dataset.field === name),
  );
  if (!control) return false;
  fault = { id: control.id, text };
  control.closest("details")?.setAttribute("open", "");
  (control.querySelector("input") ?? control).focus();
  setTimeout(() => document.getElementById(`${control.id}-fault`)?.scrollIntoView({ block: "nearest" }), 50);
  return true;
}

/** The props of a control that fills the request's field `path`. @param {string} id @param {string | undefined} path @param {string | false} [hint] Its hint's id. */
export function faultProps(id, path, hint) {
  const wrong = fault?.id === id;
  const describedBy = [wrong && `${id}-fault`, hint].filter(Boolean).join(" ");
  return { id, "data-field": path, "aria-invalid": wrong, "aria-describedby": describedBy || null };
}

/** @param {string} id */
export const faultOf = (id) => fault?.id === id && h("p.fault", { id: `${id}-fault` }, fault.text);
