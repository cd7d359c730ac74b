// The pieces that the screens share.
import { pause, recall, remember } from "./api.js";
import { h, redraw } from "./dom.js";

/** @type {Record<string, string>} */
export const KINDS = { sudoku: "Sudoku", kenken: "KenKen", futoshiki: "Futoshiki", wordsearch: "Word search", gap: "Gap Challenge" };
const TOAST_MS = 8000;
/** What lies over the screen. @type {{sheet?: () => Child, toast?: Child, party?: number}} */
export const over = {};

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @param {Point} cell */
export const place = ([row, col]) => `row ${row + 1}, column ${col + 1}`;
export const spoilers = () => recall(localStorage, "spoilers", true);
export const query = () => new URLSearchParams(location.search);

/** Show another screen, or another part of this one. @param {string} path */
export function go(path, replace = false) {
  const [here, moved] = [path === location.pathname + location.search, path.split("?")[0] !== location.pathname];
  history[replace || here ? "replaceState" : "pushState"]({ inApp: !replace }, "", path);
  if (moved) scrollTo(0, 0);
  dispatchEvent(new Event("popstate"));
}

/** An event handler after which the page is drawn again. A failure gets its sentence.
 * @type {(act: (event: Loose) => unknown) => (event: Loose) => Promise<void>} */
export const action = (act) => async (event) => {
  try {
    const outcome = act(event);
    redraw();
    await outcome;
  } catch (error) {
    toast(/** @type {Error} */ (error).message.replace("Trying again…", "Try again when it is back."));
  }
  redraw();
};

/** @param {string} name */
export const icon = (name, style = "icon") =>
  h(`svg.${style}`, { viewBox: "0 0 24 24", "aria-hidden": true }, h("use", { href: `/page/icons.svg#${name}` }));

export const fox = () => h("img.mascot", { src: "/page/fox.svg", alt: "" });

/** A `round` one shows only its icon. @type {(label: Child, act: (event: Loose) => unknown, props?: Loose) => VNode} */
export function button(label, act, { icon: name, round, ...props } = {}) {
  const named = round && { "aria-label": label, title: label, class: "round" };
  const all = { type: "button", onclick: action(act), ...named, ...props };
  return h("button", all, name && icon(name), !round && label);
}

/** @type {(path: string, props: Loose, ...children: Child[]) => VNode} */
export function link(path, props, ...children) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(path);
  };
  return h("a", { href: path, onclick, ...props }, children);
}

/** @type {(label: string, names: string[], chosen: string, choose: (name: string) => unknown) => VNode} */
export function segments(label, names, chosen, choose) {
  const each = names.map((name) => button(name, () => choose(name), { "aria-pressed": name === chosen }));
  return h("div.segments", { role: "group", "aria-label": label }, each);
}

/** @type {(label: string, props: Loose) => VNode} */
export const toggle = (label, props) => h("label.switch", label, h("input", { type: "checkbox", role: "switch", ...props }));
const setSpoilers = action(({ target }) => remember(localStorage, "spoilers", target.checked));
export const spoilerSwitch = () => toggle("Spoilers", { checked: spoilers(), onchange: setSpoilers });

/** @type {(title: Child, ...tools: Child[]) => VNode} */
export const bar = (title, ...tools) => h("header.bar", h("h1", { tabindex: -1 }, title), tools);
/** @type {(text: Child, tone?: string) => Child} */
export const notice = (text, tone = "warn") => text && h(`div.notice.${tone}`, { role: "status" }, text);
/** @param {Child} text */
const item = (text) => h("li", text);
/** @param {Child[]} texts */
export const lines = (texts, tag = "ul.lines") => texts.length > 0 && h(tag, texts.map(item));
/** The last few hints, the latest first. @param {Child[]} hints */
export function told(hints, most = 3) {
  const items = hints.map((hint, key) => h("li", { key }, hint));
  return h("ul.told", { "aria-live": "polite" }, items.slice(-most).reverse());
}
/** @type {(text: string, share?: number, role?: string) => VNode} */
export function working(text, share, role = "status") {
  const amount = share ? { value: share } : {};
  return h("div.working", { role }, text, h("progress", { key: !share, "aria-label": text, ...amount }));
}

/** A sentence with the symbols themselves in it. @type {(parts: Part[], show: (name: string) => Child) => Child} */
export function sentence(parts, show) {
  const shown = (/** @type {Part} */ { text, symbol }) => {
    const picture = symbol && show(symbol);
    return picture ? h("span.symbol", { role: "img", "aria-label": text, title: text }, picture) : text;
  };
  return parts.map(shown);
}

/** @param {Child} text */
export function toast(text) {
  over.toast = text;
  redraw();
  pause(TOAST_MS).then(action(() => over.toast === text && delete over.toast));
}

export function celebrate() {
  over.party = Date.now();
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.([30, 60, 30]);
  redraw();
}

export function confetti() {
  const bit = (/** @type {unknown} */ _, /** @type {number} */ n) => h("i", { style: `--n:${n};--x:${(n * 37) % 100}` });
  return h("div.confetti", { key: over.party, "aria-hidden": true }, Array.from({ length: 60 }, bit));
}

/** @type {(name: string, blob: Blob) => void} */
export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
