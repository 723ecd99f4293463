// Choosing among the tables that a campaign's token reaches.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { follow, serially } from "../lib/live.js";
import { everything } from "../lib/paging.js";
import { tableList } from "../lib/table-list.js";

/** @param {string} id @param {Pick<Page, "signal" | "title">} page */
export async function campaignTables(id, { signal, title }) {
  const path = `/v1/campaigns/${id}`;
  /** @returns {Promise<[Api["CampaignView"], Api["TableSummary"][]]>} */
  const load = async () => [await get(path), await everything("/v1/tables", { campaign: id })];
  let [campaign, tables] = await load();
  const refresh = serially(async () => {
    [campaign, tables] = await load();
  });
  const stream = () => ({ path: `${path}/stream`, query: { after: campaign.cursor, play: false } });
  follow({ stream, refresh, signal });
  title(campaign.name);
  return () =>
    h(
      "div.narrow.stack",
      h("div", h("p.eyebrow", "Choose a table"), h("h1", campaign.name)),
      tables.length ? tableList(tables) : h("p.empty", "This campaign has no table yet."),
      h("p", h("a", { href: `#/campaign/${id}` }, "Open the campaign in Vespers")),
    );
}
