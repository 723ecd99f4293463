// The host's choices for a new table: how the guards win, and a map of her own.
import { bind, field } from "../../lib/fields.js";
import { mapPicker } from "./map-picker.js";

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

/** @param {Fields} options */
export function optionFields(options) {
  return [field(VICTORY, bind(options, "guards_win")), mapPicker(options)];
}
