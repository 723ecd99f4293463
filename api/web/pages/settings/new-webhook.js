import { button, form } from "../../lib/actions.js";
import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { showOnce } from "../../lib/handing.js";
import { forget, remember } from "../../lib/memory.js";
import { act, notify } from "../../lib/notices.js";
import { placeChoice } from "../../lib/places.js";
import { choiceOf } from "../../lib/schema.js";
import { section } from "./frame.js";
import { mentionsIn, pings } from "./pings.js";

/** @typedef {import("../../lib/places.js").Place} Place */

export const SECRET_USE = "Your program checks each request’s signature with it.";

const FORMAT = choiceOf("Send to", [
  ["discord", "A Discord channel"],
  ["standard", "My own program"],
]);
const DISCORD_ADDRESS =
  "In the channel’s settings, under Integrations, make a webhook and copy its URL. No secrets are sent there.";

/** @param {Fields} draft @param {Place} place */
function requestOf(draft, place) {
  const common = {
    url: draft.url.trim(),
    format: draft.format,
    label: draft.label,
    after: draft.past ? 0 : undefined,
  };
  if (draft.format === "standard") return { ...common, audience: draft.secrets ? undefined : "spectator" };
  const mentions = draft.turn_notices ? mentionsIn(draft, place) : [];
  return { ...common, turn_notices: Boolean(draft.turn_notices), mentions };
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
