// An executioner's sheet, as her file at the agency.

import { h } from "../../lib/dom.js";
import { ours } from "../../lib/wording.js";
import { counted, humane } from "../../lib/words.js";
import { boxes, dots } from "./marks.js";
import { BOXES } from "./team.js";

/** @param {string} name @param {Child} value */
const entry = (name, value) => h("div", h("dt", name), h("dd", value));

/** @param {string} name @param {Child[]} [items] */
const written = (name, items = []) =>
  items.length > 0 &&
  entry(
    name,
    h(
      "ul",
      items.map((item) => h("li", item)),
    ),
  );

/** A name, which unfolds if it has a description. @param {string} name @param {Record<string, string>} descriptions */
export const described = (name, descriptions) =>
  Object.hasOwn(descriptions, name)
    ? h("details.cain-described", h("summary", name), h("p", descriptions[name]))
    : name;

/** @param {Api["CainExecutioner"]} one @param {Record<string, string>} descriptions */
export function sheet(one, descriptions) {
  const unfolding = (/** @type {string[]} */ names) => names.map((name) => described(name, descriptions));
  const { stress = 0, stress_cap: cap = 0, injuries = 0, pathos = 0, bursts = 0, kit = 0 } = one;
  const skills = Object.entries({ ...one.skills, mental: one.mental });
  const record = [`${one.xp} XP`, `${one.scrip} scrip`, `${counted(one.hunts_survived, "hunt")} survived`];
  return h(
    "article.parchment.cain-file",
    { key: one.seat, "aria-label": `${one.name}’s sheet` },
    h(
      "header",
      h("div", h("p.eyebrow", ours("Executioner")), h("h3", one.name), h("p.hint", record.join(" · "))),
      h("p.cain-stamp", one.fate === "alive" ? `CAT ${one.cat}` : humane(one.fate)),
    ),
    h(
      "div.cain-columns",
      h(
        "dl.cain-ledger",
        skills.map(([skill, level]) => entry(humane(skill), dots(level, BOXES.skill))),
      ),
      h(
        "dl.cain-ledger",
        entry("Stress", boxes("Stress", stress, cap)),
        entry("Injuries", boxes("Injuries", injuries, BOXES.injuries)),
        entry("Bursts", dots(bursts, BOXES.bursts)),
        entry("Pathos", dots(pathos, BOXES.pathos)),
        entry("Kit", dots(kit, BOXES.kit)),
        entry(ours("Strain"), `${one.strain} of ${one.strain_cap}`),
        entry("Marks", one.marks),
        entry(ours("Extreme Agony"), one.agony_used ? "Used" : "Unused"),
      ),
      h(
        "dl.cain-written",
        written("Agenda", one.agenda ? [one.agenda] : []),
        written("Bold items", one.bold_items),
        written("Abilities", unfolding(one.abilities)),
        written(ours("Powers"), unfolding(one.powers)),
        written("Gear", unfolding(one.gear)),
        written(
          "Hooks",
          one.hooks?.map(({ name, slashes = 0 }) => [name, " ", boxes(name, slashes, BOXES.hook)]),
        ),
        written("Afflictions", one.afflictions),
      ),
    ),
  );
}
