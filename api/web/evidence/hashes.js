// The hashes and signatures of docs/audit.md.

/** Browsers offer SHA-256 only over HTTPS and on localhost. */
export const canHash = Boolean(crypto.subtle);

const utf8 = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** @param {Uint8Array} bytes */
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));

/** @param {Uint8Array[]} parts */
async function sha256(...parts) {
  const joined = Uint8Array.from(parts.flatMap((part) => [...part]));
  return toHex(new Uint8Array(await crypto.subtle.digest("SHA-256", joined)));
}

/** The RFC 8785 form, whose strings, numbers and order are JavaScript's own. @param {any} value @returns {string} */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  const member = (/** @type {string} */ key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

/** What every feed and the record have of a public event. @param {Fields} event */
export function publicPart({ table, public_n, at, type, seat, text, rolls, data }) {
  return { table, public_n, at, type, seat, text, rolls, data };
}

/** A receipt's hash after one more event. Before the first it is empty. @param {string} hash @param {FeedEvent} event */
export const chained = (hash, event) => sha256(fromHex(hash), utf8(canonical(publicPart(event))));

/** @param {string} table */
export async function newShare(table) {
  const share = toHex(crypto.getRandomValues(new Uint8Array(32)));
  return { share, commit: await sha256(utf8(`vespers-share/1:${table}:${share}`)) };
}

/**
 * Whether a record or a receipt fits its signature, or null in a browser without Ed25519.
 * @param {Fields} signed @returns {Promise<boolean | null>}
 */
export async function isSigned({ signature, ...body }) {
  if (!canHash) return null;
  try {
    const key = await crypto.subtle.importKey("raw", fromHex(signature.public_key), "Ed25519", false, [
      "verify",
    ]);
    return await crypto.subtle.verify("Ed25519", key, fromHex(signature.value), utf8(canonical(body)));
  } catch (error) {
    return error instanceof DOMException && error.name === "NotSupportedError" ? null : false;
  }
}
