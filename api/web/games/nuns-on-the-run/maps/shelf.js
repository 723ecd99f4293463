// The maps that are saved in her account and in her campaigns.
import { askFirst, button } from "../../../lib/actions.js";
import { get, request } from "../../../lib/api.js";
import { h, redraw } from "../../../lib/dom.js";
import { bind, field } from "../../../lib/fields.js";
import { fileName, saveButton } from "../../../lib/handing.js";
import { forget, remember } from "../../../lib/memory.js";
import { act, explain, notify } from "../../../lib/notices.js";
import { everything } from "../../../lib/paging.js";
import { session } from "../../../lib/session.js";
import { when } from "../../../lib/words.js";
import { cancelJob } from "./bots.js";
import { advance, draft, markSaved, update } from "./draft.js";

/** @typedef {import("./draft.js").Version} Version */
/** @typedef {Api["SavedMapSummary"]} Saved */

/** Those of her account and of one campaign. The list is empty until they have come. @param {string | undefined} campaign */
export function savedMaps(campaign) {
  /** @type {{items: Saved[], asked?: string}} */
  const shelf = remember("notr-shelf", { items: [] });
  const wanted = `${session.player?.id} ${campaign}`;
  if (session.player && shelf.asked !== wanted) {
    shelf.asked = wanted;
    Promise.all([...new Set([campaign, undefined])].map((id) => get("/v1/maps/saved", { campaign: id })))
      .then(
        (pages) =>
          shelf.asked === wanted && Object.assign(shelf, { items: pages.flatMap((page) => page.items) }),
      )
      .catch((error) => notify(explain(error)))
      .finally(redraw);
  }
  return shelf.items;
}

/** @returns {Promise<Api["CampaignSummary"][]>} */
export const herCampaigns = async () => (session.player ? everything("/v1/campaigns") : []);

/** @param {string} id */
export async function openSaved(id) {
  /** @type {Api["SavedMap"]} */
  const { map, saved } = await get(`/v1/maps/saved/${id}`);
  await cancelJob();
  advance({ map, saved, notes: [], unsaved: false });
}

/** @param {Version} version @param {string | undefined} campaign @param {Saved} [over] */
async function save(version, campaign, over) {
  const body = version.map;
  const saved = await (over
    ? request("PUT", `/v1/maps/saved/${over.id}`, { query: { revision: over.revision }, body })
    : request("POST", "/v1/maps/saved", { query: { campaign }, body }));
  markSaved(saved, version);
  forget("notr-shelf");
  notify(`${body.name} is saved.`, true);
}

/** @param {Saved} saved */
async function remove({ id }) {
  await request("DELETE", `/v1/maps/saved/${id}`);
  const { now } = draft();
  if (now?.saved?.id === id) update({ now: { ...now, saved: undefined, unsaved: true } });
  forget("notr-shelf");
}

/** @param {{campaign?: string}} place Where she saves, and whose maps are listed. @param {Api["CampaignSummary"][]} campaigns */
export function shelfPanel(place, campaigns) {
  const { now } = draft();
  const over = (now?.saved?.campaign ?? undefined) === place.campaign ? now?.saved : undefined;
  const items = savedMaps(place.campaign);
  const choice = {
    title: "Keep maps in",
    oneOf: campaigns.map(({ id, name }) => ({ const: id, title: name })),
  };
  const entry = (/** @type {Saved} */ saved) =>
    h(
      "li",
      { key: saved.id },
      h(
        "div.grow",
        h("strong", saved.name),
        h(
          "small",
          saved.campaign ? "The campaign's" : "Yours",
          `, saved ${when(saved.saved_at)}`,
          !saved.playable && ", with faults",
        ),
      ),
      button("Open", { "aria-label": `Open ${saved.name}`, onclick: () => act(() => openSaved(saved.id)) }),
      button("Delete", {
        class: "quiet",
        "aria-label": `Delete ${saved.name}`,
        onclick: () =>
          askFirst(`Delete ${saved.name}`, "Tables that were set on it keep it.", () => remove(saved)),
      }),
    );
  return (
    (now || items.length > 0 || campaigns.length > 0) &&
    h(
      "section.panel.stack",
      h("h2", "Saved maps"),
      campaigns.length > 0 && field(choice, bind(place, "campaign", { menu: true, blank: "My account" })),
      now && [
        h(
          "div.row",
          button("Save", { onclick: () => act(() => save(now, place.campaign, over)) }),
          over && button("Save a copy", { onclick: () => act(() => save(now, place.campaign)) }),
          saveButton("Download", `${fileName(now.map.name)}.json`, () => new Blob([JSON.stringify(now.map)])),
        ),
        now.unsaved && h("p.hint", "Until you save it, only this browser keeps your work."),
      ],
      items.length > 0 && h("ul.entries", items.map(entry)),
    )
  );
}
