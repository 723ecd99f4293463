// What a table says of turn notices: that there are such things, and how to mute its own.
import { chimeChoice } from "../lib/chime.js";
import { h, redraw } from "../lib/dom.js";
import { embedding } from "../lib/embedding.js";
import { remember } from "../lib/memory.js";
import { loadMuted, muteChoice } from "../lib/muting.js";
import { explain, notify } from "../lib/notices.js";
import { storage } from "../lib/storage.js";

const SETTINGS = "#/settings/notices";

/** A frame's token reaches no channels. @param {View} view */
const applies = (view) => view.you && !view.outcome && view.status !== "abandoned" && !embedding;

/** Until she has been to the settings, or declined. Bots keep nobody waiting. @param {View} view */
export function noticesHint(view) {
  const company = view.status === "lobby" || view.seats.filter((seat) => seat.player).length > 1;
  if (!applies(view) || !company || storage.get("knows-notices")) return null;
  return h(
    "p.hint.notices-hint",
    h("span", "No need to keep looking: ", h("a", { href: SETTINGS }, "be told when it is your turn"), "."),
    h("button.quiet", { type: "button", onclick: () => storage.set("knows-notices", true) }, "No thanks"),
  );
}

/** For the table's menu. @param {View} view */
export function noticeChoices(view) {
  if (!applies(view)) return null;
  const known = remember("muted", { muted: /** @type {Map<string, string> | null} */ (null) });
  const mounted = async () => {
    try {
      known.muted = await loadMuted();
      redraw();
    } catch (error) {
      notify(explain(error));
    }
  };
  return h(
    "div",
    { mounted },
    chimeChoice(),
    // It holds its place while it loads, so that nothing moves under her finger.
    h(
      "div",
      { inert: !known.muted },
      muteChoice("Mute this table’s notices", view, known.muted ?? new Map()),
    ),
    h("p", h("a", { href: SETTINGS }, "Get turn notices on your phone or in Discord")),
  );
}
