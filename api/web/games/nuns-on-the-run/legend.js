// The key to the board.
import { h } from "../../lib/dom.js";
import { remember } from "../../lib/memory.js";
import { icon, swatch, token } from "./shapes.js";

/** @param {string} look */
const space = (look) =>
  icon(h(`g.notr-space.${look}`, h("circle.notr-halo", { r: 18 }), h("circle.notr-disc", { r: 12 })));

/** @param {import("./shapes.js").Sign} kind */
const sign = (kind) => icon(token(kind, { look: "notr-neutral" }));

/** @param {string | undefined} role That of the viewer, if she is playing. */
export function legend(role) {
  const entries = [
    role && [space("notr-open"), "You can go here"],
    [space("notr-watched"), "In a guard’s sight"],
    role && [space("notr-foreseen"), role === "guard" ? "She would see" : "A guard may see or reach"],
    role === "novice" && [space("notr-goal"), "Your next goal"],
    [swatch("notr-patrol"), "Patrol ahead"],
    [swatch("notr-behind"), "Guard’s last move"],
    [sign("alert"), "Alert"],
    [sign("noise"), "Noise"],
    [sign("vanished"), "Last seen"],
    [sign("caught"), "Caught"],
    [sign("key"), "Key"],
    [sign("item"), "Wish"],
  ];
  // On a phone it would push her move off the screen.
  const { open } = remember("notr-legend", { open: innerWidth >= 600 });
  return h(
    "details.notr-legend",
    { open },
    h("summary", "Key to the board"),
    h(
      "ul",
      entries.map((entry) => entry && h("li", entry)),
    ),
  );
}
