// The nuns, in their groups, with their tracks.
import { actionButton, offered } from "../../lib/actions.js";
import { dice } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { listed } from "../../lib/words.js";

/** @typedef {Table<Api["RnrView"]>} RnrTable @typedef {Api["RnrNunView"]} Nun */

const TRACK = 12;
/** @type {Record<string, string>} */
const FATES = { running: "", escaped: "Escaped", caught: "Caught", damned: "Damned" };
/** @type {Record<string, string>} */
const DOING = {
  roll: "To roll",
  pact: "Tempted",
  grace: "Heard",
  get_out: "Follow?",
  last_stand: "Cornered",
  confession: "Confessing",
};

/** Pact dice are dark. @param {number[]} faces */
export const rollDice = (faces) => dice(faces, 6, (_, index) => (index < 2 ? "" : "dark"));

/** @param {string} name @param {number} value @param {number} most @param {string} low @param {string} high */
function track(name, value, most, low, high) {
  const cells = Array.from({ length: TRACK }, (_, index) =>
    h("span", { class: { on: index < value, now: index + 1 === value, lost: index >= most } }),
  );
  return h(
    "div.rnr-track",
    { class: name.toLowerCase(), role: "img", "aria-label": `${name} ${value} of ${most}` },
    h("div.spread", h("span.eyebrow", name), h("strong", value)),
    h("div.cells", cells),
    h("div.spread.hint", h("span", low), h("span", high)),
  );
}

/** @param {boolean} success */
const verdict = (success) => (success ? "it worked" : "it failed");

/** Her open roll, or else how her last one went, alone or in a Get Out. @param {RnrTable} table @param {Nun} nun */
function latestRoll({ events }, nun) {
  if (nun.roll) return h("div.rnr-last", rollDice(nun.roll.dice), h("span", `${nun.roll.total}, still open`));
  const start = events.findLastIndex((event) => event.type === "rnr.rolled" && event.seat === nun.seat);
  const getOut = events
    .slice(start + 1)
    .findLast(({ type, data }) => type === "rnr.get_out_closed" && data.seats.includes(nun.seat))?.data;
  if (getOut) {
    const words = `Get Out: ${getOut.total} against ${getOut.heat}, ${verdict(getOut.success)}`;
    return h("div.rnr-last", dice(getOut.dice), h("span", words));
  }
  const own = start < 0 ? [] : events.slice(start).filter((event) => event.seat === nun.seat);
  const result = own.find((event) => event.type === "rnr.resolved")?.data;
  if (!result) return null;
  const faces = own.flatMap((event) =>
    ["rnr.rolled", "rnr.pact_made"].includes(event.type) ? event.data.dice : [],
  );
  return h("div.rnr-last", rollDice(faces), h("span", `${result.total}, ${verdict(result.success)}`));
}

/** @param {RnrTable} table @param {Nun} nun */
function card(table, nun) {
  const mine = nun.seat === table.view.you?.seat;
  const note = FATES[nun.fate] || (nun.deciding && DOING[nun.deciding]);
  return h(
    "li.rnr-nun",
    { key: nun.seat, class: { mine, [nun.fate]: true } },
    h(
      "div.spread",
      h("h4", table.name(nun.seat), mine && h("span.muted", " (you)")),
      note &&
        h(
          "span.badge",
          { class: nun.fate === "running" ? "" : nun.fate === "escaped" ? "good" : "bad" },
          note,
        ),
    ),
    track("HEAT", nun.heat, TRACK, "1 escapes", `${TRACK} is caught`),
    track("DAMNATION", nun.damnation, nun.max_damnation, "", `${nun.max_damnation} is Hell`),
    latestRoll(table, nun),
    nun.stand && h("p.hint", nun.stand === "fighting" ? "She went down fighting." : "She went quietly."),
    nun.fate === "running" && nun.missed > 0 && h("p.hint", `Turns missed in a row: ${nun.missed}`),
  );
}

/** @param {RnrTable} table @param {Api["RnrGetOutView"]} getOut */
function getOutNote(table, { leader, following, undecided }) {
  return h(
    "p.callout",
    h("strong", "Get Out! "),
    `${table.name(leader)} has found a way. `,
    following.length > 0 && `Following: ${listed(following.map(table.name))}. `,
    undecided.length > 0 && `Undecided: ${listed(undecided.map(table.name))}.`,
  );
}

/** @param {RnrTable} table @param {number} number @param {Nun[]} members */
function group(table, number, members) {
  const { view } = table;
  const mine = members.some((nun) => nun.seat === view.you?.seat);
  const changes = mine
    ? offered(view, "rnr.split")
    : offered(view, "rnr.join").filter((action) => action.command.group === number);
  const label = mine ? "Split off" : `Join ${listed(members.map((nun) => table.name(nun.seat)))}`;
  return h(
    "div.rnr-group",
    { key: number, style: { "--members": members.length } },
    h(
      "div.spread",
      h("h3.eyebrow", members.length > 1 ? "Running together" : "Running alone"),
      changes.map((action) => actionButton(table, action, { label, class: "quiet" })),
    ),
    view.state.get_outs
      .filter((getOut) => getOut.group === number)
      .map((getOut) => getOutNote(table, getOut)),
    h(
      "ul.rnr-nuns",
      members.map((nun) => card(table, nun)),
    ),
  );
}

/** @param {RnrTable} table */
export function groups(table) {
  const { state, you } = table.view;
  const nuns = state.nuns.toSorted((a, b) => Number(b.seat === you?.seat) - Number(a.seat === you?.seat));
  const running = nuns.filter((nun) => nun.fate === "running");
  const done = nuns.filter((nun) => nun.fate !== "running");
  const membersOf = (/** @type {number} */ number) => running.filter((nun) => nun.group === number);
  return (
    nuns.length > 0 &&
    h(
      "section.stack",
      { tabindex: -1 },
      h("h2.rule", state.phase === "flight" ? `The flight, round ${state.round}` : "How it ended"),
      h(
        "div.rnr-groups",
        [...new Set(running.map((nun) => nun.group))].map((number) =>
          group(table, number, membersOf(number)),
        ),
        done.length > 0 &&
          h(
            "div.rnr-group",
            { style: { "--members": done.length } },
            h("div.spread", h("h3.eyebrow", "No longer running")),
            h(
              "ul.rnr-nuns",
              done.map((nun) => card(table, nun)),
            ),
          ),
      ),
    )
  );
}
