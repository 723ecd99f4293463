// Tension, pressure, the execution tag and the tags on the table, each with the Admin's controls.

import { secondsUntil } from "../../lib/clock.js";
import { h } from "../../lib/dom.js";
import { ours } from "../../lib/wording.js";
import { listed } from "../../lib/words.js";
import { buttons, menuButton, offerButton } from "./forms.js";
import { adjusted } from "./hunt.js";
import { badge, boxes, secretBadge, secretBand } from "./marks.js";

/** @import {Hunt} from "./hunt.js" */
/** @typedef {Api["CainClockView"]} Clock */

/** @param {number} seconds */
function duration(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return hours ? `${hours} h ${minutes} min` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {Hunt} hunt @param {Clock} clock */
function timer({ table }, { timer: status, next_tick: next, every_seconds: period }) {
  if (!status || !period) return null;
  if (status !== "running" || !next || table.readOnly || table.view.status !== "playing") {
    const halted = { running: "", paused: "Paused · ", held: "On hold · " }[status];
    return h("p.cain-timer", `${halted}A slash every ${duration(period)}`);
  }
  const left = Math.min(period, secondsUntil(next));
  return h(
    "p.cain-timer.cain-running",
    { role: "timer", style: { "--spent": `${100 - (100 * left) / period}%` } },
    "Next slash in ",
    h("strong", duration(left)),
  );
}

/** @param {Hunt} hunt @param {Clock} clock */
function controls(hunt, clock) {
  const { id, name } = clock;
  const slash = hunt.about("tag", id, "slash");
  const timers = hunt.about("tag", id, "timer");
  const clear = hunt.about("tag", id, "clear_tag");
  const full = clock.slashes === clock.length;
  const quick = [
    ...slash.map((offer) => ({ offer, text: "Slash" })),
    ...timers
      .filter(({ action }) => action.command.do !== "stop")
      .map((offer) => ({ offer, text: offer.label.split(" ")[0] })),
    ...(full ? clear : []).map((offer) => ({ offer, text: "Clear" })),
  ];
  const more = [
    ...adjusted(hunt.about("tag", id, "set_timer"), {
      label: clock.timer ? "Change its timer" : "Put it on a timer",
      preset: clock.every_seconds ? { every_seconds: clock.every_seconds } : {},
    }),
    ...adjusted(
      timers.filter(({ action }) => action.command.do === "stop"),
      { label: "Stop its timer" },
    ),
    ...adjusted(slash, { label: "Slash it several times" }),
    ...adjusted(hunt.about("secret", id, "reveal"), { label: "Reveal it" }),
    ...adjusted(hunt.about("tag", id, "correct_clock"), {
      label: "Correct it",
      preset: { slashes: clock.slashes },
    }),
    ...adjusted(hunt.about("of", id, "correct_name"), { label: "Rename it", preset: { text: name } }),
    ...adjusted(clear, { label: "Take it off the table" }),
    ...(id === hunt.state.anomaly.execution.id ? hunt.take("fill_execution") : []),
  ];
  return h(
    "div.row.cain-small",
    quick.map(({ offer, text }) =>
      offerButton(hunt, { ...offer, label: `${text} ${name}` }, { text, direct: true }),
    ),
    menuButton("More", name, more),
  );
}

/** `slashes` may be a secret count, which is shown but kept out of the controls. @param {Hunt} hunt @param {Clock} clock @param {Child} [note] */
function face(hunt, clock, note, slashes = clock.slashes) {
  const { name, length } = clock;
  return [
    h(
      "div.cain-clock-name",
      h("h3", name),
      h("span", { "aria-hidden": true }, `${slashes}/${length ?? "?"}`),
      note,
    ),
    boxes(name, slashes, length),
    timer(hunt, clock),
    controls(hunt, clock),
  ];
}

/** @param {Hunt} hunt */
function execution(hunt) {
  const { anomaly, secrets } = hunt.state;
  const clock = anomaly.execution;
  const defeated = anomaly.presence === "defeated" && badge("Defeated", "lit");
  if (clock.length === null || anomaly.cat_public || hunt.opened) return face(hunt, clock, defeated);
  const slashes = Math.min(secrets?.execution_slashes ?? clock.slashes, clock.length);
  const notes = [
    defeated,
    secretBadge("Secret length"),
    slashes !== clock.slashes && h("small", `The table counts ${clock.slashes}.`),
  ];
  return face(hunt, clock, notes, slashes);
}

/** @param {Hunt} hunt */
export function huntClocks(hunt) {
  const { tension, pressure, out_of_control: outOfControl } = hunt.state;
  return h(
    "ul.cain-gauges",
    h("li.cain-clock", face(hunt, tension)),
    h("li.cain-clock", face(hunt, pressure, outOfControl && badge("Out of control", "bad"))),
    h("li.cain-clock", execution(hunt)),
  );
}

/** @param {Hunt} hunt */
export function tags(hunt) {
  const adding = hunt.take("set_tag");
  if (!hunt.state.tags.length && !adding.length) return null;
  const told = (/** @type {Clock} */ { id }) => (hunt.state.secrets?.told[id] ?? []).map(hunt.table.name);
  const tag = (/** @type {Clock} */ clock) =>
    h(
      "li.cain-tag",
      { key: clock.id, class: clock.hidden ? "cain-hidden" : "parchment" },
      clock.hidden && secretBand(told(clock).length ? `Told to ${listed(told(clock))}` : ours("Hidden tag")),
      h("div.cain-clock", face(hunt, clock, clock.slashes === clock.length && badge("Full", "lit"))),
    );
  return h(
    "section.stack",
    { "aria-label": ours("Tags"), tabindex: -1 },
    h("div.spread", h("h2.rule.cain-heading", ours("Tags")), h("div.row.cain-small", buttons(hunt, adding))),
    hunt.state.tags.length
      ? h("ul.cain-tags", hunt.state.tags.map(tag))
      : h("p.muted", ours("A tag tracks an obstacle or a danger. It resolves when its last box is slashed.")),
  );
}
