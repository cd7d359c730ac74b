// A puzzle's cages, regions, signs and extra units, to compare with the picture and correct.
import { ARROWS, cellHeader } from "./board.js";
import { change, current, edit } from "./desk.js";
import { h } from "./dom.js";
import { cellsOf, holds, same } from "./marks.js";
import { quickField } from "./sheets.js";
import { action, button, segments, toggle } from "./ui.js";

const [CAGES, REGIONS, SIGNS] = ["Cages", "Regions", "Signs"];
const SIDES = ["above", "below", "left", "right"]; // in the order of ARROWS
/** @type {Record<string, string | null>} */
const OPERATORS = { None: null, "+": "+", "−": "-", "×": "*", "÷": "/" };

/** @type {(a: Point, b: Point) => number} */
const apart = (a, b) => Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]);
/** The last edit may not be answered yet. @type {(record: Solved) => Required<Rules>} */
const rulesOf = (record) => ({ cages: [], regions: [], extra: [], less: [], ...(current().edits.rules ?? record.rules) });
/** @type {(record: Solved, changes: Rules) => void} */
const setRules = (record, changes) => edit({ rules: { ...rulesOf(record), ...changes } });

/** @param {Solved} record */
export function openRules(record) {
  const { cages, less } = rulesOf(record);
  change({ layer: cages.length ? CAGES : less.length ? SIGNS : REGIONS });
}

/** A plain Sudoku's are its boxes. @param {Solved} record */
function regionsOf(record) {
  const [{ regions }, [high = 1, wide = record.grid.length] = []] = [rulesOf(record), record.box];
  const [cells, box] = [cellsOf(record), (/** @type {Point} */ [r, c]) => [r - (r % high), c - (c % wide)]];
  return regions.length ? regions : cells.filter((at) => same(at, box(at))).map((first) => cells.filter((at) => same(box(at), first)));
}

/** @type {(record: Solved, cell: Point) => Cage} */
function groupAt(record, cell) {
  const groups = current().layer === CAGES ? rulesOf(record).cages : regionsOf(record).map((cells) => ({ cells, total: 0, op: null }));
  return groups.find(({ cells }) => holds(cells, cell)) ?? { cells: [cell], total: 0, op: null };
}

/** Put these groups in the place of those that hold their cells. @type {(record: Solved, ...groups: Cage[]) => void} */
function regroup(record, ...groups) {
  const taken = groups.flatMap(({ cells }) => cells);
  if (current().layer === CAGES) {
    const others = rulesOf(record).cages.filter(({ cells }) => !holds(taken, cells[0]));
    return setRules(record, { cages: [...others, ...groups] });
  }
  const others = regionsOf(record).map((cells) => cells.filter((cell) => !holds(taken, cell)));
  setRules(record, { regions: [...others, ...groups.map(({ cells }) => cells)].filter((cells) => cells.length) });
}

/** What lies between two cells, as seen from the first. @type {(record: Solved, cell: Point, next: Point) => string} */
function between(record, cell, next) {
  if (current().layer !== SIGNS) return holds(groupAt(record, cell).cells, next) ? "open" : "wall";
  const { less } = rulesOf(record);
  return less.some((pair) => same(pair, [cell, next])) ? "larger" : less.some((pair) => same(pair, [next, cell])) ? "smaller" : "no sign";
}

/** Turn a sign, put up a wall or take it down. @type {(record: Solved, cell: Point, next: Point) => void} */
export function switchEdge(record, cell, next) {
  if (!holds(cellsOf(record), next)) return;
  const now = between(record, cell, next);
  if (current().layer === SIGNS) {
    const [pair, others] = [[cell, next].sort(), rulesOf(record).less.filter((each) => !(holds(each, cell) && holds(each, next)))];
    const then = { "no sign": [pair], larger: [[pair[1], pair[0]]] }[between(record, pair[0], pair[1])] ?? [];
    return setRules(record, { less: [...others, ...then] });
  }
  const [ours, theirs] = [groupAt(record, cell), groupAt(record, next)];
  if (now === "wall" && current().layer === REGIONS) return regroup(record, { ...theirs, cells: [...theirs.cells, cell] });
  if (now === "wall") return regroup(record, { ...(ours.total ? ours : theirs), cells: [...ours.cells, ...theirs.cells] });
  // Each cell goes with the nearer of the two, and the total stays where it is printed.
  const near = ours.cells.filter((each) => apart(each, cell) < apart(each, next));
  const halves = [near, ours.cells.filter((each) => !holds(near, each))];
  regroup(record, ...halves.map((cells) => ({ ...ours, cells, total: holds(cells, [...ours.cells].sort()[0]) ? ours.total : 0 })));
}

