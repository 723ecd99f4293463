// The mark in a story at the first thing that happened while she was away: the page was closed, or hidden.
// What happens in front of her is read. What she missed is read once the mark has been on her screen.
import { serverNow } from "../lib/clock.js";
import { h, redraw } from "../lib/dom.js";
import { remember } from "../lib/memory.js";
import { feedName, readMarks } from "../lib/read-marks.js";
import { onlyWatching } from "../lib/session.js";
import { whenSeen } from "./unread.js";

const marks = readMarks("read-story");

// How wrong the page's idea of the server's time can be.
const CLOCK_ERROR_MS = 500;

/** When this tab last came back into view, at the latest, by the server's clock. */
let backAt = 0;
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) backAt = serverNow() + CLOCK_ERROR_MS;
  redraw();
});

/**
 * `n` is the first event that she missed, and `waiting` how many there are from it on, until she has seen it.
 * @typedef {{n: number, waiting: number, line: VNode}} Missed
 */

/** Brings the mark to the top of the story, without moving the page. @param {Element} mark */
function scrollToMark(mark) {
  const log = mark.closest(".story-scroll");
  log?.scrollBy(0, mark.getBoundingClientRect().top - log.getBoundingClientRect().top - 8);
}

/**
 * Call it whenever the story is drawn, as it also notes what she has read.
 * @param {{id: string, feed: string, you?: Fields | null}} view
 * @param {{n: number, at: string, seat?: number | null}[]} events @returns {Missed | undefined}
 */
export function missed(view, events) {
  if (onlyWatching()) return undefined;
  const name = feedName(view);
  const place = remember(`missed ${name}`, { n: 0, unseen: false, backAt: -1, had: 0, heldAt: 0, drawn: 0 });
  place.drawn = events.length;
  if (!document.hidden) {
    if (place.backAt !== backAt) Object.assign(place, { backAt, had: events.length });
    // A tab that comes back fetches what it missed a moment later, so an event's time counts too.
    const next = events[marks.get(name) ?? events.length];
    if (next && !place.unseen && (next.n <= place.had || Date.parse(next.at) < backAt)) {
      Object.assign(place, { n: next.n, unseen: true, heldAt: events.length });
    }
    if (!place.unseen) marks.set(name, Math.max(events.length, marks.get(name) ?? 0));
  }
  // Once she plays on, the story follows its end again.
  if (place.heldAt && events.slice(place.heldAt).some(({ seat }) => seat && seat === view.you?.seat)) {
    place.heldAt = 0;
    document.querySelector(".story-scroll")?.scrollTo(0, 0);
  }
  if (!place.n) return undefined;

  const mounted = (/** @type {Element} */ mark) =>
    setTimeout(() => {
      if (!place.unseen) return;
      scrollToMark(mark);
      whenSeen(mark, () => {
        place.unseen = false;
        marks.set(name, Math.max(place.drawn, marks.get(name) ?? 0));
      });
    });
  return {
    n: place.n,
    waiting: place.unseen ? events.length - place.n + 1 : 0,
    line: h("li.missed-mark", { key: `missed ${place.n}`, mounted }, "New since you were here"),
  };
}
