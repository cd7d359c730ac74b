// The screen of a puzzle: the picture first, and what is said of it below or beside it.
import { editWords, shown } from "./answers.js";
import { ask, fetched } from "./api.js";
import { board, swapView } from "./board.js";
import { answerNow, choose, current, desk, edit, isReading, readAgain, solved, undo } from "./desk.js";
import { h } from "./dom.js";
import { boardKeys, cellEditor, chooseCell, chosenCell, tapBoard } from "./editor.js";
import { drawMarks } from "./marks.js";
import { openRules, ruleEditor } from "./rules.js";
import { choice, field, openForm, openSheet } from "./sheets.js";
import { action, bar, button, counted, go, KINDS, lines, link, notice, place, save, spoilerSwitch, spoilers, working } from "./ui.js";
import { sending } from "./uploads.js";

const HEADLINE = 50; // characters; more are set smaller
/** @type {Record<string, string>} */
const TONES = { solved: "good", read: "plain", no_solution: "bad" };
/** @param {Listed} listed */
const sourceOf = ({ source, page }) => source + (page > 1 ? `, page ${page}` : "");
const another = () => link("/", { class: "button primary" }, "Solve another puzzle");

/** @param {Solved} record */
const checkRules = (record) => button("Check the rules", () => openRules(record));

function wrongKind() {
  const kinds = Object.entries({ "": "Any", ...KINDS }).map(([value, name]) => h("option", { value }, name));
  const size = field("Size", { name: "size", placeholder: "Any, or rows x columns, as in 5 or 32x20" });
  const fields = [field("Kind", { name: "kind" }, "select", kinds), size];
  openForm("Wrong kind or size?", "Read again", (values) => readAgain({ ...values, kind: values.kind || null }), fields);
}

/** It waits for the last edit. @param {"png" | "json"} form */
async function download(form) {
  const [puzzle, outcome] = [current(), solved(current())];
  await outcome.done;
  if (!outcome.value) throw outcome.error;
  if (form === "json") return save("puzzle.json", new Blob([JSON.stringify(outcome.value.record)]));
  const { options, word = "" } = shown(puzzle, outcome.value);
  const path = `puzzles/${puzzle.id}/overlay?${new URLSearchParams({ word })}`;
  save("puzzle.png", await ask("POST", path, { edits: puzzle.edits, marks: options }));
}

function menu() {
  openSheet("This puzzle", () => [
    choice("Whole picture or close-up", swapView, { icon: "whole" }),
    choice("Download picture", () => download("png"), { icon: "save" }),
    choice(`Download JSON${spoilers() ? "" : " (holds the answer)"}`, () => download("json"), { icon: "save" }),
    button("Wrong kind or size?", wrongKind, { icon: "solve" }),
    another(),
  ]);
}

/** A button for each thing that might give a better answer. @type {(puzzle: Puzzle, record: Solved) => Child} */
function remedies(puzzle, record) {
  const wants = (/** @type {string[]} */ ...names) => names.some((name) => record.remedies.includes(name));
  const { doubtful, words, status } = record;
  const urgent = { class: !["read", "solved"].includes(status) && "primary" };
  return h(
    "div.row.wrap",
    status === "read" && button("Give the words", () => editWords(puzzle, record), { class: "primary" }),
    doubtful.length > 0 && button(`Check ${counted(doubtful.length, "doubtful cell")}`, () => chooseCell(doubtful[0]), urgent),
    record.rules && status !== "solved" && checkRules(record),
    wants("bend") && !!words?.length && button("Let words bend", () => edit({ bend: true })),
    wants("all_words") && button("Find all words", () => edit({ all_words: true })),
    wants("language") && button("Choose the language", () => editWords(puzzle, record)),
    wants("kind", "size") && button("Wrong kind or size?", wrongKind),
  );
}

/** @param {Solved["corrections"][0]} fix */
function corrected({ cell, from, to, why }) {
  const [now, was] = [to, from].map((symbol) => (symbol === "." ? "nothing" : symbol));
  return `Read ${now}${cell ? ` at ${place(cell)}` : ""}, not ${was}: ${why}.`;
}

