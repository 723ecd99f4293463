// Saves a table's public feed and receipts, reveals the player's share, and compares the record at the end.
import { get, isPassing, Problem, post, requestBlob } from "../lib/api.js";
import { redraw } from "../lib/dom.js";
import { explain } from "../lib/notices.js";
import { session } from "../lib/session.js";
import { difference, differenceFromRecord, withoutAftertalk } from "./differences.js";
import { commitmentIsMissing, lobbyOf, revealIsMissing, shareOf } from "./shares.js";
import { checkSigner, note, receiptKeeper } from "./signatures.js";
import { Folder } from "./storage.js";

const RECEIPT_MS = 30_000;
// An open page looks at its table more often than this, unless it was asleep or cut off.
const ATTENTION_MS = 90_000;

/** @param {View} view */
export const hasEnded = (view) => view.status === "finished" || view.status === "abandoned";

export class Witness {
  /** The record as it was compared, and with how many events. @type {{file: Blob, count: number} | undefined} */
  record;
  /** Why the record could not be compared. */
  trouble = "";
  /** Why the server would not take the share. */
  refusal = "";

  /** @type {WeakSet<FeedEvent>} */
  #seen = new WeakSet();
  #seenOpenAt = 0;
  #receipt = { askedAt: 0, count: 0 };
  #revealed = "";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #receipts;

  /** @param {Folder} folder @param {View} view @param {string | undefined} invite */
  constructor(folder, view, invite) {
    this.folder = folder;
    this.view = view;
    this.invite = invite;
    this.path = `/v1/tables/${folder.notes.table}`;
    this.#receipts = receiptKeeper(folder);
  }

  /** @param {View} view @param {string | undefined} invite */
  static async open(view, invite) {
    return new Witness(await Folder.open(view.id), view, invite);
  }

  /** @param {() => Promise<unknown>} work */
  #inTurn(work) {
    const run = this.#queue.then(work).finally(redraw);
    this.#queue = run.catch(() => {});
    return run;
  }

  /**
   * Call it with each view and the whole feed that led to it. What fails is tried again with the next.
   * @param {View} view @param {FeedEvent[]} feed
   */
  see(view, feed) {
    this.view = view;
    this.#inTurn(async () => {
      await this.#save(view, feed);
      await (hasEnded(view) ? this.#conclude() : this.#reveal());
      if (!hasEnded(view) && Date.now() - this.#receipt.askedAt > RECEIPT_MS) await this.#askForReceipt();
      await this.#receipts.check(false);
    }).catch((error) => error instanceof Problem || console.error(error));
  }

  /** For a page that shows no live feed, and so saves none. */
  review() {
    if (hasEnded(this.view)) this.#inTurn(() => this.#compare());
  }

  /** A move would lapse the share, so it waits for the reveal, and fails if that gets no answer. @param {Fields} command */
  async before(command) {
    const settled = lobbyOf(this.folder.events).length > 0 && !this.#shareToReveal();
    if (!settled && !command.type.startsWith("table.")) await this.#inTurn(() => this.#reveal());
  }

  /** @param {View} view @param {FeedEvent[]} feed */
  async #save(view, feed) {
    const ended = hasEnded(view);
    const live = !ended || Date.now() - this.#seenOpenAt < ATTENTION_MS;
    if (!ended) this.#seenOpenAt = Date.now();
    const fresh = feed.filter((event) => event.public_n !== null && !this.#seen.has(event));
    // What is first seen after the end is only the record in another form.
    if (fresh.length && (live || this.folder.notes.witnessed)) {
      const player = session.player?.id ?? null;
      await this.folder.change((notes, events) => {
        for (const event of fresh) {
          const saved = events[Number(event.public_n) - 1];
          const skipped = `The server’s feed skips public event ${events.length + 1}.`;
          if (event.public_n === events.length + 1) events.push(event);
          else if (!notes.findings.feed) {
            const text = saved ? difference(saved, event, "the server now") : skipped;
            if (text) notes.findings.feed = { text, event };
          }
        }
        if (live && !notes.ended) notes.witnessed = events.length;
        notes.players = [...new Set([...notes.players, player])];
        notes.seated ||= Boolean(view.you);
        notes.ended = ended;
        notes.name = view.name;
      });
      for (const event of fresh) this.#seen.add(event);
    }
    if (commitmentIsMissing(this.folder)) {
      const text = "The server accepted this browser’s commitment to a share in the dice, but left it out.";
      await note(this.folder, "commitment", { text });
    } else if (revealIsMissing(this.folder)) {
      const text = "The server accepted this browser’s share in the dice, but played on without it.";
      await note(this.folder, "commitment", { text });
    }
  }

  /** Asks only if there are new events since the start. A receipt that does not come holds nothing up. */
  async #askForReceipt() {
    const { events, notes } = this.folder;
    const covered = Math.max(this.#receipt.count, notes.receipts.latest?.public_n ?? 0);
    if (events.length <= covered || !(hasEnded(this.view) || lobbyOf(events).length)) return;
    this.#receipt.askedAt = Date.now();
    try {
      await this.#receipts.take(await get(`${this.path}/receipt`, { invite: this.invite }));
      this.#receipt.count = events.length;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }

  /** What keeps this browser from revealing a committed share. */
  obstacle() {
    const { folder, view } = this;
    if (!shareOf(folder, view.you?.seat ?? 0).share) return "elsewhere";
    if (Object.keys(folder.notes.findings).length) return "findings";
    // With the lobby only in memory, a reload would let the server show another.
    if (!folder.durable && folder.notes.count < lobbyOf(folder.events).length) return "storage";
    return this.refusal ? "refused" : undefined;
  }

  /** Her share, once the saved events hold the start and her commitment, and until it is revealed. */
  #shareToReveal() {
    const { folder, view } = this;
    if (!view.you || hasEnded(view) || !lobbyOf(folder.events).length) return undefined;
    const { state, share } = shareOf(folder, view.you.seat);
    return state === "committed" && share !== this.#revealed && !this.obstacle() ? share : undefined;
  }

  async #reveal() {
    const share = this.#shareToReveal();
    if (!share) return;
    // The server signs for this lobby before it learns the share.
    if (!this.#receipt.askedAt) await this.#askForReceipt();
    await this.#receipts.check(false);
    if (this.obstacle()) return;
    try {
      await post(`${this.path}/commands`, { type: "table.reveal", share });
      this.#revealed = share;
      await this.folder.change(({ shares }) => {
        for (const mine of shares) mine.revealed ||= mine.share === share;
      });
    } catch (error) {
      if (!(error instanceof Problem) || isPassing(error) || error.status >= 500) throw error;
      this.refusal = explain(error);
    }
  }

  async #conclude() {
    if (!this.folder.notes.witnessed) return;
    await this.#askForReceipt();
    await this.#receipts.check(true);
    await this.#compare();
  }

  async #compare() {
    const { folder } = this;
    const saved = withoutAftertalk(folder.events);
    if (!folder.notes.witnessed || this.record?.count === saved.length) return;
    try {
      const file = await requestBlob("GET", `${this.path}/record`, { query: { invite: this.invite } });
      const record = JSON.parse(await file.text());
      const text = differenceFromRecord(saved, record);
      if (text) await note(folder, "record", { text });
      await checkSigner(folder, record, "record");
      this.record = { file, count: saved.length };
      this.trouble = "";
    } catch (error) {
      this.trouble = error instanceof Problem ? explain(error) : "What the server sent is not a record.";
    }
  }
}
