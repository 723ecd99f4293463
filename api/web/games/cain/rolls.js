// Rolls under way, with each die traced to its source, and what came of those already made.

import { warning } from "../../lib/actions.js";
import { dice, die } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { ours } from "../../lib/wording.js";
import { counted, humane, listed, percent } from "../../lib/words.js";
import { buttons, offerButton, offerForm } from "./forms.js";
import { adjusted, clocksOf } from "./hunt.js";
import { badge, secretBand, upTo } from "./marks.js";
import { BOONS, DIFFICULTIES, RISKS } from "./words.js";

/** @import {Hunt, Offer} from "./hunt.js" */
/** @typedef {Api["CainRollView"]} Roll */
/** @typedef {{label: string, dice: number, lost?: number}} Source */

/** Dice not yet rolled, grouped by where they come from. @param {Source[]} sources */
export function poolOf(sources) {
  const source = (/** @type {Source} */ { label, dice: count, lost = 0 }) =>
    h(
      "li",
      h(
        "span.cain-blanks",
        { "aria-hidden": true },
        upTo(count).map(() => h("i")),
        upTo(Math.max(lost, -count)).map(() => h("i.cain-lost")),
        !count && !lost && h("i.cain-absent"),
      ),
      h("span", h("strong", `${count < 0 ? "−" : ""}${Math.abs(count)}D `), label),
      lost > 0 && h("small", `${lost} over the limit`),
    );
  return h("ul.cain-pool", { "aria-label": "Where the dice come from" }, sources.map(source));
}

/** @param {Hunt} hunt @param {Roll} roll @param {Api["CainSource"]} source */
function sourceName({ table }, roll, { kind, seat }) {
  const whose = seat && seat !== roll.seat ? ` from ${table.name(seat)}` : "";
  const names = {
    skill: humane(roll.declaration.skill) + whose,
    burst: `Burst${whose}`,
    circumstance: "The Admin’s bonus",
    penalty: "The Admin’s penalty",
    agony: ours("Extreme Agony"),
  };
  return /** @type {Fields} */ (names)[kind] ?? humane(kind);
}

/** @param {Hunt} hunt @param {Roll} roll */
function aims({ state, table }, { declaration: said, team, invited, retry }) {
  const tag = clocksOf(state).find(({ id }) => id === said.tag);
  const threat = state.threats.find(({ id }) => id === said.threat);
  return [
    said.ally && said.benefit && `Sets up ${table.name(said.ally)} with ${BOONS[said.benefit]}`,
    { flee: "Flees", analyze: "Analyzes", act: "", setup: "" }[said.move],
    said.target && `Against ${said.target}`,
    said.target_cat !== null && `Target of CAT ${said.target_cat}`,
    tag && `Slashes ${tag.name}`,
    threat && `Stops “${threat.text}”`,
    said.power && ours("Uses a power"),
    team.length > 1 && `With ${listed(team.slice(1).map(table.name))}`,
    invited.length > 0 && `Asks ${listed(invited.map(table.name))} to join`,
    retry && "Tried before",
  ].filter(Boolean);
}

/** @param {Hunt} hunt @param {Roll} roll */
function terms({ table }, { pool, judgement, proposal }) {
  const ruling = judgement ?? proposal;
  const costs = pool.costs.map(
    ({ seat, pay, buys }) =>
      `${table.name(seat)} pays ${pay === "burst" ? "a burst" : ours("1d3 strain")} for ${buys === "die" ? "+1D" : ours("the power")}.`,
  );
  const notes = new Set([
    ...(pool.bargain ? [`A bargain: ${BOONS[pool.bargain]}, for the hook “${ruling?.hook}”.`] : []),
    ...costs,
    ...(ruling?.reasons ?? []),
    ...pool.notes,
  ]);
  return [
    h(
      "div.row",
      h("span.eyebrow", judgement ? "Ruled" : "Proposed"),
      badge(DIFFICULTIES[pool.difficulty], pool.difficulty === "normal" ? "" : "bad"),
      pool.risky ? badge("Risky", "bad") : badge("Straight"),
      ruling?.harm && badge("Harm at stake", "bad"),
    ),
    notes.size > 0 && h("p.hint", [...notes].join(" ")),
  ];
}

/** @param {Hunt} hunt @param {Roll} roll */
function judging(hunt, roll) {
  const [first, informed] = hunt.about("roll", roll.id, "judge");
  const secret = hunt.state.secrets?.proposals.find((one) => one.roll === roll.id)?.judgement;
  return [
    informed &&
      secret &&
      h(
        "div.cain-hidden",
        secretBand("Only you know its CAT"),
        h(
          "div.spread.cain-inset",
          h("p", `${secret.reasons?.join(" ")} ${DIFFICULTIES[secret.difficulty]}.`),
          offerButton(hunt, informed, { class: "cain-secret" }),
        ),
      ),
    first && (roll.judgement ? h("div.row", offerButton(hunt, first)) : offerForm(hunt, first)),
  ];
}

/** @param {Roll} roll */
export const isImpossible = ({ stage, pool }) => stage === "ready" && pool.difficulty === "impossible";

