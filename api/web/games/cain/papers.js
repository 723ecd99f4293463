// The long texts that a view leaves out or cuts short, fetched when an event changes them.
import { get } from "../../lib/api.js";
import { redraw } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";

const RETRY_MS = 5000;
const CHANGING = [
  ...["enlisted", "sheet_changed", "advanced", "noted", "own_note", "revealed"],
  ...["secret_shared", "secret_reworded", "finding_corrected", "secrets_opened"],
].map((name) => `cain.${name}`);

/** @type {Api["CainPapers"]} */
const NONE = { sheets: [], findings: [], my_findings: [], my_notes: [], older_notes: [] };

export const held = () =>
  remember("cain papers", { asked: "", papers: NONE, invite: /** @type {string | undefined} */ (undefined) });

/** Those at hand. If they are out of date, the page is drawn again once new ones have come. @param {Table} table */
export function papersOf({ view, events, readOnly }) {
  const kept = held();
  const latest = events.findLast(({ type }) => type === "table.undone" || CHANGING.includes(type));
  const wanted = readOnly ? "once" : `${view.feed} ${latest?.n}`;
  if (latest && wanted !== kept.asked) {
    kept.asked = wanted;
    const arrived = (/** @type {Api["CainPapers"]} */ papers) => {
      if (kept.asked === wanted) kept.papers = papers;
      redraw();
    };
    const tryAgain = () => {
      if (kept.asked === wanted) kept.asked = "";
    };
    get(`/v1/tables/${view.id}/papers`, { invite: kept.invite }).then(arrived, () =>
      setTimeout(tryAgain, RETRY_MS),
    );
  }
  // A replay may be of another seat, and of an earlier moment.
  return readOnly ? { ...kept.papers, my_notes: [], older_notes: [] } : kept.papers;
}

/** @param {Api["CainPapers"]} papers @param {number} seat @returns {Record<string, string>} */
export const descriptionsOf = ({ sheets }, seat) =>
  sheets.find((one) => one.seat === seat)?.descriptions ?? {};

/** A finding that the view has cut short, with all its words. @param {Api["CainPapers"]} papers @param {Api["CainFinding"]} finding */
export function whole({ findings, my_findings: mine }, finding) {
  const start = finding.text.endsWith("…") && finding.text.slice(0, -1);
  return (start && [...findings, ...mine].findLast(({ text }) => text.startsWith(start))) || finding;
}
