// Which events of a feed have been taken back.

/** @type {WeakMap<FeedEvent[], {struck: Set<number>, standing: FeedEvent[]}>} */
const known = new WeakMap();

/** `struck` holds each one's `n`, and `standing` is the feed without them. @param {FeedEvent[]} feed From its start. */
export function afterUndos(feed) {
  const found = known.get(feed) ?? sift(feed);
  known.set(feed, found);
  return found;
}

/** @param {FeedEvent[]} feed */
function sift(feed) {
  const struck = new Set();
  const byPublicN = new Map();
  const secrets = [];
  for (const { n, public_n, type, data } of feed) {
    if (type === "table.undone") {
      for (const number of data.struck) struck.add(byPublicN.get(number));
      for (const back of data.secrets) struck.add(secrets.at(-back));
    } else if (public_n !== null) byPublicN.set(public_n, n);
    else if (!type.startsWith("table.") && !type.endsWith(".own_note")) secrets.push(n);
  }
  return { struck, standing: struck.size ? feed.filter(({ n }) => !struck.has(n)) : feed };
}
