// The book that is open, as the server last told of it. The Book and Live screens share it.
import { ask, insist, outdate, recall, remember } from "./api.js";
import { h, redraw } from "./dom.js";
import { button, go, query } from "./ui.js";
import { giveUp, listeners, queued, send } from "./uploads.js";

const [BUSY_MS, IDLE_MS] = [500, 3000]; // between looks at the book, which another tab may change
/** @type {Record<string, string>} */
const STATES = { read: "read", unsure: "in doubt", missing: "missing", duplicate: "two versions", unseen: "to come" };
/** @type {{id: string, book?: Book, error?: string}} */
export const open = { id: "" };
let [timer, looks, watching] = [0, 0, false];

/** @param {Loose} changes to the address's query; null takes one out */
export function addressWith(changes) {
  const pairs = Object.entries({ ...Object.fromEntries(query()), ...changes }).filter(([, value]) => value != null);
  return `${location.pathname}?${new URLSearchParams(pairs)}`;
}

export async function newBook(replace = false) {
  const [here, { id }] = [location.href, await insist("POST", "books")];
  if (here === location.href) go(addressWith({ book: id, page: null, file: null }), replace);
}

/** The book in the address, or else the one that this browser had last, or else a new one. */
export async function findBook() {
  const [here, asked, last] = [location.href, query().get("book"), recall(localStorage, "book", "")];
  if (open.id !== (asked ?? last)) Object.assign(open, { id: asked ?? "", book: undefined, error: "" });
  if (asked) return remember(localStorage, "book", asked);
  const exists = last && (await insist("GET", `books/${last}`).catch(() => false));
  if (here !== location.href) return;
  if (exists) go(addressWith({ book: last }), true);
  else await newBook(true).catch(({ message }) => Object.assign(open, { error: message }));
  redraw();
}

export async function look() {
  const [id, turn] = [open.id, ++looks];
  clearTimeout(timer);
  if (!id || !watching) return;
  const news = await ask("GET", `books/${id}`, undefined, 20_000).then(
    (book) => ({ book, error: "" }),
    ({ passing, message }) => (passing ? {} : { book: undefined, error: message }),
  );
  if (turn !== looks || id !== open.id) return;
  const facts = () => JSON.stringify([open.book?.pages, open.book?.found?.about, open.book?.progress === null]);
  const before = facts();
  Object.assign(open, news);
  if (before !== facts()) outdate("books");
  redraw();
  timer = setTimeout(look, open.book && (open.book.progress !== null || open.book.waiting.length) ? BUSY_MS : IDLE_MS);
}

/** @param {boolean} on */
export function watch(on) {
  watching = on;
  look();
}

/** @param {string} method @param {string} path within the book @param {unknown} [body] */
export const alter = (method, path, body) => ask(method, `books/${open.id}/${path}`, body).then(look);

/** A file that is added again takes the place of its own unfinished upload. @param {Picked[]} files */
export function addFiles(files, replaces = "") {
  const others = open.book?.waiting.filter(({ id }) => !queued(open.id).some((item) => item.id === id)) ?? [];
  const again = others.filter((old) => files.some(({ name, file }) => name === old.name && file.size === old.size));
  if (again.length) giveUp(open.id, again);
  send(files, open.id, replaces);
}

// What was said of the book before a file arrived no longer holds.
listeners.push(({ box }, arrived) => {
  if (box !== open.id || !arrived) return;
  if (open.book) Object.assign(open.book, { found: undefined, progress: open.book.progress ?? 0 });
  look();
});

/** @type {(states: Record<string, string>, choose?: (page: string) => void, doubted?: string[]) => Child} */
export function pageMap(states, choose, doubted = []) {
  const tile = (/** @type {string[]} */ [page, state]) => {
    const label = `Page ${page}: ${STATES[state]}${doubted.includes(page) ? ", with doubtful letters" : ""}`;
    const props = { class: `${state} ${doubted.includes(page) ? "doubted" : ""}`, "aria-label": label };
    return choose ? button(page, () => choose(page), props) : h("span", { role: "img", ...props }, page);
  };
  const count = (/** @type {string} */ state) => Object.values(states).filter((each) => each === state).length;
  const key = Object.keys(STATES).map((state) => count(state) > 0 && h("span", h(`i.${state}`), `${count(state)} ${STATES[state]}`));
  return [h("p.legend", key), h("div.map", Object.entries(states).map(tile))];
}
