// The Book screen: one word in a whole book, told a hint at a time.
import { ask, fetched, outdate } from "./api.js";
import { spotlight } from "./board.js";
import { h } from "./dom.js";
import { isPhone, pick, shoot } from "./files.js";
import { pageSheet, pagesCard } from "./pages.js";
import { choice, confirmFirst, field, form, openForm, openSheet } from "./sheets.js";
import { addFiles, alter, findBook, newBook, open, watch } from "./shelf.js";
import { bar, button, celebrate, counted, fox, go, lines, link, notice, query, save, told, working } from "./ui.js";
import { giveUp, queued, sending } from "./uploads.js";

/** @type {Record<string, string>} */
const ASKS = {
  quarter: "Which quarter?",
  direction: "Which direction?",
  pages: "Which ten pages?",
  page: "Which page?",
  half: "Which half of the page?",
  cell: "Show me exactly where",
};
let finding = Promise.resolve();

/** @type {(book: Book, values: Loose) => Promise<void>} */
function saveSettings({ settings }, values) {
  const { word, pages, size } = { ...settings, ...values };
  return alter("PUT", "settings", { word, pages: pages ? +pages : null, size });
}

/** @param {Book} book */
const lengthField = ({ settings }) =>
  field("Pages in the book", { name: "pages", type: "number", min: 1, max: 5000, value: settings.pages ?? "", placeholder: "If known" });

/** @param {Book} book */
function editSettings(book) {
  openForm("Word and length", "Save", (values) => saveSettings(book, values), [
    field("Word", { name: "word", value: book.settings.word, required: true, autocapitalize: "characters" }),
    lengthField(book),
    field("Grid size", { name: "size", value: book.settings.size, placeholder: "If known, as 32x20" }),
  ]);
}

async function deleteBook() {
  await giveUp(open.id, queued(open.id));
  await ask("DELETE", `books/${open.id}`);
  outdate("books");
  await newBook(true);
}

/** @param {Child} other */
function askToDelete(other = null) {
  const files = open.book ? `Its ${counted(open.book.count, "file")}` : "Its files";
  confirmFirst("Delete this book?", `${files} will be deleted from the computer.`, "Yes, delete it", deleteBook, other);
}

/** @param {Book} book */
function menu(book) {
  const report = async () => save("report.html", await ask("GET", `books/${open.id}/report`));
  openSheet("This book", () => [
    button("Word and length", () => editSettings(book), { icon: "type" }),
    book.found && choice("Download report", report, { icon: "save" }),
    button("Start again", () => askToDelete(choice("Keep it, and begin another", () => newBook())), { icon: "add" }),
    button("Delete book", () => askToDelete(), { icon: "bin" }),
    h("p.quiet", "This book is kept on the computer, at this page's address."),
  ]);
}

function ways() {
  const phone = isPhone();
  const film = choice("Film the book", () => shoot("Film", addFiles), { icon: "film", class: phone && "primary" });
  const files = choice("Add files", () => pick(), { icon: "picture", class: !phone && "primary" });
  return h(
    "div.ways",
    phone ? [film, files] : [files, film],
    choice("Take a photo", () => shoot("Photo", addFiles), { icon: "camera" }),
    choice("Add a folder", () => pick({ folder: true }), { icon: "folder" }),
    choice("Read it live", () => go(`/live?mode=book&book=${open.id}`), { icon: "live" }),
  );
}

/** @type {(book: Book, found: Found) => Child} */
function findings(book, { verdict, message, hints, stages: [stage], about, remedies }) {
  const tell = () => alter("POST", "hints", { about, stage });
  const reveal = () => tell().then(() => verdict === "found" && celebrate());
  const askFirst = () => confirmFirst("Are you sure?", "This gives the whole answer away.", "Yes, show me", reveal);
  const revealed = !stage && hints.length > 0;
  const pictures = /** @type {Parameters<typeof spotlight>[0][] | undefined} */ (
    revealed ? fetched(`books/${open.id}/pictures`).value : []
  );
  const length = form("Save", (values) => saveSettings(book, values), lengthField(book));
  return h(
    "section.card.stack",
    h("div.row", verdict === "found" && fox(), h("h2.grow", { "aria-live": "polite" }, message)),
    told(hints, revealed ? 1 : hints.length),
    stage && button(ASKS[stage] ?? "Next hint", stage === "cell" ? askFirst : tell, { class: "primary" }),
    h("div.stack", pictures?.map(spotlight)),
    remedies.includes("word") && button("Choose the word", () => editSettings(book)),
    !book.settings.pages && !revealed && h("div.inline", length),
  );
}

/** @param {Book} book */
function welcome(book) {
  const { word, pages } = book.settings;
  const about = `Looking for ${word}${pages ? ` in ${counted(pages, "page")}` : ""}`;
  return h(
    "section.card.stack.centred",
    fox(),
    h("h2.large", "Find the one hidden word"),
    h("p.quiet", "Film yourself leafing through the book, or add photos, a zip or a PDF."),
    ways(),
    button([about, h("u", "Change")], () => editSettings(book), { class: "plain" }),
    lines(book.passedOver.map((name) => `${name}: a system file, passed over`)),
  );
}

function otherBooks() {
  const others = /** @type {Loose[]} */ (fetched("books").value ?? []).filter(({ id }) => id !== open.id);
  const each = others.map(({ id, word, files, at }) => {
    const when = new Date(1000 * at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    return link(`/book?book=${id}`, {}, `${word}: ${counted(files, "file")}, ${when}`);
  });
  const title = h("summary", `Other books on this computer (${others.length})`);
  return others.length > 0 && h("details.card", title, lines(each, "ul.files"));
}

/** @param {Book} book */
function contents(book) {
  const { found, progress, waiting, count } = book;
  const arriving = waiting.length + queued(open.id).length > 0;
  const state = h(
    "div.stack",
    sending(open.id, waiting),
    progress !== null && working(progress ? `Reading… ${Math.round(100 * progress)}%` : "Reading…", progress),
    notice(book.error, "bad"),
    count ? found && !arriving && findings(book, found) : !arriving && progress === null && welcome(book),
  );
  if (!count) return h("div.page.stack", state, otherBooks());
  const pages = book.files.length > 0 && pagesCard(arriving ? { ...book, found: undefined } : book);
  return h("div.page.columns", state, h("div.stack", pages, otherBooks()), pageSheet(book));
}

export function enter() {
  if (query().get("book") !== open.id) outdate("books");
  finding = findBook();
  watch(true);
}
export const leave = () => watch(false);
/** @param {Picked[]} files */
export const take = (files) => finding.then(() => addFiles(files));

export function view() {
  const { book, error } = open;
  const begin = button("Begin a new book", () => newBook(), { class: "primary" });
  const failed = error && [notice(error, "bad"), begin, !error.includes("deleted") && button("Delete book", () => askToDelete())];
  const add = !!book?.count && button("Add pages", () => openSheet("Add pages or retakes", ways), { icon: "add", class: "small" });
  return [
    bar("Book", add, book && button("More", () => menu(book), { icon: "more", round: true })),
    book ? contents(book) : h("div.page.stack", failed ? [failed, otherBooks()] : working("Opening…")),
  ];
}
