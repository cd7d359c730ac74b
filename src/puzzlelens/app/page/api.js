// Every request goes through here, and so does what the browser remembers.
import { redraw } from "./dom.js";

const LOST = "The connection to the computer is lost. Trying again…";
export const RETRY_MS = 1500;
/** What keeps every request from working, as a sentence. */
export const connection = { trouble: "" };

export class Refusal extends Error {
  /** @param {number} status 0 if there was no answer @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
    this.passing = [0, 401, 408, 503].includes(status);
  }
}

/** @type {<T>(storage: Storage, name: string, usual: T) => T} */
export const recall = (storage, name, usual) => JSON.parse(storage.getItem(name) ?? "null") ?? usual;
/** @type {(storage: Storage, name: string, value: unknown) => void} */
export const remember = (storage, name, value) => storage.setItem(name, JSON.stringify(value));
/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const newId = () => crypto.randomUUID().replaceAll("-", "");

// The key is kept where only this port can read it, which is not true of a cookie.
const address = new URL(location.href);
if (address.searchParams.has("key")) {
  remember(localStorage, "key", address.searchParams.get("key"));
  address.searchParams.delete("key");
  history.replaceState(null, "", address);
}

/** JSON, or else a Blob. @param {string} method @param {string} path @param {unknown} [body] @param {number} [ms] */
export async function ask(method, path, body, ms) {
  const raw = body instanceof Blob;
  const type = raw ? "application/octet-stream" : "application/json";
  const headers = { Authorization: `Bearer ${recall(localStorage, "key", "")}`, "Content-Type": type };
  const options = { method, headers, body: raw ? body : JSON.stringify(body), signal: ms ? AbortSignal.timeout(ms) : null };
  const [status, content] = await fetch(`/api/${path}`, options)
    .then(async (got) => [got.status, await (got.headers.get("content-type")?.includes("json") ? got.json() : got.blob())])
    .catch(() => [0, { message: LOST }]);
  const trouble = status === 0 || status === 401 ? content.message : "";
  if (trouble !== connection.trouble) redraw();
  connection.trouble = trouble;
  if (status !== 200) throw new Refusal(status, content.message ?? "That failed; the app's terminal says why.");
  return content;
}

/** Ask until there is an answer, for as long as it is `wanted`.
 * @param {string} method @param {string} path @param {unknown} [body] */
export async function insist(method, path, body, wanted = () => true) {
  for (;;) {
    try {
      return await ask(method, path, body);
    } catch (error) {
      if (!(error instanceof Refusal && error.passing && wanted())) throw error;
      await pause(RETRY_MS);
    }
  }
}

/** @type {Map<string, {value?: unknown, error?: Refusal, done?: Promise<unknown>}>} */
const answers = new Map();
const MOST_ANSWERS = 40;

/** For a view: an answer as it stands, which is asked for once. The page is drawn again when it comes.
 * @type {<T>(path: string, body?: unknown) => {value?: T, error?: Refusal, done?: Promise<unknown>}} */
export function fetched(path, body) {
  const key = JSON.stringify([path, body]);
  const answer = answers.get(key) ?? {};
  answers.delete(key);
  answers.set(key, answer);
  for (const old of [...answers.keys()].slice(0, -MOST_ANSWERS)) answers.delete(old);
  answer.done ??= insist(body ? "POST" : "GET", path, body, () => answers.has(key))
    .then((value) => Object.assign(answer, { value }))
    .catch((error) => Object.assign(answer, { error }))
    .finally(redraw);
  return /** @type {Loose} */ (answer);
}

/** @param {string} path the answers under it no longer hold */
export function outdate(path) {
  for (const key of answers.keys()) if (key.startsWith(`["${path}`)) answers.delete(key);
  redraw();
}
