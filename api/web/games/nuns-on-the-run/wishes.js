// Where keys and wishes can lie, which is no secret: only who holds which card is.
import { h } from "../../lib/dom.js";
import { tick } from "../../lib/fields.js";
import { remember } from "../../lib/memory.js";
import { capital } from "../../lib/words.js";
import { place } from "./chart.js";
import { token } from "./shapes.js";

/** @param {import("./chart.js").Chart} chart */
export function possibleWishes(chart) {
  const kept = remember("notr-wishes", { shown: true });
  const { wishes } = chart.map;
  const marks = wishes.flatMap((wish, index) =>
    /** @type {const} */ (["key", "item"]).map((thing) => ({
      space: wish[thing],
      about: `${thing === "key" ? "Possible key to" : "Possible wish for"} ${wish.name}`,
      shape: token(thing, { look: "notr-neutral notr-hollow", letter: String(index + 1) }),
    })),
  );
  const panel = h(
    "section.panel.stack.notr-wishes",
    h("h2", "Where keys and wishes can lie"),
    h("p.hint", "Each novice holds one of these. She needs its key first, then the thing itself."),
    tick("Show them on the board", kept.shown, (shown) => Object.assign(kept, { shown })),
    h(
      "ol",
      wishes.map(({ name, key, item }) =>
        h("li", capital(name), h("small", `On ${place(chart, item)}. Key on ${place(chart, key)}.`)),
      ),
    ),
  );
  return { panel, layer: { marks: kept.shown ? marks : [] } };
}
