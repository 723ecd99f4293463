// What has happened, with its dice, and the chat that runs through it.
import { button, form, offered } from "../lib/actions.js";
import { dice } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { remember } from "../lib/memory.js";
import { optionsOf } from "../lib/schema.js";
import { isChat, watchFor } from "./unread.js";

const PAGE = 200;

/** @typedef {Pick<FeedEvent, "n" | "public_n" | "type" | "text" | "rolls">} Line */

/** An event never changes, so it is described once. @type {WeakMap<Line, VNode>} */
const lines = new WeakMap();

/** @param {Line} event */
function line(event) {
  const said = isChat(event);
  const privacy = event.type.startsWith("campaign.") ? "Game masters only" : said ? "Whisper" : "Secret";
  const secret = event.public_n === null;
  const described =
    lines.get(event) ??
    h(
      "li",
      {
        key: event.n,
        "data-type": event.type,
        "data-n": event.n,
        mounted: said ? (/** @type {Element} */ element) => watchFor(event, element) : undefined,
        class: { said, secret, aside: !said && event.type.startsWith("table.") },
      },
      secret && h("span.badge.secret", privacy),
      h("span.words", event.text),
      event.rolls.map((roll) => dice(roll.dice, roll.sides, () => `roll-${roll.label}`)),
    );
  lines.set(event, described);
  return described;
}

/** @param {Table} table @param {"story" | "chat" | null} [raised] What to lay over the game, on a phone. */
export function story(table, raised) {
  const chats = offered(table.view, "table.say").map((action) => chat(table, action));
  return chronicle(table.events, table.view.feed, chats, raised);
}

/**
 * The events of a table or a campaign.
 * @param {Line[]} all @param {string} feed @param {Child} foot @param {"story" | "chat" | null} [raised]
 */
export function chronicle(all, feed, foot, raised) {
  const chatOnly = raised === "chat";
  const events = chatOnly ? all.filter(isChat) : all;
  const shown = remember(chatOnly ? "chat lines" : "story", { from: Infinity });
  shown.from = Math.min(shown.from, Math.max(0, events.length - PAGE));
  const earlier = () => {
    shown.from = Math.max(0, shown.from - PAGE);
  };
  return h(
    "section.story.parchment",
    { class: { raised } },
    h("h2", { id: "story-title" }, chatOnly ? "Chat" : "The story so far"),
    h(
      "div.story-scroll",
      { role: "log", tabindex: 0, "aria-labelledby": "story-title" },
      h("ol", { key: feed }, events.slice(shown.from).map(line)),
      chatOnly && !events.length && h("p.empty", "Nobody has said anything yet."),
      shown.from > 0 && h("button.quiet", { type: "button", onclick: earlier }, "Show earlier"),
    ),
    foot,
  );
}

/** @param {Table} table @param {Action} action */
function chat(table, action) {
  const draft = remember("chat", { text: "", to: "" });
  const listeners = optionsOf(action.choices.to ?? {}) ?? [];
  const say = async () => {
    const { text, to } = draft;
    const sent = await table.send({ ...action.command, text, to: to ? Number(to) : undefined });
    if (sent && draft.text.startsWith(text)) draft.text = draft.text.slice(text.length);
  };
  const edit = (/** @type {"text" | "to"} */ name) => ({
    value: draft[name],
    oninput: (/** @type {Fields} */ event) => {
      draft[name] = event.target.value;
    },
  });
  return form(
    say,
    { class: "chat" },
    h("input", {
      ...edit("text"),
      "aria-label": "Message",
      placeholder: draft.to ? "Whisper something…" : "Say something…",
      required: true,
      autocomplete: "off",
      maxlength: action.choices.text.maxLength,
    }),
    h(
      "select",
      { ...edit("to"), "aria-label": "Who hears it" },
      h("option", { value: "" }, "To everyone"),
      listeners.map(({ value, label }) => h("option", { value }, `Whisper to ${label}`)),
    ),
    button("Send"),
  );
}
