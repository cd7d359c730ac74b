// What is said of a puzzle, and drawn on it: its answer, its check, its steps or its hints.
import { fetched } from "./api.js";
import { change, edit } from "./desk.js";
import { h } from "./dom.js";
import { chosenCell, isFinished } from "./editor.js";
import { bands } from "./marks.js";
import { rulesShown } from "./rules.js";
import { field, openForm } from "./sheets.js";
import { button, counted, KINDS, place, segments, sentence, spoilers, toggle, told } from "./ui.js";

const MOST_CHIPS = 300;
const [ANSWER, CHECK, STEPS] = ["Answer", "Check", "Steps"];
/** `options` and `word` say how the server draws the same for a download.
 * @typedef {{says: Child, body?: Child, foot?: Child, marks: Mark[], options: Loose, word?: string}} Shown */

/** @type {(answer: Pictured, parts: Part[]) => Child} */
export const withSymbols = ({ symbols }, parts) => sentence(parts, (name) => symbols[name] && h("img", { src: symbols[name], alt: "" }));
/** @param {Solved} record */
const hasEntries = ({ entries = [] }) => entries.flat().some((digit) => digit !== ".");

/** One line on a result. @param {Pictured} answer */
export function headline(answer) {
  const { message, status, kind, words = [], summary, warnings, score, answer: symbol } = answer.record;
  if (status === "read") return message || "The grid was read. Give the words to find.";
  if (message) return message;
  if (!spoilers()) return `${KINDS[kind ?? ""] ?? "It is"} solved. Ask for a hint when you want one.`;
  if (symbol && answer.symbols[symbol]) return ["The answer is ", withSymbols(answer, [{ text: symbol, symbol }])];
  if (kind !== "wordsearch") return summary[0];
  const all = words.length > 1 && !warnings.length && !score ? "all " : "";
  return `Found ${all}${counted(words.length, "word")}${score ? `, for ${counted(score, "point")}` : ""}.`;
}

/** They are asked for before they are `drawn`, so that a step needs no request; but not between one move and the next.
 * @type {(puzzle: Puzzle, of: string, drawn: boolean) => Steps | undefined} */
function stepsOf({ id, edits, word }, of, drawn) {
  if (drawn || !chosenCell())
    return /** @type {Steps} */ (fetched(`puzzles/${id}/steps?${new URLSearchParams({ of, word })}`, edits).value);
}
/** @type {(all: Steps | undefined, count: number) => Mark[] | undefined} */
const marksOf = (all, count) => all?.steps[count - 1]?.marks.map((place) => all.marks[place]);

/** @type {(label: string, name: "hints" | "step", at: number, least: number, most: number) => VNode} */
function stepper(label, name, at, least, most) {
  const back = button("Back", () => change({ [name]: at - 1 }), { icon: "back", disabled: at <= least });
  const next = button(label, () => change({ [name]: at + 1 }), { class: "primary grow", disabled: at >= most });
  return h("div.row", back, next);
}

/** @type {(puzzle: Puzzle, answer: Answer) => Shown} */
function hints(puzzle, answer) {
  const all = stepsOf(puzzle, "hints", puzzle.hints > 0);
  const [count, { message }] = [Math.min(puzzle.hints, all?.steps.length ?? 0), answer.record];
  const said = all?.steps.slice(0, count).map(({ parts }) => withSymbols(answer, parts)) ?? [];
  return {
    says: message || (hasEntries(answer.record) ? answer.check : count ? `Hint ${count}` : headline(answer)),
    body: [told(said), answer.record.kind === "wordsearch" && wordList(puzzle, answer.record)],
    foot: stepper("Next hint", "hints", count, 0, all?.steps.length ?? 0),
    marks: marksOf(all, count) ?? answer.checkMarks,
    options: { hints: count, check: true },
    word: puzzle.word,
  };
}

/** @type {(puzzle: Puzzle, answer: Answer) => Shown} */
function sudoku(puzzle, answer) {
  const all = stepsOf(puzzle, "explanation", puzzle.view === STEPS);
  const view = puzzle.view || (hasEntries(answer.record) ? CHECK : ANSWER);
  const tabs = segments("View", [ANSWER, CHECK, STEPS], view, (name) => change({ view: name }));
  const tip = h("p.quiet", "Tap a cell to make a move, or to correct it.", all?.grade && [h("br"), `Difficulty: ${all.grade}.`]);
  const says = answer.record.message || (view === ANSWER ? headline(answer) : answer.check);
  if (view === ANSWER) return { says, body: tip, foot: tabs, marks: answer.answerMarks, options: {} };
  if (view === CHECK || !all?.steps.length) return { says, body: tip, foot: tabs, marks: answer.checkMarks, options: { check: true } };
  const step = Math.max(1, Math.min(puzzle.step, all.steps.length));
  const reason = withSymbols(answer, all.steps[step - 1].parts);
  return {
    says: answer.record.message,
    body: h("p.step", { "aria-live": "polite" }, h("b", `Step ${step} of ${all.steps.length}. `), reason),
    foot: [stepper("Next step", "step", step, 1, all.steps.length), tabs],
    marks: marksOf(all, step) ?? [],
    options: { step },
  };
}

