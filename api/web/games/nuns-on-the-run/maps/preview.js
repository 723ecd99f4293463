// A map that is not at a table, drawn on the game's own board. It may be full of faults.
import { requestBlob } from "../../../lib/api.js";
import { h, redraw } from "../../../lib/dom.js";
import { counted, humane, plain } from "../../../lib/words.js";
import { measure } from "../chart.js";
import { figure, habit, token } from "../shapes.js";

const MOST_FAULTS_LISTED = 12;

/** @typedef {Api["NotrMap"]} GameMap */
/** @typedef {import("../chart.js").Chart} Chart */

/** @type {Map<string, string | undefined>} */
const pictures = new Map();
/** @type {WeakMap<GameMap, Chart>} */
const charts = new WeakMap();

/** A picture needs her token, so it is fetched and not linked. Without it the board is drawn plain. @param {string} id */
function pictureAddress(id) {
  if (!pictures.has(id)) {
    pictures.set(id, undefined);
    requestBlob("GET", `/v1/maps/pictures/${id}`).then(
      (blob) => pictures.set(id, URL.createObjectURL(blob)) && redraw(),
      () => {},
    );
  }
  return pictures.get(id);
}

/** Without what cannot be drawn: a second space on one spot, and steps to nowhere. @param {GameMap} map */
function drawable(map) {
  const apart = [
    ...new Map(map.spaces.map((space) => [`${space.x.toFixed(1)} ${space.y.toFixed(1)}`, space])).values(),
  ];
  const ids = new Set(apart.map(({ id }) => id));
  return {
    ...map,
    spaces: apart.map((space) => ({ ...space, steps: space.steps.filter((id) => ids.has(id)) })),
  };
}

/** It shows the whole map, so that spaces can be added anywhere. Null if there is too little to draw. @param {GameMap} map */
export function wholeChart(map) {
  const picture = map.picture && pictureAddress(map.picture);
  const known = charts.get(map);
  if (known && known.picture === picture) return known;
  const shown = drawable(map);
  if (shown.spaces.length < 2) return null;
  const measured = measure(shown, picture);
  const { scale } = measured;
  const frame = { x: -30, y: -30, width: map.width * scale + 60, height: map.height * scale + 60 };
  const chart = { ...measured, frame };
  charts.set(map, chart);
  return chart;
}

/** @param {number} index */
export const wishLivery = (index) => ({ look: `notr-novice-${index % 6}`, letter: String(index + 1) });

/** The guards' start, keys, items and faults. @param {Chart} chart @param {Api["NotrFault"][]} [faults] @returns {import("../board.js").Layer} */
export function furnishings({ map, spaces }, faults = []) {
  const faulty = [...new Set(faults.flatMap((fault) => fault.spaces ?? []))];
  const marks = [
    { space: map.guard_start, about: "The guards' start", shape: figure(habit("abbess")) },
    ...map.wishes.flatMap(({ name, key, item }, index) => [
      { space: key, about: `The key to ${name}`, shape: token("key", wishLivery(index)) },
      { space: item, about: `The place of ${name}`, shape: token("item", wishLivery(index)) },
    ]),
    ...faulty.map((space) => ({ space, about: "A fault", shape: token("alert", { look: "notr-neutral" }) })),
  ];
  return { marks: marks.filter(({ space }) => space in spaces), looks: { "notr-faulty": faulty } };
}

/** @param {GameMap} map @param {Api["NotrFault"][] | undefined} faults @param {(space: number) => void} [show] */
export function verdict(map, faults, show) {
  const item = (/** @type {Api["NotrFault"]} */ { code, detail, spaces: [space] = [] }) =>
    h(
      "li",
      h("strong", `${humane(code)}. `),
      plain(detail),
      show &&
        space &&
        h("button.quiet", { type: "button", onclick: () => show(space) }, `Show space ${space}`),
    );
  // One slip can cause dozens, so the first of each kind comes before the rest.
  const isRepeat = (/** @type {Api["NotrFault"]} */ fault) =>
    Number(faults?.find(({ code }) => code === fault.code) !== fault);
  const listed = faults?.toSorted((a, b) => isRepeat(a) - isRepeat(b)).slice(0, MOST_FAULTS_LISTED);
  const unlisted = (faults?.length ?? 0) - MOST_FAULTS_LISTED;
  return h(
    "div",
    { role: "status" },
    !faults && h("p.callout.muted", `Checking ${map.name}…`),
    faults?.length === 0 &&
      h("p.callout", `${map.name} is ready to play, with ${counted(map.spaces.length, "space")}.`),
    faults &&
      faults.length > 0 && [
        h("p.notr-bad", `This map cannot be played. It has ${counted(faults.length, "fault")}.`),
        h("ul.notr-faults", listed?.map(item), unlisted > 0 && h("li", `And ${unlisted} more.`)),
      ],
  );
}
