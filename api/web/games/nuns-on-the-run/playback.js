// Acts out on the board what has happened since she last looked. Her controls stay live meanwhile.
import { h, redraw } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { beatsOf } from "./beats.js";
import { RADIUS } from "./chart.js";

/** @typedef {import("./beats.js").Beat} Beat @typedef {Table<Api["NotrView"]>} NotrTable */

/** One who comes back after long is shown only this many turns. */
const MOST_TURNS = 3;

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {NotrTable} table @param {import("./chart.js").Chart} chart */
export function playback(table, chart) {
  const { cursor, feed, state } = table.view;
  const reel = remember(`notr-playback ${feed}`, { cursor, queue: /** @type {Beat[]} */ ([]), timer: 0 });
  const skip = () => {
    clearTimeout(reel.timer);
    Object.assign(reel, { queue: [], timer: 0 });
  };
  if (table.readOnly) return { tools: null, skip };
  if (cursor > reel.cursor && !stillness.matches) {
    const fresh = beatsOf(table).filter(({ n, ownDoing }) => n > reel.cursor && !ownDoing);
    reel.queue = [...reel.queue, ...fresh].filter(({ turn }) => turn > state.turn - MOST_TURNS);
  }
  reel.cursor = cursor;

  const [beat] = reel.queue;
  if (!beat) {
    const ended = table.events.findLast(({ type }) => type === "notr.listened")?.n ?? 0;
    const again = () => {
      const beats = beatsOf(table);
      const turn = beats.findLast(({ n }) => n <= ended)?.turn ?? 0;
      reel.queue = beats.filter((each) => each.turn >= turn);
    };
    const tools = ended > 0 && h("button", { type: "button", onclick: again }, "Watch the last turn");
    return { tools, skip };
  }
  reel.timer ||= setTimeout(() => {
    Object.assign(reel, { queue: reel.queue.filter((each) => each !== beat), timer: 0 });
    redraw();
  }, beat.ms);
  const tools = [h("button", { type: "button", onclick: skip }, "Skip"), h("p.notr-caption", beat.caption)];
  const layer = { effects: beat.effects.map((each) => effect(chart, beat, each)), focus: beat.space };
  return { beat, layer, tools, skip };
}

/** A ring where it happens, and a line from the guard who sees or hears it. @param {import("./chart.js").Chart} chart @param {Beat} beat @param {import("./beats.js").Effect} effect */
function effect({ spaces }, { n }, { kind, space, from }) {
  const { x, y } = spaces[space];
  const [dx, dy] = from ? [spaces[from].x - x, spaces[from].y - y] : [0, 0];
  // The line stops short of both figures.
  const gap = Math.min(0.45, RADIUS / Math.hypot(dx, dy));
  return h(
    `g.notr-effect.notr-effect-${kind}`,
    { key: `${n} ${space} ${from}`, transform: `translate(${x} ${y})` },
    from && h("path", { d: `M${dx * gap} ${dy * gap}L${dx * (1 - gap)} ${dy * (1 - gap)}` }),
    h("circle", { r: 44 }),
  );
}
