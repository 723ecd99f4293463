// The host's choices for a new table: how the guards win, how the bots play, and a map of her own.
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { remember } from "../../lib/memory.js";
import { counted } from "../../lib/words.js";
import { mapPicker } from "./map-picker.js";
import { numberList } from "./numbers.js";

const VICTORY = {
  title: "Before dawn, the guards win",
  default: "auto",
  oneOf: [
    {
      const: "auto",
      title: "As suits the number of novices",
      description: "A lone novice must be caught twice; several, all at once.",
    },
    { const: "all_caught", title: "By holding every novice at once" },
    { const: "catch_total", title: "With more catches than novices" },
  ],
};

const BOTS = {
  title: "Bots play",
  default: "sharp",
  oneOf: [
    { const: "sharp", title: "To win" },
    { const: "gentle", title: "Gently, for a first game" },
  ],
};

/** @param {Fields} options @param {Api["GameInfo"]} info */
export function optionFields(options, info) {
  return [
    field(VICTORY, bind(options, "guards_win")),
    field(BOTS, bind(options, "bots")),
    mapPicker(options),
    numbers(options, info),
  ];
}

/** What the table would play by. Its count of novices is not known until it starts. @param {Fields} options @param {Api["GameInfo"]} info */
function numbers(options, info) {
  /** @type {Api["NotrTableNumbers"][]} */
  const defaults = /** @type {JsonSchema} */ (info.options).properties.numbers["x-by-novices"];
  const preview = remember("notr-preview", { novices: 4 });
  /** @type {Fields[]} */
  const ofMap = options.map?.numbers ?? [];
  const rows = [undefined, preview.novices].flatMap((count) => ofMap.filter((row) => row.novices === count));
  const count = {
    title: "Show the numbers for",
    description: "They follow the count of novices at the start, so that either side can win.",
    oneOf: defaults.map((_, index) => ({ const: index + 1, title: counted(index + 1, "novice") })),
  };
  return h(
    "div.stack",
    field(count, bind(preview, "novices", { required: true })),
    numberList(
      Object.assign({}, defaults[preview.novices - 1], ...rows),
      preview.novices,
      options.guards_win ?? "auto",
    ),
  );
}
