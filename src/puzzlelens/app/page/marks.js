// A result's marks as SVG. Points are [row, column] with each cell's centre on whole numbers; sizes are in cells.
import { h } from "./dom.js";

const CELL = 100; // units within a mark, since browsers enlarge very small fonts

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => `${a}` === `${b}`;
/** @type {(cells: Point[], cell: Point) => boolean} */
export const holds = (cells, cell) => cells.some((each) => same(each, cell));
/** @param {{grid: unknown[][]}} puzzle */
export const cellsOf = ({ grid }) => grid.flatMap((row, r) => row.map((_, c) => [r, c]));

/** @type {(cells: Cells, point: Point) => Point[]} */
function nearest(cells, point) {
  const within = (/** @type {number} */ at, /** @type {unknown[]} */ all) => Math.max(0, Math.min(all.length - 1, Math.round(at)));
  const [row, col] = [within(point[0], cells), within(point[1], cells[0])];
  const [a, b, c, d] = cells[row][col];
  /** @param {(axis: number) => number} value */
  const pair = (value) => [0, 1].map(value);
  const across = pair((i) => (b[i] - a[i] + c[i] - d[i]) / 2);
  const down = pair((i) => (d[i] - a[i] + c[i] - b[i]) / 2);
  const at = pair((i) => (a[i] + b[i] + c[i] + d[i]) / 4 + (point[1] - col) * across[i] + (point[0] - row) * down[i]);
  return [across, down, at];
}

/** Where a point lies in the picture, and the pixels across a cell there. @param {Cells} cells @param {Point} point */
export function locate(cells, point) {
  const [across, down, [x, y]] = nearest(cells, point);
  return { x, y, side: Math.min(Math.hypot(...across), Math.hypot(...down)) };
}

/** The box round some points, as x, y, width and height. @param {Point[]} points */
export function boxRound(points, margin = 0) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}

/** @type {(cells: Cells, point: Point, ...children: Child[]) => VNode} */
export function inCell(cells, point, ...children) {
  return h("g", { transform: `matrix(${nearest(cells, point).flat()}) scale(${1 / CELL})` }, children);
}

/** @type {(text: string, size: number, fill: string, x?: number, y?: number) => VNode} */
const writing = (text, size, fill, x = 0, y = 0) => h("text", { x, y: y + 0.35 * size, "font-size": size, fill }, text);
/** @type {(width: number, height: number, props: Loose, tag?: string) => VNode} */
export const centred = (width, height, props, tag = "rect") => h(tag, { x: -width / 2, y: -height / 2, width, height, ...props });

/** @type {(mark: Mark, symbols: Loose) => Child} */
function atPoint({ shape, colour, text, ...mark }, symbols) {
  const [size, stroke] = [mark.size * CELL, mark.stroke * CELL];
  if (shape === "text") return writing(text, size, colour);
  if (shape === "symbol") return centred(size, size, { href: symbols[text] }, "image");
  if (shape === "label") {
    const pill = centred(size * Math.max(1.3, 0.72 * text.length + 0.6), 1.3 * size, { rx: 0.65 * size, fill: colour });
    return [pill, writing(text, size, "#fff")];
  }
  const step = 1.08 * size;
  if (shape === "pencil")
    return [...text].map((d) => writing(d, size, colour, step * (((+d - 1) % 3) - 1), step * (Math.floor((+d - 1) / 3) - 1)));
  const paint = { fill: colour, "fill-opacity": mark.fill, stroke: colour, "stroke-width": stroke };
  return centred(size - stroke, size - stroke, { rx: size * (shape === "box" ? 0.17 : 0.5), ...paint });
}

/** @type {(mark: Mark, points: Point[], cells: Cells) => Child} */
function alongPath({ shape, role, colour, size }, points, cells) {
  const places = points.map((point) => locate(cells, point));
  const width = size * places[0].side;
  const d = `M${places.map(({ x, y }) => `${x} ${y}`).join("L")}l0 0`;
  const line = { d, fill: "none", stroke: colour, "stroke-width": width };
  if (shape === "band") return h("path", { ...line, class: `band ${role}`, pathLength: 1 });
  return h("path", { ...line, "stroke-dasharray": shape === "dashes" && `${width + places[0].side / 30} ${2.5 * width}` });
}

/** A word's path, ringed at its first letter. @type {(path: Point[], colour: string) => Mark[]} */
export function bands(path, colour) {
  const band = { shape: "band", role: "answer", colour, size: 0.7, text: "", at: [], points: path, fill: 0, stroke: 0 };
  return [band, { ...band, size: 0.9, points: [path[0]] }];
}

/** @type {(marks: Mark[], cells: Cells, symbols: Loose) => VNode} */
export function drawMarks(marks, cells, symbols) {
  const each = marks.map((mark) => {
    const drawn = mark.points ? alongPath(mark, mark.points, cells) : inCell(cells, mark.at, atPoint(mark, symbols));
    return h("g", { "data-role": mark.role, key: mark.points && JSON.stringify(mark.points) }, drawn);
  });
  return h("g.marks", each);
}
