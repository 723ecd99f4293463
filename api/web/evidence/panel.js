// What this browser can tell the player about her dice and the record. It claims no more than docs/audit.md.
import { h } from "../lib/dom.js";
import { embedding } from "../lib/embedding.js";
import { fileName, saveButton } from "../lib/handing.js";
import { counted } from "../lib/words.js";
import { canHash } from "./hashes.js";
import { shareOf } from "./shares.js";
import { hasEnded } from "./witness.js";

/** @typedef {import("./witness.js").Witness} Witness */
/** @typedef {import("./storage.js").Folder} Folder */

const ENDINGS = ["table.finished", "table.abandoned"];
const HERE = embedding ? "frame" : "device";
const LAPSE = "Your first move will lapse it, and the game goes on without it.";
const LAPSED = "This seat’s share has lapsed, so it does not protect your dice.";
const OBSTACLES = {
  elsewhere: `This ${HERE} lacks your seat’s share in the dice. Open the table ${embedding ? "in Vespers itself, " : ""}on the device where the seat was taken, and it is revealed. Otherwise your first move here will lapse it, and the game goes on without it.`,
  findings: `Your share in the dice is held back, since the server has contradicted itself. ${LAPSE}`,
  storage: `Your share in the dice is held back, since this browser could not save the start of the game. Free some space and reload the page. Otherwise your first move will lapse it.`,
  refused: `The server would not take your share in the dice. ${LAPSE}`,
};

/** The fault that matters most, if this browser has found any. @param {Folder["notes"]} notes */
export function firstFinding({ findings: { record, feed, receipt, signature, commitment } }) {
  return (record ?? feed ?? receipt ?? signature ?? commitment)?.text;
}

/** @param {string} name @param {() => Folder | Promise<Folder>} folder */
export const evidenceButton = (name, folder) =>
  saveButton("Download my evidence", `${fileName(name)}.evidence.json`, async () => (await folder()).file());

/** @param {Witness} witness */
function verdict({ folder: { notes, events }, record, trouble }) {
  if (!notes.witnessed) {
    return "This browser saw nothing of this game until it had ended, so it cannot tell whether the record is the game that was played.";
  }
  if (trouble) return `The record could not be compared with what this browser saved. ${trouble}`;
  if (!record) return "Comparing the record with what this browser saved…";
  const saved = `${counted(notes.witnessed, "public event")} that this browser saved during play`;
  const toTheEnd = events.slice(0, notes.witnessed).some(({ type }) => ENDINGS.includes(type));
  return toTheEnd
    ? `The record agrees with all ${saved}.`
    : `The record agrees with the ${saved}. It saw the rest only after the end, and cannot vouch for that.`;
}

/** The line under the status bar: a fault, a share that needs her, or the verdict. @param {Witness} witness */
export function evidenceNotice(witness) {
  const { folder, view, record } = witness;
  const finding = firstFinding(folder.notes);
  const ended = hasEnded(view);
  const { state } = shareOf(folder, view.you?.seat ?? 0);
  const [due, lapsed] = [!ended && state === "committed", state === "lapsed"];
  const obstacle = due && view.status !== "lobby" && witness.obstacle();
  if (!finding && !ended && !obstacle) return null;
  const heading = folder.notes.findings.record
    ? "The record is not the game that this browser saw. "
    : "The server’s account of this game does not hold. ";
  return h(
    "div.callout.spread.evidence",
    { class: { alarming: Boolean(finding) } },
    h(
      "div.grow",
      { "aria-live": "polite" },
      finding
        ? h("p", h("strong", heading), finding)
        : ended && h("p", verdict(witness), lapsed && ` ${LAPSED}`),
      obstacle && h("p", OBSTACLES[obstacle], obstacle === "refused" && ` ${witness.refusal}`),
    ),
    embedding && obstacle === "elsewhere" && h("a.button", { href: `#/table/${view.id}` }, "Open the table"),
    (finding || (ended && folder.notes.witnessed > 0)) &&
      h(
        "div.row",
        evidenceButton(view.name, () => folder),
        // These very bytes are the proof: the server might sign others next time.
        finding &&
          record &&
          saveButton("Download that record", `${fileName(view.name)}.json`, () => record.file),
      ),
  );
}

/** @param {Witness} witness */
function dice({ folder, view }) {
  if (view.seeded) return "Practice dice follow from the host’s phrase, so nobody has a share in them.";
  const { state, share } = shareOf(folder, view.you?.seat ?? 0);
  if (state === "revealed") {
    return share
      ? "Your share is in the dice: until this browser revealed it, nobody could work out the rolls that follow."
      : "This seat’s share is in the dice.";
  }
  if (state === "lapsed") return LAPSED;
  if (state === "committed") {
    return share
      ? "This browser holds your share in the dice, and reveals it when the game starts."
      : `This seat’s share in the dice is not ${embedding ? "in this frame" : "on this device"}.`;
  }
  if (!canHash)
    return "This page came over plain HTTP, where a browser can take no share in the dice. HTTPS would protect your dice.";
  return view.you ? "This seat has no share in the dice." : null;
}

/** The small print beside a table that is open. @param {Witness} witness */
export function evidenceHint(witness) {
  if (hasEnded(witness.view)) return null;
  return h(
    "p.hint.evidence-hint",
    dice(witness),
    witness.folder.durable
      ? [
          " What happens in public is ",
          embedding ? "saved in this frame" : h("a", { href: "#/evidence" }, "saved here"),
          ", to check the record against.",
        ]
      : " This browser’s storage is off or full, so what it sees from now on is kept only until you leave this page.",
  );
}
