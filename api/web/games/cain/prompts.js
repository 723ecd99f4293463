// Questions that play is waiting on, and the controls that move the hunt along.

import { h } from "../../lib/dom.js";
import { ours } from "../../lib/wording.js";
import { humane, listed } from "../../lib/words.js";
import { buttons, offerButton, offerForm } from "./forms.js";
import { adjusted, verb } from "./hunt.js";
import { secretBand } from "./marks.js";
import { spotlight, spotlightButtons } from "./spotlight.js";

/** @import {Hunt, Offer} from "./hunt.js" */

const SITTING_OUT = "Nobody waits for you, and you earn no XP.";

/** @param {string} title @param {string} words @param {Child} content */
const prompt = (title, words, content) =>
  h("section.panel.lit.stack", { key: title, "aria-label": title }, h("h2", title), h("p", words), content);

/** @param {Hunt} hunt @param {string} title @param {string} words @param {Offer[]} offers */
function question(hunt, title, words, offers) {
  if (!offers.length) return null;
  const answers = offers.map((offer, index) => offerButton(hunt, offer, { class: { primary: !index } }));
  return prompt(title, words, h("div.row", answers));
}

/** @param {Hunt} hunt */
export function prompts(hunt) {
  const { state, me } = hunt;
  const resting = listed(state.executioners.filter((one) => one.wants_rest).map((one) => one.name));
  const latecomers = hunt.table.view.rules_version > 1;
  const [move] = hunt.take("tension_move");
  const full = hunt.where((action) => verb(action) === "fill_execution" && action.help.due);
  return [
    question(
      hunt,
      "You are dying",
      ours("Defy it and you heal one injury, but your strain overflows."),
      hunt.take("face_death"),
    ),
    question(hunt, ours("Your strain overflows"), "Resist it, or be lost to it.", hunt.take("face_overflow")),
    question(
      hunt,
      "A rest",
      `Dice left to spend: ${listed((me?.rest_dice ?? []).map(String))}.`,
      hunt.take("recover"),
    ),
    resting && question(hunt, "Stop to rest?", `A rest is asked for by ${resting}.`, hunt.take("rest")),
    spotlight(hunt),
    question(hunt, "An advance", "You have the XP for one.", hunt.take("advance")),
    question(
      hunt,
      "Between sessions",
      `The hunt is waiting where you left it.${latecomers ? " Until you begin, anyone with the invite can join it." : ""}`,
      hunt.take("begin_session"),
    ),
    me?.out &&
      (question(hunt, "You are sitting out", SITTING_OUT, hunt.take("sit_out")) ??
        (state.in_session &&
          h("section.callout", `You are sitting out. ${SITTING_OUT} To take part, ask the Admin.`))),
    latecomers &&
      !hunt.table.view.you &&
      !hunt.table.readOnly &&
      !hunt.ended &&
      !state.door_open &&
      (state.in_session || !hunt.table.invite) &&
      h(
        "section.callout",
        "To join this hunt, ask the Admin to open the door, or come with the invite between sessions.",
      ),
    question(hunt, "Close the case", "Say how it ended, and who earned XP.", hunt.take("end_hunt")),
    move && prompt("Tension has filled", "Make things worse, and tell them how.", offerForm(hunt, move)),
    full.length > 0 &&
      h(
        "section.cain-hidden",
        secretBand("The table does not know yet"),
        h("div.cain-inset", buttons(hunt, full, { class: "primary" })),
      ),
  ];
}

/** @param {string} name @param {Child[]} controls */
const line = (name, controls) =>
  controls.length > 0 && h("div.cain-line", h("h2.eyebrow", name), h("div.row", controls));

/** @param {Hunt} hunt */
export function desk(hunt) {
  const briefing = hunt.state.scene.kind === "briefing";
  const scenes = hunt.take("scene").map((offer) => {
    const [, kind] = offer.label.split(": ");
    return offerButton(hunt, offer, { text: kind && humane(kind), class: { primary: briefing } });
  });
  const lines = [
    line("Next scene", [...scenes, ...buttons(hunt, hunt.take("end_session"), { class: "quiet" })]),
    line("Spotlight", spotlightButtons(hunt)),
    line("Chance", buttons(hunt, hunt.take("fate", "d3"))),
    line(
      "Table",
      buttons(hunt, [
        ...hunt.take("open_door"),
        ...adjusted(hunt.about("of", "scene", "correct_name"), { label: "Rename this scene" }),
      ]),
    ),
  ];
  return (
    lines.some(Boolean) &&
    h("section.panel.cain-desk.cain-small", { "aria-label": "The Admin’s desk" }, lines)
  );
}
