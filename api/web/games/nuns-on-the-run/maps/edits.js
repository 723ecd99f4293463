// Each change that the editor makes, as a new map. One that cannot be made throws a Problem that says why.
import { Problem } from "../../../lib/api.js";
import { capital } from "../../../lib/words.js";
import { freeNumber } from "./patrols.js";

const MOST_SPACES = 300;
const MOST_STEPS = 8;
const MOST_ROOMS = 60;

/**
 * @typedef {Api["NotrMap"]} GameMap
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, space: number, moved: (to: number) => GameMap}} Piece
 */

const refusal = (/** @type {string} */ why) => new Problem(409, "cannot-edit", why);

/** @param {Point} a @param {Point} b */
export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Whether the line from `a` to `b` touches the segment, judged as the server does. @param {Point} a @param {Point} b @param {Api["NotrSegment"]} segment */
function touches(a, b, { x1, y1, x2, y2 }) {
  const [ax, ay, bx, by, cx, cy, dx, dy] = [a.x, a.y, b.x, b.y, x1, y1, x2, y2].map((n) =>
    Math.round(n * 1000),
  );
  const overlap = (/** @type {number[]} */ ...[p, q, r, s]) =>
    Math.min(p, q) <= Math.max(r, s) && Math.min(r, s) <= Math.max(p, q);
  return (
    overlap(ax, bx, cx, dx) &&
    overlap(ay, by, cy, dy) &&
    ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) * ((bx - ax) * (dy - ay) - (by - ay) * (dx - ax)) <= 0 &&
    ((dx - cx) * (ay - cy) - (dy - cy) * (ax - cx)) * ((dx - cx) * (by - cy) - (dy - cy) * (bx - cx)) <= 0
  );
}

/** @param {GameMap} map @param {Point} a @param {Point} b */
const isWalled = (map, a, b) => (map.walls ?? []).some((wall) => touches(a, b, wall));

/** @param {GameMap} map @param {number} id */
export function spaceOf(map, id) {
  const space = map.spaces.find((each) => each.id === id);
  if (!space) throw refusal(`There is no space ${id}.`);
  return space;
}

/** @param {GameMap} map @param {Point} point */
export const nearestFirst = (map, point) => map.spaces.toSorted((a, b) => apart(a, point) - apart(b, point));

/** The length of an ordinary step. @param {GameMap} map */
export function pitchOf(map) {
  const gaps = map.spaces.map((a) => Math.min(...map.spaces.map((b) => apart(a, b) || Infinity)));
  return gaps.sort((a, b) => a - b)[gaps.length >> 1];
}

/** @param {GameMap} map @param {(space: Api["NotrSpace"]) => Partial<Api["NotrSpace"]> | false} change @returns {GameMap} */
const withSpaces = (map, change) => ({
  ...map,
  spaces: map.spaces.map((space) => ({ ...space, ...change(space) })),
});

/** All that can be moved. @param {GameMap} map @returns {Piece[]} */
export function piecesOf(map) {
  const wishPart = (
    /** @type {number} */ index,
    /** @type {"key" | "item"} */ part,
    /** @type {string} */ name,
  ) => ({
    name,
    space: map.wishes[index][part],
    moved: (/** @type {number} */ to) => ({
      ...map,
      wishes: map.wishes.with(index, { ...map.wishes[index], [part]: to }),
    }),
  });
  return [
    ...map.cells.map((space) => ({
      name: `cell ${space}`,
      space,
      moved: (/** @type {number} */ to) => withCellMoved(map, space, to),
    })),
    { name: "the guards' start", space: map.guard_start, moved: (to) => ({ ...map, guard_start: to }) },
    ...map.wishes.flatMap(({ name }, index) => [
      wishPart(index, "key", `the key to ${name}`),
      wishPart(index, "item", name),
    ]),
  ];
}

/** @param {GameMap} map @param {number} from @param {number} to */
function withCellMoved(map, from, to) {
  if (map.cells.includes(to)) throw refusal(`Space ${to} is a cell already.`);
  const left = map.spaces.find(({ id }) => id === from);
  const beside = map.spaces.find(({ id }) => left?.steps.includes(id) && !map.cells.includes(id));
  const renamed = withSpaces(map, ({ id, room }) => {
    if (id === to) return { room: `Cell ${to}` };
    return room === `Cell ${from}` && { room: beside?.room ?? "Hall" };
  });
  return { ...renamed, cells: map.cells.with(map.cells.indexOf(from), to) };
}

