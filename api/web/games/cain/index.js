import { h } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { ours } from "../../lib/wording.js";
import { humane, listed } from "../../lib/words.js";
import { anomalyFile, confidences, screen } from "./anomaly.js";
import { builder } from "./builder.js";
import { huntClocks, tags } from "./clocks.js";
import { creation, reopening } from "./creation.js";
import { buttons } from "./forms.js";
import { huntOf, latest } from "./hunt.js";
import { lookUpButton } from "./library.js";
import { tabs } from "./marks.js";
import { correctButton, ownThings } from "./own.js";
import { descriptionsOf } from "./papers.js";
import { desk, prompts } from "./prompts.js";
import { results, rollCard } from "./rolls.js";
import { sheet } from "./sheet.js";
import { team, threats } from "./team.js";
import { ENDINGS } from "./words.js";

export { prepare, seatFields, sheetFields } from "./creation.js";
export { help } from "./help.js";
export { lateRoles } from "./own.js";

/** The Admin is awaited all through free play, with nothing to answer. @param {View<Api["CainView"]>} view */
export const isFree = ({ state, you }) => !state?.waiting.some(({ seat }) => seat === you?.seat);

/** @import {Hunt} from "./hunt.js" */

/** @param {Table<Api["CainView"]>} table */
function begin(table) {
  latest().hunt = huntOf(table);
  return latest().hunt;
}

/** @param {Hunt} hunt */
function scene(hunt) {
  const { scene: now, session, in_session: inSession, fighting, ending } = hunt.state;
  const notes = [
    inSession ? `Session ${session}` : `After session ${session}`,
    now.title && humane(now.kind),
    now.palace && "In its palace",
  ];
  return h(
    "section.panel.stack.cain-scene",
    { "aria-label": "The scene", class: { "cain-fighting": fighting }, tabindex: -1 },
    h(
      "div.spread",
      h(
        "div",
        h("p.eyebrow", notes.filter(Boolean).join(" · ")),
        h("h2", ending ? ours(ENDINGS[ending]) : (now.title ?? humane(now.kind))),
      ),
      fighting && h("p.cain-round", `Round ${now.round}`),
    ),
    huntClocks(hunt),
  );
}

/** The anomaly's file and the sheets, one at a time. @param {Hunt} hunt @param {Api["CainExecutioner"][]} executioners */
function files(hunt, executioners) {
  const anomaly = h("div.cain-pair", anomalyFile(hunt), screen(hunt));
  const chosen = remember("cain file", { id: "anomaly" });
  const choose = (/** @type {string} */ id) => {
    chosen.id = id;
  };
  const shown = executioners.find(({ seat }) => `${seat}` === chosen.id);
  const entries = [
    { id: "anomaly", label: ours("The anomaly") },
    ...executioners.map((one) => ({
      id: `${one.seat}`,
      label: one === hunt.me ? "My sheet" : `${one.name}’s sheet`,
    })),
  ];
  return h(
    "section.stack",
    { "aria-label": "Files" },
    h("h2.rule.cain-heading", "Files"),
    entries.length > 1 && tabs("File", entries, shown ? chosen.id : "anomaly", choose),
    shown ? sheet(shown, descriptionsOf(hunt.papers, shown.seat)) : anomaly,
  );
}

/** Call it last. @param {Hunt} hunt */
function remaining(hunt) {
  return h(
    "div.row.cain-small",
    { role: "group", "aria-label": "Other moves" },
    buttons(hunt, hunt.unplaced()),
    hunt.table.view.you && !hunt.table.readOnly && lookUpButton(),
  );
}

/** @param {Table<Api["CainView"]>} table */
export function lobby(table) {
  const hunt = begin(table);
  const { me, isAdmin, state } = hunt;
  const writers = state.executioners.filter((one) => one.writing && one !== me).map(({ name }) => name);
  return [
    writers.length > 0 &&
      h(
        "p.warning",
        `Still writing a sheet: ${listed(writers)}. If the hunt starts, it can be saved until her first roll.`,
      ),
    me && creation(hunt, me),
    ownThings(hunt),
    isAdmin &&
      h(
        "p.callout",
        ours("Describe the anomaly and prepare its secrets below. You can change both during the hunt."),
      ),
    files(
      hunt,
      state.executioners.filter((one) => one !== me),
    ),
    h(
      "div.row.cain-small",
      state.executioners.map((one) => correctButton(hunt, one)),
    ),
    remaining(hunt),
  ];
}

/** @param {Table<Api["CainView"]>} table @returns {Child} */
export function render(table) {
  if (!table.view.state.session) return lobby(table);
  const hunt = begin(table);
  const { rolls, executioners } = hunt.state;
  const made = results(hunt);
  const mineFirst = rolls.toSorted(
    (a, b) => Number(b.seat === hunt.me?.seat) - Number(a.seat === hunt.me?.seat),
  );
  const above = scene(hunt);
  const choosing = hunt.me && creation(hunt, hunt.me);
  // Her first roll would settle the sheet that she has not saved yet.
  const move = builder(hunt);
  const now = [
    choosing,
    prompts(hunt),
    threats(hunt),
    [
      ...made.open,
      ...mineFirst.map((roll) => rollCard(hunt, roll)),
      !made.open.length && !rolls.length && made.last,
    ],
    !choosing && move,
    desk(hunt),
    ownThings(hunt, hunt.me && reopening(hunt)),
  ];
  const below = [confidences(hunt), tags(hunt), team(hunt), files(hunt, executioners)];
  const earlier = [(made.open.length || rolls.length) > 0 && made.last, ...made.earlier].filter(Boolean);
  return [
    above,
    h("div.stack.cain-now", { tabindex: -1 }, now, remaining(hunt)),
    below,
    earlier.length > 0 && h("details", h("summary", "Earlier rolls"), h("div.stack", earlier)),
  ];
}
