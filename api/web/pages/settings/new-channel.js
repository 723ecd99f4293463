// Adding a channel that is not this browser: ntfy, Discord or a program.
import { button, form } from "../../lib/actions.js";
import { post, randomText } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { showOnce } from "../../lib/handing.js";
import { forget, remember } from "../../lib/memory.js";
import { act, notify } from "../../lib/notices.js";
import { choiceOf } from "../../lib/schema.js";
import { duration } from "../../lib/words.js";
import { section } from "./frame.js";
import { SECRET_USE } from "./new-webhook.js";

const DELAYS = [0, 60, 300, 900, 3600, 4 * 3600, 86_400];

/** @type {Record<string, {name: string, example: string, help: string}>} */
export const KINDS = {
  ntfy: {
    name: "ntfy",
    example: "https://ntfy.sh/…",
    help: "Subscribe to the same topic in the ntfy app, which needs no account. Whoever knows a topic’s name can read it.",
  },
  discord: {
    name: "Discord",
    example: "https://discord.com/api/webhooks/…",
    help: "In the channel’s settings, under Integrations, make a webhook and copy its URL. Everyone there sees your tables’ names.",
  },
  webhook: {
    name: "My own program",
    example: "https://…",
    help: "It is sent signed JSON, in the Standard Webhooks format.",
  },
};
const KIND = choiceOf(
  "Send to",
  Object.entries(KINDS).map(([kind, { name }]) => [kind, name]),
);
const TOPIC_USE = "Subscribe to it in the ntfy app, and then send it a test.";
const DISCORD_USER = {
  title: "Your Discord user ID",
  type: "string",
  description: "To be pinged. Turn on Developer Mode in Discord, then choose Copy User ID on yourself.",
};

/** The usual delays, and her own if it was set through the API. @param {number} current */
export const delayChoice = (current) =>
  choiceOf(
    "Tell me of a turn",
    [...new Set([...DELAYS, current])]
      .toSorted((a, b) => a - b)
      .map((seconds) => [seconds, seconds ? `After ${duration(seconds)}` : "At once"]),
  );

/** @param {() => Promise<unknown>} added */
export function newChannel(added) {
  /** @type {Fields} */
  const draft = remember("channel", { kind: "ntfy", after_seconds: 60 });
  const { kind } = draft;
  const submit = async () => {
    const user = (kind === "discord" && draft.user?.trim()) || undefined;
    const label = draft.label?.trim() || undefined;
    const url = draft.url.trim();
    /** @type {Api["Channel"]} */
    const { secret } = await post("/v1/me/channels", { ...draft, url, label, user });
    forget("channel");
    if (secret) showOnce("Secret", secret, SECRET_USE);
    // A made-up topic is known to nobody else, and the server never gives an address back.
    else if (kind === "ntfy") showOnce("Topic address", url, TOPIC_USE);
    else notify("It is added. Send it a test to be sure.", true);
    await added();
  };
  const makeUpTopic = () => Object.assign(draft, { url: `https://ntfy.sh/vespers-${randomText()}` });
  return section(
    "Add a channel",
    "Its address is kept secret, and not shown again.",
    form(
      () => act(submit),
      {},
      field(KIND, bind(draft, "kind", { required: true })),
      field(
        { title: "Address", type: "string", format: "uri", description: KINDS[kind].help },
        bind(draft, "url", { required: true, placeholder: KINDS[kind].example }),
      ),
      kind === "ntfy" && h("div", button("Make up a topic at ntfy.sh", { onclick: makeUpTopic })),
      kind === "discord" && field(DISCORD_USER, bind(draft, "user")),
      h(
        "div.pair-of",
        field({ title: "Name", type: "string", maxLength: 60 }, bind(draft, "label")),
        field(delayChoice(draft.after_seconds), bind(draft, "after_seconds", { required: true })),
      ),
      h("div", button("Add the channel", { class: "primary" })),
    ),
  );
}
