// The tab's title and icon, which show that a table awaits her: the one on screen, or any other of hers.
import { chime } from "./chime.js";
import { embedding } from "./embedding.js";
import { checkNow } from "./live.js";

/** @typedef {{id: string, call: string | false}} Shown The table on screen, and what it wants of her. */

const icon = /** @type {HTMLLinkElement} */ (document.querySelector('link[rel="icon"]'));

/** @type {{name: string, table?: Shown}} */
let page = { name: "" };
/** The ids of the tables that await her, or null until that is known. @type {Set<string> | null} */
let awaiting = null;

function draw() {
  const { name, table } = page;
  const count = awaiting?.size ?? 0;
  const elsewhere = count > (table?.call ? 1 : 0);
  const words = [table?.call, name, "Vespers"].filter(Boolean).join(" · ");
  document.title = elsewhere ? `(${count}) ${words}` : words;
  const drawing = `web/art/${count || table?.call ? "icon-awaited" : "icon"}.svg`;
  if (icon.getAttribute("href") !== drawing) icon.setAttribute("href", drawing);
}

/** The table on screen knows best about itself. @param {string[]} ids */
function settle(ids) {
  const { table } = page;
  const before = awaiting;
  awaiting = new Set([...ids.filter((id) => id !== table?.id), ...(table?.call ? [table.id] : [])]);
  if (before && [...awaiting].some((id) => !before.has(id))) chime();
  if (before?.size !== awaiting.size) navigator.setAppBadge?.(awaiting.size).catch(() => {});
}

/** @param {string} name @param {Shown} [table] */
export function showPage(name, table) {
  page = { name, table };
  if (awaiting && table && !embedding) settle([...awaiting]);
  draw();
}

/** @param {string[]} ids All her tables that await her. */
export function showAwaiting(ids) {
  const { table } = page;
  // A hidden table has no stream of its own, so this is how it hears.
  if (table && document.hidden && ids.includes(table.id) !== Boolean(table.call)) checkNow();
  settle(ids);
  draw();
}
