// Whom a Discord webhook pings.
import { button, form } from "../../lib/actions.js";
import { get, request } from "../../lib/api.js";
import { dialog } from "../../lib/dialog.js";
import { h, redraw } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { remember } from "../../lib/memory.js";
import { act, notify } from "../../lib/notices.js";

/** @typedef {import("../../lib/places.js").Place} Place */

/** @param {string} campaign @returns {{members?: Api["CampaignView"]["members"]}} */
const knownOf = (campaign) => remember(`members of ${campaign}`, {});

/** @param {string} campaign */
async function fetchMembers(campaign) {
  const known = knownOf(campaign);
  known.members = (await get(`/v1/campaigns/${campaign}`)).members;
}

/**
 * Whom a turn notice can ping: those in a table's seats, or a campaign's members, once they are fetched.
 * @param {Place} place @returns {{player: string, name: string, alias?: string, seat?: number}[]}
 */
function peopleAt({ id, kind, seats }) {
  if (kind === "table")
    return seats.flatMap(({ player, seat, name }) => (player ? { player: player.id, name, seat } : []));
  const known = knownOf(id);
  if (!known.members) {
    known.members = [];
    fetchMembers(id)
      .catch(() => notify("The campaign’s members could not be fetched. Reload the page to ping them."))
      .finally(redraw);
  }
  return known.members.map(({ player, name }) => ({
    player: player.id,
    name: player.name ?? name,
    alias: name,
  }));
}

/** @param {Fields} draft Has each Discord user under her player's id. @param {Place} place */
export const mentionsIn = (draft, place) =>
  peopleAt(place).flatMap(({ player, seat }) => {
    const user = draft[player]?.trim();
    return user ? { user, ...(seat ? { seat } : { player }) } : [];
  });

/** @param {Fields} draft @param {Place} place @param {string} [id] Sets its ids apart from another form's. */
export function pings(draft, place, id = "new") {
  const people = peopleAt(place);
  const sent = people.map(({ player }) => player).filter((player) => draft[player]?.trim());
  return (
    people.length > 0 &&
    h(
      "fieldset",
      h("legend", "Ping them on their turns", place.kind === "campaign" && ", at every table"),
      people.map(({ player, name, alias = name }) =>
        field(
          { title: name, type: "string", description: alias !== name && `“${alias}” in this campaign.` },
          bind(draft, player, {
            id: `${id}-${player}`,
            path: `mentions.${sent.indexOf(player)}.user`,
            placeholder: "Her Discord user ID, if any",
          }),
        ),
      ),
      h("p.hint", "Turn on Developer Mode in Discord, then choose Copy User ID on each person."),
    )
  );
}

/** @param {Api["Webhook"]} hook @param {Place} place @param {() => Promise<unknown>} changed */
export async function changePings(hook, place, changed) {
  if (place.kind === "campaign") await fetchMembers(place.id);
  /** @type {Fields} */
  const draft = {};
  for (const { player, seat } of peopleAt(place)) {
    const bySeat = hook.mentions.find((one) => one.seat === seat);
    draft[player] = (bySeat ?? hook.member_mentions.find((one) => one.player === player))?.user;
  }
  const save = async () => {
    await request("PUT", `/v1/webhooks/${hook.id}/mentions`, {
      body: { mentions: mentionsIn(draft, place) },
    });
    await changed();
    dialog.close();
  };
  dialog.open("Whom it pings", () =>
    form(
      () => act(save),
      {},
      pings(draft, place, "changed") || h("p.empty", "Nobody has a seat yet."),
      h("div", button("Save", { class: "primary" })),
    ),
  );
}
