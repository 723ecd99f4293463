// One campaign's view, story, tables and standings, kept current.
import { narrowed, offered } from "../../lib/actions.js";
import { get, Problem, post } from "../../lib/api.js";
import { follow, serially } from "../../lib/live.js";
import { act, explain, notify } from "../../lib/notices.js";
import { everything } from "../../lib/paging.js";

/**
 * @typedef {Omit<Api["CampaignView"], "actions"> & {actions: Action[]}} CampaignView
 * @typedef {Sender & {view: CampaignView, events: Api["CampaignFeedEvent"][], open: Api["TableSummary"][],
 *   ended: Api["TableSummary"][], standings: Api["Standing"][], refresh: () => Promise<unknown>}} Campaign
 */

const EVENT_PAGE = 1000;
const LATEST_MATCHES = 2;

/** What `campaign.<verb>` offers for one clock, character or member. @param {Campaign} campaign @param {string} verb @param {string} name @param {string} id */
export const offeredFor = ({ view }, verb, name, id) =>
  offered(view, `campaign.${verb}`).flatMap((action) => narrowed(action, name, id));

/** @param {string} id @param {AbortSignal} signal @param {(view: CampaignView) => void} changed */
export async function openCampaign(id, signal, changed) {
  const path = `/v1/campaigns/${encodeURIComponent(id)}`;
  const campaign = /** @type {Campaign} */ ({ send });
  let story = { feed: "", cursor: "0", events: /** @type {Campaign["events"]} */ ([]) };

  /** @param {string} feed */
  async function readOn(feed) {
    if (feed !== story.feed) story = { feed, cursor: "0", events: [] };
    for (let count = EVENT_PAGE; count === EVENT_PAGE; ) {
      const page = await get(`${path}/events`, { after: story.cursor, play: false, limit: EVENT_PAGE });
      story = { feed, cursor: page.cursor, events: story.events.concat(page.events) };
      count = page.events.length;
    }
    return story.events;
  }

  const refreshTables = serially(async () => {
    campaign.open = await everything("/v1/tables", { campaign: id, ended: false });
  });

  const refresh = serially(async () => {
    /** @type {CampaignView} */
    const view = await get(path);
    const [events, ended, standings] = await Promise.all([
      readOn(view.feed),
      get("/v1/history", { campaign: id, limit: LATEST_MATCHES }),
      get(`${path}/standings`),
      refreshTables(),
    ]);
    Object.assign(campaign, { view, events, ended: ended.items, standings: standings.items });
    changed(view);
  });

  function showOut() {
    notify("You are no longer in that campaign.", true);
    location.hash = "#/campaigns";
  }

  /** @param {unknown} error */
  function refused(error) {
    if (signal.aborted) return;
    if (error instanceof Problem && error.status === 404) showOut();
    else notify(explain(error));
  }

  /** @param {Fields} command */
  function send(command) {
    return act(async () => {
      const { view } = await post(`${path}/commands`, command);
      if (view.you) await refresh().catch(refused);
      else showOut();
    });
  }

  campaign.refresh = () => refresh().catch(refused);
  await refresh();
  const stream = () => ({ path: `${path}/stream`, query: { after: campaign.view.cursor } });
  // Play at a table changes only its line in the list: who sits there, its status and whose turn it is.
  follow({ stream, refresh: (event) => (event?.table ? refreshTables() : refresh()), signal, refused });
  return campaign;
}