/** In line with the nearest space, and with steps to its neighbours. @param {GameMap} map @param {Point} point */
export function withSpaceAdded(map, point) {
  if (map.spaces.length >= MOST_SPACES) throw refusal(`A map holds at most ${MOST_SPACES} spaces.`);
  const [pitch, [nearest]] = [pitchOf(map), nearestFirst(map, point)];
  const snapped = (/** @type {number} */ grid) => {
    const snap = (/** @type {"x" | "y"} */ axis) =>
      Number((nearest[axis] + Math.round((point[axis] - nearest[axis]) / grid) * grid).toFixed(3));
    return { x: snap("x"), y: snap("y") };
  };
  const isFree = (/** @type {Point} */ spot) =>
    Math.min(spot.x, spot.y, map.width - spot.x, map.height - spot.y) >= 0 &&
    !isWalled(map, point, spot) &&
    !map.doors?.some((door) => touches(point, spot, door)) &&
    map.spaces.every((space) => apart(space, spot) >= 0.5);
  const spot = [pitch, pitch / 2, 0.01].map(snapped).find(isFree);
  if (!spot) throw refusal("There is no room for a space there.");
  const inReach = nearestFirst(map, spot).filter(
    (space) =>
      apart(space, spot) <= 2.3 * pitch && space.steps.length < MOST_STEPS && !isWalled(map, space, spot),
  );
  const joined = inReach.filter((space, index) => !index || apart(space, spot) <= 1.2 * pitch).slice(0, 4);
  const id = freeNumber(map.spaces);
  const room = inReach.find((space) => !map.cells.includes(space.id))?.room ?? "Hall";
  const { spaces } = withSpaces(map, (space) => joined.includes(space) && { steps: [...space.steps, id] });
  return { ...map, spaces: [...spaces, { id, ...spot, room, steps: joined.map((space) => space.id) }] };
}

/** @param {GameMap} map @param {number} id */
export function withoutSpace(map, id) {
  const piece = piecesOf(map).find(({ space }) => space === id);
  if (piece) throw refusal(`${capital(piece.name)} is on space ${id}. Move it first.`);
  if (map.spaces.length <= 2) throw refusal("A map needs its last spaces.");
  const { spaces } = withSpaces(map, ({ steps }) => ({ steps: steps.filter((other) => other !== id) }));
  return { ...map, spaces: spaces.filter((space) => space.id !== id) };
}

/** Adds the step, or removes it if it is there. @param {GameMap} map @param {number} from @param {number} to */
export function withStepToggled(map, from, to) {
  const [a, b] = [spaceOf(map, from), spaceOf(map, to)];
  const exists = a.steps.includes(to) || b.steps.includes(from);
  if (!exists && isWalled(map, a, b)) throw refusal(`A wall stands between ${from} and ${to}.`);
  if (!exists && Math.max(a.steps.length, b.steps.length) >= MOST_STEPS) {
    throw refusal(`A space has at most ${MOST_STEPS} steps.`);
  }
  return withSpaces(map, ({ id, steps }) => {
    const other = id === from ? to : from;
    return (
      [from, to].includes(id) && {
        steps: exists ? steps.filter((step) => step !== other) : [...steps, other],
      }
    );
  });
}

/** The steps through it go too. @param {GameMap} map @param {number} index */
export function withDoorWalled(map, index) {
  const { doors = [], walls = [] } = map;
  const isOpen = (/** @type {Point} */ from, /** @type {number} */ to) =>
    !map.spaces.some((space) => space.id === to && touches(from, space, doors[index]));
  return {
    ...withSpaces(map, (space) => ({ steps: space.steps.filter((to) => isOpen(space, to)) })),
    doors: doors.toSpliced(index, 1),
    walls: [...walls, doors[index]],
  };
}

/** Also writes the name on the board, between the room's middle spaces. @param {GameMap} map @param {string} before @param {string} name */
export function withRoomNamed(map, before, name) {
  const rooms = (map.rooms ?? []).map((room) => (room.name === before ? { ...room, name } : room));
  const inside = map.spaces.filter(({ room }) => room === before);
  if (!rooms.some((room) => room.name === name) && rooms.length < MOST_ROOMS && inside.length > 1) {
    const mean = (/** @type {"x" | "y"} */ axis) =>
      inside.reduce((sum, space) => sum + space[axis], 0) / inside.length;
    const [{ y }] = nearestFirst({ ...map, spaces: inside }, { x: mean("x"), y: mean("y") });
    const label = { x: mean("x"), y: Math.max(0, y + (pitchOf(map) / 2) * (mean("y") > y ? 1 : -1)) };
    rooms.push({ name, outline: [], floor: "stone", label });
  }
  return { ...withSpaces(map, ({ room }) => room === before && { room: name }), rooms };
}
