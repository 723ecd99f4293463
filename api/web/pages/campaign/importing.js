// Bringing files into a campaign: a library's export, or exports from Foundry.
import { button } from "../../lib/actions.js";
import { request } from "../../lib/api.js";
import { h, redraw } from "../../lib/dom.js";
import { dropZone } from "../../lib/drop.js";
import { bind, field } from "../../lib/fields.js";
import { remember } from "../../lib/memory.js";
import { explain } from "../../lib/notices.js";
import { counted, listed, plain } from "../../lib/words.js";

/** @typedef {import("./store.js").Campaign} Campaign */
/** @typedef {{file: File, report?: Api["ImportReport"], refusal?: string}} Outcome */

const MOST_BYTES = 8_000_000;

/** @returns {{outcomes: Outcome[], player?: string}} */
const intake = () => remember("campaign imports", { outcomes: [] });

/** @param {File} file */
async function sortOf(file) {
  try {
    const data = file.size > MOST_BYTES ? {} : JSON.parse(await file.text());
    if (!data.type || !data.system) return "other";
    return data.items ? "actor" : "item";
  } catch {
    // The server says what is wrong with it.
    return "other";
  }
}

/**
 * Foundry's documents name each other by id. So items that come one to a file go together, and actors go last.
 * @param {File[]} files
 */
async function inOrder(files) {
  const sorts = await Promise.all(files.map(sortOf));
  const of = (/** @type {string} */ sort) => files.filter((_, index) => sorts[index] === sort);
  let items = of("item");
  if (items.length > 1) {
    const texts = await Promise.all(items.map((file) => file.text()));
    items = [new File([`[${texts.join(",")}]`], `${items.length} files of items`)];
  }
  return [...of("other"), ...items, ...of("actor")];
}

/** @param {Campaign} campaign @param {Outcome} outcome @param {boolean} [replace] */
async function send(campaign, outcome, replace) {
  Object.assign(outcome, { report: undefined, refusal: undefined });
  redraw();
  const { file } = outcome;
  if (file.size > MOST_BYTES) {
    outcome.refusal = "It is over 8 MB. Export it without pictures, or fewer items at a time.";
    return;
  }
  try {
    const query = { player: intake().player, replace };
    const report = await request("POST", `/v1/campaigns/${campaign.view.id}/imports`, { query, body: file });
    await campaign.refresh();
    outcome.report = report;
  } catch (error) {
    outcome.refusal = explain(error);
  }
}

/** @param {Campaign} campaign @param {File[]} files */
async function bring(campaign, files) {
  const state = intake();
  const outcomes = (await inOrder(files)).map((file) => ({ file }));
  const unanswered = state.outcomes.filter(({ report, refusal }) => !report && !refusal);
  state.outcomes = [...unanswered, ...outcomes];
  for (const outcome of outcomes) await send(campaign, outcome);
  redraw();
}

/** @param {Campaign} campaign @param {Api["ImportReport"]} report */
function summary({ view }, { character, pending, added = 0, changed = 0, unchanged = 0, kept = 0 }) {
  if (character) {
    const name = view.characters.find(({ id }) => id === character)?.name ?? "She";
    return `${name} is on the roster${pending ? ", and can hunt once a game master approves" : ""}.`;
  }
  const counts = Object.entries({ added, changed, "already there": unchanged, "kept as edited here": kept });
  const said = counts.flatMap(([words, count]) =>
    count ? `${counted(count, "entry", "entries")} ${words}` : [],
  );
  return said.length ? `${listed(said)}.` : "It holds no entries.";
}

/** @param {Campaign} campaign @param {Outcome} outcome */
function result(campaign, outcome) {
  const { file, report, refusal } = outcome;
  const words = report ? summary(campaign, report) : refusal ? `Not imported. ${refusal}` : "Reading it…";
  return h(
    "li.callout.stack",
    { class: { refused: refusal } },
    h("p", h("strong", file.name), ": ", words),
    report?.warnings.length
      ? h(
          "ul",
          report.warnings.map((warning) => h("li", plain(warning))),
        )
      : null,
    Boolean(report?.kept) &&
      h("div", button("Use the file’s instead", { onclick: () => send(campaign, outcome, true) })),
  );
}

/** @param {Campaign} campaign @param {boolean} isMaster */
export function importing(campaign, isMaster) {
  const state = intake();
  const { members, you } = campaign.view;
  if (!isMaster || !members.some(({ player }) => player.id === state.player)) state.player = you?.player.id;
  const oneOf = members.map(({ player, name }) => ({ const: player.id, title: name }));
  const hint = isMaster
    ? "Or drop them here: a library that you exported, or characters, sins and items from Foundry’s CAIN system."
    : "Or drop it here: your character, exported from Foundry’s CAIN system.";
  const label = isMaster ? "Import files" : "Import a character";
  return [
    dropZone({ id: "campaign-files", label, hint, multiple: true }, (files) => bring(campaign, files)),
    isMaster &&
      members.length > 1 &&
      field(
        { title: "An imported character goes to", oneOf },
        bind(state, "player", { id: "import-player", required: true, menu: true }),
      ),
    h(
      "ul.stack.imported",
      { "aria-live": "polite" },
      state.outcomes.map((outcome) => result(campaign, outcome)),
    ),
  ];
}
