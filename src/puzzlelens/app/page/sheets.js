// Sheets that slide over a screen, and the forms in them.
import { h, redraw } from "./dom.js";
import { action, button, over } from "./ui.js";

/** @type {(title: string, onclose: () => unknown, ...children: Child[]) => VNode} */
export function dialog(title, onclose, ...children) {
  const close = (/** @type {Loose} */ { target }) => target.closest("dialog").close();
  const ref = (/** @type {HTMLDialogElement} */ element) => element.showModal();
  const onclick = (/** @type {Loose} */ event) => void (event.target === event.currentTarget && close(event));
  const head = h("header.bar", h("h2", title), button("Close", close, { icon: "close", round: true }));
  const props = { key: title, ref, onclick, onclose: action(onclose), "aria-label": title };
  return h("dialog", props, h("div.stack", head, children));
}

/** @type {(title: string, view: () => Child, closed?: () => void) => void} */
export function openSheet(title, view, closed) {
  const sheet = () => dialog(title, () => [over.sheet === sheet && closeSheet(), closed?.()], view());
  over.sheet = sheet;
  redraw();
}

/** Closing it as a person would gives the focus back to what opened it. */
export function closeSheet() {
  over.sheet = undefined;
  /** @type {HTMLDialogElement | null} */ (document.querySelector("#app > dialog"))?.close();
  redraw();
}

/** A button of a sheet, which it closes. @type {typeof button} */
export const choice = (label, act, props) => button(label, (event) => Promise.all([closeSheet(), act(event)]), props);

/** @type {(question: string, detail: string, yes: string, act: () => unknown, ...others: Child[]) => void} */
export function confirmFirst(question, detail, yes, act, ...others) {
  openSheet(question, () => [h("p", detail), choice(yes, act, { class: "primary" }), others, choice("Cancel", () => {})]);
}

/** @type {(label: string, props: Loose, tag?: string, ...options: Child[]) => VNode} */
export const field = (label, props, tag = "input", ...options) =>
  h("label.field", h("span", label), h(tag, { autocomplete: "off", spellcheck: "false", ...props }, options));

/** One that is typed over, and taken as soon as it is left. @type {(label: string, take: (text: string) => unknown, props: Loose) => VNode} */
export const quickField = (label, take, props) =>
  field(label, { onchange: action(({ target }) => take(target.value)), onfocus: action(({ target }) => target.select()), ...props });

/** A form that says in place why it was refused. @type {(label: string, act: (values: Loose) => unknown, ...all: Child[]) => VNode} */
export function form(label, act, ...children) {
  const onsubmit = action(async (event) => {
    event.preventDefault();
    const [{ target }, said] = [event, event.target.querySelector(".refused")];
    [said.textContent, target.ariaBusy] = ["", true];
    try {
      await act(Object.fromEntries(new FormData(target)));
    } catch (error) {
      said.textContent = /** @type {Error} */ (error).message;
    }
    target.ariaBusy = false;
  });
  return h("form.stack", { onsubmit }, children, h("button.primary", label), h("p.refused", { role: "alert" }));
}

/** A sheet that is one form, and closes once that is taken. @type {(title: string, ...rest: Parameters<typeof form>) => void} */
export function openForm(title, label, act, ...children) {
  openSheet(title, () => form(label, (values) => Promise.resolve(act(values)).then(closeSheet), children));
}