/** @param {Hunt} hunt @param {Roll} roll */
export function rollCard(hunt, roll) {
  const { table, me, state } = hunt;
  const { pool, odds } = roll;
  const mine = me && [...roll.team, ...roll.invited].includes(me.seat);
  const ways = mine ? hunt.take("roll") : [];
  const answers = mine ? hunt.take("join") : [];
  const aid = adjusted(
    hunt.about("roll", roll.id, "aid"),
    roll.seat === me?.seat ? { label: "Give my roll +1D" } : {},
  );
  const others = [
    ...aid,
    ...hunt.about("roll", roll.id, "withdraw_aid"),
    ...(mine ? hunt.take("back_out") : []),
  ];
  const waitedFor = state.waiting.some((wait) => wait.roll === roll.id && wait.seat === table.view.you?.seat);
  const stage = {
    gathering: "gathering a team",
    judging: "to be judged",
    ready: isImpossible(roll) ? "cannot be rolled" : "ready to roll",
  }[roll.stage];
  const rolled = pool.difficulty === "normal" || pool.difficulty === "hard";
  const sources = pool.sources.map((source) => ({ ...source, label: sourceName(hunt, roll, source) }));
  return h(
    "section.panel.stack.cain-roll",
    { key: `roll ${roll.id}`, class: { lit: waitedFor }, "aria-label": `${table.name(roll.seat)}’s roll` },
    h(
      "div.cain-roll-head",
      h(
        "div",
        h("p.eyebrow", `${table.name(roll.seat)} · ${stage}`),
        h("h2.cain-intent", roll.declaration.intent),
        h("p.muted", aims(hunt, roll).join(" · ")),
      ),
      h(
        "p.cain-chance",
        h("strong", percent(odds.chance)),
        rolled && h("small", odds.fraction.replace("/", " in ")),
      ),
    ),
    rolled && poolOf(sources),
    rolled && !pool.dice && h("p.hint", "With no dice in the pool, two are rolled and the lower counts."),
    terms(hunt, roll),
    judging(hunt, roll),
    warning(ways[0]?.action.warning),
    h(
      "div.row",
      ways.map((offer, index) => offerButton(hunt, offer, { direct: true, class: { primary: !index } })),
      answers.map((offer, index) => offerButton(hunt, offer, { class: { primary: !index } })),
      buttons(hunt, others),
    ),
  );
}

/** The best dice are the successes, however many the server counted. @param {Fields} rolled @param {number} successes */
function thrown({ dice: faces, pool }, successes) {
  const sorted = faces.toSorted((/** @type {number} */ a, /** @type {number} */ b) =>
    pool.dice ? b - a : a - b,
  );
  return dice(sorted, 6, (_, index) => (index < successes ? "cain-hit" : "cain-miss"));
}

/** @param {Hunt} hunt @param {Api["CainResult"]} result */
function resultCard(hunt, result) {
  const { table, isAdmin } = hunt;
  const { id, successes, risk, settled } = result;
  const rolled = table.events.findLast(({ type, data }) => type === "cain.rolled" && data.result.id === id);
  const offers = hunt.about("roll", id, "react", "upside", "consequence", "settle", "counter");
  const short = (/** @type {Offer} */ { label }) =>
    label.startsWith("React") && humane(label.split(": ").at(-1));
  const who = listed(result.team.map(table.name));
  return h(
    "section.panel.stack.cain-result",
    { key: `result ${id}`, class: { lit: isAdmin && !settled }, "aria-label": `What ${who} rolled` },
    h(
      "div.spread",
      h(
        "div",
        h("p.eyebrow", `${who} rolled${rolled?.data.pool.difficulty === "hard" ? ", needing a 6" : ""}`),
        h("h3.cain-intent", result.intent),
      ),
      h(
        "div.cain-thrown",
        h(
          "p",
          rolled?.data.dice.length > 0 && rolled && thrown(rolled.data, successes),
          h("strong", successes ? counted(successes, "success", "successes") : "Failure"),
        ),
        risk && h("p", die(risk, 6, "dark"), h("strong", `Risk ${risk}: ${RISKS[risk].toLowerCase()}`)),
      ),
    ),
    result.protected &&
      result.may_react &&
      h(
        "p",
        `A trauma counters the reaction: ${table.name(result.protected)} takes ${result.protection} less stress.`,
      ),
    result.imposed &&
      h(
        "ul",
        { "aria-label": "What came of it" },
        result.imposed.map((words) => h("li", words)),
      ),
    !settled && h("p.muted", isAdmin ? "What comes of it?" : "The Admin is deciding what comes of it."),
    h(
      "div.row",
      { class: { "cain-small": settled } },
      offers.map((offer) => offerButton(hunt, offer, { text: short(offer) || undefined })),
    ),
  );
}

/** Those still open, and apart from them the latest. @param {Hunt} hunt */
export function results(hunt) {
  const all = hunt.state.results.toReversed();
  const [last, ...earlier] = all.filter(({ settled }) => settled).map((result) => resultCard(hunt, result));
  return {
    open: all.filter(({ settled }) => !settled).map((result) => resultCard(hunt, result)),
    last,
    earlier,
  };
}
