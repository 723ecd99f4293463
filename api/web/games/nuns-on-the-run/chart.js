// A map, measured for drawing: whatever its grid, a space is a disc of RADIUS units.
import { get, requestBlob } from "../../lib/api.js";
import { redraw } from "../../lib/dom.js";

export const RADIUS = 22;
const MARGIN = 44;

/** @typedef {ReturnType<typeof measure>} Chart */

/** @type {Map<string, Chart>} */
const charts = new Map();

/** @param {View} view @param {string} [invite] */
export async function prepare(view, invite) {
  if (charts.has(view.id)) return;
  const map = await get(`/v1/tables/${view.id}/map`, { invite });
  charts.set(view.id, measure(map));
  // Play does not wait for the picture, and goes on without it.
  if (map.picture) fetchPicture(view.id, map, invite).then(redraw, () => {});
}

/** It needs her token, so it cannot be linked. @param {string} table @param {Api["NotrMap"]} map @param {string} [invite] */
async function fetchPicture(table, map, invite) {
  const blob = await requestBlob("GET", `/v1/tables/${table}/map.webp`, { query: { invite } });
  charts.set(table, measure(map, URL.createObjectURL(blob)));
}

/** @param {View} view */
export const chartOf = (view) => /** @type {Chart} */ (charts.get(view.id));

/** @param {Api["NotrMap"]} map @param {string} [picture] The address of its background. */
export function measure(map, picture) {
  const gaps = map.spaces
    .map((a) => Math.min(...map.spaces.filter((b) => b !== a).map((b) => Math.hypot(a.x - b.x, a.y - b.y))))
    .sort((a, b) => a - b);
  const scale = RADIUS / Math.min(0.28 * gaps[gaps.length >> 1], 0.48 * gaps[0]);
  const spaces = Object.fromEntries(map.spaces.map((s) => [s.id, { ...s, x: s.x * scale, y: s.y * scale }]));
  const corners = [
    ...map.spaces,
    ...(map.walls ?? []).flatMap(({ x1, y1, x2, y2 }) => [
      { x: x1, y: y1 },
      { x: x2, y: y2 },
    ]),
    ...(map.rooms ?? []).flatMap((room) => [...room.outline, ...(room.label ? [room.label] : [])]),
  ];
  const [xs, ys] = [corners.map(({ x }) => x * scale), corners.map(({ y }) => y * scale)];
  const [x, y] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  const frame = { x, y, width: Math.max(...xs) + MARGIN - x, height: Math.max(...ys) + MARGIN - y };
  return { map, scale, spaces, frame, picture };
}

/** "24, Parlour", or just "Cell 3". @param {Chart} chart @param {number} space */
export function place(chart, space) {
  const { room } = chart.spaces[space];
  return room.endsWith(` ${space}`) ? room : `${space}, ${room}`;
}

/** The fewest steps from a space to each of the others. @param {Chart} chart @param {number} start */
export function distances(chart, start) {
  const far = { [start]: 0 };
  const queue = [start];
  for (const here of queue) {
    for (const there of chart.spaces[here].steps) {
      if (there in far) continue;
      far[there] = far[here] + 1;
      queue.push(there);
    }
  }
  return far;
}

/** Every path of exactly `steps` from a space. @param {Chart} chart @param {number} start @param {number} steps @returns {number[][]} */
export function pathsFrom(chart, start, steps) {
  if (!steps) return [[]];
  return chart.spaces[start].steps.flatMap((next) =>
    pathsFrom(chart, next, steps - 1).map((rest) => [next, ...rest]),
  );
}
