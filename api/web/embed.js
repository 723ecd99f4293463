// /embed: the table's own page without the site around it, for another site to frame.
import { campaignTables } from "./embed/campaign-tables.js";
import { restoreAddress } from "./embed/containment.js";
import { askToPair, unpair } from "./embed/pairing.js";
import { tellParent } from "./embed/parent.js";
import { askFirst, button } from "./lib/actions.js";
import { get } from "./lib/api.js";
import { h, mount } from "./lib/dom.js";
import { embedding } from "./lib/embedding.js";
import { notify } from "./lib/notices.js";
import { onlyWatching, onSessionLost, session, signIn } from "./lib/session.js";
import { openPage, show, stage } from "./lib/stage.js";
import { storage } from "./lib/storage.js";

const NO_STORAGE =
  "This browser refuses Vespers storage here, so you must pair again whenever this frame is reloaded, " +
  "moved or closed. Allowing third-party cookies and site data for this site mends that.";

const shownTable = () => embedding?.table ?? session.player?.pairing?.table ?? null;

function route() {
  show(async (page) => {
    const { player } = session;
    const [table, campaign] = [shownTable(), player?.pairing?.campaign];
    tellParent(table, page.signal);
    if (!player && !table) return askToPair(page, route);
    if (embedding?.mode === "relay") return () => null;
    if (player && !player.id) await identify(player);
    if (!table) return campaignTables(String(campaign), page);
    const query = new URLSearchParams(embedding?.invite ? { invite: embedding.invite } : {});
    return openPage("table", { ...page, args: [table], query });
  });
}

/** A token is kept the moment that it comes, before its player is known. @param {import("./lib/session.js").Player} player */
async function identify(player) {
  const me = await get("/v1/me");
  if (session.player === player) signIn({ ...player, ...me });
}

/** With a campaign's token. Null goes back to its list. @param {string | null} table */
function choose(table) {
  const { player } = session;
  if (player?.pairing?.campaign) signIn({ ...player, pairing: { ...player.pairing, table } });
  route();
}

/** Follows a link of the site, if it leads where this frame may go, and says whether it did. @param {string} hash */
function stayInside(hash) {
  const [word, id] = hash.replace(/^#\/?/, "").split(/[/?]/);
  const campaign = session.player?.pairing?.campaign;
  if (!word || (word === "campaign" && id === campaign && shownTable())) choose(null);
  else if (word === "table" && campaign && id !== shownTable()) choose(id);
  else return false;
  return true;
}

function footer() {
  const { player } = session;
  const table = shownTable();
  const leave = () => askFirst("Unpair", "This frame’s token is revoked, and you keep your seat.", unpair);
  return (
    player &&
    h(
      "footer.row",
      h("span.grow", onlyWatching() ? "Only watching" : ["Paired as ", h("bdi", player.name)]),
      table && player.pairing?.campaign && button("Another table", { onclick: () => choose(null) }),
      table && h("a.button", { href: `#/table/${table}` }, "Open in Vespers"),
      button("Unpair", { onclick: leave }),
    )
  );
}

function frame() {
  document.body.classList.toggle("only-watching", onlyWatching());
  const warned = storage.refused && !embedding?.table;
  return stage("table", warned && h("p.callout.no-storage", { role: "alert" }, NO_STORAGE), footer());
}

// The page's <base> opens every other link in a tab of its own, so the frame never leaves the table.
addEventListener("click", (event) => {
  const href = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
  if (href?.startsWith("#") && stayInside(href)) event.preventDefault();
});
addEventListener("hashchange", () => {
  const { hash } = location;
  restoreAddress();
  if (!stayInside(hash)) notify("This frame is not paired for that. Open Vespers itself to go there.");
});
document.documentElement.classList.toggle("overlay", embedding?.mode === "overlay");
mount(/** @type {HTMLElement} */ (document.getElementById("app")), frame);
onSessionLost(route);
route();
