// What a table asks of its players' time, for its host to choose and for joiners to read.
import { h } from "../lib/dom.js";
import { duration } from "../lib/words.js";

/** A table's `notice_seconds`. */
export const NOTICE = { live: 180, byPost: 86_400 };

/** @param {View} view */
export const noticePeriod = (view) => duration(view.notice_seconds ?? NOTICE.byPost);

/** @param {View} view @param {Api["GameInfo"]} info */
export function terms(view, info) {
  return h(
    "p.hint",
    view.turn_seconds
      ? `You have ${duration(view.turn_seconds)} for each turn. ${info.missed_turn}`
      : "Turns have no time limit.",
    ` If you are asked whether you are still there, answer within ${noticePeriod(view)}, or the others`,
    " may play on without you.",
  );
}
