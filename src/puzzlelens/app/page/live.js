// The Live screen. One frame at a time goes to the server, and those that come meanwhile are dropped.
import { headline, withSymbols } from "./answers.js";
import { ask, newId, pause } from "./api.js";
import { frameOf, sound, startCamera, wakeSpeaker } from "./camera.js";
import { h, redraw } from "./dom.js";
import { follower, REACH, thumbnail } from "./follow.js";
import { boxRound, drawMarks } from "./marks.js";
import { field } from "./sheets.js";
import { findBook, newBook, open, pageMap } from "./shelf.js";
import { action, bar, button, go, lines, link, query, segments, spoilerSwitch, spoilers, told } from "./ui.js";

const [PUZZLE, BOOK] = ["A puzzle", "A book"];
const SIDES = { [PUZZLE]: 1280, [BOOK]: 1920 }; // pixels
const FRAME_MS = { [PUZZLE]: 66, [BOOK]: 125 }; // at least, from one frame sent to the next
const BUSY_MS = 1500; // of a busy server, before it is mentioned
const [RETRY_MS, PATIENCE_MS] = [500, 20_000];
const HIDDEN = "The camera is off while this tab is hidden.";
const mode = () => (query().get("mode") === "book" ? BOOK : PUZZLE);

/** @typedef {Pictured & {id: string, marks: Mark[], hints: Note[], spoilers: boolean}} Scene */
/** One run of the camera. `seen` is the server's last answer, and `pose` lays the scene on the frame.
 * @typedef {{id: string, seen: Loose, answered: number, stop?: () => unknown, device?: string, scene?: Scene,
 *   pose?: DOMMatrix, follow?: ReturnType<typeof follower>, hint?: boolean, flash?: string}} Run */
/** @type {Run | undefined} */
let run;
/** @type {{video?: HTMLVideoElement, svg?: SVGElement}} */
const parts = {};
let [words, trouble, cameras] = ["", "", /** @type {MediaDeviceInfo[]} */ ([])];

function stop(why = "") {
  run?.stop?.();
  [run, trouble] = [undefined, why];
  redraw();
}

/** @param {string} [deviceId] */
async function start(deviceId) {
  stop();
  const { video } = parts;
  if (!video?.isConnected || document.hidden) return stop(video?.isConnected ? HIDDEN : "");
  /** @type {Run} */
  const mine = { id: newId(), seen: { says: "Starting the camera…" }, answered: performance.now() };
  run = mine;
  const fail = (/** @type {string} */ message) => run === mine && stop(message);
  const camera = await startCamera(video, SIDES[mode()], deviceId).catch(({ message }) => void fail(message));
  if (!camera || run !== mine) return camera?.stop();
  Object.assign(mine, { stop: camera.stop, device: camera.track.getSettings().deviceId });
  camera.track.onended = () => fail("The camera has been unplugged or taken away.");
  navigator.mediaDevices.enumerateDevices().then((all) => (cameras = all.filter(({ kind }) => kind === "videoinput")));
  const follow = () => {
    if (run !== mine) return;
    if (mine.follow) lay(video, mine.follow(thumbnail(video)));
    video.requestVideoFrameCallback(follow);
  };
  follow();
  for (let sent = -1; run === mine; ) {
    const fresh = video.videoWidth > 0 && video.currentTime !== sent && (mode() === PUZZLE || open.id);
    sent = video.currentTime;
    await Promise.all([fresh && send(mine, video), pause(FRAME_MS[mode()])]);
  }
}

/** Keep the marks on the puzzle, at the camera's own rate. @type {(video: HTMLVideoElement, shift: Point | null) => void} */
function lay({ clientWidth, clientHeight, videoWidth, videoHeight }, shift) {
  const scale = Math.min(clientWidth / videoWidth, clientHeight / videoHeight);
  const [x, y] = [(clientWidth - scale * videoWidth) / 2, (clientHeight - scale * videoHeight) / 2];
  const onScreen = new DOMMatrix([scale, 0, 0, scale, x, y]).translate(...(shift ?? [])).multiply(run?.pose);
  if (parts.svg) Object.assign(parts.svg.style, { transform: `${onScreen}`, visibility: shift ? "visible" : "hidden" });
}

/** @type {(mine: Run, video: HTMLVideoElement) => Promise<unknown>} */
async function send(mine, video) {
  const [glimpse, hint, showing] = [mode() === PUZZLE && thumbnail(video), !!mine.hint, spoilers()];
  const asked = glimpse ? { words, spoilers: showing, hint, scene: mine.scene?.id ?? "" } : { book: open.id };
  const path = `live/${mine.id}?${new URLSearchParams(/** @type {Loose} */ (asked))}`;
  try {
    const seen = await ask("POST", path, await frameOf(video, 0.88), PATIENCE_MS);
    if (run !== mine) return;
    if (seen.scene) mine.scene = { ...seen.scene, spoilers: showing };
    glimpse ? track(mine, seen, video, glimpse) : announce(mine, seen);
    const changed = seen.scene || visible(seen) !== visible(mine.seen);
    Object.assign(mine, { seen, answered: performance.now(), hint: mine.hint && !hint });
    if (changed) redraw();
  } catch (/** @type {any} */ error) {
    if (error.status === 503 && performance.now() - mine.answered < BUSY_MS) return;
    Object.assign(mine, { seen: { states: mine.seen.states, says: error.message }, follow: undefined });
    redraw();
    await pause(RETRY_MS);
  }
}

