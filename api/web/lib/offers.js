// Seats that are waiting for her. Their tables are not hers until she sits, so they stay out of her list.
import { button } from "./actions.js";
import { get, post } from "./api.js";
import { h } from "./dom.js";
import { act } from "./notices.js";
import { session } from "./session.js";
import { tableList } from "./table-list.js";

// Anyone can make an offer, so they must not be able to crowd out the rest of the page.
const SHOWN = 3;

/** @returns {Promise<Api["TableSummary"][]>} */
export const loadOffers = async () =>
  session.player ? (await get("/v1/tables", { offered: true, limit: 200 })).items : [];

/** @param {Api["TableSummary"][]} tables @param {() => Promise<unknown>} refresh */
export function offerList(tables, refresh) {
  const decline = (/** @type {Api["TableSummary"][]} */ some) =>
    act(async () => {
      for (const { id } of some) await post(`/v1/tables/${id}/commands`, { type: "table.decline" });
      await refresh();
    });
  const entry = (/** @type {Api["TableSummary"]} */ table) =>
    h(
      "div.offer",
      { key: table.id },
      tableList([table]),
      button("Decline", { "aria-label": `Decline ${table.name}`, onclick: () => decline([table]) }),
    );
  return (
    tables.length > 0 &&
    h(
      "section.stack",
      h("h2.rule", "A seat is waiting for you"),
      tables.slice(0, SHOWN).map(entry),
      tables.length > SHOWN &&
        h("div", button(`Decline all ${tables.length}`, { onclick: () => decline(tables) })),
    )
  );
}
