// Which chat at a table she has not read. A message is read once it has been on her screen.
import { redraw } from "../lib/dom.js";
import { feedName, readMarks } from "../lib/read-marks.js";

/** @typedef {Pick<FeedEvent, "n" | "type">} Line */

/** @type {WeakSet<Line>} */
const seen = new WeakSet();
const marks = readMarks("read");

/** @param {Line} event */
export const isChat = ({ type }) => type === "table.said" || type === "campaign.said";

/** @param {Element} element @param {() => void} then Runs once, when it comes on screen. */
export function whenSeen(element, then) {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    then();
    redraw();
  });
  observer.observe(element);
}

/** @param {Line} event @param {Element} element Its line in the story. */
export const watchFor = (event, element) => whenSeen(element, () => seen.add(event));

/** @param {Table} table */
export function markRead({ view, events }) {
  const last = events.findLast(isChat)?.n ?? 0;
  // Another tab may be ahead of this one.
  if (last > (marks.get(feedName(view)) ?? 0)) marks.set(feedName(view), last);
}

/** The others' messages that she has yet to see. @param {Table} table */
export function unread(table) {
  const { view, story } = table;
  const waiting = story
    .slice(marks.get(feedName(view)) ?? 0)
    .filter((event) => isChat(event) && event.seat !== view.you?.seat && !seen.has(event));
  if (!waiting.length) markRead(table);
  return waiting;
}
