// Posts a table's public events to chat, once. Any paired tab can: no GM is needed.
// A tab with something to post claims the table over Foundry's socket. It yields to a claim that it has
// heard already, and among claims that cross the lowest id wins. Claims lapse, so a closed tab blocks nobody.
import { lastPosted, post } from "./chat.js";
import { MODULE, saveCursor, savedCursor } from "./store.js";

const CHANNEL = `module.${MODULE}`;
const CROSSING_MS = 400;
const LAPSE_MS = 3000;
// crypto.randomUUID is missing on plain HTTP, where many Foundry servers run.
const TAB = crypto.getRandomValues(new Uint32Array(4)).join("-");

const claims = new Map();
const relays = new Map();

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A frame that loads again sends all the events again, and those already posted are dropped. */
export function relay(table, events) {
  if (!relays.has(table)) relays.set(table, new Relay(table));
  relays.get(table).offer(events);
}

export function hearClaims() {
  game.socket.on(CHANNEL, ({ table, tab }) => claims.set(tab, { table, tab, at: Date.now() }));
}

class Relay {
  #table;
  #waiting = [];
  #texts = new Map();
  #busy = false;
  #wonAt = 0;

  constructor(table) {
    this.#table = table;
  }

  async offer(events) {
    this.#waiting = this.#waiting.concat(events);
    for (const { public_n, text } of events) this.#texts.set(public_n, text);
    if (this.#busy) return;
    this.#busy = true;
    while (this.#busy) {
      try {
        if (await this.#next()) await this.#step();
        else this.#busy = false;
      } catch (error) {
        console.warn("Vespers could not post to chat, and will try again.", error);
        this.#wonAt = 0;
        await sleep(2 * LAPSE_MS);
      }
    }
  }

  /** The cursor is also kept in this browser, so that clearing the chat does not bring it all back. */
  async #next() {
    const saved = savedCursor(this.#table);
    const cursor = Math.max(saved, lastPosted(this.#table));
    if (cursor > saved) await saveCursor(this.#table, cursor);
    this.#waiting = this.#waiting.filter((event) => event.public_n > cursor);
    // A window that has just been detached can miss a message, and hear a later one before it comes again.
    return this.#waiting.find((event) => event.public_n === cursor + 1);
  }

  #rivals() {
    return [...claims.values()].filter(({ table, at }) => table === this.#table && Date.now() - at < LAPSE_MS);
  }

  async #step() {
    const holding = Date.now() - this.#wonAt < LAPSE_MS - 2 * CROSSING_MS;
    // Cut off from Foundry, this tab's chat log is stale, and what it sent would be delivered late.
    if (!game.socket.connected || (!holding && this.#rivals().length)) return sleep(CROSSING_MS);
    game.socket.emit(CHANNEL, { table: this.#table, tab: TAB });
    if (!holding) await sleep(CROSSING_MS);
    this.#wonAt = this.#rivals().some(({ tab }) => tab < TAB) ? 0 : Date.now();
    const event = this.#wonAt && (await this.#next());
    if (!event) return;
    await post(event, this.#texts);
    // Another module may have vetoed the message, which is no reason to offer it again.
    await saveCursor(this.#table, event.public_n);
  }
}
