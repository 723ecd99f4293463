// Taking files that are chosen or dropped.
import { h } from "./dom.js";

/** @typedef {(files: File[]) => unknown} Take */

/** A file may be dropped anywhere on the page, since a near miss would make the browser open it instead. @param {HTMLElement} zone @param {Take} take */
function catchDrops(zone, take) {
  const gone = new AbortController();
  const handle = (/** @type {DragEvent} */ event) => {
    if (!zone.isConnected) return gone.abort();
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.toggleAttribute("data-over", event.type === "dragover");
    const files = [...event.dataTransfer.files];
    if (event.type !== "drop" || !files.length) return;
    zone.closest("details")?.setAttribute("open", "");
    zone.scrollIntoView({ block: "center" });
    take(files);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, handle, { signal: gone.signal });
  }
}

/** One to a page. @param {{id: string, label: string, hint: string, multiple?: boolean}} words @param {Take} take */
export function dropZone({ id, label, hint, multiple }, take) {
  const onchange = async (/** @type {Fields} */ { target }) => {
    const files = [...target.files];
    // Emptied, or choosing the same file again, once mended, would be no change.
    target.value = "";
    if (files.length) await take(files);
  };
  return h(
    "div.drop-zone",
    { mounted: (/** @type {HTMLElement} */ zone) => catchDrops(zone, take) },
    // No `accept`: phones grey out files whose endings they do not know.
    h("input.unseen", { id, type: "file", multiple, "aria-describedby": `${id}-hint`, onchange }),
    h("label.button", { for: id }, label),
    h("p.hint", { id: `${id}-hint` }, hint),
  );
}
