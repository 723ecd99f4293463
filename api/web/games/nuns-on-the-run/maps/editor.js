// Changing a map on the game's own board. Everything is done by taps, so a finger is as good as a mouse.
import { button, form } from "../../../lib/actions.js";
import { h } from "../../../lib/dom.js";
import { bind, field, tick } from "../../../lib/fields.js";
import { remember } from "../../../lib/memory.js";
import { explain } from "../../../lib/notices.js";
import { capital } from "../../../lib/words.js";
import { board } from "../board.js";
import { RADIUS } from "../chart.js";
import { trail } from "../shapes.js";
import { advance, draft, redo, undo } from "./draft.js";
import * as edits from "./edits.js";
import { withPatrolsMended } from "./patrols.js";
import { furnishings } from "./preview.js";

/** @typedef {Api["NotrMap"]} GameMap */
/** @typedef {import("../chart.js").Chart} Chart */

const TOOLS = {
  Move: "Tap a cell, the guards, a key or a wish, and then the space where it should go.",
  Spaces: "Tap bare floor to add a space, or a space to remove it.",
  Steps: "Tap two spaces to add the step between them, or to remove it.",
  Doors: "Tap a door to turn it into a wall.",
  Rooms: "Tap a space to name its room.",
};

/**
 * What she is in the middle of: `piece` is the one that she has picked up, and `space` the one that she tapped first.
 * @returns {{tool: keyof typeof TOOLS, piece?: number, space?: number, name?: string, number?: number, focus?: number,
 *   refused?: string, patrols?: boolean}}
 */
export const hand = () => remember("notr-hand", { tool: "Move" });

const letGo = () => Object.assign(hand(), { piece: undefined, space: undefined, refused: undefined });

/** One step of her history, unless the bots have the map or the change is refused. @param {(map: GameMap) => GameMap | undefined} change */
export function edit(change) {
  const { now, job } = draft();
  hand().refused = job ? "Wait for the bots, or stop them." : undefined;
  try {
    const map = now && !job && change(now.map);
    if (!map) return;
    advance({ ...now, map: withPatrolsMended(map), tested: undefined, unsaved: true });
    letGo();
  } catch (error) {
    hand().refused = explain(error);
  }
}

/** @param {GameMap} map @param {number} id */
function useSpace(map, id) {
  const state = hand();
  const { room } = edits.spaceOf(map, id);
  if (state.tool === "Spaces") return edits.withoutSpace(map, id);
  if (state.tool === "Move") {
    const pieces = edits.piecesOf(map);
    const held = pieces[state.piece ?? -1];
    if (held && held.space !== id) return held.moved(id);
    // Tapping again takes the next of the things on one space, and after the last lets go.
    const next = pieces.findIndex(({ space }, index) => space === id && index > (state.piece ?? -1));
    state.piece = next < 0 ? undefined : next;
  } else if (state.tool === "Steps" && state.space && state.space !== id) {
    return edits.withStepToggled(map, state.space, id);
  } else Object.assign(state, { space: state.space === id ? undefined : id, name: room });
}

/** @param {Api["NotrSegment"]} door */
const middle = ({ x1, y1, x2, y2 }) => ({ x: (x1 + x2) / 2, y: (y1 + y2) / 2 });

/** A tap means the nearest thing that the tool works on. @param {Chart} chart @param {GameMap} map @param {edits.Point} point */
function usePoint({ scale }, map, point) {
  const { tool } = hand();
  const within = (/** @type {edits.Point} */ thing, /** @type {number} */ radii) =>
    edits.apart(thing, point) * scale <= radii * RADIUS;
  if (tool === "Doors") {
    const far = (map.doors ?? []).map((door) => edits.apart(middle(door), point));
    const index = far.indexOf(Math.min(...far));
    return map.doors?.[index] && within(middle(map.doors[index]), 2)
      ? edits.withDoorWalled(map, index)
      : undefined;
  }
  const [nearest] = edits.nearestFirst(map, point);
  if (within(nearest, tool === "Spaces" ? 1.3 : 2.6)) return useSpace(map, nearest.id);
  return tool === "Spaces" ? edits.withSpaceAdded(map, point) : undefined;
}

/** @param {Chart} chart @param {MouseEvent} event */
function tapped(chart, event) {
  const target = /** @type {Element} */ (event.target);
  const toScreen = /** @type {SVGSVGElement | null} */ (target.closest("svg.notr-drawing"))?.getScreenCTM();
  if (!toScreen) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toScreen.inverse());
  edit((map) => usePoint(chart, map, { x: x / chart.scale, y: y / chart.scale }));
}