/** @param {Solved} record */
function extraUnits(record) {
  const [cells, side, { extra }] = [cellsOf(record), record.grid.length, rulesOf(record)];
  const within = (/** @type {number} */ at, /** @type {number} */ from) => at >= from && at < from + 3;
  const windows = [1, 5].flatMap((top) => [1, 5].map((left) => cells.filter(([r, c]) => within(r, top) && within(c, left))));
  const diagonals = [cells.filter(([r, c]) => r === c), cells.filter(([r, c]) => r + c === side - 1)];
  return Object.entries({ Diagonals: diagonals, ...(side === 9 && { Windows: windows }) }).map(([name, units]) => {
    const others = extra.filter((unit) => !units.some((each) => same(each, unit)));
    const onchange = action(({ target }) => setRules(record, { extra: target.checked ? [...others, ...units] : others }));
    return toggle(name, { checked: others.length < extra.length, onchange });
  });
}

/** @type {(record: Solved, picture: Picture, cell: Point, done: () => void) => Child} */
export function ruleEditor(record, picture, cell, done) {
  const cage = groupAt(record, cell);
  const side = (/** @type {Point} */ [down, across], /** @type {number} */ index) => {
    const next = [cell[0] + down, cell[1] + across];
    const state = holds(cellsOf(record), next) && between(record, cell, next);
    const props = { disabled: !state, "aria-pressed": !["open", "no sign", false].includes(state) };
    return button([h("small", SIDES[index]), " ", state || "edge"], () => switchEdge(record, cell, next), props);
  };
  const setTotal = (/** @type {string} */ text) => regroup(record, { ...groupAt(record, cell), total: Math.abs(Math.trunc(+text)) || 0 });
  const total = quickField("Total", setTotal, { key: `${cell}`, value: cage.total || "", inputmode: "numeric", maxlength: 12 });
  const chosen = Object.keys(OPERATORS).find((name) => OPERATORS[name] === cage.op) ?? "";
  const operate = (/** @type {string} */ name) => regroup(record, { ...groupAt(record, cell), op: OPERATORS[name] });
  const operators = record.kind === "kenken" && segments("Operator", Object.keys(OPERATORS), chosen, operate);
  return [
    cellHeader(picture, cell, done),
    current().layer === CAGES && h("div.row.clue", total, operators),
    h("div.keypad.sides", { role: "group", "aria-label": "What lies on each side" }, Object.values(ARROWS).map(side)),
  ];
}

/** @type {(puzzle: Puzzle, answer: Answer) => import("./answers.js").Shown} */
export function rulesShown({ layer }, { record, ruleMarks }) {
  const tip = {
    [CAGES]: "Tap a cell to change its cage's total, or between two cells to put up or take down a wall.",
    [REGIONS]: "Tap just inside a cell's wall to move the cell into the region beyond it.",
    [SIGNS]: "Tap between two cells to add, turn or remove a sign.",
  }[layer];
  const layers = segments("Rules to correct", [CAGES, REGIONS, SIGNS], layer, (name) => change({ layer: name }));
  const back = button("These rules are right", () => [record.status === "unsure" && setRules(record, {}), change({ layer: "" })]);
  return {
    says: record.message || "These rules give one solution.",
    body: [h("p.quiet", tip), record.kind === "sudoku" && [layers, h("div.row", extraUnits(record))]],
    foot: back,
    marks: ruleMarks,
    options: { rules: true },
  };
}
