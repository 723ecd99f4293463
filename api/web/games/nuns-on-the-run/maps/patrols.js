// Keeping the patrol cards walkable while she changes the map under them.

const MOST_CARDS = 64;
const LONGEST_CARD = 60;

/** @typedef {Api["NotrMap"]} GameMap */

/** A shortest way to each space that a guard can reach. @param {Map<number, number[]>} steps @param {number} start */
function waysFrom(steps, start) {
  const ways = new Map([[start, [start]]]);
  for (const [here, way] of ways) {
    for (const there of steps.get(here) ?? []) {
      if (steps.has(there) && !ways.has(there)) ways.set(there, [...way, there]);
    }
  }
  return ways;
}

/** Each card goes round what is in its way. While part of the map is cut off, the cards are left as they are. @param {GameMap} map @returns {GameMap} */
export function withPatrolsMended(map) {
  const steps = new Map(
    map.spaces.filter(({ id }) => !map.cells.includes(id)).map((space) => [space.id, space.steps]),
  );
  if (!steps.has(map.guard_start) || waysFrom(steps, map.guard_start).size < steps.size) return map;
  const paths = map.patrols.flatMap(({ path }) => [path, path.toReversed()]);
  // Cards that met on a lost space all meet on the same one in its stead.
  const post = (/** @type {number} */ space) =>
    paths.find(([first]) => first === space)?.find((id) => steps.has(id)) ?? map.guard_start;
  const through = (/** @type {number[]} */ stops) =>
    stops.flatMap((stop, index) => {
      const from = stops[index - 1];
      if (!index || steps.get(from)?.includes(stop)) return stop;
      return waysFrom(steps, from).get(stop)?.slice(1) ?? [];
    });
  const cards = map.patrols.flatMap((card) => {
    const [first, last] = [post(card.path[0]), post(card.path[card.path.length - 1])];
    const path = through([first, ...card.path.filter((id) => steps.has(id)), last]);
    return path.length > 1 && path.length <= LONGEST_CARD ? { ...card, path } : [];
  });
  for (const space of [map.guard_start, ...cards.map(({ path }) => path[path.length - 1])]) {
    const starts = new Set(cards.map(({ path }) => path[0]));
    const [next] = steps.get(space)?.filter((id) => steps.has(id)) ?? [];
    if (starts.has(space) || !next || cards.length >= MOST_CARDS) continue;
    const way = [...waysFrom(steps, space)].find(
      ([id, { length }]) => starts.has(id) && length <= LONGEST_CARD,
    );
    cards.push({ id: freeNumber(cards), path: way?.[1] ?? [space, next, space] });
  }
  return { ...map, patrols: cards };
}

/** The lowest that none of them has. @param {{id: number}[]} numbered */
export function freeNumber(numbered) {
  const taken = new Set(numbered.map(({ id }) => id));
  let id = 1;
  while (taken.has(id)) id++;
  return id;
}
