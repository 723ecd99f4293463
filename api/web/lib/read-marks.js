// How far she has read in each feed, in this browser.
import { storage } from "./storage.js";

const MOST_FEEDS = 200;

/** Names a feed of a table or a campaign. @param {{id: string, feed: string}} view */
export const feedName = ({ id, feed }) => `${id} ${feed}`;

/** @param {string} kind Its name in storage. */
export function readMarks(kind) {
  /** The latest comes last. @returns {Record<string, number>} */
  const stored = () => storage.get(kind) ?? {};
  let marks = stored();
  storage.onChange(kind, () => {
    marks = stored();
  });
  return {
    /** @param {string} feed @returns {number | undefined} */
    get: (feed) => marks[feed],

    /** @param {string} feed @param {number} n */
    set(feed, n) {
      if (marks[feed] === n) return;
      const others = Object.entries(stored()).filter(([other]) => other !== feed);
      marks = Object.fromEntries([...others, [feed, n]].slice(-MOST_FEEDS));
      storage.set(kind, marks);
    },
  };
}
