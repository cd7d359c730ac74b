// One cell, beside its crop from the picture: to correct it, confirm it, or make a move in it.
import { ARROWS, cellHeader } from "./board.js";
import { answerNow, current, edit, solved } from "./desk.js";
import { h } from "./dom.js";
import { holds, same } from "./marks.js";
import { switchEdge } from "./rules.js";
import { quickField } from "./sheets.js";
import { action, button, celebrate, segments } from "./ui.js";

const [MOVE, PRINTED] = ["My move", "Printed"];
const SHAPES = ["circle", "square", "triangle", "cross", "star", "diamond", "pentagon", "hexagon", "heart"];
/** The cell in hand, of which puzzle, and what the person has said that it holds. */
let hand = { id: "", cell: /** @type {Point | undefined} */ (undefined), sort: "", typed: "" };

export const chosenCell = () => (hand.id === current().id ? hand.cell : undefined);
/** @param {Point} [cell] */
export function chooseCell(cell) {
  hand = { id: current().id, cell, sort: "", typed: "" };
}

/** While the rules are on show, a tap between two cells changes what lies there. @type {import("./board.js").Tap} */
export function tapBoard(cell, next) {
  const record = answerNow().answer?.record;
  if (record && current().layer && cell && next) switchEdge(record, cell, next);
  else chooseCell(cell);
}

/** A digit in a Sudoku's empty cell is the player's own, unless the cell may hide a given that the puzzle lacks.
 * @type {(record: Solved, cell: Point) => boolean} */
function isMove({ entries, grid, solution, doubtful }, [r, c]) {
  if (!entries || hand.sort) return hand.sort === MOVE;
  const mayBeHidden = !solution && entries[r][c] === "." && holds(doubtful, [r, c]);
  return grid[r][c] === "." && !mayBeHidden;
}

/** @type {(record: Solved, cell: Point) => string} */
const symbolAt = ({ grid, entries }, [r, c]) => (grid[r][c] === "." && entries?.[r][c]) || grid[r][c];

/** @param {Solved} record */
const symbolsOf = ({ options, grid }) => (options?.length ? options : grid.map((_, index) => `${index + 1}`));

/** @param {Solved} record */
export function isFinished({ solution, grid, entries }) {
  const right = solution?.every((row, r) => row.every((digit, c) => [grid[r][c], entries?.[r][c]].includes(digit)));
  return !!right && grid.flat().includes(".");
}

/** @type {(record: Solved, cell: Point, symbol: string) => Promise<void>} */
async function write(record, [row, col], symbol) {
  const { cells = [], entries = [] } = current().edits;
  const others = (/** @type {Edit[]} */ edits) => edits.filter(([r, c]) => r !== row || c !== col);
  const edits = { cells: others(cells), entries: others(entries) };
  edits[isMove(record, [row, col]) ? "entries" : "cells"].push([row, col, symbol]);
  edit(edits);
  const outcome = solved(current());
  await outcome.done;
  if (outcome.value && isFinished(outcome.value.record) && !isFinished(record)) {
    chooseCell();
    celebrate();
  }
}

/** A 1 and the key straight after it make one number, such as 12. @type {(record: Solved, key: string) => string} */
function typed(record, key) {
  const symbol = hand.typed === "1" && symbolsOf(record).includes(`1${key}`) ? `1${key}` : key;
  hand.typed = symbol;
  return symbol;
}

/** Keys on the picture, or in the editor. @param {Solved} record */
export const boardKeys = (record) =>
  action((event) => {
    const [cell, { key }, { grid }] = [chosenCell(), event, record];
    const erases = ["Backspace", "Delete"].includes(key);
    const types = key.length === 1 && key !== " " && !event.ctrlKey && !event.metaKey;
    if (key === "Escape") return chooseCell();
    if (event.target.matches("input") || !(ARROWS[key] || (cell && (erases || types)))) return;
    event.preventDefault();
    if (cell && current().layer && !ARROWS[key]) return;
    if (cell && current().layer && event.shiftKey) return switchEdge(record, cell, [cell[0] + ARROWS[key][0], cell[1] + ARROWS[key][1]]);
    if (cell && !ARROWS[key]) return write(record, cell, erases ? "." : typed(record, key));
    const limits = [grid.length, grid[0].length];
    chooseCell(cell ? cell.map((at, axis) => Math.max(0, Math.min(at + ARROWS[key][axis], limits[axis] - 1))) : [0, 0]);
  });

/** @type {(answer: Answer, cell: Point) => Child} */
function keypad({ record, symbols }, cell) {
  const now = symbolAt(record, cell);
  const key = (/** @type {string} */ name) => {
    const face = symbols[name] ? h("img", { src: symbols[name], alt: name }) : name === "." ? "Empty" : name;
    const props = { "aria-pressed": name === now, class: !symbols[name] && `${face}`.length > 2 && "wordy" };
    return button(face, () => write(record, cell, name), props);
  };
  const spell = (/** @type {string} */ text) => write(record, cell, text.trim() || ".");
  if (record.kind === "wordsearch")
    return quickField("Letter", spell, { key: `${cell}`, value: now, maxlength: 2, autocapitalize: "characters" });
  const shown = Object.keys(symbols);
  const names = record.kind === "gap" ? [...shown, "?", ...(shown.length < record.grid.length ? SHAPES : [])] : symbolsOf(record);
  const props = { role: "group", "aria-label": "What the cell holds", class: record.grid.length > 9 && "large" };
  return h("div.keypad", props, [...new Set([...names, "."])].map(key));
}

/** It says what the `marks` write in the cell, for those who cannot see them.
 * @type {(answer: Answer, picture: Picture, cell: Point, marks: Mark[]) => Child} */
export function cellEditor(answer, picture, cell, marks) {
  const { record } = answer;
  const [now, { doubtful }] = [symbolAt(record, cell), record];
  const others = doubtful.filter((each) => !same(each, cell));
  const next = others.find(([r, c]) => r > cell[0] || (r === cell[0] && c > cell[1])) ?? others[0];
  const doubted = holds(doubtful, cell) || record.corrections.some((each) => same(each.cell, cell));
  const state = holds(record.mistakes ?? [], cell) ? ", which is wrong" : doubted && ", in doubt";
  const written = marks.find(({ shape, role, at }) => shape === "text" && ["answer", "step"].includes(role) && same(at, cell));
  const empty = written ? `Empty (answer: ${written.text})` : "Empty";
  const sort = (/** @type {string} */ name) => {
    hand.sort = name;
    return now !== "." && write(record, cell, now);
  };
  return [
    cellHeader(picture, cell, () => chooseCell(), [now === "." ? empty : `Holds ${now}`, state]),
    keypad(answer, cell),
    h(
      "div.row.wrap",
      record.entries && segments("This digit is", [MOVE, PRINTED], isMove(record, cell) ? MOVE : PRINTED, sort),
      doubted && button("Confirm", () => write(record, cell, now)),
      next && button("Next", () => chooseCell(next), { "aria-label": "Next doubtful cell" }),
    ),
  ];
}
