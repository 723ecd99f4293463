// Shows pushes, and keeps this browser's subscription alive. It has no `fetch` handler and no cache, so every
// page and every answer comes from the server. It is a classic script, as older Firefoxes run no other kind.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = worker.registration.scope;
// A frozen tab never answers, and a browser lets a click raise a window only for a moment.
const ANSWER_MS = 400;

/**
 * This browser's channel, with the session that added it, which a worker cannot read from local storage.
 * @typedef {{token: string, channel: string, endpoint: string}} Note
 */

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => event.waitUntil(showPush(event.data)));

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPlace(event.notification.data.place));
});

worker.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(alone(renew)));

// A page says who is signed in, and hands over a `note` when she has just subscribed. It is told her channel.
worker.addEventListener("message", (event) => {
  const { token, note } = event.data;
  const settle = async () => {
    const old = await readNote();
    if (note) await writeNote(note);
    else if (old && old.token !== token) await stop(old);
    // Not every browser says when a subscription changes. If the server is away, the next page tries again.
    else await renew().catch(() => {});
    return (await readNote())?.channel;
  };
  const reply = (/** @type {string | undefined} */ channel) => event.ports[0].postMessage(channel ?? null);
  event.waitUntil(alone(settle).then(reply, () => reply(undefined)));
});

/** @param {() => Promise<any>} work @returns {Promise<any>} */
const alone = (work) => navigator.locks.request(`push ${SITE}`, work);

/** @param {PushMessageData | null} data */
async function showPush(data) {
  // A browser ends the subscription of a site that shows nothing, so even an unreadable push is shown.
  let notice = { title: "Vespers", body: "There is news at your tables.", url: SITE, tag: "vespers" };
  // One that was on its way when she left names no table to the next person at this browser.
  const wanted = await readNote().then(Boolean, () => true);
  try {
    if (wanted) notice = { ...notice, ...data?.json() };
  } catch {}
  const options = {
    body: notice.body,
    tag: notice.tag,
    renotify: true,
    icon: "web/art/app-192.png",
    badge: "web/art/badge.png",
    // Only the hash: she is signed in at this address, whichever one the server calls its own.
    data: { place: new URL(notice.url, SITE).hash || "#/" },
  };
  await worker.registration.showNotification(notice.title, options);
}

/** @param {WindowClient} tab @param {string} place @returns {Promise<"there" | "busy" | "free">} */
function askTab(tab, place) {
  const { port1, port2 } = new MessageChannel();
  tab.postMessage({ place }, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(() => resolve("free"), ANSWER_MS);
  });
}

/** In the tab that shows it already, or else one that is at no other table, or else a new one. @param {string} place */
async function openPlace(place) {
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tabs = windows.filter(({ url }) => url.split(/[?#]/)[0] === SITE);
  const answers = await Promise.all(tabs.map((tab) => askTab(tab, place)));
  const tab = tabs[answers.indexOf("there")] ?? tabs[answers.indexOf("free")];
  tab?.postMessage({ place, go: true });
  await (tab ? tab.focus() : worker.clients.openWindow(SITE + place));
}

/** @param {Note} note @param {string} method @param {string} path @param {object} [body] */
function send({ token }, method, path, body) {
  return fetch(`v1/${path}`, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(15_000),
  });
}

/** @param {Response} response */
function answerOf(response) {
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

/** Moves her channel to the subscription that the browser has now, making one if it has none. */
async function renew() {
  const note = await readNote();
  const { pushManager } = worker.registration;
  const current = note && (await pushManager.getSubscription());
  if (!note || current?.endpoint === note.endpoint) return;
  const found = await send(note, "GET", `me/channels/${note.channel}`);
  // She removed it, or ended this session, from another device.
  if ([401, 404].includes(found.status)) return stop(note);
  const { after_seconds, label } = await answerOf(found);
  const { public_key } = await answerOf(await send(note, "GET", "push-key"));
  const subscription =
    current ?? (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key }));
  const { endpoint } = subscription;
  const wanted = { kind: "push", url: endpoint, keys: subscription.toJSON().keys, after_seconds, label };
  const { id } = await answerOf(await send(note, "POST", "me/channels", wanted));
  await writeNote({ token: note.token, channel: id, endpoint });
  if (id !== note.channel) await send(note, "DELETE", `me/channels/${note.channel}`);
}

/** Leaves nothing of hers for the next person at this browser. @param {Note} note */
async function stop(note) {
  const { registration } = worker;
  await writeNote(undefined);
  // The push service or the server may be away. Either one ends the pushes, so neither waits for the other.
  await Promise.allSettled([
    registration.pushManager.getSubscription().then((subscription) => subscription?.unsubscribe()),
    // Signing out has removed it already, but changing accounts has not.
    send(note, "DELETE", `me/channels/${note.channel}`),
    registration.getNotifications().then((all) => all.map((shown) => shown.close())),
  ]);
}

/** @param {IDBTransactionMode} mode @param {(notes: IDBObjectStore) => IDBRequest} use */
function withNotes(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("vespers-push");
    opening.onupgradeneeded = () => opening.result.createObjectStore("notes");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("notes", mode);
      const request = use(transaction.objectStore("notes"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}

/** @returns {Promise<Note | undefined>} */
const readNote = () => withNotes("readonly", (notes) => notes.get(SITE));

/** @param {Note | undefined} note */
const writeNote = (note) => withNotes("readwrite", (notes) => notes.put(note, SITE));
