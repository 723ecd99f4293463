// Each table's evidence in IndexedDB: one row of notes, and its public events, which are only ever added.
import { sleep } from "../lib/api.js";
import { embedding } from "../lib/embedding.js";

// A frame keeps its own, and never opens that of the signed-in player.
const DATABASE = embedding ? "vespers-embed-evidence" : "vespers-evidence";
const MOST_TABLES = 200;
// In characters of JSON.
const MOST_SIZE = 50_000_000;
const MOST_TABLE_SIZE = 10_000_000;
const PATIENCE_MS = 5000;
const DAY_MS = 24 * 3600 * 1000;

/**
 * The first fault of its kind that this browser noticed, with what the server sent.
 * @typedef {{text: string, event?: FeedEvent, receipt?: Api["Receipt"]}} Finding
 *
 * @typedef {object} Notes
 * @property {string} table
 * @property {string} name
 * @property {(string | null)[]} players Who was signed in while it was saved; null for nobody.
 * @property {number} touched
 * @property {number} count How many events are stored.
 * @property {number} size
 * @property {number} witnessed How many of them came before or with the end, rather than afterwards.
 * @property {boolean} seated
 * @property {boolean} ended
 * @property {{share: string, commit: string, accepted?: boolean, revealed?: boolean}[]} shares
 * @property {string[]} keys The first signer seen here, and those that the server has rotated to.
 * @property {{start?: Api["Receipt"], latest?: Api["Receipt"]}} receipts
 * @property {{[kind in "record" | "feed" | "receipt" | "signature" | "commitment"]?: Finding}} findings
 */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const answer = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Resolves once the work is on disk. Tabs take turns, so each sees what the others have saved.
 * @template T @param {IDBTransactionMode} mode
 * @param {(tables: IDBObjectStore, events: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("tables", { keyPath: "table" });
    opening.result.createObjectStore("events");
  };
  // Moves wait for the evidence, so storage that never answers must count as refused.
  const database = await Promise.race([answer(opening), sleep(PATIENCE_MS)]);
  if (!(database instanceof IDBDatabase)) throw new Error("The browser's storage does not answer.");
  const transaction = database.transaction(["tables", "events"], mode, { durability: "strict" });
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = work(transaction.objectStore("tables"), transaction.objectStore("events"));
  working.catch(() => transaction.error || transaction.abort());
  const [result] = await Promise.all([working, done]).finally(() => database.close());
  return result;
}

/** @param {string} table */
const eventsOf = (table, after = 0) => IDBKeyRange.bound([table, after + 1], [table, Infinity]);

/** @returns {Promise<Notes[]>} */
export const savedTables = () => transact("readonly", (tables) => answer(tables.getAll()));

/** @param {string[]} ids */
export const forgetTables = (ids) =>
  transact("readwrite", async (tables, events) => {
    for (const id of ids) {
      tables.delete(id);
      events.delete(eventsOf(id));
    }
  });

/** How much longer than a game that she only watched this one deserves to be kept. @param {Notes} notes */
function daysOfGrace({ findings, seated, ended }) {
  if (Object.keys(findings).length || (seated && !ended)) return 365;
  return seated ? 90 : 0;
}

/** Forgets the tables that matter least, down to the limits. @param {string} spared @param {boolean} full */
async function makeRoom(spared, full) {
  const worth = (/** @type {Notes} */ notes) => notes.touched + daysOfGrace(notes) * DAY_MS;
  const others = (await savedTables()).filter(({ table }) => table !== spared);
  others.sort((one, other) => worth(other) - worth(one));
  let size = 0;
  const surplus = others.filter((notes, place) => {
    size += notes.size;
    // A full disk may not be this site's doing, so it costs only a quarter, and no share or finding.
    const squeezed = full && place + 1 > others.length * 0.75 && daysOfGrace(notes) < 365;
    return squeezed || place + 1 >= MOST_TABLES || size > MOST_SIZE - MOST_TABLE_SIZE;
  });
  await forgetTables(surplus.map(({ table }) => table));
}

/** @typedef {(notes: Notes, events: FeedEvent[]) => void} Edit */

/** One table's evidence. Where storage is refused or full, it goes on in memory and `durable` is false. */
export class Folder {
  /** @type {FeedEvent[]} */
  events = [];
  durable = true;

  /** @param {string} table */
  constructor(table) {
    /** @type {Notes} */
    this.notes = {
      table,
      name: "",
      players: [],
      touched: 0,
      count: 0,
      size: 0,
      witnessed: 0,
      seated: false,
      ended: false,
      shares: [],
      keys: [],
      receipts: {},
      findings: {},
    };
  }

  /** @param {string} table */
  static async open(table) {
    const folder = new Folder(table);
    try {
      Object.assign(folder, await transact("readonly", (tables, events) => folder.#read(tables, events)));
    } catch {
      folder.durable = false;
    }
    return folder;
  }

  /** @param {IDBObjectStore} tables @param {IDBObjectStore} events @returns {Promise<{notes: Notes, events: FeedEvent[]}>} */
  async #read(tables, events) {
    const { table } = this.notes;
    const stored = await answer(tables.get(table));
    const more = await answer(events.getAll(eventsOf(table, this.events.length)));
    // If the site's data was cleared under an open page, all that the page holds is saved again.
    const notes = stored ?? { ...structuredClone(this.notes), count: 0, size: 0 };
    return { notes, events: this.events.concat(more) };
  }

  /** @param {Edit} edit */
  async #write(edit) {
    const written = await transact("readwrite", async (tables, store) => {
      const { notes, events } = await this.#read(tables, store);
      edit(notes, events);
      for (const event of events.slice(notes.count)) {
        store.add(event, [notes.table, ++notes.count]);
        notes.size += JSON.stringify(event).length;
      }
      if (notes.size > MOST_TABLE_SIZE) throw new RangeError("This table is too long to save.");
      notes.touched = Date.now();
      tables.put(notes);
      return { notes, events };
    });
    Object.assign(this, written);
  }

  /** Applies `edit` to the newest state that any tab has saved. It may push events. @param {Edit} edit */
  async change(edit) {
    if (this.durable) {
      try {
        if (!this.notes.touched) await makeRoom(this.notes.table, false);
        return await this.#write(edit).catch(async (error) => {
          if (error?.name !== "QuotaExceededError") throw error;
          await makeRoom(this.notes.table, true);
          await this.#write(edit);
        });
      } catch {
        this.durable = false;
      }
    }
    edit(this.notes, this.events);
  }

  /** What `vespers verify --evidence` takes. Where the server told two stories, it holds both. */
  file() {
    const { table, receipts, findings } = this.notes;
    const found = Object.values(findings);
    const signed = [receipts.start, receipts.latest, ...found.map(({ receipt }) => receipt)];
    const evidence = {
      format: "vespers-evidence/1",
      table,
      events: this.events.concat(found.flatMap(({ event }) => event ?? [])),
      receipts: [...new Map(signed.flatMap((one) => (one ? [[one.signature?.value, one]] : []))).values()],
    };
    return new Blob([JSON.stringify(evidence)], { type: "application/json" });
  }
}
