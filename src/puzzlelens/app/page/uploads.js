// Sends files a piece at a time, and goes on from where it got to after any break.
// It outlives a change of screen, and a reload too where the browser lets us store the files.
import { ask, connection, newId, pause, RETRY_MS, Refusal } from "./api.js";
import { h, redraw } from "./dom.js";
import { button, counted, notice, working } from "./ui.js";

const PIECE_BYTES = 2 ** 20;
const PATIENCE_MS = 45_000; // for one request; what it sent by then is kept
/** Each is told of every file that leaves the queue. @type {((item: Upload, arrived: boolean) => void)[]} */
export const listeners = [];
/** @type {Upload[]} */
let queue = [];
/** Of the files sent since the queue was last empty. @type {Upload[]} */
let arrived = [];
/** @type {{box: string, text: string}[]} */
let refused = [];
/** Bytes, by id. @type {Record<string, number>} */
const received = {};
let [busy, trouble] = [false, ""];

/** @type {Promise<IDBDatabase>} */
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("puzzlelens", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("uploads", { keyPath: "id" });
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = reject;
});
/** A private window or a full disk refuses, and then a reload loses the files. @param {(store: IDBObjectStore) => void} act */
const stored = (act) => database.then((db) => act(db.transaction("uploads", "readwrite").objectStore("uploads"))).catch(() => {});

/** @param {string} box a book's id, or "photos" */
export const queued = (box) => queue.filter((item) => item.box === box);

/** @param {Picked[]} files @param {string} box @param {string} replaces a part of the book */
export function send(files, box, replaces = "") {
  [refused, arrived] = [[], queue.length ? arrived : []];
  for (const [index, { file, name }] of files.entries()) {
    const item = { id: newId(), box, name, size: file.size, replaces, file, order: Date.now() * 1000 + index };
    queue.push(item);
    stored((store) => store.put(item));
  }
  pump();
}

/** @param {Upload} item @param {string} [refusal] */
function drop(item, refusal) {
  queue = queue.filter((other) => other !== item);
  stored((store) => store.delete(item.id));
  if (refusal) refused.push({ box: item.box, text: `${item.name}: ${refusal}` });
  for (const listener of listeners) listener(item, arrived.includes(item));
}

/** @param {string} box @param {Upload[]} items */
export function giveUp(box, items) {
  const ids = items.map(({ id }) => id);
  for (const item of queue) if (ids.includes(item.id)) drop(item);
  return ask("DELETE", `uploads/${box}`, ids).catch(() => {});
}

/** @param {Upload} item */
async function step(item) {
  const items = queued(item.box);
  if (items.some(({ id }) => !(id in received))) {
    const notes = items.map(({ id, name, size, replaces }) => ({ id, name, size, replaces }));
    const answer = await ask("POST", `uploads/${item.box}`, notes, PATIENCE_MS);
    Object.assign(received, answer.received);
    for (const each of items) if (answer.refused[each.id]) drop(each, answer.refused[each.id]);
  } else if (received[item.id] >= item.size) {
    arrived.push(item);
    drop(item);
  } else {
    const offset = received[item.id];
    const piece = item.file.slice(offset, offset + PIECE_BYTES);
    const bytes = await piece.arrayBuffer().catch(() => null);
    if (!bytes?.byteLength) throw new Refusal(400, "It has been moved or changed since it was picked; add it again.");
    received[item.id] = (await ask("PUT", `uploads/${item.box}/${item.id}?offset=${offset}`, new Blob([bytes]), PATIENCE_MS)).received;
    trouble = "";
  }
}

async function pump() {
  redraw();
  if (busy) return;
  busy = true;
  while (queue.length) {
    const [item] = queue;
    await step(item).catch(async (/** @type {Refusal} */ { status, message }) => {
      delete received[item.id];
      if ([400, 404, 413].includes(status)) return Promise.all([drop(item, message), giveUp(item.box, [item])]);
      trouble = status === 507 ? message : "";
      return pause(RETRY_MS);
    });
    redraw();
  }
  [busy, trouble] = [false, ""];
}

/** What is on its way. @param {string} box @param {Upload[]} waiting what the server expects, from anyone */
export function sending(box, waiting = []) {
  const [ours, done] = [queued(box), arrived.filter((item) => item.box === box)];
  const others = waiting.filter(({ id }) => ![...ours, ...done].some((item) => item.id === id));
  const stuck = ours.length > 0 && (trouble || connection.trouble);
  const late = [...(stuck ? ours : []), ...others].map(({ name }) => name);
  const next = stuck ? "Sending goes on by itself." : "Keep the sending page open, or add what is missing again.";
  const sum = (/** @type {(item: Upload) => number} */ bytes) => [...ours, ...done].reduce((n, item) => n + bytes(item), 0);
  const share = sum(({ id }) => received[id] ?? 0) / sum(({ size }) => size);
  return h(
    "div.stack",
    ours.length > 0 && working(`Sending ${done.length + 1} of ${done.length + ours.length}…`, share),
    notice(late.length > 0 && `${trouble} Still to arrive (${counted(late.length, "file")}): ${late.join(", ")}. ${next}`),
    ours.length + others.length > 0 && button("Stop sending", () => giveUp(box, [...ours, ...others])),
    refused.filter((each) => each.box === box).map(({ text }) => notice(text, "bad")),
  );
}

stored((store) => {
  const reading = store.getAll();
  reading.onsuccess = () => {
    const left = reading.result.filter(({ id }) => !queue.some((item) => item.id === id));
    queue.unshift(...left.sort((a, b) => a.order - b.order));
    pump();
  };
});
