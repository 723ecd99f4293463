// What an entry of the library writes into each form that can take one.
import { asLine, withMore } from "./picker.js";

/** @import {Entry, Kind} from "./library.js" */
/** @import {Pick} from "./picker.js" */

/** @type {Record<string, Kind>} */
const KIND_OF_LIST = { abilities: "ability", powers: "power", gear: "gear" };

/** @param {Entry} entry */
const agendaLine = ({ name, items = [] }) => [name, items.join("; ")].filter(Boolean).join(": ");

/** The form holds one on each line. @param {Entry} entry */
const powerLine = ({ name, description }) =>
  [name, description].filter(Boolean).join(": ").replace(/\s+/g, " ");

/** @param {Fields} sheet @returns {Pick} */
export const agendaPick = (sheet) => ({
  kind: "agenda",
  line: agendaLine,
  values: (entry) => ({
    agenda: asLine(agendaLine(entry)),
    bold_items: withMore(sheet.bold_items, entry.bold_items),
  }),
});

/** @param {Fields} sheet @returns {Pick} */
export const boldItemPick = (sheet) => ({
  kind: "agenda_item",
  values: ({ name }) => ({ bold_items: withMore(sheet.bold_items, [name]) }),
});

/** One that she has already gets the library's description only if it has none. @param {Fields} sheet @param {string} list @returns {Pick} */
export const listPick = (sheet, list) => ({
  kind: KIND_OF_LIST[list],
  values: ({ name, description }) => {
    /** @type {Fields[]} */
    const hers = sheet[list].filter((/** @type {Fields} */ one) => one.name || one.description);
    const at = hers.findIndex((one) => one.name === name);
    const entry = { name, description: hers[at]?.description ?? description ?? undefined };
    return { [list]: at < 0 ? [...hers, entry] : hers.with(at, entry) };
  },
});

/** @param {string[] | undefined} powers @returns {Pick} */
export const anomalyPowerPick = (powers) => ({
  kind: "anomaly_power",
  line: powerLine,
  values: (entry) => ({ powers: withMore(powers, [asLine(powerLine(entry))]) }),
});

/** For a command of a hunt or of a campaign, as it is filled in so far. @param {Fields} command @returns {Pick | undefined} */
export function pickFor({ type, kind, advance }) {
  const verb = type.split(".")[1];
  if (kind === "affliction" && ["impose", "consequence"].includes(verb)) {
    return { kind, values: ({ name }) => ({ name }) };
  }
  if (verb === "buy_gear") {
    return { kind: "gear", values: ({ name, scrip, description }) => ({ item: name, scrip, description }) };
  }
  if (verb === "use_kit") return { kind: "gear", values: ({ name, kit }) => ({ item: name, points: kit }) };
  const learnt = verb === "buy_advance" ? kind : advance?.kind;
  if (learnt !== "ability" && learnt !== "power") return undefined;
  return { kind: learnt, values: ({ name, description }) => ({ text: name, description }) };
}