/** Each deduction can be tapped, to see the board as far as that. @type {(puzzle: Puzzle, answer: Answer) => Shown} */
function reasoning(puzzle, answer) {
  const [all, { step }] = [stepsOf(puzzle, "explanation", puzzle.step > 0), puzzle];
  const item = (/** @type {Note} */ { parts, number }, /** @type {number} */ index) => {
    const [text, chosen] = [h("span", withSymbols(answer, parts)), step === index + 1];
    const show = () => change({ step: chosen ? 0 : index + 1 });
    return h("li", number ? button([h("b", number), text], show, { "aria-pressed": chosen }) : text);
  };
  const marks = marksOf(all, step);
  const options = marks ? { step } : { explain: true };
  return { says: headline(answer), body: h("ul.reasons", all?.steps.map(item)), marks: marks ?? answer.answerMarks, options };
}

/** @type {(puzzle: Puzzle, answer: Answer) => Shown} */
function wordSearch(puzzle, answer) {
  const [{ word }, { matches = [], possible = [], leftover }] = [puzzle, answer.record];
  const places = [...matches, ...possible].filter((match) => match.word === word);
  const own = answer.answerMarks.filter((mark) => mark.text === word);
  // Of very many words, the answer draws only the best.
  const drawn = own.length ? own : places.flatMap(({ path }) => bands(path, "#1d6fd6"));
  const spare = leftover && leftover.length <= 80 && matches.length > 0 && h("p.quiet", `Left over: ${leftover}`);
  const where = (/** @type {Match} */ { path }) => `from ${place(path[0])} to ${place(path[path.length - 1])}`;
  const others = places.length > 1 ? `, and is in ${counted(places.length - 1, "more place")}` : "";
  const said = h("p.quiet", { role: "status" }, places.length > 0 && `${word} runs ${where(places[0])}${others}.`);
  return {
    says: headline(answer),
    body: [wordList(puzzle, answer.record, answer.answerMarks), said, spare],
    marks: places.length ? drawn : answer.answerMarks,
    options: places.length ? { word } : {},
  };
}

/** @type {(puzzle: Puzzle, record: Solved, marks?: Mark[]) => Child} */
function wordList(puzzle, record, marks = []) {
  const { words = [], matches = [], possible = [] } = record;
  const [sure, maybe] = [matches, possible].map((each) => new Set(each.map(({ word }) => word)));
  const chip = (/** @type {string} */ word) => {
    const [chosen, colour] = [word === puzzle.word, marks.find((mark) => mark.text === word)?.colour];
    const props = { "aria-pressed": chosen, style: colour && `--dot:${colour}`, disabled: !sure.has(word) && !maybe.has(word) };
    const note = sure.has(word) ? "" : maybe.has(word) ? " (unsure)" : " (not found)";
    return button(word + note, () => change({ word: chosen ? "" : word, hints: chosen ? 0 : 1 }), props);
  };
  const more = words.length > MOST_CHIPS && h("p.quiet", `${words.length - MOST_CHIPS} more are in the JSON.`);
  const editing = record.status !== "read" && button("Words and options", () => editWords(puzzle, record), { icon: "type" });
  return [h("div.chips", { role: "group", "aria-label": "Words" }, words.slice(0, MOST_CHIPS).map(chip)), more, editing];
}

/** @type {(puzzle: Puzzle, record: Solved) => void} */
export function editWords({ edits }, record) {
  const listed = edits.words ?? (edits.all_words ? "" : (record.words?.join(", ") ?? ""));
  const apply = (/** @type {Loose} */ { words, language, bend, all }) =>
    edit({ ...(words !== listed && { words }), language: language.trim(), bend: bend && true, all_words: all && true });
  const placeholder = `${record.language ?? "en"}; or el, ru, tr…`;
  openForm("Words and options", "Find them", apply, [
    field("Words to find", { name: "words", rows: 4, value: listed, placeholder: "With commas or line breaks" }, "textarea"),
    toggle("Find all words", { name: "all", checked: edits.all_words }),
    toggle("Words may bend", { name: "bend", checked: edits.bend }),
    field("Language", { name: "language", value: edits.language, placeholder, autocapitalize: "none" }),
  ]);
}

/** @type {(puzzle: Puzzle, answer: Answer) => Shown} */
export function shown(puzzle, answer) {
  const { kind, solution } = answer.record;
  if (puzzle.layer) return rulesShown(puzzle, answer);
  if (isFinished(answer.record))
    return { says: "You finished it, and every digit is right.", marks: answer.checkMarks, options: { check: true } };
  if (!spoilers()) return hints(puzzle, answer);
  return (kind === "wordsearch" ? wordSearch : solution ? sudoku : reasoning)(puzzle, answer);
}
