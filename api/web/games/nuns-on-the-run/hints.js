// A first game teaches itself: each hint comes once, with the first decision after its cause.
import { h } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { storage } from "../../lib/storage.js";
import { draftKey } from "./controls.js";

/** @typedef {Api["NotrView"]} State @typedef {{id: string, due: (state: State) => unknown, text: string}} Hint */

const STORED = "notr-hints";

/** @param {string[]} kinds */
const told =
  (...kinds) =>
  (/** @type {State} */ { me }) =>
    me?.news.some(({ kind }) => kinds.includes(kind));

/** The most pressing come first. @type {Record<string, Hint[]>} */
const HINTS = {
  novice: [
    {
      id: "caught",
      due: told("caught_in_sight", "walked_into"),
      text: "Being caught is not the end. Once no guard sees you, you go back to bed and can set out again.",
    },
    {
      id: "alerted",
      due: told("seen", "heard"),
      text: "A guard who sees or hears you may leave her patrol for one move, toward the red “!”. Get a door or a corner between you.",
    },
    {
      id: "errand",
      due: () => true,
      text: "Nobody can see you. Fetch your key, then your wish, and be first back in your cell. The violet ring marks your next goal.",
    },
    {
      id: "danger",
      due: ({ threatened }) => threatened.length,
      text: "The guards move after you, and catch whoever they then see or walk into. Red dashes ring the spaces where they could.",
    },
    {
      id: "noise",
      due: told("noise"),
      text: "Your noise shows everyone where you stopped. A slower pace is quieter, and a runner is heard from further off.",
    },
    {
      id: "blessing",
      due: ({ me, turn }) => turn > 3 && !me?.blessing_used_in,
      text: "You still hold your blessing. It works once, with a move, and nobody is told.",
    },
  ],
  guard: [
    {
      id: "patrol",
      due: () => true,
      text: "You catch any novice whom a guard sees where she stops, or walks into. A run goes further, but she then sees and hears less.",
    },
    {
      id: "investigate",
      due: ({ guards }) => guards.some(({ alerts }) => alerts?.length),
      text: "An alerted guard may leave her patrol for one move, toward the red “!”. Choose Investigate under Duty.",
    },
    {
      id: "tokens",
      due: ({ tokens }) => tokens.length,
      text: "A noise token shows where a novice stopped. The hollow keys and stars show where she may be going.",
    },
  ],
};

/** @returns {string[]} */
const learned = () => storage.get(STORED) ?? [];

/** @param {Hint[]} hints */
const learn = (hints) => storage.set(STORED, [...new Set([...learned(), ...hints.map(({ id }) => id)])]);

/** For one who has a move to make. A hint is learned once she dismisses it or play goes on. @param {Table<State>} table */
export function hint({ view }) {
  const hints = HINTS[view.you?.role ?? ""] ?? [];
  const shown = remember("notr-hint", { decision: "", hints: /** @type {Hint[]} */ ([]) });
  const done = (/** @type {Hint[]} */ these) => {
    if (these.length) learn(these);
    shown.hints = [];
  };
  if (shown.decision !== draftKey(view)) {
    done(shown.hints);
    shown.decision = draftKey(view);
    shown.hints = hints.filter(({ id, due }) => !learned().includes(id) && due(view.state)).slice(0, 1);
  }
  return shown.hints.map(({ text }) =>
    h(
      "div.notr-hint",
      { role: "note", "aria-label": "Hint" },
      h("p", text),
      h(
        "div.row",
        h("button", { type: "button", onclick: () => done(shown.hints) }, "Got it"),
        h(
          "button.quiet",
          { type: "button", onclick: () => done(Object.values(HINTS).flat()) },
          "No more hints",
        ),
      ),
    ),
  );
}
