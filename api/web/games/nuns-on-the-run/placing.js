// Where pieces stand around their spaces, and where room names go so that no piece hides one.
import { place, RADIUS } from "./chart.js";
import { isFigure } from "./shapes.js";

/** @typedef {import("./chart.js").Chart} Chart @typedef {import("./board.js").Mark} Mark */
/** Around its centre, `wide` and `tall` reach each way. @typedef {{x: number, y: number, wide: number, tall: number}} Box */

/** Tokens lie around a space, at these angles. */
const CORNERS = [-45, 45, 135, -90, -135, 0, 180, 90].map((degrees) => (degrees * Math.PI) / 180);
const LETTER = 4.5;
/** The ways that a name may move aside, nearest first. */
const SHIFTS = Array.from({ length: 21 * 21 }, (_, i) => [
  ((i % 21) - 10) * 8,
  (Math.floor(i / 21) - 10) * 8,
]).sort(([ax, ay], [bx, by]) => Math.hypot(ax, ay) - Math.hypot(bx, by));

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => Math.abs(a.x - b.x) < a.wide + b.wide && Math.abs(a.y - b.y) < a.tall + b.tall;

/** @param {Chart} chart */
const namesOf = ({ map, scale }) =>
  (map.rooms ?? []).flatMap(({ name, label, outline }) => {
    if (!label) return [];
    const room = outline.map(({ x, y }) => ({ x: x * scale, y: y * scale }));
    return { name, room, x: label.x * scale, y: label.y * scale, wide: LETTER * name.length, tall: 8 };
  });

/** @param {{x: number, y: number}} point @param {{x: number, y: number}[]} outline */
const inside = ({ x, y }, outline) =>
  outline.filter((a, index) => {
    const b = outline[(index + 1) % outline.length];
    return a.y > y !== b.y > y && x < a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y);
  }).length %
    2 ===
  1;

/** Figures stand side by side on their space. Tokens take the corners that cover least. @param {Chart} chart @param {Mark[]} marks */
export function placed(chart, marks) {
  /** @type {Box[]} */
  const taken = namesOf(chart);
  return [...new Set(marks.map(({ space }) => space))].flatMap((space) => {
    const here = marks.filter((mark) => mark.space === space);
    const figures = here.filter(({ shape }) => isFigure(shape));
    const { x, y } = chart.spaces[space];
    const elbowRoom = Math.min(34, 100 / figures.length);
    const away = 34 + 8 * Math.min(figures.length, 3);
    const corners = CORNERS.map((angle) => ({
      x: x + away * Math.cos(angle),
      y: y + away * Math.sin(angle),
      wide: 15,
      tall: 15,
    }));
    return [...figures, ...here.filter((mark) => !figures.includes(mark))].map((mark, index) => {
      const about = `${mark.about}: ${place(chart, space)}`;
      if (index < figures.length) {
        const aside = (index - (figures.length - 1) / 2) * elbowRoom;
        return { ...mark, about, x: x + aside, y: y - 1, wide: 21, tall: 38 };
      }
      const free = corners.find((corner) => !taken.some((box) => overlap(box, corner)));
      const corner = free ?? corners[(index - figures.length) % corners.length];
      taken.push(corner);
      return { ...mark, about, ...corner };
    });
  });
}

/** A covered name moves to the nearest free spot, in its room if it can. @param {Chart} chart @param {Box[]} pieces */
export function roomNames(chart, pieces) {
  const names = namesOf(chart);
  const discs = Object.values(chart.spaces).map(({ x, y }) => ({ x, y, wide: RADIUS - 3, tall: RADIUS - 3 }));
  for (const name of names.filter((each) => pieces.some((piece) => overlap(piece, each)))) {
    const around = { ...name, wide: name.wide + 80, tall: name.tall + 80 };
    const others = [...pieces, ...discs, ...names].filter((box) => box !== name && overlap(box, around));
    const free = SHIFTS.map(([dx, dy]) => ({ ...name, x: name.x + dx, y: name.y + dy })).filter(
      (spot) => !others.some((box) => overlap(box, spot)),
    );
    Object.assign(name, free.find((spot) => inside(spot, name.room) === inside(name, name.room)) ?? free[0]);
  }
  return names;
}
