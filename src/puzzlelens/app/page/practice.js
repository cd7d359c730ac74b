// Gap boards against the clock. A round holds its own board and answer, so it is judged by what is on the screen.
import { ask, fetched, insist, outdate, recall, remember } from "./api.js";
import { h, redraw } from "./dom.js";
import { progress } from "./progress.js";
import { openSheet } from "./sheets.js";
import { action, bar, button, celebrate, counted, icon, segments, sentence, toast, working } from "./ui.js";

const LEVELS = ["Easy", "Medium", "Hard", "Expert"];
const STREAK = 5; // right answers in a row, which are worth a celebration
const settings = recall(localStorage, "practice", { size: "4", level: "Medium" });
const score = { right: 0, played: 0, streak: 0 };
/** `took` is set once it is over. @type {{board: Board, started: number, took?: number, choice?: string} | undefined} */
let round;
/** The next board, which is fetched while the player reads. @type {Promise<Board> | undefined} */
let next;
let clock = 0;

const deal = () => insist("GET", `practice/board?${new URLSearchParams(settings)}`);
const elapsed = () => (performance.now() - (round?.started ?? 0)) / 1000;

/** A round that is left is no error, and is not counted. */
function abandon() {
  clearInterval(clock);
  if (round?.took === undefined) round = undefined;
  redraw();
}

async function start() {
  next ??= deal();
  const dealt = next;
  const board = await dealt.catch((error) => void toast(error.message));
  if (next !== dealt) return; // another level was chosen meanwhile, or this is a second tap
  next = undefined;
  if (!board || location.pathname !== "/practice" || document.hidden) return;
  round = { board, started: performance.now() };
  clearInterval(clock);
  const tick = action(() => elapsed() >= board.seconds && answer(board));
  clock = setInterval(tick, 250);
}

/** An answer that comes late is no answer. @param {Board} board @param {string} [choice] */
async function answer(board, choice) {
  if (round?.board !== board || round.took !== undefined) return;
  clearInterval(clock);
  const seconds = Math.min(elapsed(), board.seconds);
  Object.assign(round, { took: seconds, choice: seconds < board.seconds ? choice : undefined });
  const right = round.choice === board.answer;
  Object.assign(score, { right: score.right + +right, played: score.played + 1, streak: right ? score.streak + 1 : 0 });
  if (right && score.streak % STREAK === 0) celebrate();
  next = deal();
  await ask("POST", "practice/history", { size: board.grid.length, steps: board.steps, technique: board.technique, seconds, right });
  outdate("practice/history");
}

function chooseLevel() {
  const choose = (/** @type {Loose} */ changes) => {
    Object.assign(settings, changes);
    if (settings.size === "3" && settings.level === "Expert") settings.level = "Hard"; // it has no room for more
    remember(localStorage, "practice", settings);
    abandon();
    [round, next] = [undefined, deal()];
  };
  abandon();
  openSheet("Size and level", () => [
    segments("Size", ["3", "4", "5", "6"], settings.size, (size) => choose({ size })),
    segments("Level", LEVELS.slice(0, settings.size === "3" ? 3 : 4), settings.level, (level) => choose({ level })),
    h("p.quiet", "A level is the number of deductions needed. A round allows 20 seconds, plus 15 for each."),
  ]);
}

/** @param {HTMLElement} element */
const focus = (element) => element.focus({ preventScroll: true });
const answerByNumber = action(({ key }) => round?.board.options[key - 1] && answer(round.board, round.board.options[key - 1]));

function tiles() {
  const size = round?.board.grid.length ?? +settings.size;
  const notes = round?.took === undefined ? [] : round.board.notes;
  const tile = (/** @type {string} */ name, /** @type {number} */ index) => {
    const step = notes.find(({ number, cell }) => number && cell && cell[0] * size + cell[1] === index);
    const shown = step?.symbol ?? name;
    const face = shown.length > 1 ? icon(shown, "shape") : shown.replace(".", "");
    return h("i", { class: name === "?" ? "asked" : step && "deduced" }, face, step && h("b", step.number));
  };
  const rows = round?.board.grid.map((row, r) => `Row ${r + 1}: ${row.join(", ").replaceAll(".", "empty")}.`);
  const props = { key: round?.started, role: "img", "aria-label": rows?.join(" ") ?? "No board yet", style: `--size:${size}` };
  const names = round?.board.grid.flat() ?? Array.from({ length: size * size }, (_, index) => (index === size + 1 ? "?" : "."));
  return h("div.tiles", { ...props, ...(round && { tabindex: -1, ref: focus, onkeydown: answerByNumber }) }, names.map(tile));
}

function play() {
  const rule = h("p.centred", "No shape repeats in a row or a column. Which one is under the question mark?");
  if (!round) return [rule, button("Start", start, { class: "primary" })];
  const { board, took, choice } = round;
  const [over, left] = [took !== undefined, Math.max(0, board.seconds - elapsed())];
  const option = (/** @type {string} */ name) => {
    const state = over && (name === board.answer ? "right" : name === choice && "wrong");
    return button(icon(name, "shape"), () => answer(board, name), { "aria-label": name, class: state, disabled: over });
  };
  const options = h("div.options", { key: round.started, role: "group", "aria-label": "Your answer" }, board.options.map(option));
  const time = working(`${counted(Math.ceil(left), "second")} left`, left / board.seconds, "timer");
  if (!over) return [options, time, board.drill && h("p.quiet", `This one trains your weakest deduction: ${board.drill}.`)];
  const words = (/** @type {Part[]} */ parts) => sentence(parts, (name) => icon(name, "shape"));
  const why = board.notes.find(({ number, symbol }) => !number && symbol === choice);
  const right = choice === board.answer;
  const verdict = right ? `Right, in ${counted(Math.ceil(took ?? 0), "second")}.` : choice ? "Not that one." : "Time is up.";
  const steps = board.notes.filter(({ number }) => number).map(({ number, parts }) => h("li", h("b", number), h("span", words(parts))));
  const correction = !right && [" It is ", words([{ text: board.answer, symbol: board.answer }])];
  return [
    options,
    h("div.verdict", { role: "alert", class: right ? "good" : "bad" }, verdict, correction),
    button("Next puzzle", start, { class: "primary", ref: focus }),
    h("ul.reasons", steps, why && h("li", h("span", words(why.parts)))),
  ];
}

document.addEventListener("visibilitychange", abandon);

export function enter() {
  next ??= deal();
  outdate("practice/history");
}
export const leave = abandon;

export function view() {
  const history = /** @type {Progress | undefined} */ (fetched("practice/history").value);
  const title = ["Practice", score.played > 0 && h("small", `Score: ${score.right} of ${score.played}`)];
  return [
    bar(title, button(`${settings.size} × ${settings.size} · ${settings.level}`, chooseLevel, { class: "small" })),
    h("div.page.columns", tiles(), h("div.stack", h("div.stack", play()), history?.count ? progress(history) : null)),
  ];
}
