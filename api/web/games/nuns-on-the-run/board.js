// The board: scenery, numbered spaces and layers of marks, in a window that zooms and scrolls.
import { h } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { place, RADIUS } from "./chart.js";
import { placed, roomNames } from "./placing.js";
import { centre, pointers } from "./pointers.js";
import { scenery } from "./scenery.js";
import { isFigure } from "./shapes.js";

const ZOOM_STEP = 1.5;
/** Pixels to a unit at which a space is big enough for a finger. */
const FINGER = 0.7;

/**
 * What one part of the page adds to the board. `lines` run under the spaces, `looks` are classes for
 * spaces, `effects` lie over everything, `pick` hears of a click on a space, and `focus` is the one to keep in
 * view. A mark slides in `from` a space, and one that is `pointed` at gets an arrow while it is out of view.
 * @typedef {{space: number, about: string, shape: VNode, from?: number, pointed?: boolean}} Mark
 * @typedef {{lines?: Child, effects?: Child, marks?: Mark[], looks?: Record<string, number[]>, focus?: number,
 *   pick?: (space: number) => void}} Layer
 * @typedef {import("./chart.js").Chart} Chart
 */

/** @param {Chart} chart @param {number[]} watched @param {(Layer | null | undefined)[]} given @param {Child} [tools] Go beside the zoom buttons. */
export function board(chart, watched, given, tools) {
  const layers = given.flatMap((layer) => layer ?? []);
  const { frame, spaces, map } = chart;
  const { ground, walls } = scenery(chart);
  const marks = layers.flatMap((layer) => layer.marks ?? []);
  const pieces = placed(chart, marks);
  const pick = layers.findLast((layer) => layer.pick)?.pick;
  const focus = layers.findLast((layer) => layer.focus)?.focus;
  const looks = [
    ...Object.entries({ "notr-cell": map.cells, "notr-watched": watched }),
    ...layers.flatMap((layer) => Object.entries(layer.looks ?? {})),
  ];
  // Until she zooms for herself, a phone closes in on whoever she moves.
  const lens = remember("notr-lens", { chosen: 0 });
  const zoom =
    lens.chosen || (innerWidth < 600 && focus ? Math.max(1, (FINGER * frame.width) / innerWidth) : 1);
  const space = (/** @type {Api["NotrSpace"]} */ { id, x, y }) =>
    h(
      "g.notr-space",
      {
        "data-space": id,
        transform: `translate(${x} ${y})`,
        class: looks.flatMap(([look, ids]) => (ids.includes(id) ? look : [])).join(" "),
        onclick: pick && (() => pick(id)),
      },
      h("title", place(chart, id)),
      h("circle.notr-halo", { r: RADIUS + 7 }),
      map.cells.includes(id)
        ? h("rect.notr-disc", { x: -RADIUS, y: -RADIUS, width: 2 * RADIUS, height: 2 * RADIUS, rx: 7 })
        : h("circle.notr-disc", { r: RADIUS }),
      h("text", { class: { "notr-long": id > 99 } }, id),
    );
  return h(
    "div.notr-board",
    h(
      "div.notr-window",
      {
        tabindex: 0,
        role: "group",
        "aria-label": "The board",
        // The arrow keys pan a zoomed board, rather than step a replay.
        onkeydown: zoom > 1 && ((/** @type {Event} */ event) => event.stopPropagation()),
        style: {
          "aspect-ratio": String(Math.min(zoom > 1 ? 1.1 : 3, Math.max(0.9, frame.width / frame.height))),
        },
      },
      h(
        "svg.notr-drawing",
        {
          viewBox: `${frame.x} ${frame.y} ${frame.width} ${frame.height}`,
          role: "img",
          "aria-label": map.name,
          style: { width: `${100 * zoom}%`, height: `${100 * zoom}%` },
        },
        ground,
        h(
          "g",
          watched.map((id) =>
            h("circle", { cx: spaces[id].x, cy: spaces[id].y, r: 58, fill: "url(#notr-lantern)" }),
          ),
        ),
        walls,
        h(
          "g",
          layers.map((layer) => layer.lines),
        ),
        h("g", Object.values(spaces).map(space)),
        h("g.notr-marks", standing(chart, pieces)),
        roomNames(chart, pieces).map(({ name, x, y }) => h("text.notr-room", { x, y }, name)),
        h(
          "g.notr-effects",
          layers.map((layer) => layer.effects),
        ),
        h("g", {
          key: `${focus} ${zoom}`,
          mounted: (/** @type {SVGElement} */ node) => centre(node, focus),
        }),
      ),
    ),
    pointers(marks.filter(({ pointed }) => pointed)),
    h("div.notr-tools", tools, zoomButtons(lens, zoom, Math.max(3, frame.width / 300))),
  );
}

/** A figure hides its space, whose number moves to its feet. @param {Chart} chart @param {ReturnType<typeof placed>} pieces */
function standing(chart, pieces) {
  const occupied = new Set(pieces.filter(({ shape }) => isFigure(shape)).map(({ space }) => space));
  const piece = (/** @type {(typeof pieces)[0]} */ { about, shape, x, y, from }) => {
    const style = from && { "--notr-from": `${chart.spaces[from].x - x}px ${chart.spaces[from].y - y}px` };
    return h(
      "g",
      { key: about, transform: `translate(${x} ${y})`, "data-about": about },
      h("g", { class: { "notr-stepping": from }, style: style || undefined }, shape),
    );
  };
  return [
    pieces.map(piece),
    [...occupied].map((id) =>
      h("text.notr-footing", { x: chart.spaces[id].x, y: chart.spaces[id].y + 31 }, id),
    ),
  ];
}

/** @param {{chosen: number}} lens @param {number} zoom @param {number} most */
function zoomButtons(lens, zoom, most) {
  const zoomer = (/** @type {string} */ label, /** @type {string} */ sign, /** @type {number} */ factor) => {
    const onclick = () => {
      lens.chosen = Math.min(most, Math.max(1, zoom * factor));
    };
    return h(
      "button",
      { type: "button", "aria-label": label, title: label, "data-repeats": true, onclick },
      sign,
    );
  };
  return h(
    "div.notr-zoom",
    zoomer("Zoom in", "+", ZOOM_STEP),
    zoomer("Zoom out", "−", 1 / ZOOM_STEP),
    zoom > 1 && zoomer("Fit the whole board", "Fit", 0),
  );
}
