// The anomaly's file, which everyone reads, and the Admin's side of the screen.

import { button } from "../../lib/actions.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { ours } from "../../lib/wording.js";
import { listed } from "../../lib/words.js";
import { buttons, offerButton } from "./forms.js";
import { adjusted, latest } from "./hunt.js";
import { badge, lock, secretBadge, secretBand } from "./marks.js";
import { whole } from "./papers.js";
import { preparedButton } from "./prepared.js";
import { PRESENCES, SECRET_KINDS } from "./words.js";
import { describing, preparing } from "./writing.js";

/** @import {Hunt} from "./hunt.js" */

const SHOWN_FINDINGS = 30;

/** @param {Hunt} hunt @param {string} wanted @param {typeof preparing} content @param {boolean} secret */
function writeButton(hunt, wanted, content, secret) {
  return hunt.take(wanted).map(({ label }) =>
    button([secret && lock(), label], {
      class: { "cain-secret": secret },
      onclick: () =>
        dialog.open(label, () => [
          secret && secretBand("Only you will see this"),
          content(latest().hunt, dialog.close),
        ]),
    }),
  );
}

/** @param {Api["CainTrauma"]} trauma */
function traumaLine({ question, answer, discovered, used, told }) {
  return h(
    "li",
    h("strong", question),
    discovered
      ? h("p.cain-typed", answer ?? "Answered in play.")
      : h("p.cain-redacted", h("span", "Undiscovered")),
    h("div.row", used && badge("Used to counter"), told && badge(ours("Told to the anomaly"), "good")),
  );
}

/** @param {Api["CainFinding"]} finding */
const findingLine = ({ kind, text }) =>
  h("li", h("p.eyebrow", ours(SECRET_KINDS[kind], "cain.reveal")), h("p.cain-typed", text));

/** Those in the view, after any that it has no room for. @param {Hunt} hunt @param {"findings" | "my_findings"} which */
function findingLines({ state, papers, table }, which) {
  // In a replay, the papers are those of the end.
  const older = table.readOnly ? [] : papers[which].slice(0, -SHOWN_FINDINGS);
  return [...older, ...state[which].map((one) => whole(papers, one))].map(findingLine);
}

/** @param {Hunt} hunt */
export function anomalyFile(hunt) {
  const { anomaly, session } = hunt.state;
  const cat = anomaly.cat_public || hunt.opened ? anomaly.cat : null;
  return h(
    "article.parchment.cain-file",
    { "aria-label": ours("The anomaly’s file") },
    h(
      "header",
      h(
        "div",
        h("p.eyebrow", ours("Anomaly · known to all")),
        h("h3", anomaly.type),
        session > 0 && h("p.hint", PRESENCES[anomaly.presence]),
      ),
      h("p.cain-stamp", `CAT ${cat ?? "?"}`),
    ),
    h("ul.cain-entries", anomaly.traumas.map(traumaLine), findingLines(hunt, "findings")),
    h(
      "div.row.cain-small",
      writeButton(hunt, "describe_anomaly", describing, false),
      buttons(hunt, hunt.take("correct_cat")),
    ),
  );
}

/** What the Admin has told this seat and not the table. @param {Hunt} hunt */
export function confidences(hunt) {
  return (
    hunt.state.my_findings.length > 0 &&
    h(
      "section.cain-hidden",
      { "aria-label": "Told to you in secret" },
      secretBand("Told to you, not to the table"),
      h("ul.cain-entries.cain-inset", findingLines(hunt, "my_findings")),
    )
  );
}

/** @typedef {{id: string, name: string, text: string, public?: boolean, known_to?: number[], outdated?: boolean}} Held */

/** @param {Hunt} hunt @param {Held} held @param {boolean} [older] It is too old for the offer to list. */
function secretLine(hunt, { id, name, text, public: open, known_to: told = [], outdated }, older) {
  const lead = h("div.cain-hidden", secretBand(name), h("p.cain-inset.cain-typed", text));
  const offers = adjusted(older && !open ? hunt.take("reveal") : hunt.about("secret", id, "reveal"), {
    label: `Reveal: ${name}`,
    fixed: { secret: id },
  });
  const mending = adjusted(hunt.about("of", id, "correct_name"), {
    label: `Correct: ${name}`,
    preset: { text },
  });
  return h(
    "li.cain-held-secret",
    { key: id },
    h(
      "div",
      h("p.eyebrow", name),
      h("p.cain-typed", text),
      open
        ? badge("Revealed to all", "good")
        : told.length > 0 && secretBadge(`Told to ${listed(told.map(hunt.table.name))}`),
      outdated && !open && badge("The table has your earlier words", "bad"),
    ),
    h(
      "div.stack.cain-small",
      offers.map((offer) => offerButton(hunt, offer, { text: "Reveal", lead })),
      mending.map((offer) => offerButton(hunt, offer, { text: "Correct", class: "quiet" })),
    ),
  );
}

/** @param {Hunt} hunt */
export function screen(hunt) {
  const { secrets, anomaly, findings } = hunt.state;
  if (!secrets) return null;
  const older = hunt.papers.older_notes;
  const palaceKnown = findings.some(({ kind }) => kind === "palace");
  const answers = anomaly.traumas.map(({ number, question, discovered }) => {
    const id = `answer-${number}`;
    const item = secrets.items.find((one) => one.id === id);
    return {
      id,
      text: "No answer written",
      public: discovered,
      ...item,
      name: question,
      outdated: discovered,
    };
  });
  /** @type {Held[]} */
  const held = [
    {
      id: "cat",
      name: SECRET_KINDS.cat,
      text: `CAT ${anomaly.cat}`,
      public: anomaly.cat_public,
      known_to: secrets.told.cat,
    },
    ...answers,
    ...secrets.items
      .filter(({ kind }) => kind !== "answer")
      .map((item) => ({
        ...item,
        name: ours(SECRET_KINDS[item.kind], "cain.reveal"),
        outdated: item.kind === "palace" && palaceKnown,
      })),
  ];
  return h(
    "section.cain-hidden",
    { "aria-label": "Behind the screen", tabindex: -1 },
    secretBand(hunt.opened ? "Now open to the table" : "Only the Admin sees this"),
    h(
      "div.stack.cain-inset",
      h("h3", "Behind the screen"),
      h(
        "ul.cain-entries",
        held.map((one) => secretLine(hunt, one)),
      ),
      older.length > 0 &&
        h(
          "details",
          h("summary", `Older notes (${older.length})`),
          h(
            "ul.cain-entries",
            older.map((note) => secretLine(hunt, { ...note, name: SECRET_KINDS.note }, true)),
          ),
        ),
      h(
        "div.row.cain-small",
        writeButton(hunt, "prepare", preparing, true),
        preparedButton(hunt),
        buttons(hunt, hunt.take("note")),
      ),
    ),
  );
}
