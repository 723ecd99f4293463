// Keeps a page current. Unless its stream carries views, the page fetches what it shows when there is news.
import { address, isPassing, post, sleep } from "./api.js";
import { serverNow, syncClock } from "./clock.js";
import { redraw } from "./dom.js";
import { explain, notify } from "./notices.js";
import { session } from "./session.js";

const CHECK_MS = 20_000;

export const connection = { lost: false };

const prompts = new EventTarget();

/** Has the page fetch what it shows, without waiting for its next check. */
export const checkNow = () => prompts.dispatchEvent(new Event("check"));

/** @type {(Api["IssuedTicket"] & {token: string}) | undefined} */
let issued;

async function ticket() {
  const token = session.player?.token;
  if (!token) return undefined;
  if (issued?.token !== token || Date.parse(issued.expires_at) < serverNow() + 60_000) {
    issued = { ...(await post("/v1/tickets")), token };
  }
  return issued?.ticket;
}

/**
 * Wraps `load` so that runs never overlap, and each call is answered by a run that began after it.
 * @param {() => Promise<unknown>} load
 */
export function serially(load) {
  /** @type {Promise<unknown>} */
  let running = Promise.resolve();
  /** @type {Promise<unknown> | undefined} */
  let waiting;
  return () => {
    waiting ??= running.then(() => {
      waiting = undefined;
      const run = load().finally(redraw);
      running = run.catch(() => {}).then(() => sleep(80));
      return run;
    });
    return waiting;
  };
}

/**
 * Calls `refresh` with each event of the stream, and with none after any gap in it and now and then.
 * `stream` gives the path and query to listen to, or null for none. A page makes one such call, and a
 * hidden tab closes its stream, as a browser allows only six connections to a host.
 * `whileHidden` keeps the stream open all the same. A `quiet` follower is not the page's own, so it neither
 * says that the connection is lost nor answers `checkNow`.
 * With `viewed`, news is instead handed over: each view that the stream carries, with the events before it.
 * Returns a function that listens afresh, for when `stream` would answer differently.
 * @param {{stream: () => {path: string, query?: Fields} | null, refresh: (event?: Fields) => Promise<unknown>,
 *   signal: AbortSignal, whileHidden?: boolean, quiet?: boolean, refused?: (error: unknown) => void,
 *   viewed?: (view: View, events: FeedEvent[]) => Promise<unknown>}} options
 */
export function follow({
  stream,
  refresh,
  signal,
  viewed,
  whileHidden,
  quiet,
  refused = (error) => notify(explain(error)),
}) {
  /** @type {EventSource | undefined} */
  let source;
  let attempts = 0;
  let retry = 0;
  let failures = 0;
  let checked = Date.now();

  /** @param {boolean} lost */
  function setLost(lost) {
    if (quiet) return;
    connection.lost = lost;
    redraw();
  }

  /** @param {unknown} error */
  function failed(error) {
    if (signal.aborted) return;
    if (isPassing(error)) later();
    else refused(error);
  }

  function hangUp() {
    attempts++;
    source?.close();
    clearTimeout(retry);
  }

  function later() {
    hangUp();
    retry = setTimeout(connect, Math.min(250 * 2 ** failures++, 5000) * (0.5 + Math.random()));
  }

  async function connect() {
    hangUp();
    if (signal.aborted || (document.hidden && !whileHidden)) return;
    const attempt = attempts;
    const slow = setTimeout(() => attempt === attempts && setLost(true), 2000);
    try {
      await syncClock();
      if (signal.aborted) return;
      await refresh();
      const wanted = stream();
      const query = wanted && { ...wanted.query, ticket: await ticket() };
      if (attempt !== attempts) return;
      setLost(false);
      if (wanted && query) listen(address(wanted.path, query));
    } catch (error) {
      failed(error);
    } finally {
      clearTimeout(slow);
    }
  }

  /** @param {URL} url */
  function listen(url) {
    source = new EventSource(url);
    /** @type {FeedEvent[]} */
    const events = [];
    source.onmessage = ({ data }) =>
      viewed ? events.push(JSON.parse(data)) : refresh(JSON.parse(data)).catch(failed);
    source.addEventListener("view", ({ data }) => viewed?.(JSON.parse(data), events.splice(0)).catch(failed));
    source.onopen = () => {
      failures = 0;
      // A stream that starts from now would miss what happened while it was opening.
      refresh().catch(failed);
    };
    source.onerror = () => {
      if (source?.readyState === EventSource.CLOSED) issued = undefined;
      later();
    };
  }

  const timer = setInterval(() => {
    const slept = Date.now() - checked > 1.5 * CHECK_MS;
    checked = Date.now();
    if (slept && !document.hidden) connect();
    else refresh().catch(failed);
  }, CHECK_MS);
  document.addEventListener("visibilitychange", connect, { signal });
  addEventListener("online", connect, { signal });
  if (!quiet) prompts.addEventListener("check", () => refresh().catch(failed), { signal });
  const stop = () => {
    hangUp();
    clearInterval(timer);
    setLost(false);
  };
  if (signal.aborted) stop();
  signal.addEventListener("abort", stop);
  connect();
  return connect;
}
