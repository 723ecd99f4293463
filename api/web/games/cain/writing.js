// The Admin writing up the anomaly: its public side, and its secret one.
import { button, form } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { field } from "../../lib/fields.js";
import { draftOf } from "./forms.js";
import { lock } from "./marks.js";
import { picker } from "./picker.js";
import { anomalyPowerPick } from "./picks.js";

/** @import {Hunt} from "./hunt.js" */
/** @import {Draft} from "./forms.js" */

/**
 * A line for each trauma. The list goes by position, so only its last lines may be blank.
 * @param {Draft} draft @param {string} name @param {JsonSchema} schema @param {string[]} titles @param {boolean} all
 */
function perTrauma({ key, command, edits }, name, schema, titles, all) {
  /** @type {(string | undefined)[]} */
  const lines = titles.map((_, index) => command[name]?.[index]);
  return titles.map((title, index) => {
    const set = (/** @type {string | undefined} */ text) => {
      const changed = lines.with(index, text);
      edits[name] = changed.slice(0, changed.findLastIndex(Boolean) + 1);
    };
    const required = all || lines.slice(index + 1).some(Boolean);
    return field(
      { ...schema.items, title },
      { id: `${key}-${name}-${index}`, path: `${name}.${index}`, value: lines[index], set, required },
    );
  });
}

/** @param {Hunt} hunt @param {() => void} sent @returns {Child} */
export function describing(hunt, sent) {
  const [offer] = hunt.take("describe_anomaly");
  if (!offer) return null;
  const draft = draftOf(hunt, offer);
  const titles = hunt.state.anomaly.traumas.map(({ number }) => `Trauma question ${number}`);
  return form(
    async () => (await draft.send()) && sent(),
    {},
    draft.control("anomaly_type"),
    perTrauma(draft, "questions", offer.action.choices.questions, titles, true),
    h(
      "div.row",
      button("Save the description", { class: "primary" }),
      h("span.hint", "The whole table will see this."),
    ),
  );
}

/** @param {Hunt} hunt @param {() => void} sent @returns {Child} */
export function preparing(hunt, sent) {
  const [offer] = hunt.take("prepare");
  const { secrets, anomaly } = hunt.state;
  if (!offer || !secrets) return null;
  const texts = (/** @type {string} */ wanted) =>
    secrets.items.filter(({ kind }) => kind === wanted).map(({ text }) => text);
  const preset = {
    answers: texts("answer"),
    palace: texts("palace")[0],
    powers: texts("power"),
    points: texts("point"),
  };
  const draft = draftOf(hunt, { ...offer, preset });
  const questions = anomaly.traumas.map(({ question }) => question);
  return form(
    async () => (await draft.send()) && sent(),
    {},
    draft.control("cat", {
      description: "Its category. A higher one is harder to harm, and takes longer to kill.",
    }),
    perTrauma(draft, "answers", offer.action.choices.answers, questions, false),
    draft.control("palace", { description: "Its lair, and the only place where it can die." }),
    draft.control("powers"),
    picker(draft.key, draft.edits, anomalyPowerPick(draft.command.powers)),
    draft.names
      .filter((name) => !["cat", "answers", "palace", "powers"].includes(name))
      .map((name) => draft.control(name)),
    h("div", button([lock(), "Save the secrets"], { class: "cain-secret" })),
  );
}
