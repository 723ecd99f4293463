// The spotlight: the Admin hands the scene to some executioners, and it is their turn until they speak or act.
import { button, form } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { forget, lasting } from "../../lib/memory.js";
import { optionsOf } from "../../lib/schema.js";
import { listed } from "../../lib/words.js";
import { buttons, offerButton } from "./forms.js";

/** @import {Hunt} from "./hunt.js" */

/** Those that give it or, if not, the one that takes it back. @param {Hunt} hunt @param {boolean} giving */
const offers = (hunt, giving) =>
  hunt.where((action) => action.type === "cain.spotlight" && action.command.seats.length > 0 === giving);

/** A button for each executioner, and one for all. Each opens the form with those ticked. @param {Hunt} hunt */
export function spotlightButtons(hunt) {
  return offers(hunt, true).flatMap((offer) => {
    const able = optionsOf(offer.action.choices.seats.items) ?? [];
    const groups = able.map(({ value, label }) => ({ text: label, seats: [value] }));
    if (able.length > 1) groups.push({ text: "Everyone", seats: able.map(({ value }) => value) });
    return groups.map(({ text, seats }) =>
      offerButton(
        hunt,
        { ...offer, label: `Spotlight: ${text}`, preset: { seats } },
        { text, key: `${seats}` },
      ),
    );
  });
}

const ANSWER = "cain answer";
const answer = () => lasting(ANSWER, { text: "" });

/** On a phone the chat is out of sight, so she answers where she is asked. @param {Hunt} hunt @param {Child} otherwise */
function answerForm({ table }, otherwise) {
  const say = table.view.actions.find(({ type }) => type === "table.say");
  if (!say) return null;
  const draft = answer();
  const send = async () => {
    if (await table.send({ type: say.type, text: draft.text })) forget(ANSWER);
  };
  const schema = { ...say.choices.text, title: "Your answer" };
  return form(
    send,
    { key: "answer" },
    field(schema, bind(draft, "text", { id: "cain-answer", required: true })),
    h("div.row", button("Say it", { class: "primary" }), otherwise),
  );
}

/** What she was writing stays, though the spotlight may leave her first. @param {Hunt} hunt */
export function spotlight(hunt) {
  const lit = hunt.state.spotlight;
  const mine = lit?.seats.some((seat) => seat === hunt.me?.seat);
  const discard = button("Discard it", { class: "quiet", onclick: () => forget(ANSWER) });
  const answering =
    hunt.me &&
    (mine || answer().text) &&
    answerForm(hunt, mine ? h("span.hint", "Or make a move instead.") : discard);
  if (!lit && !answering) return null;
  const names = lit?.seats.map((seat) => (seat === hunt.me?.seat ? "you" : hunt.table.name(seat)));
  return h(
    "section.panel.stack",
    { key: "spotlight", "aria-label": "The spotlight", class: { lit: mine } },
    h("h2", names ? `The spotlight is on ${listed(names)}` : "The spotlight has left you"),
    lit?.text && h("p.cain-intent", `“${lit.text}”`),
    answering,
    hunt.isAdmin && h("div.row.cain-small", buttons(hunt, offers(hunt, false))),
  );
}