/** What of an answer the view shows. @param {Loose} seen */
const visible = ({ transform, read, scene, ...rest }) => JSON.stringify([rest, !transform]);

/** @type {(mine: Run, seen: Loose, video: HTMLVideoElement, glimpse: ReturnType<typeof thumbnail>) => void} */
function track(mine, { transform }, video, glimpse) {
  mine.follow = undefined;
  if (!transform || !mine.scene) return;
  const [[a, c, e], [b, d, f], [g, i, j]] = transform;
  const pose = new DOMMatrix([a / j, b / j, 0, g / j, c / j, d / j, 0, i / j, 0, 0, 1, 0, e / j, f / j, 0, 1]);
  const corners = mine.scene.record.geometry.cells.flat().map(([[x, y]]) => pose.transformPoint({ x, y }));
  const follow = follower(glimpse, boxRound(corners.map(({ x, y, w }) => [x / w, y / w])));
  Object.assign(mine, { pose, follow });
  lay(video, follow(thumbnail(video), 2 * REACH)); // the picture has moved on while the frame was read
}

/** @type {(mine: Run, seen: Loose) => void} */
function announce(mine, { skipped, tick }) {
  const skippedNow = skipped.some((/** @type {number} */ page) => !mine.seen.skipped?.includes(page));
  if (!skippedNow && !tick) return;
  sound(skippedNow ? "alarm" : "tick");
  mine.flash = `${skippedNow ? "bad" : "good"} ${newId()}`;
}

function stage() {
  const { seen = {}, flash } = run ?? {};
  const scene = seen.transform && run?.scene?.spoilers === spoilers() ? run.scene : undefined;
  const marks = scene && drawMarks(scene.marks, scene.record.geometry.cells, scene.symbols);
  const says = run ? seen.says || (scene && headline(scene)) : trouble || "The camera is off.";
  const good = seen.done || scene?.record.status === "solved";
  return h(
    "div.stage",
    h("video", { ref: (/** @type {HTMLVideoElement} */ video) => Object.assign(parts, { video }) }),
    h("svg", { ref: (/** @type {SVGElement} */ svg) => Object.assign(parts, { svg }), "aria-hidden": true }, marks),
    h("div.flash", { key: flash, class: flash?.split(" ")[0] }),
    h("div.alarm", { role: "alert" }, seen.alarm),
    h("div.says", { role: "status", class: good && "good" }, says),
  );
}

function panel() {
  const { seen = {}, scene, device = "" } = run ?? {};
  const hints = seen.transform && scene ? scene.hints.map(({ parts }) => withSymbols(scene, parts)) : [];
  const onchange = action(({ target }) => (words = target.value));
  const swap = () => start(cameras[(cameras.findIndex((each) => each.deviceId === device) + 1) % cameras.length].deviceId);
  const hint = () => run && Object.assign(run, { hint: true });
  const ofBook = [
    link(`/book?book=${open.id}`, { class: "button primary" }, "Open the book, for hints"),
    pageMap(seen.states ?? {}),
    button("Begin another book", () => newBook()),
  ];
  const ofPuzzle = [
    !spoilers() && button("Next hint", hint, { class: "primary", disabled: !seen.moreHints }),
    told(hints),
    lines((seen.transform && scene?.record.warnings) || []),
    field("Words to find", { value: words, placeholder: "If the page does not list them", onchange }),
  ];
  return h(
    "div.stack.scrolls",
    segments("What to read", [PUZZLE, BOOK], mode(), (name) => go(name === BOOK ? "/live?mode=book" : "/live")),
    h("div.stack", { key: mode() }, mode() === BOOK ? ofBook : ofPuzzle),
    h(
      "div.row.wrap",
      button(run ? "Stop the camera" : "Start the camera", () => void (run ? stop() : start())),
      cameras.length > 1 && button("Another camera", () => void swap()),
    ),
  );
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden && run) stop(HIDDEN);
  else if (trouble === HIDDEN) start();
});
addEventListener("click", () => setTimeout(() => mode() === BOOK && wakeSpeaker()));

export function enter() {
  stop();
  if (mode() === BOOK) findBook();
  if (mode() === PUZZLE || query().has("book")) queueMicrotask(() => start());
}
export const leave = stop;
export const view = () => [bar("Live", mode() === PUZZLE && spoilerSwitch()), h("div.work", stage(), h("section.panel", panel()))];
