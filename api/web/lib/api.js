// Requests to the server, repeated when that is safe.
import { onlyWatching, session, signOut } from "./session.js";

const BASE = new URL("../../", import.meta.url);
const TAKES_KEY = /\/(tables|seats|campaigns|commands|imports)$/;
// The routes that take `spectate`. A test holds this to the API's document.
const HAS_SECRETS = /^\/v1\/tables\/[^/]+(\/events|\/stream|\/papers)?$/;
const PASSING = [429, 502, 503, 504];
const PATIENCE_MS = 30_000;

/** A refusal. `message` is fit to show, and `code` is the last word of its type. No reply is status 0. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail, retryMs = 0) {
    super(detail);
    this.status = status;
    this.code = code;
    this.retryMs = retryMs;
    /** The request's field at fault, if there is one, and a sentence for it. @type {{field: string, text: string} | undefined} */
    this.fault = undefined;
  }
}

/** Works on plain HTTP too, unlike `crypto.randomUUID`. */
export function randomText() {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} path @param {Fields} [query] Absent values are left out. */
export function address(path, query = {}) {
  const url = new URL(`.${path}`, BASE);
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== null) url.searchParams.set(name, value);
  }
  if (onlyWatching() && HAS_SECRETS.test(path)) url.searchParams.set("spectate", "true");
  return url;
}

/** @typedef {{query?: Fields, body?: unknown, token?: string}} Sent */

const unreachable = () =>
  new Problem(0, "unreachable", "The server is not answering. Try again in a moment.");

/** @param {URL} url @param {RequestInit} options */
async function once(url, options) {
  const signal = AbortSignal.timeout(options.body instanceof Blob ? 120_000 : 15_000);
  let response, body;
  try {
    response = await fetch(url, { ...options, signal, cache: "no-store" });
    body = await response.blob();
  } catch {
    throw unreachable();
  }
  const name = response.headers.get("content-disposition")?.match(/filename="(.+)"/)?.[1];
  if (response.ok) return new File([body], name ?? "", { type: body.type });
  if (!body.type.startsWith("application/problem+json")) {
    throw PASSING.includes(response.status)
      ? unreachable()
      : new Problem(response.status, "refused", `The request was turned away (${response.status}).`);
  }
  /** @type {Api["Problem"]} */
  const { type, detail, field, message } = JSON.parse(await body.text());
  const wait = 1000 * Number(response.headers.get("retry-after"));
  const problem = new Problem(response.status, type.split(":").at(-1) ?? "", detail, wait);
  throw Object.assign(problem, { fault: field ? { field, text: message ?? detail } : undefined });
}

/**
 * The reply as a file, named as the server names it. A `Blob` body is sent as it is, and any other as JSON.
 * @param {string} method @param {string} path @param {Sent} [options]
 */
export async function requestBlob(method, path, { query, body, token = session.player?.token } = {}) {
  const keyed = method === "POST" && TAKES_KEY.test(path);
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (keyed) headers.set("Idempotency-Key", randomText());
  if (body !== undefined) headers.set("Content-Type", "application/json");
  const options = { method, headers, body: body instanceof Blob ? body : JSON.stringify(body) };
  const giveUp = Date.now() + (keyed || method === "GET" ? PATIENCE_MS : 0);
  for (let pause = 250; ; pause = Math.min(2 * pause, 2000)) {
    try {
      return await once(address(path, query), options);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      if (error.code === "bad-token" && token && token === session.player?.token) signOut();
      const wait = Math.max(pause, error.retryMs);
      if (!isPassing(error) || Date.now() + wait > giveUp) throw error;
      await sleep(wait);
    }
  }
}

/** Whether the same request may work later. @param {unknown} error */
export function isPassing(error) {
  return error instanceof Problem && (error.status === 0 || PASSING.includes(error.status));
}

/** @param {string} method @param {string} path @param {Sent} [options] @returns {Promise<any>} */
export async function request(method, path, options) {
  return JSON.parse((await (await requestBlob(method, path, options)).text()) || "null");
}

/** @param {string} path @param {Fields} [query] */
export const get = (path, query) => request("GET", path, { query });

/** @param {string} path @param {unknown} [body] */
export const post = (path, body) => request("POST", path, { body });
