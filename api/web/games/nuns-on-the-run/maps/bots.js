// Bots at work on her map, in one of the server's workers: starting them, their progress and what they found.
import { button } from "../../../lib/actions.js";
import { get, isPassing, request, sleep } from "../../../lib/api.js";
import { h, redraw } from "../../../lib/dom.js";
import { remember } from "../../../lib/memory.js";
import { explain } from "../../../lib/notices.js";
import { counted, percent } from "../../../lib/words.js";
import { advance, draft, update } from "./draft.js";

const POLL_MS = 700;

/** @typedef {import("./draft.js").Version} Version */

/** Why the last file or job came to nothing. @returns {{text?: string}} */
export const trouble = () => remember("notr-trouble", {});

/** @type {{id?: string, latest?: Api["MapJob"]}} */
let followed = {};

/** @param {string} task @param {Version} version @param {Fields} [more] */
export async function startJob(task, version, more) {
  await cancelJob();
  const { id } = await request("POST", "/v1/maps/jobs", { query: { task, ...more }, body: version.map });
  trouble().text = undefined;
  update({ job: { id, task, opened: version === draft().now ? undefined : version } });
}

export async function cancelJob() {
  const { job } = draft();
  if (!job) return;
  update({ job: null });
  // If this is lost, the job only runs to its end unheeded.
  await request("DELETE", `/v1/maps/jobs/${job.id}`).catch(() => {});
}

/** @param {string} id */
async function follow(id) {
  followed = { id };
  for (; draft().job?.id === id; await sleep(POLL_MS)) {
    try {
      /** @type {Api["MapJob"]} */
      const latest = await get(`/v1/maps/jobs/${id}`);
      if (draft().job?.id !== id) break;
      followed.latest = latest;
      if (latest.result) take(latest.result);
      else if (latest.failure) fail(latest.failure);
      redraw();
    } catch (error) {
      if (!isPassing(error) && draft().job?.id === id) fail(explain(error));
    }
  }
  if (followed.id === id) followed = {};
}

/** @param {Api["TestedMap"]} result */
function take({ map, ...tested }) {
  const { job, now } = draft();
  const before = job?.opened ?? now;
  if (before && job?.task === "test") update({ now: { ...before, tested } });
  else if (before) advance({ ...before, map, tested, unsaved: true });
  update({ job: null });
}

/** @param {string} text */
function fail(text) {
  trouble().text = text;
  update({ job: null });
}

/** Drawing this is what follows the job, so a reload takes it up again. */
export function progress() {
  const { job, now } = draft();
  if (!job) return null;
  if (followed.id !== job.id) follow(job.id);
  const { status, stage, progress: value } = followed.latest ?? {};
  const doing = { furnish: "Furnishing", tune: "Tuning", test: "Testing" }[job.task];
  return h(
    "div.callout.notr-progress",
    h(
      "div.spread",
      h("strong", `${doing} ${(job.opened ?? now)?.map.name}`),
      button("Stop", { class: "quiet", onclick: cancelJob }),
    ),
    h("progress", { value: value ?? 0, "aria-label": doing }),
    h(
      "p.hint",
      { role: "status" },
      `${stage ?? (status === "running" ? "Starting" : "Waiting for its turn")}…`,
    ),
  );
}

/** @param {Version} version */
export function findings({ tested, notes }) {
  const balance = tested?.balance;
  return [
    balance &&
      h(
        "p",
        `The guards won ${percent(balance.guard_wins)} of ${counted(balance.games, "game")} between bots, `,
        `against ${counted(balance.novices, "novice")}.`,
      ),
    tested?.warnings.map((text) => h("p.warning", text)),
    notes.length > 0 &&
      h(
        "ul.hint",
        notes.map((text) => h("li", text)),
      ),
  ];
}
