// This tab's puzzles, and what the person has done to them. It outlasts a reload.
import { ask, fetched, insist, recall, remember } from "./api.js";
import { redraw } from "./dom.js";
import { button, go, over, toast } from "./ui.js";
import { giveUp, listeners, queued, send } from "./uploads.js";

const MOST_UNDONE = 50;
/** @typedef {{puzzles: Puzzle[], chosen: number}} Moment */
/** @type {Moment & {past: Moment[], unread: Loose[], read: Listed[]}} */
export const desk = recall(sessionStorage, "desk", { puzzles: [], chosen: 0, past: [], unread: [], read: [] });
export const current = () => desk.puzzles[desk.chosen];
export const isReading = () => desk.unread.length + queued("photos").length > 0;
/** The last that came for the chosen puzzle, which stays on show while an edit is solved. */
let last = { id: "", answer: /** @type {Answer | undefined} */ (undefined) };

function keep() {
  redraw();
  remember(sessionStorage, "desk", desk);
}

/** @param {Partial<Puzzle>} changes to the chosen puzzle */
export function change(changes) {
  desk.puzzles = desk.puzzles.map((each) => (each === current() ? { ...each, ...changes } : each));
  keep();
}

/** @param {number} index */
export function choose(index) {
  desk.chosen = index;
  keep();
}

function mark() {
  delete over.toast; // its "Bring it back" would now undo something else
  if (desk.puzzles.length) desk.past = [...desk.past, { puzzles: desk.puzzles, chosen: desk.chosen }].slice(-MOST_UNDONE);
}

export function undo() {
  delete over.toast;
  Object.assign(desk, desk.past.pop());
  keep();
}

/** After a move, the hints for the next one are yet to be asked for. @param {Edits} changes */
export function edit(changes) {
  const { edits, hints } = current();
  const moved = `${changes.entries ?? ""}` !== `${edits.entries ?? ""}` && "entries" in changes;
  mark();
  change({ edits: { ...edits, ...changes }, word: "", hints: moved ? 0 : hints, step: moved ? 0 : current().step });
}

/** @param {Puzzle} puzzle @returns {ReturnType<typeof fetched<Answer>>} */
export const solved = ({ id, edits }) => fetched(`puzzles/${id}/answer`, edits);

/** For the view. An edit that leaves no puzzle is taken back, with the reason. */
export function answerNow() {
  const [puzzle, before] = [current(), desk.past.at(-1)];
  const { value, error } = solved(puzzle);
  if (error?.status === 400 && before?.puzzles[desk.chosen]?.id === puzzle.id) {
    undo();
    toast(error.message);
  } else if (error) return { error };
  if (value || last.id !== puzzle.id) last = { id: puzzle.id, answer: value };
  return { answer: last.answer, stale: !value };
}

/** @type {(listed: Listed) => Puzzle} */
const fresh = (listed) => ({ ...listed, edits: {}, view: "", layer: "", word: "", hints: 0, step: 0 });

/** @type {(puzzles: Puzzle[], chosen: number, gone: Puzzle[]) => void} */
function lay(puzzles, chosen, gone) {
  mark();
  Object.assign(desk, { puzzles, chosen: Math.max(chosen, 0) });
  if (gone.some(({ edits }) => Object.keys(edits).length))
    toast(["This took the place of a puzzle that you had corrected.", button("Bring it back", undo)]);
  keep();
}

/** @param {Listed[]} listed */
function layNew(listed) {
  const first = listed.findIndex((each) => each.kind);
  lay(listed.map(fresh), first, desk.puzzles);
}

let working = false;
/** Read what has arrived. The puzzles are laid out together, once the last is read. */
async function readAll() {
  keep();
  if (working) return;
  working = true;
  while (desk.unread.length) {
    const [source] = desk.unread;
    const listed = await insist("POST", "puzzles", source, () => desk.unread[0] === source).catch(({ message }) => [
      { id: "", source: source.name, page: 1, kind: null, message, shape: [] },
    ]);
    if (desk.unread[0] === source) Object.assign(desk, { unread: desk.unread.slice(1), read: [...desk.read, ...listed] });
    keep();
  }
  working = false;
  if (desk.read.length && !isReading()) layNew(desk.read.splice(0));
}

/** What is newer takes the place of what is still being read. @param {Loose[]} unread */
function begin(unread) {
  Object.assign(desk, { unread, read: [] });
  if (queued("photos").length) giveUp("photos", queued("photos"));
  readAll();
}

/** @param {Picked[]} files */
export function takeFiles(files) {
  begin([]);
  send(files, "photos");
  go("/puzzle");
}

/** @param {string} kind */
export function takeExample(kind) {
  begin([{ name: "Example", example: kind }]);
  go("/puzzle");
}

/** Text that is no grid replaces nothing. @param {string} name @param {string} text */
export async function takeText(name, text) {
  /** @type {Listed[]} */
  const listed = await ask("POST", "puzzles", { name, text });
  if (!listed.some((each) => each.kind)) throw new Error(listed[0].message);
  begin([]);
  layNew(listed);
  go("/puzzle");
}

/** The chosen puzzle's page alone. Corrections stay if they still fit. @param {Loose} asked a kind and a size */
export async function readAgain(asked) {
  const old = current();
  const again = /** @type {Listed[]} */ (await ask("POST", `puzzles/${old.id}/again`, asked)).map(fresh);
  const pageOf = (/** @type {Puzzle} */ { id, source, page }) => `${id.split("/")[0]} ${source} ${page}`;
  const stale = desk.puzzles.filter((each) => pageOf(each) === pageOf(old));
  if (!stale.length) return;
  const fits = stale.length + again.length === 2 && `${[old.kind, old.shape]}` === `${[again[0].kind, again[0].shape]}`;
  const [at, others] = [desk.puzzles.indexOf(stale[0]), desk.puzzles.filter((each) => !stale.includes(each))];
  others.splice(at, 0, ...(fits ? [{ ...stale[0], id: again[0].id }] : again));
  lay(others, at, fits ? [] : stale);
}

listeners.push(({ box, name, id }, arrived) => {
  if (box !== "photos") return;
  if (arrived) desk.unread = [...desk.unread, { name, upload: id }];
  readAll();
});
if (desk.unread.length) readAll();
