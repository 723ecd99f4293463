// Keeps every tab told which of her tables await her. A browser allows only six connections to a host, so
// of all the hidden tabs only one, the lookout, holds a stream. Whatever a tab learns, it tells the others.
import { randomText, sleep } from "./api.js";
import { follow, serially } from "./live.js";
import { everything } from "./paging.js";
import { session } from "./session.js";
import { storage } from "./storage.js";
import { showAwaiting } from "./tab.js";
import { callTo } from "./table-list.js";

// However busy her tables are, the lookout asks no more often than this.
const REST_MS = 1000;
// A lookout that has told the others nothing for this long has crashed, or been frozen.
const SILENT_MS = 90_000;

const thisTab = randomText();
const tabs = new BroadcastChannel("vespers.awaited");
let heardAt = 0;
let askedAt = 0;
// A page that is being left or frozen still gets events, and must not take the watch away with it.
let leaving = false;

const isLookout = () => storage.get("lookout") === thisTab;

/** All her open tables. @returns {Promise<Api["TableSummary"][]>} */
export async function loadOpenTables() {
  const player = session.player?.id;
  askedAt = Date.now();
  const tables = player ? await everything("/v1/tables", { mine: true, ended: false }) : [];
  if (player === session.player?.id) {
    const ids = tables.filter(callTo).map(({ id }) => id);
    showAwaiting(ids);
    tabs.postMessage({ player, ids, fromLookout: isLookout() });
  }
  return tables;
}

/** Starts the watch, for as long as the tab lives. Returns a function to call when the player changes. */
export function watchAwaited() {
  const load = serially(async () => {
    await sleep(Math.max(0, askedAt + REST_MS - Date.now()));
    await loadOpenTables();
  });
  const refresh = async () => {
    if (document.hidden && !isLookout()) {
      if (Date.now() - heardAt > SILENT_MS) volunteer();
    } else await load();
  };
  const stream = () =>
    session.player && document.hidden && isLookout() ? { path: "/v1/stream", query: { start: "now" } } : null;

  function volunteer() {
    if (leaving) return;
    heardAt = Date.now();
    storage.set("lookout", thisTab);
    listenAfresh();
  }

  function resign() {
    if (isLookout()) storage.set("lookout", null);
  }

  const signal = new AbortController().signal;
  const listenAfresh = follow({ stream, refresh, signal, whileHidden: true, quiet: true, refused() {} });
  tabs.onmessage = ({ data }) => {
    if (data.fromLookout) heardAt = Date.now();
    if (data.player === session.player?.id) showAwaiting(data.ids);
  };
  // If several volunteer at once, the last to write stays.
  storage.onChange("lookout", () => {
    heardAt = Date.now();
    if (document.hidden) storage.get("lookout") ? listenAfresh() : volunteer();
  });
  document.addEventListener("visibilitychange", () => (document.hidden ? volunteer() : resign()));
  const leave = () => {
    leaving = true;
    resign();
  };
  const comeBack = () => {
    leaving = false;
  };
  document.addEventListener("freeze", leave);
  document.addEventListener("resume", comeBack);
  addEventListener("pagehide", leave);
  addEventListener("pageshow", comeBack);

  return () => {
    showAwaiting([]);
    listenAfresh();
  };
}
