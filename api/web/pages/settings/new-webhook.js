import { button, form } from "../../lib/actions.js";
import { get, post } from "../../lib/api.js";
import { h, redraw } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { showOnce } from "../../lib/handing.js";
import { forget, remember } from "../../lib/memory.js";
import { act, notify } from "../../lib/notices.js";
import { placeChoice } from "../../lib/places.js";
import { choiceOf } from "../../lib/schema.js";
import { section } from "./frame.js";

/** @typedef {import("../../lib/places.js").Place} Place */

export const SECRET_USE = "Your program checks each request’s signature with it.";

const FORMAT = choiceOf("Send to", [
  ["discord", "A Discord channel"],
  ["standard", "My own program"],
]);
const DISCORD_ADDRESS =
  "In the channel’s settings, under Integrations, make a webhook and copy its URL. No secrets are sent there.";

/**
 * Whom a turn notice can ping: those in a table's seats, or a campaign's members, once they are fetched.
 * @param {Place} place @returns {{key: string, name: string, alias?: string, who: {seat: number} | {player: string}}[]}
 */
function peopleAt({ id, kind, seats }) {
  if (kind === "table") {
    const held = seats.filter(({ player }) => player);
    return held.map(({ seat, name }) => ({ key: `${id}-${seat}`, name, who: { seat } }));
  }
  /** @type {{members?: Api["CampaignView"]["members"]}} */
  const known = remember(`members of ${id}`, {});
  if (!known.members) {
    known.members = [];
    get(`/v1/campaigns/${id}`)
      .then(({ members }) => Object.assign(known, { members }))
      .catch(() => notify("The campaign’s members could not be fetched. Reload the page to ping them."))
      .finally(redraw);
  }
  return known.members.map(({ player, name: alias }) => {
    return { key: player.id, name: player.name ?? alias, alias, who: { player: player.id } };
  });
}

/** @param {Fields} draft @param {Place} place */
function requestOf(draft, place) {
  const common = {
    url: draft.url.trim(),
    format: draft.format,
    label: draft.label,
    after: draft.past ? 0 : undefined,
  };
  if (draft.format === "standard") return { ...common, audience: draft.secrets ? undefined : "spectator" };
  const pinged = draft.turn_notices ? peopleAt(place).filter(({ key }) => draft[key]?.trim()) : [];
  const mentions = pinged.map(({ key, who }) => ({ ...who, user: draft[key].trim() }));
  return { ...common, turn_notices: Boolean(draft.turn_notices), mentions };
}

/** @param {Fields} draft @param {Place} place */
function pings(draft, place) {
  const people = peopleAt(place);
  return (
    people.length > 0 &&
    h(
      "fieldset",
      h("legend", "Ping them on their turns", place.kind === "campaign" && ", at every table"),
      people.map(({ key, name, alias = name }) =>
        field(
          { title: name, type: "string", description: alias !== name && `“${alias}” in this campaign.` },
          bind(draft, key, { placeholder: "Her Discord user ID, if any" }),
        ),
      ),
      h("p.hint", "Turn on Developer Mode in Discord, then choose Copy User ID on each person."),
    )
  );
}

/** @param {Place[]} places @param {string | null} suggested @param {() => Promise<unknown>} added */
export function newWebhook(places, suggested, added) {
  if (!places.length) return section("A new webhook", "Join a table or a campaign first.");
  /** @type {Fields} */
  const draft = remember("webhook", { format: "discord", turn_notices: true, place: suggested });
  const place = places.find(({ id }) => id === draft.place) ?? places[0];
  const discord = draft.format === "discord";
  const submit = async () => {
    /** @type {Api["Webhook"]} */
    const hook = await post(`/v1/${place.kind}s/${place.id}/webhooks`, requestOf(draft, place));
    forget("webhook");
    if (!discord && hook.secret) showOnce("Secret", hook.secret, SECRET_USE);
    else notify("The channel will hear of it from now on.", true);
    await added();
  };
  const toggle = (/** @type {string} */ name, /** @type {string} */ title) =>
    field({ title, type: "boolean" }, bind(draft, name));
  return section(
    "A new webhook",
    "Its address is kept secret, and not shown again.",
    form(
      () => act(submit),
      {},
      field(
        placeChoice("The story of", places),
        bind(draft, "place", { value: place.id, required: true, menu: true }),
      ),
      field(FORMAT, bind(draft, "format", { required: true })),
      field(
        { title: "Address", type: "string", format: "uri", description: discord && DISCORD_ADDRESS },
        bind(draft, "url", {
          required: true,
          placeholder: discord ? "https://discord.com/api/webhooks/…" : "https://…",
        }),
      ),
      field({ title: "Name", type: "string", maxLength: 60 }, bind(draft, "label")),
      h(
        "div",
        toggle("past", "Also send what has already happened"),
        discord
          ? toggle("turn_notices", "Say whose turn it is")
          : toggle("secrets", "Include the secrets that I can see"),
      ),
      discord && draft.turn_notices && pings(draft, place),
      h("div", button("Add the webhook", { class: "primary" })),
    ),
  );
}
