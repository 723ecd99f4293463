// The executioners at a glance: their harm, whose turn is left, and what threatens them.

import { actionButton, narrowed, offered } from "../../lib/actions.js";
import { h } from "../../lib/dom.js";
import { ours } from "../../lib/wording.js";
import { humane, listed } from "../../lib/words.js";
import { buttons, menuButton } from "./forms.js";
import { adjusted } from "./hunt.js";
import { badge, boxes } from "./marks.js";
import { correctButton } from "./own.js";
import { isImpossible } from "./rolls.js";
import { BOONS, WAITS } from "./words.js";

/** @import {Hunt} from "./hunt.js" */
/** @typedef {Api["CainExecutioner"]} Executioner */

// The boxes printed on a sheet, which a view does not give.
export const BOXES = { injuries: 3, hook: 3, pathos: 3, bursts: 3, kit: 5, skill: 3 };

/** @param {Hunt} hunt @param {Executioner} one */
function doing({ state, table, ended }, one) {
  if (one.fate !== "alive") return badge(humane(one.fate), "bad");
  const wait = !ended && state.waiting.find(({ seat }) => seat === one.seat);
  const roll = wait && state.rolls.find(({ id }) => id === wait.roll);
  if (wait) return badge(roll && isImpossible(roll) ? "Must think again" : WAITS[wait.question], "lit");
  if (one.out) return badge(state.in_session ? "Sitting out" : "Sits the next out");
  if (!state.fighting) return null;
  if (one.fled) return badge("Fled");
  if (one.defending) return badge(`Defends ${table.name(one.defending)}`, "good");
  return badge(one.acted ? "✓ Has acted" : "Acting");
}

/** @param {Hunt} hunt @param {Executioner} one */
function member(hunt, one) {
  const { seat, name, stress = 0, stress_cap: cap = 0, injuries = 0 } = one;
  const corrections = [
    ...hunt.about("seat", seat, "impose", "lift", "correct", "correct_fate"),
    ...adjusted(hunt.about("seat", seat, "move_on"), { label: `Stop waiting for ${name}` }),
  ];
  const attendance = hunt.isAdmin ? hunt.about("seat", seat, "sit_out") : [];
  const releases = offered(hunt.table.view, "table.release_seat").filter(() => hunt.isAdmin);
  return h(
    "li.panel.cain-member",
    { key: seat, class: { "cain-gone": one.fate !== "alive" } },
    h("div.spread", h("h3", name, one === hunt.me && h("span.muted", " (you)")), doing(hunt, one)),
    h(
      "dl.cain-tracks",
      h("div", h("dt", "Stress"), h("dd", boxes(`${name}’s stress`, stress, cap))),
      h("div", h("dt", "Injuries"), h("dd", boxes(`${name}’s injuries`, injuries, BOXES.injuries))),
    ),
    h(
      "p.hint",
      `Bursts ${one.bursts} · Pathos ${one.pathos} · ${ours("Strain")} ${one.strain}/${one.strain_cap}`,
    ),
    h(
      "div.row",
      one.fate === "alive" && injuries >= BOXES.injuries && badge("On the brink", "bad"),
      [...(one.conditions ?? []).map(humane), ...(one.afflictions ?? [])].map((words) => badge(words, "bad")),
      one.hooks?.map((hook) => badge(`Hook: ${hook.name} ${hook.slashes}/${BOXES.hook}`)),
      one.setup && badge(`Set up: ${BOONS[one.setup]}`, "good"),
      one.opening && badge(`Opening: ${BOONS[one.opening]}`, "good"),
    ),
    h(
      "div.row.cain-small",
      buttons(hunt, hunt.about("seat", seat, "cash_hook"), { class: "primary" }),
      menuButton("Harm or correct", name, corrections),
      correctButton(hunt, one, { text: "Sheet", class: "quiet", "aria-label": `Correct ${name}’s sheet` }),
      buttons(hunt, adjusted(attendance, { label: `${one.out ? "Bring back" : "Sit out"}: ${name}` }), {
        text: one.out ? "Bring back" : "Sit out",
        class: "quiet",
      }),
      releases
        .flatMap((action) => narrowed({ ...action, label: `Let go: ${name}` }, "seat", seat))
        .map((action) =>
          actionButton(hunt.table, action, { label: "Let go", class: "quiet", "aria-label": action.label }),
        ),
    ),
  );
}

/** @param {Hunt} hunt @param {Api["CainThreat"]} threat */
function threatLine(hunt, { id, text, seats, stress, injury, round }) {
  const harm = injury ? "An injury for" : stress ? `${stress} stress for` : "It threatens";
  const when = round ? ` when round ${round} ends` : "";
  const ruling = (/** @type {string} */ word, /** @type {boolean} */ lands) =>
    buttons(
      hunt,
      adjusted(hunt.about("threat", id, "resolve_threat"), {
        label: `${word}: ${text}`,
        fixed: { threat: id, lands },
      }),
      { text: word },
    );
  return h(
    "li.cain-threat.spread",
    { key: id },
    h(
      "div",
      h("h3", `Threat: ${text}`),
      h("p", `${harm} ${listed(seats.map(hunt.table.name))}${when}, unless a roll stops it.`),
    ),
    h("div.row.cain-small", ruling("Land it", true), ruling("Drop it", false)),
  );
}

/** @param {Hunt} hunt */
export function threats(hunt) {
  const lines = hunt.state.threats.map((threat) => threatLine(hunt, threat));
  return lines.length > 0 && h("ul.stack", { "aria-label": "Threats" }, lines);
}

/** @param {Hunt} hunt */
export function team(hunt) {
  const { fighting, scene, executioners, fallen } = hunt.state;
  return h(
    "section.stack",
    { "aria-label": "The team", tabindex: -1 },
    h("h2.rule.cain-heading", fighting ? `The team in round ${scene.round}` : "The team"),
    h(
      "ul.cain-team",
      executioners.map((one) => member(hunt, one)),
    ),
    fallen.length > 0 && h("p.muted", `Fallen: ${listed(fallen)}.`),
  );
}
