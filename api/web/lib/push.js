// The page's side of Web Push. service-worker.js is the other, and is installed only once she asks for pushes.
import { address, get, Problem, post } from "./api.js";
import { session } from "./session.js";

const SITE = address("/").href;
const SCRIPT = address("/service-worker.js").href;

/** Absent over plain HTTP. It throws where the site may store nothing. */
const workers = (() => {
  try {
    return /** @type {ServiceWorkerContainer | undefined} */ (navigator.serviceWorker);
  } catch {}
})();

const isInstalled = () => matchMedia("(display-mode: standalone)").matches;

/** Why this browser cannot take pushes now, and what she can do about it. */
export function pushObstacle() {
  if (!isSecureContext) {
    return "Browsers take pushes only over HTTPS, and this server is on plain HTTP. An ntfy topic works here: add one below.";
  }
  if (!workers || !("PushManager" in window && "Notification" in window)) {
    // An iPad calls itself a Mac.
    const apple = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;
    return apple && !isInstalled()
      ? "An iPhone or iPad takes pushes only in an app. Tap Share, then Add to Home Screen, and open Vespers from " +
          "there. Sign in with your login, or with a device link made here under Account, and come back to this page."
      : "This browser takes no pushes, or not in a private window. An ntfy topic works anywhere: add one below.";
  }
  if (Notification.permission === "denied") {
    return "Notifications are blocked for this site. Allow them in the browser’s settings for it, beside the address, and come back.";
  }
  return null;
}

/** Another app's worker may cover the whole host, when Vespers is under a path. */
async function installed() {
  const found = await workers?.getRegistration(SITE).catch(() => undefined);
  return found?.scope === SITE && found.active ? found : undefined;
}

/** @returns {Promise<ServiceWorkerRegistration>} */
async function install() {
  // The content security policy takes a script's address only from a Trusted Types policy.
  const policy = /** @type {Fields} */ (window).trustedTypes?.createPolicy("service-worker", {
    createScriptURL: () => SCRIPT,
  });
  const container = /** @type {ServiceWorkerContainer} */ (workers);
  const registration = await container.register(policy?.createScriptURL("") ?? SCRIPT);
  const coming = registration.installing ?? registration.waiting;
  while (coming && !registration.active && coming.state !== "redundant") {
    await new Promise((resolve) => coming.addEventListener("statechange", resolve, { once: true }));
  }
  return registration;
}

/** @param {Fields} message @returns {Promise<string | null>} The id of this browser's channel. */
async function tellWorker(message) {
  const worker = (await installed())?.active;
  if (!worker) return null;
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(message, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/** Mends a subscription that has changed, or ends one of a player who has left. Gives its channel's id. */
export const settlePush = () => tellWorker({ token: session.player?.token });

export const stopPush = () => tellWorker({});

/** Call it straight from a tap: Safari asks for permission at no other time. */
export async function startPush() {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Problem(0, "not-allowed", "The browser was not allowed to show notifications.");
  }
  const { public_key } = await get("/v1/push-key");
  const subscription = await subscribe(public_key).catch(() => {
    const detail =
      "The browser could not reach its push service, which a private window and some browsers turn off. An ntfy topic works without it.";
    throw new Problem(0, "no-push-service", detail);
  });
  const { endpoint, keys } = subscription.toJSON();
  /** @type {Api["Channel"]} */
  const { id } = await post("/v1/me/channels", { kind: "push", url: endpoint, keys });
  await tellWorker({ note: { token: session.player?.token, channel: id, endpoint } });
}

/** Always a new one, as an old one may be dead or bound to another key. @param {string} applicationServerKey */
async function subscribe(applicationServerKey) {
  await stopPush();
  const { pushManager } = await install();
  await (await pushManager.getSubscription())?.unsubscribe();
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}

/** @param {string} place */
const isAt = (place) => (location.hash.split("?")[0] || "#/") === place.split("?")[0];

/** A notification has done its work once she is looking at its page. */
async function clearNotifications() {
  if (document.hidden) return;
  for (const shown of (await (await installed())?.getNotifications?.()) ?? []) {
    if (isAt(shown.data.place)) shown.close();
  }
}

/** Answers the worker, which looks for a tab in which to open a notification that she has clicked. */
export function followNotifications() {
  if (!workers) return;
  workers.onmessage = ({ data: { place, go }, ports: [asker] }) => {
    // Leaving a table would lose what she has half written there. An installed app has only the one window.
    const busy = !isInstalled() && /^#\/(table|campaign|maps|new)\//.test(location.hash);
    asker?.postMessage(isAt(place) ? "there" : busy ? "busy" : "free");
    if (go && !isAt(place)) location.hash = place;
  };
  addEventListener("hashchange", clearNotifications);
  document.addEventListener("visibilitychange", clearNotifications);
  clearNotifications();
}
