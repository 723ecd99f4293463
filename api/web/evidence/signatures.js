// Checks what the server signs for one table: receipts, and at the end the record.
import { get } from "../lib/api.js";
import { canHash, chained, isSigned } from "./hashes.js";

/** @typedef {import("./storage.js").Folder} Folder */

/** @param {Folder} folder @param {keyof Folder["notes"]["findings"]} kind @param {import("./storage.js").Finding} finding */
export async function note(folder, kind, finding) {
  if (folder.notes.findings[kind]) return;
  await folder.change(({ findings }) => {
    findings[kind] ??= finding;
  });
}

/**
 * Notes a finding unless the signature fits and is by the pinned key. A new key is pinned too if the server
 * lists it beside the old, as it does after a rotation. Resolves to whether the signature is worth keeping.
 * @param {Folder} folder @param {Fields} signed @param {"receipt" | "record"} what
 */
export async function checkSigner(folder, signed, what) {
  const key = signed.signature?.public_key;
  if (!key || (await isSigned(signed)) === false) {
    await note(folder, "signature", { text: `The server sent a ${what} that does not fit its signature.` });
    return false;
  }
  if (folder.notes.keys.includes(key)) return true;
  /** @type {Api["SigningKeyPage"]} */
  const { items } = await get("/v1/keys");
  const listed = (/** @type {string} */ wanted) => items.some(({ public_key }) => public_key === wanted);
  if (listed(key) && folder.notes.keys.every(listed)) {
    await folder.change((notes) => {
      notes.keys = [...new Set([...notes.keys, key])];
    });
    return true;
  }
  const text = listed(key)
    ? `The server signed a ${what} with a new key, and no longer lists the key that it used before.`
    : `The server signed a ${what} with a key that it does not list as its own.`;
  await note(folder, "signature", { text });
  return false;
}

/** Keeps the first receipt and the latest that agrees with the saved events. @param {Folder} folder */
export function receiptKeeper(folder) {
  /** The hash after each number of events. */
  const hashes = [""];
  /** A receipt may arrive before the events that it covers. @type {Api["Receipt"] | undefined} */
  let waiting;
  let startChecked = false;

  /** @param {Api["Receipt"]} receipt */
  async function agrees(receipt) {
    while (canHash && hashes.length <= Math.min(receipt.public_n, folder.events.length)) {
      hashes.push(await chained(hashes[hashes.length - 1], folder.events[hashes.length - 1]));
    }
    const ours = receipt.table === folder.notes.table;
    if (ours && (!canHash || hashes[receipt.public_n] === receipt.hash)) return true;
    const text = `The server signed a receipt for the first ${receipt.public_n} public events, and it does not fit those that this browser saved.`;
    await note(folder, "receipt", { text, receipt });
    return false;
  }

  /** Checks the receipts that the saved events have caught up with. @param {boolean} ended */
  async function check(ended) {
    // At the end no more events can come, so a receipt that runs ahead is of another game.
    const due = (/** @type {Api["Receipt"]} */ { public_n }) => ended || public_n <= folder.events.length;
    const { start } = folder.notes.receipts;
    if (start && !startChecked && due(start)) {
      startChecked = true;
      await agrees(start);
    }
    const receipt = waiting;
    if (!receipt || !due(receipt)) return;
    waiting = undefined;
    if (!(await agrees(receipt))) return;
    await folder.change(({ receipts }) => {
      if (receipt.public_n > (receipts.latest?.public_n ?? 0)) receipts.latest = receipt;
    });
  }

  /** @param {Api["Receipt"]} receipt */
  async function take(receipt) {
    if (!(await checkSigner(folder, receipt, "receipt"))) return;
    waiting = receipt;
    if (folder.notes.receipts.start) return;
    await folder.change(({ receipts }) => {
      receipts.start ??= receipt;
    });
  }

  return { take, check };
}
