// #/maps/nuns-on-the-run?campaign=ID&open=SAVED : opening, editing, testing and saving maps.
import { button } from "../../../lib/actions.js";
import { get } from "../../../lib/api.js";
import { h } from "../../../lib/dom.js";
import { bind, field } from "../../../lib/fields.js";
import { ensurePlayer, newcomerFields } from "../../../lib/newcomer.js";
import { act } from "../../../lib/notices.js";
import { storage } from "../../../lib/storage.js";
import { counted, percent } from "../../../lib/words.js";
import { icon, token } from "../shapes.js";
import { findings, startJob } from "./bots.js";
import { advance, draft, faultsOf } from "./draft.js";
import { edit, editor, hand } from "./editor.js";
import { fileField, isWorking, loadMapStyles } from "./intake.js";
import { linkTo, rewriteLink } from "./links.js";
import { verdict, wholeChart, wishLivery } from "./preview.js";
import { herCampaigns, openSaved, shelfPanel } from "./shelf.js";

/** @typedef {import("./draft.js").Version} Version */

const NOVICES = {
  title: "Test against",
  oneOf: [1, 2, 3, 4, 5, 6].map((n) => ({ const: n, title: counted(n, "novice") })),
};

async function startFromAbbey() {
  await ensurePlayer();
  advance({ map: await get("/v1/maps/abbey"), notes: [], unsaved: true });
}

/**
 * A field that makes one step of her history when she leaves it, and none for each letter.
 * @param {Props} props @param {string | number} value @param {(map: Api["NotrMap"], text: string) => Api["NotrMap"]} change
 */
function settled(props, value, change) {
  const onchange = (/** @type {Fields} */ { target }) =>
    target.reportValidity() && edit((map) => change(map, target.value.trim()));
  const mounted = (/** @type {HTMLInputElement} */ input) => Object.assign(input, { value });
  return h("input", {
    key: value,
    required: true,
    maxlength: 60,
    pattern: ".*\\S.*",
    mounted,
    onchange,
    ...props,
  });
}

/** @param {Version} version @param {boolean} playable @param {{novices: number}} test */
function balancePanel(version, playable, test) {
  const { map, tested } = version;
  const job = (/** @type {string} */ label, /** @type {string} */ task, able = playable) =>
    button(label, {
      disabled: !able || isWorking(),
      onclick: () => act(() => startJob(task, version, test)),
    });
  const wish = (/** @type {Api["NotrWish"]} */ { name }, /** @type {number} */ index) => {
    const wins = tested?.balance.wishes.find((each) => each.name === name)?.wins;
    return h(
      "li.notr-wish",
      icon(token("item", wishLivery(index))),
      settled({ "aria-label": `Wish ${index + 1}` }, name, (now, text) => ({
        ...now,
        wishes: now.wishes.with(index, { ...now.wishes[index], name: text }),
      })),
      wins !== undefined && h("span.odds", `wins ${percent(wins)}`),
    );
  };
  return h(
    "section.panel.stack",
    h("h2", "Balance"),
    findings(version),
    h(
      "div.joined",
      field(NOVICES, bind(test, "novices", { required: true })),
      job("Test the balance", "test"),
    ),
    h("div.row", job("Even the odds", "tune"), job("Furnish afresh", "furnish", true)),
    h(
      "p.hint",
      "Evening the odds sets how far the guards see and hear, and may move keys and wishes a little. ",
      "Furnishing keeps your spaces, steps and rooms, and places all else anew.",
    ),
    h(
      "div.field",
      h("label", { for: "sight" }, "Sight range, in squares"),
      settled(
        { id: "sight", type: "number", min: 0, max: 20, step: "any" },
        map.sight_range,
        (now, text) => ({
          ...now,
          sight_range: Number(text),
        }),
      ),
      h("p.hint", "The guards see a share of it, which follows the count of novices."),
    ),
    h("h3", "She wishes for…"),
    h("ul", map.wishes.map(wish)),
  );
}

/** @param {Page} page */
export async function open({ query, title }) {
  const campaign = query.get("campaign") ?? undefined;
  const wanted = query.get("open");
  const [campaigns] = await Promise.all([herCampaigns(), loadMapStyles(), wanted && openSaved(wanted)]);
  // A reload must not open it again over her changes.
  if (wanted) rewriteLink({ open: undefined });
  const usual = campaign ?? draft().now?.saved?.campaign;
  const place = { campaign: campaigns.find(({ id }) => id === usual)?.id };
  const test = { novices: 4 };
  title("Maps");

  const show = (/** @type {number} */ space) => {
    hand().focus = space;
    document.querySelector(".notr-editor")?.scrollIntoView({ block: "nearest" });
  };
  return () => {
    const { now } = draft();
    const chart = now && wholeChart(now.map);
    const faults = now ? faultsOf(now.map) : undefined;
    const shelf = shelfPanel(place, campaigns);
    const playable = faults?.length === 0;
    return h(
      "div.stack",
      { class: { narrow: !now } },
      h(
        "div.spread",
        h("div", h("p.eyebrow", "Nuns on the Run · Maps"), h("h1", now?.map.name ?? "Make a map")),
        // It is there even while the map has faults, or the board would jump under her finger.
        now &&
          h(
            "a.button",
            { class: { primary: !faults?.length }, href: linkTo("new", { map: "draft" }) },
            "Set a table on this map",
          ),
      ),
      storage.refused && h("p.warning", "This browser will not keep your work. Save it before you leave."),
      h(
        "div",
        { class: now ? "with-aside" : "stack" },
        now && h("div.stack", chart && editor(chart, now.map, faults), verdict(now.map, faults, show), shelf),
        h(
          "div.stack",
          newcomerFields(),
          fileField(() => {}),
          !now && h("div", button("Start from the built-in abbey", { onclick: () => act(startFromAbbey) })),
          now && [
            h(
              "div.field",
              h("label", { for: "map-name" }, "Map name"),
              settled({ id: "map-name" }, now.map.name, (map, name) => ({ ...map, name })),
            ),
            balancePanel(now, playable, test),
          ],
          !now && shelf,
        ),
      ),
    );
  };
}