/** @param {Chart} chart @param {edits.Piece | undefined} held @returns {import("../board.js").Layer} */
function layer(chart, held) {
  const { map, scale, spaces } = chart;
  const { tool, space, focus, patrols } = hand();
  const room = tool === "Rooms" && space ? spaces[space]?.room : undefined;
  const chosen = room
    ? map.spaces.filter((each) => each.room === room).map(({ id }) => id)
    : [space ?? held?.space ?? focus ?? 0];
  const cards = map.patrols.map(({ path }) =>
    path.filter((id, index) => id in spaces && id !== path[index - 1]),
  );
  return {
    looks: { "notr-chosen": chosen },
    focus: focus ?? map.cells.find((id) => id in spaces),
    lines: [
      patrols && trail(chart, cards, "notr-patrol"),
      tool === "Doors" &&
        map.doors
          ?.map(middle)
          .map(({ x, y }) => h("circle.notr-door-handle", { cx: x * scale, cy: y * scale, r: 15 })),
    ],
  };
}

/** The same tools for those without a pointer. @param {GameMap} map */
function withoutPointer(map) {
  const state = hand();
  const doors = (map.doors ?? []).map((door, index) => {
    const [a, b] = edits.nearestFirst(map, middle(door));
    return button(`Wall up the door by ${a.id} and ${b.id}`, {
      onclick: () => edit((now) => edits.withDoorWalled(now, index)),
    });
  });
  const byNumber = form(
    () => edit((now) => useSpace(now, state.number ?? 0)),
    { class: "joined" },
    field({ title: "Space number", type: "integer", minimum: 1 }, bind(state, "number", { required: true })),
    button("Tap it"),
  );
  return h(
    "details",
    h("summary", "Use the keyboard"),
    state.tool === "Doors" ? h("div.row", doors) : byNumber,
  );
}

/** @param {Chart} chart @param {GameMap} map @param {Api["NotrFault"][] | undefined} faults */
export function editor(chart, map, faults) {
  const state = hand();
  const { past, future, job } = draft();
  const pieces = edits.piecesOf(map);
  const held = pieces[state.piece ?? -1];
  const room = state.tool === "Rooms" && map.spaces.find(({ id }) => id === state.space)?.room;
  const step = (/** @type {string} */ label, /** @type {() => void} */ go, /** @type {unknown[]} */ left) =>
    h(
      "button",
      {
        type: "button",
        "data-repeats": true,
        disabled: !left.length || Boolean(job),
        onclick: () => letGo() && go(),
      },
      label,
    );
  const tools = Object.keys(TOOLS).map((tool) =>
    h(
      "button",
      {
        type: "button",
        "aria-pressed": String(tool === state.tool),
        onclick: () => Object.assign(letGo(), { tool }),
      },
      tool,
    ),
  );
  const doing = held
    ? `Tap the space for ${held.name}.`
    : state.tool === "Steps" && state.space
      ? `Tap the other end of the step from ${state.space}.`
      : TOOLS[state.tool];
  const pieceChoice = {
    title: "What to move",
    oneOf: pieces.map(({ name }, index) => ({ const: index, title: capital(name) })),
  };
  return h(
    "section.notr-editor",
    { "aria-label": "The editor" },
    h("div.notr-toolbox", { role: "group", "aria-label": "Tools" }, tools),
    h(
      "div.notr-doing",
      h("p", { role: "status", class: { "notr-bad": state.refused } }, state.refused ?? doing),
      step("Undo", undo, past),
      step("Redo", redo, future),
    ),
    h(
      "div.notr-map",
      { onclick: (/** @type {MouseEvent} */ event) => tapped(chart, event) },
      board(chart, [], [furnishings(chart, faults), layer(chart, held)]),
    ),
    room &&
      form(
        () => edit((now) => edits.withRoomNamed(now, room, state.name?.trim() || room)),
        { class: "joined notr-naming" },
        field(
          { title: "Room name", type: "string", maxLength: 60 },
          bind(state, "name", { id: "room-name", required: true }),
        ),
        button("Name it", { class: "primary" }),
      ),
    state.tool === "Move" &&
      field(pieceChoice, bind(state, "piece", { menu: true, blank: "Whatever I tap" })),
    tick("Show the patrols, which follow your changes", state.patrols ?? false, bind(state, "patrols").set),
    withoutPointer(map),
  );
}