/** Each file and page is accounted for. */
function chooser() {
  const option = (/** @type {Puzzle} */ each, /** @type {number} */ index) => {
    const what = each.kind ? (KINDS[each.kind] ?? each.kind) : "no puzzle";
    return h("option", { value: index, selected: index === desk.chosen }, `${index + 1}. ${sourceOf(each)}: ${what}`);
  };
  const failed = desk.puzzles.filter((each) => !each.kind).length;
  const label = `${desk.puzzles.length} results${failed ? `, ${failed} with no puzzle` : ""}`;
  const onchange = action(({ target }) => choose(+target.value));
  return desk.puzzles.length > 1 && field(label, { onchange }, "select", desk.puzzles.map(option));
}

/** @type {(picture: Child, body: Child, foot?: Child, busy?: boolean) => VNode} */
function layout(picture, body, foot, busy) {
  const panel = h("section.panel", h("div.stack.scrolls", { tabindex: 0 }, !chosenCell() && chooser(), body), h("div.stack.foot", foot));
  return h("div.work", { "aria-busy": !!busy }, picture, panel);
}

/** A new verdict or editor takes the focus if whatever had it has gone, and so is read out. @param {HTMLElement} element */
const takeFocus = (element) => queueMicrotask(() => document.activeElement === document.body && element.focus({ preventScroll: true }));
/** @param {string} key */
const focused = (key) => ({ key, tabindex: -1, ref: takeFocus });

/** @param {Puzzle} puzzle */
function work(puzzle) {
  const picture = /** @type {Picture | undefined} */ (puzzle.id ? fetched(`puzzles/${puzzle.id}/picture`).value : undefined);
  if (!puzzle.kind) {
    const body = [notice(puzzle.message, "bad"), picture && button("Wrong kind or size?", wrongKind)];
    return layout(picture && board(picture, null, undefined, () => {}, null), body, another());
  }
  const { answer, error, stale } = answerNow();
  if (error) return layout(null, notice(error.message, "bad"), another());
  if (!answer || !picture) return h("div.page", working("Reading…"));
  const [{ record }, cell, keys, { says, body, foot, marks }] = [answer, chosenCell(), boardKeys(answer.record), shown(puzzle, answer)];
  const drawn = board(picture, drawMarks(marks, picture.cells, answer.symbols), cell, tapBoard, keys);
  const tone = record.mistakes?.length ? "bad" : (TONES[record.status] ?? "warn");
  const long = typeof says === "string" && says.length > HEADLINE && "long";
  const verdict = h(`div.verdict.${tone}`, { ...focused("verdict"), role: "status", class: long }, says);
  const editor = cell && (puzzle.layer ? ruleEditor(record, picture, cell, () => chooseCell()) : cellEditor(answer, picture, cell, marks));
  if (editor) return layout(drawn, [h("div.stack.editor", { ...focused("editor"), onkeydown: keys }, editor), verdict], null, stale);
  const ruled = !puzzle.layer && record.status === "solved" && Object.keys(record.rules ?? {}).length > 0;
  const first = [verdict, !puzzle.layer && remedies(puzzle, record), lines(record.warnings)];
  return layout(drawn, [first, body, lines(record.corrections.map(corrected)), ruled && checkRules(record)], foot, stale);
}

/** Close the cell's editor, and say whether it was open. */
export function dismiss() {
  if (!current() || !chosenCell()) return false;
  chooseCell();
  return true;
}

export function view() {
  const puzzle = current();
  if (isReading() || !puzzle) {
    const state = desk.unread.length ? working("Reading…") : !isReading() && another();
    return [bar("Solve"), h("div.page.stack", sending("photos"), state)];
  }
  const { kind, shape } = puzzle;
  const about = h("small", kind && `${shape.length} × ${shape[0]} · `, sourceOf(puzzle));
  const header = h(
    "header.bar",
    button("New puzzle", () => go("/"), { icon: "back", round: true }),
    h("h1", { tabindex: -1 }, kind ? (KINDS[kind] ?? kind) : "No puzzle", about),
    spoilerSwitch(),
    button("Undo", undo, { icon: "undo", round: true, disabled: !desk.past.length }),
    button("More", menu, { icon: "more", round: true, disabled: !kind }),
  );
  return [header, sending("photos"), work(puzzle)];
}
