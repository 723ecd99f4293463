// All that the framing page is told. It comes from the spectators' feed, which is followed apart from the
// player's own, so no secret decides what is said, how it is batched, or when.
import { get } from "../lib/api.js";
import { embedding } from "../lib/embedding.js";
import { follow, serially } from "../lib/live.js";
import { session } from "../lib/session.js";
import { revoke } from "./pairing.js";

const PROTOCOL = 1;
const origin = parent === window ? null : embedding?.parent;

/** @type {{paired: boolean, table: string | null, awaited: boolean}} */
let state = { paired: false, table: null, awaited: false };
/** @type {FeedEvent[]} */
let told = [];

/** The browser drops it unless the parent really has that origin. @param {string} type @param {Fields} [fields] */
const send = (type, fields) => origin && parent.postMessage({ vespers: PROTOCOL, type, ...fields }, origin);

/** @param {FeedEvent[]} events */
const sendEvents = (events) => events.length > 0 && send("events", { table: state.table, events });

/** @param {string | null} table @param {AbortSignal} signal */
export function tellParent(table, signal) {
  if (!origin) return;
  [state, told] = [{ paired: Boolean(session.player), table, awaited: false }, []];
  send("state", state);
  if (!table) return;

  const path = `/v1/tables/${encodeURIComponent(table)}`;
  const query = { spectate: true, invite: embedding?.invite };
  let me = session.player?.id;

  /** @param {boolean} awaited */
  function setAwaited(awaited) {
    if (signal.aborted || awaited === state.awaited) return;
    state = { ...state, awaited };
    send("state", state);
  }

  const refresh = serially(async () => {
    if (session.player) me ||= (await get("/v1/me")).id;
    /** @type {View} */
    const view = await get(path, query);
    while (!signal.aborted && told.length < view.cursor) {
      const { events } = await get(`${path}/events`, { ...query, after: told.length, limit: 1000 });
      if (signal.aborted || !events.length) return;
      told = told.concat(events);
      sendEvents(events);
    }
    setAwaited(view.seats.some(({ awaited, player }) => awaited && player !== null && player.id === me));
  });
  const stream = () => ({ path: `${path}/stream`, query: { ...query, after: told.length, linger: true } });
  follow({ stream, refresh, signal, whileHidden: true, refused: () => setAwaited(false) });
}

addEventListener("message", async ({ origin: sender, data }) => {
  if (sender !== origin || data?.vespers !== PROTOCOL) return;
  if (data.type === "hello") {
    send("state", state);
    sendEvents(told);
  } else if (data.type === "revoke" && Array.isArray(data.tokens)) {
    // Only text, since a missing token would stand for the frame's own.
    const results = await Promise.allSettled(data.tokens.map(String).map(revoke));
    if (results.every(({ status }) => status === "fulfilled")) send("revoked");
  }
});
