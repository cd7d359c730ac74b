// The tab bar, and which screen is on show.
import { connection } from "./api.js";
import * as book from "./book.js";
import { desk, takeFiles, takeText } from "./desk.js";
import { h, redraw, render } from "./dom.js";
import { listenForFiles } from "./files.js";
import * as home from "./home.js";
import * as live from "./live.js";
import * as practice from "./practice.js";
import * as puzzle from "./puzzle.js";
import { closeSheet } from "./sheets.js";
import { confetti, fox, icon, link, over } from "./ui.js";

/** Each screen is a module. @type {Record<string, Route>} */
const ROUTES = { "/": home, "/puzzle": puzzle, "/book": book, "/live": live, "/practice": practice };
const TABS = { Solve: "/", Book: "/book", Live: "/live", Practice: "/practice" };
/** @type {Route | undefined} */
let screen;

function arrive() {
  const [last, next] = [screen, ROUTES[location.pathname]];
  screen = next;
  closeSheet();
  if (last !== next) last?.leave?.();
  next.enter?.();
  if (last && last !== next) queueMicrotask(() => document.querySelector("h1")?.focus({ preventScroll: true }));
}

/** @param {[string, string]} tab */
function tab([name, path]) {
  const current = path === location.pathname.replace("/puzzle", "/");
  if (current) document.title = `${name} · puzzlelens`;
  const resume = path === "/" && !current && desk.puzzles.length > 0;
  return link(resume ? "/puzzle" : path, { "aria-current": current ? "page" : null }, icon(name.toLowerCase()), name);
}

const view = () => [
  h("nav", { "aria-label": "Screens" }, fox(), Object.entries(TABS).map(tab)),
  h(
    "main",
    { key: location.pathname },
    h("div.trouble", { role: "alert" }, connection.trouble),
    screen?.view(),
    h("div.toast", { role: "status" }, over.toast),
  ),
  over.sheet?.(),
  over.party ? confetti() : null,
];
addEventListener("draw", () => render(/** @type {Element} */ (document.getElementById("app")), view()));
listenForFiles((files) => (screen?.take ?? takeFiles)(files), takeText);
addEventListener("popstate", arrive);
// Back closes what is open before it leaves the screen, in the browsers that allow it.
window.navigation?.addEventListener("navigate", (event) => {
  if (event.navigationType !== "traverse" || !event.cancelable || !(over.sheet || screen?.dismiss?.())) return;
  event.preventDefault();
  closeSheet();
});
addEventListener("storage", redraw);
arrive();
