// The map of a new table: the built-in abbey, a saved one, or the one that she is working on.
import { get } from "../../lib/api.js";
import { h, redraw } from "../../lib/dom.js";
import { field } from "../../lib/fields.js";
import { remember } from "../../lib/memory.js";
import { explain } from "../../lib/notices.js";
import { board } from "./board.js";
import { findings, trouble } from "./maps/bots.js";
import { draft, faultsOf } from "./maps/draft.js";
import { fileField, isWorking, loadMapStyles } from "./maps/intake.js";
import { linkQuery, linkTo, rewriteLink } from "./maps/links.js";
import { furnishings, verdict, wholeChart } from "./maps/preview.js";
import { savedMaps } from "./maps/shelf.js";

const ABBEY = "abbey";
const DRAFT = "draft";

/** The choice is in the address, and so outlasts a reload. @param {string} map */
function choose(map) {
  trouble().text = undefined;
  rewriteLink({ map: map === ABBEY ? undefined : map });
}

/** @param {string} id */
function savedMap(id) {
  /** @type {{asked?: boolean, map?: Api["NotrMap"]}} */
  const state = remember(`notr-saved-${id}`, {});
  if (!state.asked) {
    state.asked = true;
    get(`/v1/maps/saved/${encodeURIComponent(id)}`)
      .then(({ map }) => Object.assign(state, { map }))
      .catch((error) => Object.assign(trouble(), { text: explain(error) }))
      .finally(redraw);
  }
  return state.map;
}

/** @param {Fields} options */
export function mapPicker(options) {
  loadMapStyles();
  const { now, job } = draft();
  const chosen = linkQuery().get("map") ?? ABBEY;
  const version = chosen === DRAFT && !job?.opened ? now : null;
  const map = chosen === ABBEY || chosen === DRAFT ? version?.map : savedMap(chosen);
  const faults = version ? faultsOf(version.map) : [];
  const chart = map && wholeChart(map);
  options.map = map;

  const working = (job?.opened ?? now)?.map;
  const choices = [
    { const: ABBEY, title: "The built-in abbey" },
    ...(working ? [{ const: DRAFT, title: `${working.name} (open in this browser)` }] : []),
    ...savedMaps(linkQuery().get("campaign") ?? undefined)
      .filter(({ playable }) => playable)
      .map(({ id, name, campaign }) => ({
        const: id,
        title: `${name} (${campaign ? "the campaign's" : "saved"})`,
      })),
  ];
  // The form cannot be sent while her map is unready, or the table would get the wrong one.
  const waiting = chosen === ABBEY ? isWorking() && !job : chosen === DRAFT ? isWorking() || !faults : !map;
  const failed = chosen === ABBEY ? trouble().text : !map || faults?.length;
  const obstacle = waiting
    ? "Your map is not ready yet."
    : failed
      ? "Mend this map, or use the built-in abbey."
      : "";
  const unfold = (/** @type {Element} */ inside) => inside.closest("details")?.setAttribute("open", "");
  const mounted = (/** @type {HTMLElement} */ marker) => {
    /** @type {HTMLSelectElement} */ (document.getElementById("notr-map-choice")).setCustomValidity(obstacle);
    if (obstacle || map) unfold(marker);
  };
  const binding = {
    id: "notr-map-choice",
    value: map || working ? chosen : ABBEY,
    set: choose,
    required: true,
    menu: true,
  };
  return [
    field({ title: "Map", oneOf: choices }, binding),
    h("span", { key: `${obstacle} ${chosen}`, hidden: true, mounted }),
    fileField(() => choose(DRAFT)),
    map && verdict(map, faults),
    version && findings(version),
    chart && h("div.notr-map", board(chart, [], [furnishings(chart, faults)])),
    h(
      "div.row",
      h(
        "a.button",
        { href: linkTo("maps", { open: map && !version ? chosen : undefined }) },
        map ? "Edit or save this map" : "Open the map editor",
      ),
      (chosen !== ABBEY || failed) &&
        h("button", { type: "button", onclick: () => choose(ABBEY) }, "Use the built-in abbey"),
    ),
  ];
}
