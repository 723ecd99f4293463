// Which chat at a table she has not read. A message is read once it has been on her screen.
import { redraw } from "../lib/dom.js";
import { storage } from "../lib/storage.js";

const MOST_TABLES = 200;

/** @typedef {Pick<FeedEvent, "n" | "type">} Line */

/** @type {WeakSet<Line>} */
const seen = new WeakSet();

/** @param {Line} event */
export const isChat = ({ type }) => type === "table.said" || type === "campaign.said";

/** @param {Line} event @param {Element} element Its line in the story. */
export function watchFor(event, element) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    seen.add(event);
    redraw();
  });
  observer.observe(element);
}

/** How far she has read in each feed, the latest last. @returns {Record<string, number>} */
const storedMarks = () => storage.get("read") ?? {};

const marks = storedMarks();

/** @param {View} view */
const nameOf = ({ id, feed }) => `${id} ${feed}`;

/** @param {Table} table */
export function markRead({ view, events }) {
  const name = nameOf(view);
  const last = events.findLast(isChat)?.n ?? 0;
  if (last === (marks[name] ?? 0)) return;
  marks[name] = last;
  const others = Object.entries(storedMarks()).filter(([other]) => other !== name);
  storage.set("read", Object.fromEntries([...others, [name, last]].slice(-MOST_TABLES)));
}

/** The others' messages that she has yet to see. @param {Table} table */
export function unread(table) {
  const { view, events } = table;
  const waiting = events
    .slice(marks[nameOf(view)] ?? 0)
    .filter((event) => isChat(event) && event.seat !== view.you?.seat && !seen.has(event));
  if (!waiting.length) markRead(table);
  return waiting;
}
