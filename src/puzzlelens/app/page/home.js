// The first screen: a puzzle, or the book.
import { current, takeExample, takeFiles, takeText } from "./desk.js";
import { h } from "./dom.js";
import { isPhone, pick, shoot } from "./files.js";
import { field, openForm } from "./sheets.js";
import { bar, button, fox, icon, KINDS, link, spoilerSwitch } from "./ui.js";

/** Nine cells that stand for each kind; a * marks the answer. @type {Record<string, string>} */
const SKETCHES = {
  sudoku: "5 3 4* 6 7* 2 1* 9 8",
  wordsearch: "F* A R E O* N T S X*",
  gap: "circle square . . ?* circle triangle . square",
};

/** @param {string} kind */
function sketch(kind) {
  const cell = (/** @type {string} */ text) => {
    const name = text.replace(/[*.]/, "");
    return h("i", { class: text.endsWith("*") && "on" }, name.length > 1 ? icon(name, "shape") : name);
  };
  return h("span.sketch", { "aria-hidden": true }, SKETCHES[kind].split(" ").map(cell));
}

function typeGrid() {
  const label = "One row on each line; . is an empty cell, and ? is the one asked for";
  const props = { name: "text", rows: 9, required: true, autofocus: true, class: "typed" };
  const placeholder = "circle .      .\n.      ?      .\nsquare circle .";
  openForm("Type a grid", "Solve", ({ text }) => takeText("Typed grid", text), field(label, { ...props, placeholder }, "textarea"));
}

function puzzleCard() {
  const phone = isPhone();
  const photo = button("Take a photo", () => shoot("Photo", takeFiles), { icon: "camera", class: phone && "primary" });
  const file = button("Choose a file", () => pick(), { icon: "picture", class: !phone && "primary" });
  const example = (/** @type {string} */ kind) => button([sketch(kind), KINDS[kind]], () => takeExample(kind), { class: "example" });
  return h(
    "section.card.stack",
    h("h2.large", "Solve a puzzle"),
    h("p.quiet", "Sudoku, killer, KenKen, Futoshiki, a word search or a Gap board.", !phone && " Paste or drop a picture anywhere."),
    h("div.ways", phone ? [photo, file] : [file, photo], button("Type a grid", typeGrid, { icon: "type" })),
    h("h3.caption", "Or try an example"),
    h("div.examples", Object.keys(SKETCHES).map(example)),
  );
}

/** @type {(path: string, style: string, picture: Child, title: string, text: string) => VNode} */
function offer(path, style, picture, title, text) {
  const words = h("span", h("h2", title), text);
  return link(path, { class: `card offer ${style}` }, picture, words, icon("next"));
}

export function view() {
  const open = current();
  return [
    bar(["puzzle", h("em", "lens")], spoilerSwitch()),
    h(
      "div.page.stack",
      open?.kind && offer("/puzzle", "", sketch(open.kind in SKETCHES ? open.kind : "sudoku"), "Back to your puzzle", open.source),
      puzzleCard(),
      offer("/book", "fox", fox(), "Find the Fox", "Film the whole book, and get one hint at a time."),
      h("p.quiet.centred", "Everything is read on your own computer. No picture goes anywhere else."),
    ),
  ];
}
