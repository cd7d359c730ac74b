// The picture, which can be tapped, dragged, pinched and scrolled.
import { h } from "./dom.js";
import { bands, boxRound, cellsOf, centred, drawMarks, inCell, locate, same } from "./marks.js";
import { action, button, place } from "./ui.js";

const TAP_PIXELS = 8; // that a finger may slip
const MOST_ZOOM = 12;
const EDGE = 0.4; // a tap is on the edge of its cell if the next is less than this much further
/** @type {Record<string, Point>} */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** @typedef {(cell?: Point, beyondEdge?: Point) => void} Tap */
/** From the close-up to the whole picture, and back. */
export let swapView = () => {};

/** A viewBox: x, y, width and height, in the picture's pixels. @param {Picture} picture */
function closeUp({ cells, size }) {
  if (!cells.length) return [0, 0, ...size];
  return boxRound([cells[0], cells.at(-1) ?? []].flat(2), 0.5 * locate(cells, [0, 0]).side);
}

/** @type {(svg: SVGSVGElement, picture: Picture, tap: Tap) => void} */
function listen(svg, picture, tap) {
  /** On the screen, by pointer. @type {Map<number, Point>} */
  const fingers = new Map();
  let slipped = 0;
  const look = (/** @type {number[]} */ box) => svg.setAttribute("viewBox", `${box}`);
  const inPicture = (/** @type {Point} */ [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()?.inverse());
  /** Bring what is under `from` to `to`, and enlarge it. @param {Point} from @param {Point} to @param {number} factor */
  const move = (from, to, factor) => {
    const [a, b, { x, y, width, height }] = [inPicture(from), inPicture(to), svg.viewBox.baseVal];
    const widest = 1.2 * Math.max(...picture.size);
    const scale = Math.max(closeUp(picture)[2] / MOST_ZOOM, Math.min(width / factor, widest)) / width;
    const size = [width * scale, height * scale];
    const corner = [a.x - (b.x - x) * scale, a.y - (b.y - y) * scale];
    const kept = corner.map((at, axis) => Math.max(-size[axis] / 2, Math.min(at, picture.size[axis] - size[axis] / 2)));
    look([...kept, ...size]);
  };
  const grip = () => {
    const [a, b = a] = [...fingers.values()];
    return { middle: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], span: Math.hypot(a[0] - b[0], a[1] - b[1]) || 1 };
  };
  svg.onpointerdown = (event) => {
    slipped = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, [event.x, event.y]);
    svg.setPointerCapture(event.pointerId);
  };
  svg.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = grip();
    fingers.set(event.pointerId, [event.x, event.y]);
    const after = grip();
    slipped += Math.hypot(after.middle[0] - before.middle[0], after.middle[1] - before.middle[1]);
    if (slipped > TAP_PIXELS) move(before.middle, after.middle, after.span / before.span);
  };
  svg.onpointerup = svg.onpointercancel = (event) => fingers.delete(event.pointerId);
  svg.onclick = action((event) => slipped <= TAP_PIXELS && tap(...cellsAt(picture.cells, inPicture([event.x, event.y]))));
  svg.onwheel = (event) => {
    event.preventDefault();
    move([event.x, event.y], [event.x, event.y], Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)));
  };
  swapView = () => look(same(svg.getAttribute("viewBox"), closeUp(picture)) ? [0, 0, ...picture.size] : closeUp(picture));
  look(closeUp(picture));
}

/** @type {(cells: Cells, point: DOMPoint) => Parameters<Tap>} */
function cellsAt(cells, point) {
  const distance = (/** @type {Point} */ cell) => {
    const { x, y, side } = locate(cells, cell);
    return Math.hypot(x - point.x, y - point.y) / side;
  };
  const near = cellsOf({ grid: cells }).filter((cell) => distance(cell) < 1);
  const [cell, next] = near.sort((a, b) => distance(a) - distance(b));
  return [cell, next && distance(next) - distance(cell) < EDGE && (next[0] === cell[0] || next[1] === cell[1]) ? next : undefined];
}

/** @param {Picture} picture */
const photo = ({ url, size }) => h("image", { href: url, width: size[0], height: size[1] });

/** @type {(picture: Picture, marks: Child, chosen: Point | undefined, tap: Tap, keys: unknown) => VNode} */
export function board(picture, marks, chosen, tap, onkeydown) {
  const ref = (/** @type {SVGSVGElement} */ svg) => listen(svg, picture, tap);
  const label = "The puzzle. Arrow keys choose a cell, and typing changes it.";
  const [, , width, height] = closeUp(picture);
  const ring = chosen && inCell(picture.cells, chosen, centred(104, 104, { rx: 16, class: "chosen" }));
  const svg = h("svg", { ref, onkeydown, tabindex: 0, role: "application", "aria-label": label }, photo(picture), marks, ring);
  return h("div.board", { key: picture.url, style: `--shape:${width / height}` }, svg);
}

/** An editor's first row: the cell with nothing drawn on it. @type {(picture: Picture, cell: Point, done: () => void, about?: Child) => VNode} */
export function cellHeader(picture, cell, done, about) {
  const { x, y, side } = locate(picture.cells, cell);
  const crop = h(
    "svg.crop",
    { viewBox: boxRound([[x, y]], 0.7 * side), role: "img", "aria-label": "The cell in the picture" },
    photo(picture),
  );
  const words = h("div.grow", { "aria-live": "polite", "aria-atomic": true }, h("h2", place(cell).replace("r", "R")), about);
  return h("div.row", crop, words, button("Done", done, { class: "primary" }));
}

/** A whole page, in shadow but for the word. @param {Picture & {path: Point[]}} picture */
export function spotlight(picture) {
  const { cells, size, path } = picture;
  const [a, b] = [locate(cells, path[0]), locate(cells, path[path.length - 1])];
  // The shadow is the stroke of a ring, which is wider than the page.
  const [radius, shadow] = [Math.hypot(a.x - b.x, a.y - b.y) / 2 + 1.3 * a.side, 2 * Math.max(...size)];
  const ring = h("circle.spot", { cx: (a.x + b.x) / 2, cy: (a.y + b.y) / 2, r: radius + shadow / 2, "stroke-width": shadow });
  const props = { viewBox: [0, 0, ...size], style: `--shape:${size[0] / size[1]}`, role: "img", "aria-label": "The page, marked" };
  return h("svg.photo", props, photo(picture), ring, drawMarks(bands(path, "#f0590f"), cells, {}));
}
