// Choosing a map of her own for a new table.
import { address, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { explain } from "../../lib/notices.js";
import { counted, humane, plain } from "../../lib/words.js";
import { board } from "./board.js";
import { measure } from "./chart.js";

/** @typedef {{chart?: import("./chart.js").Chart, faults?: Api["NotrFault"][]}} Checked */

/** Unlike `file.text()`, this honours the byte order marks that editors write. @param {File} file @returns {Promise<string>} */
function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/** @param {File} file @returns {Promise<Checked>} */
async function check(file) {
  try {
    /** @type {Api["MapReport"]} */
    const { playable, faults } = await post("/v1/maps/check", file);
    return playable ? { chart: measure(JSON.parse(await textOf(file))) } : { faults };
  } catch (error) {
    return { faults: [{ code: "not-read", detail: explain(error) }] };
  }
}

/** @param {Fields} options */
export function mapPicker(options) {
  /** @type {{checked: Checked, input?: HTMLInputElement}} */
  const upload = remember("notr-upload", { checked: {} });
  const { chart, faults } = upload.checked;
  // The form cannot be sent while a chosen file is unchecked or faulty, or the table would get the wrong map.
  const load = async (/** @type {HTMLInputElement} */ input) => {
    const file = input.files?.[0];
    input.setCustomValidity("The map is still being checked.");
    const checked = file ? await check(file) : {};
    if (input.files?.[0] !== file) return;
    Object.assign(upload, { checked, input });
    options.map = checked.chart?.map;
    input.setCustomValidity(checked.faults ? "Mend this map, or use the built-in abbey." : "");
  };
  const clear = () => upload.input && load(Object.assign(upload.input, { value: "" }));
  const unfold = (/** @type {Fields} */ event) => event.target.closest("details")?.setAttribute("open", "");
  return [
    h(
      "div.field",
      h("label", { for: "notr-map" }, "A map of your own"),
      h("input.notr-file", {
        id: "notr-map",
        type: "file",
        accept: ".json,application/json",
        onchange: (/** @type {Fields} */ event) => load(event.target),
        // Choosing the same file again, once mended, would otherwise be no change.
        onclick: clear,
        oninvalid: unfold,
      }),
      h(
        "p.hint",
        "Leave this empty for the built-in abbey, or ",
        h("a", { href: address("/v1/maps/abbey").href, download: "abbey.json" }, "download the abbey"),
        " to edit.",
      ),
    ),
    h(
      "div",
      { role: "status" },
      chart &&
        h(
          "p.callout",
          `${chart.map.name} is ready to play, with ${counted(chart.map.spaces.length, "space")}.`,
        ),
      faults && [
        h("p.notr-bad", `This map cannot be played. It has ${counted(faults.length, "fault")}.`),
        h(
          "ul.notr-faults",
          faults.map(({ code, detail }) => h("li", h("strong", `${humane(code)}. `), plain(detail))),
        ),
      ],
    ),
    chart && board(chart, [], []),
    (chart || faults) && h("div", h("button", { type: "button", onclick: clear }, "Use the built-in abbey")),
  ];
}
