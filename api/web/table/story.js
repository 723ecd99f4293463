// What has happened, with its dice, and the chat that runs through it.
import { button, form, offered } from "../lib/actions.js";
import { dice } from "../lib/dice.js";
import { h } from "../lib/dom.js";
import { faultOf, faultProps } from "../lib/faults.js";
import { lasting, remember } from "../lib/memory.js";
import { notify } from "../lib/notices.js";
import { growing, post } from "../lib/posts.js";
import { optionsOf } from "../lib/schema.js";
import { missed } from "./missed.js";
import { isChat, watchFor } from "./unread.js";

const PAGE = 200;

/** @typedef {Pick<FeedEvent, "n" | "public_n" | "type" | "text" | "rolls">} Line */

/** An event never changes, so it is described once, and once more if it is struck. @type {WeakMap<Line, VNode>[]} */
const [standingLines, struckLines] = [new WeakMap(), new WeakMap()];

/** @param {Line} event @param {boolean} struck */
function line(event, struck) {
  const lines = struck ? struckLines : standingLines;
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
        class: { said, secret, struck, aside: !said && event.type.startsWith("table.") },
      },
      secret && h("span.badge.secret", privacy),
      struck && h("span.unseen", "Taken back: "),
      h("span.words", post(event.text)),
      event.rolls.map((roll) => dice(roll.dice, roll.sides, () => `roll-${roll.label}`)),
    );
  lines.set(event, described);
  return described;
}

/** @param {Table} table @param {"story" | "chat" | null} [raised] What to lay over the game, on a phone. */
export function story(table, raised) {
  const chats = offered(table.view, "table.say").map((action) => chat(table, action));
  const mark = table.readOnly ? undefined : missed(table.view, table.story);
  return chronicle(table.story, table.view.feed, chats, mark, raised, table.struck);
}

/**
 * The events of a table or a campaign.
 * @param {Line[]} all @param {string} feed @param {Child} foot
 * @param {import("./missed.js").Missed} [mark] @param {"story" | "chat" | null} [raised]
 * @param {Set<number>} [struck] The `n` of each event that has been taken back.
 */
export function chronicle(all, feed, foot, mark, raised, struck = new Set()) {
  const chatOnly = raised === "chat";
  const events = chatOnly ? all.filter(isChat) : all;
  const shown = remember(chatOnly ? "chat lines" : "story", { from: Infinity });
  shown.from = Math.min(shown.from, Math.max(0, events.length - PAGE));
  if (mark?.waiting && !chatOnly) shown.from = Math.min(shown.from, mark.n - 1);
  const marked = (/** @type {Line} */ event) => {
    const told = line(event, struck.has(event.n));
    return event.n === mark?.n && !chatOnly ? [mark.line, told] : told;
  };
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
      h("ol", { key: feed }, events.slice(shown.from).flatMap(marked)),
      chatOnly && !events.length && h("p.empty", "Nobody has said anything yet."),
      shown.from > 0 && h("button.quiet", { type: "button", onclick: earlier }, "Show earlier"),
    ),
    foot,
  );
}

/**
 * The form under a table's or a campaign's story. What she types while a message is on its way is kept.
 * @param {Action} action
 * @param {Fields} draft Its `text` and who hears it, in one, so that a kept secret never comes back without its listener.
 * @param {string} placeholder @param {Child} audience A control for who hears it.
 * @param {(text: string) => Promise<boolean>} send
 */
export function chatForm(action, draft, placeholder, audience, send) {
  const say = async () => {
    const { text } = draft;
    if ((await send(text)) && draft.text.startsWith(text)) draft.text = draft.text.slice(text.length);
  };
  return form(
    say,
    { class: "chat" },
    h("textarea", {
      ...growing(draft.text),
      ...faultProps("message", "text"),
      value: draft.text,
      oninput: (/** @type {Fields} */ event) => Object.assign(draft, { text: event.target.value }),
      "aria-label": "Message",
      placeholder,
      required: true,
      autocomplete: "off",
      maxlength: action.choices.text.maxLength,
    }),
    faultOf("message"),
    audience,
    button("Send"),
  );
}

/** @param {Table} table @param {Action} action */
function chat(table, action) {
  const draft = lasting("message", { text: "", to: "", name: "" });
  const listeners = optionsOf(action.choices.to ?? {}) ?? [];
  // She must choose again: falling back to everyone would shout her secret.
  const gone = draft.to && !listeners.some(({ value }) => String(value) === draft.to);
  const oninput = (/** @type {Fields} */ { target }) =>
    Object.assign(draft, { to: target.value, name: table.name(Number(target.value)) });
  const audience = h(
    "select",
    { value: draft.to, oninput, "aria-label": "Who hears it" },
    h("option", { value: "" }, "To everyone"),
    listeners.map(({ value, label }) => h("option", { key: value, value }, `Whisper to ${label}`)),
    gone ? h("option", { value: draft.to, disabled: true }, `${draft.name} has gone`) : null,
  );
  return chatForm(
    action,
    draft,
    draft.to ? "Whisper something…" : "Say something…",
    audience,
    async (text) => {
      if (!gone) return table.send({ ...action.command, text, to: draft.to ? Number(draft.to) : undefined });
      notify(`${draft.name} has gone, so nothing was sent. Choose who hears it.`);
      return false;
    },
  );
}
