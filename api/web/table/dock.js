// On a narrow screen, the bar at the foot of every table: what just happened to her, and one tap to her
// decision, the story and the chat. The last two rise over the game, which keeps its place.
import { dice } from "../lib/dice.js";
import { h, redraw } from "../lib/dom.js";
import { remember } from "../lib/memory.js";
import { mustAnswerVote } from "./managing.js";
import { missed } from "./missed.js";
import { isMyTurn, ownNotice } from "./seats.js";
import { mustAnswerUndo } from "./undo.js";
import { isChat, markRead, unread } from "./unread.js";

// The width at which styles/table.css has one column.
const narrow = matchMedia("(max-width: 60rem)");
narrow.addEventListener("change", redraw);

/** The table’s own events concern everyone, but for these. */
const ROUTINE = /^table\.(share_|spectator_|invite_)/;

/** @typedef {"story" | "chat"} Pane */

const state = () => remember("dock", { raised: /** @type {Pane | null} */ (null) });

/** What the table wants of her most, in a word or two. @param {View} view */
export function callTo(view) {
  if (ownNotice(view)) return "Still there?";
  return mustAnswerVote(view) || mustAnswerUndo(view) ? "A vote" : isMyTurn(view) && "Your turn";
}

/** What covers the game, if anything. */
export const raisedPane = () => (narrow.matches ? state().raised : null);

/** @param {FeedEvent} event @param {number} seat */
function concerns(event, seat) {
  if (event.type.startsWith("table.")) return !ROUTINE.test(event.type);
  return !seat || event.seat === seat || event.public_n === null || event.data.seats?.includes(seat);
}

/** The last event that concerns her, and the dice that its command rolled for her. @param {Table} table */
function latest({ view, events }) {
  const seat = view.you?.seat ?? 0;
  const event = events.findLast((event) => !isChat(event) && concerns(event, seat));
  const rolled = events.findLast(
    (other) => other.at === event?.at && other.rolls.length && concerns(other, seat),
  );
  return { event, rolls: rolled?.rolls ?? [] };
}

/** @param {Pane | null} pane @param {() => void} [then] Runs once the page has been drawn again. */
function raise(pane, then) {
  state().raised = pane;
  redraw();
  if (then) setTimeout(then);
}

/** A game lights the panel that waits for her. With none, she is taken to its first main control, or the top. */
function showDecision() {
  const game = document.querySelector(".table-layout > :first-child");
  const decision = game?.querySelector(".panel.lit") ?? game?.querySelector("section:has(form, .primary)");
  if (decision)
    decision.scrollIntoView({ block: decision.clientHeight > innerHeight / 2 ? "start" : "nearest" });
  else scrollTo(0, 0);
  /** @type {HTMLElement | null | undefined} */ ((decision ?? game)?.closest('[tabindex="-1"]'))?.focus({
    preventScroll: true,
  });
}

/** @param {number} [n] The event to bring into view, with any mark above it; by default, the last. */
function showStory(n) {
  const log = /** @type {HTMLElement} */ (document.querySelector(".story-scroll"));
  log.focus({ preventScroll: true });
  log.scrollTop = 0;
  log.querySelector(`.missed-mark:has(+ [data-n="${n}"]), [data-n="${n}"]`)?.scrollIntoView();
}

/** @param {Table} table */
function news(table) {
  const { event, rolls } = latest(table);
  const { outcome } = table.view;
  const onclick = () =>
    outcome ? raise(null, () => scrollTo(0, 0)) : raise("story", () => showStory(event?.n));
  return (
    event &&
    h(
      "div.news",
      h(
        "p",
        rolls.map((roll) => dice(roll.dice, roll.sides, () => `roll-${roll.label}`)),
        outcome?.text ?? event.text,
      ),
      h("button", { type: "button", "aria-label": "More of what just happened", onclick }),
    )
  );
}

/** Call it on a wide screen too, where it draws nothing but notes what she has read. @param {Table} table */
export function dock(table) {
  const raised = raisedPane();
  if (raised === "chat") markRead(table);
  const waiting = unread(table);
  if (!narrow.matches) return null;
  // A notice or a vote is answered in the status bar, which stays in view unless a pane covers it.
  const call = callTo(table.view);
  const whispered = waiting.some((event) => event.public_n === null);
  const mark = missed(table.view, table.story);
  const firstUnread = { chat: waiting[0]?.n, story: mark?.waiting ? mark.n : 0 };
  const tab = (/** @type {Pane} */ pane, /** @type {Child} */ label) =>
    h(
      "button",
      {
        type: "button",
        "aria-expanded": `${raised === pane}`,
        onclick: () => (raised === pane ? raise(null) : raise(pane, () => showStory(firstUnread[pane]))),
      },
      label,
    );
  return h(
    "nav.dock",
    { "aria-label": "At this table" },
    !raised && news(table),
    h(
      "div.tabs",
      h(
        "button",
        { type: "button", class: { primary: call }, onclick: () => raise(null, showDecision) },
        call || "Game",
      ),
      tab("story", [
        "Story",
        mark?.waiting ? h("span.badge.lit", mark.waiting, h("span.unseen", " new")) : null,
      ]),
      tab("chat", [
        "Chat",
        waiting.length > 0 &&
          h(
            "span.badge",
            { class: whispered ? "secret" : "lit" },
            waiting.length,
            h("span.unseen", whispered ? " unread, with a whisper" : " unread"),
          ),
      ]),
    ),
  );
}
