// Taking a map file, chosen or dropped. A map maker's file goes on to be furnished.
import { button } from "../../../lib/actions.js";
import { Problem, request } from "../../../lib/api.js";
import { h, redraw } from "../../../lib/dom.js";
import { dropZone } from "../../../lib/drop.js";
import { loadStyles } from "../../../lib/files.js";
import { remember } from "../../../lib/memory.js";
import { ensurePlayer } from "../../../lib/newcomer.js";
import { explain } from "../../../lib/notices.js";
import { session } from "../../../lib/session.js";
import { cancelJob, progress, startJob, trouble } from "./bots.js";
import { advance, draft } from "./draft.js";

const MOST_MB = 64;

export const loadMapStyles = () => loadStyles("games/nuns-on-the-run/maps/style.css");

/** `held` is a file that may work at another try. @returns {{opening?: File, held?: File}} */
const files = () => remember("notr-files", {});

export const isWorking = () => Boolean(files().opening || draft().job);

/** @param {File} file */
function nameOf(file) {
  const words = file.name.replace(/\.[^.]*$/, "").replace(/[\p{Cc}\s_]+/gu, " ");
  return [...words.trim()].slice(0, 60).join("") || undefined;
}

/** @param {unknown} error */
const isNameless = (error) => error instanceof Problem && error.fault?.field === "newcomer-name";

/** @param {File} file @param {() => void} taken */
async function openFile(file, taken) {
  const state = files();
  Object.assign(state, { opening: file, held: undefined });
  trouble().text = undefined;
  redraw();
  try {
    await ensurePlayer();
    if (file.size > MOST_MB * 2 ** 20) {
      throw new Problem(
        413,
        "too-large",
        `The file is over ${MOST_MB} MB. Export it with a smaller picture.`,
      );
    }
    /** @type {Api["OpenedMap"]} */
    const { map, warnings } = await request("POST", "/v1/maps/open", {
      query: { name: nameOf(file) },
      body: file,
    });
    if (state.opening !== file) return;
    const version = { map, notes: warnings, unsaved: true };
    if (!map.spaces.length) await startJob("furnish", version);
    else await cancelJob().then(() => advance(version));
    taken();
  } catch (error) {
    if (state.opening !== file) return;
    trouble().text = isNameless(error) ? "Give a name first, above." : explain(error);
    const isTheFile = session.player && error instanceof Problem && [400, 409, 413].includes(error.status);
    if (!isTheFile) state.held = file;
  } finally {
    if (state.opening === file) state.opening = undefined;
    redraw();
  }
}

/** @param {() => void} taken Called once the file has become her draft, or is being furnished. */
export function fileField(taken) {
  const { opening, held } = files();
  const hint =
    "Or drop one here: a Universal VTT export from your map maker (.dd2vtt, .uvtt or .df2vtt), " +
    "which Vespers furnishes, or a map that you downloaded.";
  return [
    dropZone({ id: "notr-map", label: "Choose a map file", hint }, ([file]) => openFile(file, taken)),
    opening && h("p.callout", { role: "status" }, `Opening ${opening.name}…`),
    trouble().text &&
      h(
        "div.row",
        { role: "alert" },
        h("p.notr-bad", trouble().text),
        held && button("Try again", { onclick: () => openFile(held, taken) }),
      ),
    progress(),
  ];
}
