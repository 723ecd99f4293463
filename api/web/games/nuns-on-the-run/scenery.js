// The abbey by night, without its pieces. It never changes, so it is described once for each map.
import { h } from "../../lib/dom.js";

/** @typedef {import("./chart.js").Chart} Chart */

const FLOORS = {
  stone: "M0 0H40M0 20H40M10 0V20M30 20V40",
  tile: "M20 0L40 20L20 40L0 20Z",
  wood: "M0 0H40M0 10H40M0 20H40M0 30H40M12 0V10M30 20V30",
  grass: "M7 13l-2-5m4 5l2-6M27 33l-2-5m4 5l2-6",
};
const AROUND = Array.from({ length: 7 }, (_, turn) => [Math.cos(turn * 0.9), Math.sin(turn * 0.9)]);

/** @type {WeakMap<Chart, {ground: VNode, walls: VNode}>} */
const drawn = new WeakMap();

/** Light falls on `ground`, and `walls` stand above it. @param {Chart} chart */
export function scenery(chart) {
  const layers = drawn.get(chart) ?? { ground: ground(chart), walls: walls(chart) };
  drawn.set(chart, layers);
  return layers;
}

/** @param {Api["NotrSegment"][] | undefined} segments @param {number} scale */
const strokes = (segments, scale) =>
  segments?.map((s) => `M${s.x1 * scale} ${s.y1 * scale}L${s.x2 * scale} ${s.y2 * scale}`).join("");

/** @param {Chart} chart */
function ground({ map, scale, spaces, picture }) {
  const steps = Object.values(spaces).flatMap((a) =>
    a.steps.filter((b) => b > a.id).map((b) => `M${a.x} ${a.y}L${spaces[b].x} ${spaces[b].y}`),
  );
  return h(
    "g",
    h(
      "defs",
      Object.entries(FLOORS).map(([floor, d]) =>
        h(
          `pattern.notr-${floor}`,
          { id: `notr-${floor}`, width: 40, height: 40, patternUnits: "userSpaceOnUse" },
          h("rect", { width: 40, height: 40 }),
          h("path", { d }),
        ),
      ),
      h(
        "radialGradient",
        { id: "notr-lantern" },
        [0.8, 0.5, 0.16, 0].map((opacity, stop) =>
          h("stop", { offset: 0.25 + stop / 4, "stop-color": "#ffc453", "stop-opacity": opacity }),
        ),
      ),
    ),
    map.rooms?.map(({ outline, floor = "stone" }) =>
      h("polygon", {
        points: outline.map(({ x, y }) => `${x * scale},${y * scale}`).join(" "),
        fill: `url(#notr-${floor})`,
      }),
    ),
    // Dimmed to night, so that spaces and pieces stand out on any picture.
    picture &&
      h("image.notr-picture", {
        href: picture,
        width: map.width * scale,
        height: map.height * scale,
        preserveAspectRatio: "none",
        opacity: 0.6,
      }),
    map.features?.map(({ kind, x, y, width, height }) =>
      h(
        `g.notr-feature.notr-${kind}`,
        { transform: `translate(${x * scale} ${y * scale})` },
        feature(kind, width * scale, height * scale),
      ),
    ),
    h("path.notr-steps", { d: steps.join("") }),
  );
}

/** @param {Chart} chart */
function walls({ map, scale }) {
  const d = strokes(map.walls, scale);
  return h(
    "g",
    h("path.notr-doors", { d: strokes(map.doors, scale) }),
    h("path.notr-wall-shadows", { d }),
    h("path.notr-walls", { d }),
  );
}

/** @param {string} kind @param {number} width @param {number} height */
function feature(kind, width, height) {
  const small = Math.min(width, height);
  const [dx, dy] = [(width - small) / 2, (height - small) / 2];
  const body = h("rect", { x: -width / 2, y: -height / 2, width, height, rx: kind === "flowers" ? 9 : 2 });
  const ring = (/** @type {number} */ r) =>
    AROUND.map(([x, y]) => h("circle", { cx: x * width * 0.3, cy: y * height * 0.3, r }));
  const arm = small / 4;
  switch (kind) {
    case "tree":
      return [ring(small * 0.22), h("circle.notr-detail", { r: small * 0.32 })];
    case "flowers":
      return [body, h("g.notr-detail", ring(small * 0.06))];
    case "water":
    case "pillar":
    case "barrel":
      return h("ellipse", { rx: width / 2, ry: height / 2 });
    case "altar":
    case "grave":
      return [body, h("path", { d: `M0 ${-1.4 * arm}V${1.4 * arm}M${-arm} ${-arm / 2}H${arm}` })];
    case "bed":
      return [
        body,
        h("rect.notr-detail", { x: -width / 2, y: -height / 2, width: small, height: small, rx: 2 }),
      ];
    case "shelf":
      return [body, h("path", { d: `M${-dx} ${-dy}L${dx} ${dy}`, "stroke-width": small * 0.6 })];
    default:
      return body;
  }
}
