// What only a novice knows: her errand, her blessing and her log.
import { die } from "../../lib/dice.js";
import { h } from "../../lib/dom.js";
import { capital, counted } from "../../lib/words.js";
import { place } from "./chart.js";
import { route } from "./controls.js";
import { BLESSINGS } from "./help.js";
import { figure, icon, livery, token, trail } from "./shapes.js";

/** @typedef {import("./chart.js").Chart} Chart @typedef {Table<Api["NotrView"]>} NotrTable */

/** @type {Record<string, string>} */
export const GOALS = { key: "the key", item: "your wish", cell: "your cell" };

/** @param {NotrTable} table @param {Api["NotrMe"]} me */
const ownLivery = (table, me) =>
  livery(table, table.view.state.novices.find(({ cell }) => cell === me.cell)?.seat ?? 0);

/** @param {Api["NotrLogLine"][]} log */
export const walked = (log) => log.map(({ start, path }) => [start, ...path]);

/** @param {Api["NotrLogLine"][]} log @param {import("./shapes.js").Livery} own @param {string} name */
export const catchMarks = (log, own, name) =>
  log
    .filter((line) => line.caught)
    .map(({ start, path }) => ({
      space: path.at(-1) ?? start,
      about: `${name}, caught`,
      shape: token("caught", own),
    }));

/** @param {NotrTable} table @param {Chart} chart @param {Api["NotrMe"]} me @param {import("./beats.js").Scene} [scene] A moment to show in place of the present. @returns {import("./board.js").Layer} */
export function ownMarks(table, chart, me, scene) {
  const own = ownLivery(table, me);
  const plain = { look: own.look };
  const thing = (/** @type {"key" | "item" | "cell"} */ kind, /** @type {number} */ space) => ({
    space,
    about: `Your ${kind === "item" ? "wish" : kind}`,
    shape: token(kind, plain),
    pointed: kind === me.goal.kind,
  });
  const sinceBed = me.log.slice(
    Math.max(
      0,
      me.log.findLastIndex((line) => !line.pace),
    ),
  );
  return {
    lines: trail(chart, walked(sinceBed), `${own.look} notr-own`),
    looks: { "notr-goal": [me.goal.space] },
    marks: [
      { space: scene?.own ?? me.space, about: "You", shape: figure(own), pointed: true },
      ...(me.has_key ? [] : [thing("key", me.wish.key)]),
      ...(me.has_item ? [] : [thing("item", me.wish.item)]),
      thing("cell", me.cell),
      ...(scene ? [] : catchMarks(sinceBed, plain, "You")),
    ],
    focus: me.space,
  };
}

/** @param {NotrTable} table @param {Chart} chart @param {Api["NotrMe"]} me */
export function errand(table, chart, me) {
  const { look } = ownLivery(table, me);
  /** @type {[import("./shapes.js").Sign, string, number, boolean][]} */
  const stages = [
    ["key", "Take the key", me.wish.key, me.has_key],
    ["item", "Take your wish", me.wish.item, me.has_item],
    ["cell", "Get back to bed", me.cell, false],
  ];
  return h(
    "section.panel.secret.stack.notr-errand",
    { "aria-label": "Your wish" },
    h("div", h("p.eyebrow", "Your secret wish"), h("h2", capital(me.wish.name))),
    h(
      "ol",
      stages.map(([kind, task, space, done]) =>
        h(
          "li",
          { class: { "notr-done": done }, "aria-current": kind === me.goal.kind && "step" },
          icon(token(kind, { look })),
          h(
            "span.grow",
            h("span.notr-task", task),
            h(
              "small",
              done ? "Done" : place(chart, space),
              kind === me.goal.kind && h("span.notr-risk", ` · ${counted(me.goal.steps, "step")}`),
            ),
          ),
        ),
      ),
    ),
    h(
      "p",
      h("strong", `Blessing: ${capital(me.blessing)}`),
      h("small", me.blessing_used_in ? `Used in turn ${me.blessing_used_in}.` : BLESSINGS[me.blessing]),
    ),
    h("p.unseen", `You are on ${place(chart, me.space)}.`),
  );
}

/** @param {Api["NotrMe"]} me */
export const ownLog = (me) => me.log.length > 0 && logSheet("Your log", me.log, true);

/** @param {Api["NotrNote"]} note */
function noted({ kind, space, guard, guard_space }) {
  const who = `the ${capital(guard ?? "")}`;
  /** @type {Record<string, string>} */
  const words = {
    out_of_time: "Out of time.",
    seen: `Seen on ${space} by ${who}, from ${guard_space}.`,
    heard: `Heard by ${who}, from ${guard_space}.`,
    caught_in_sight: `Caught by ${who}, who saw her from ${guard_space}!`,
    walked_into: `Caught by ${who}, who walked into her!`,
    lost_wish: "Lost the wish.",
    sent_to_bed: `Out of sight on ${space}.`,
    marched_to_bed: "The third turn after her catch.",
  };
  return words[kind];
}

/** @param {string} title @param {Api["NotrLogLine"][]} log */
export function logSheet(title, log, open = false) {
  const row = (/** @type {Api["NotrLogLine"]} */ line) => {
    const notes = [
      line.blessing && `Used ${capital(line.blessing.kind)}.`,
      line.noise && `Noise on ${line.noise}.`,
      ...(line.took ?? []).map((thing) => (thing === "key" ? "Took the key." : "Took the wish.")),
      ...(line.notes?.map(noted) ?? [line.caught && "Caught!"]),
    ];
    return h(
      "tr",
      h("th", { scope: "row" }, line.turn),
      h("td", line.pace ? `${capital(line.pace)} ${route([line.start, ...line.path])}` : "Sent back to bed"),
      h("td", line.die && [die(line.die), h("span.unseen", line.die)]),
      h("td", notes.filter(Boolean).join(" ")),
    );
  };
  return h(
    "details.parchment.notr-log",
    { key: title, open },
    h("summary", title),
    h(
      "table.ledger",
      h(
        "thead",
        h(
          "tr",
          ["Turn", "Move", "Die", "Notes"].map((name) => h("th", name)),
        ),
      ),
      h("tbody", log.map(row)),
    ),
  );
}
