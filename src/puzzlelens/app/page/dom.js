// The page is drawn afresh from its state, and only what differs is changed. Text is never parsed as HTML.
const SVG = "http://www.w3.org/2000/svg";

/** An element, named as in CSS: "p.quiet". Its attributes, if it has any, come before its children.
 * @type {(name: string, ...rest: (Loose | Child)[]) => VNode} */
export function h(name, ...rest) {
  const [[tag, ...classes], first] = [name.split("."), /** @type {Loose} */ (rest[0])];
  const props = first?.constructor === Object && !first.tag ? first : {};
  const children = /** @type {Child[]} */ (rest.slice(props === first ? 1 : 0));
  return { tag, props: { ...props, class: [...classes, props.class].filter(Boolean).join(" ") || null }, children };
}

/** A child that is left out keeps its place, so that its siblings keep theirs. @type {(child: Child) => VNode[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  return [child && typeof child === "object" ? child : h("#text", { text: child === 0 ? "0" : child || "" })];
}

/** @type {WeakMap<Node, VNode[]>} */
const drawn = new WeakMap();

/** A new `key` makes a new element, and `ref` is given each new one. @type {(parent: Element, child: Child) => void} */
export function render(parent, child) {
  const [olds, news] = [drawn.get(parent) ?? [], nodes(child)];
  news.forEach((now, index) => {
    const old = olds[index];
    const kept = old?.tag === now.tag && old.props.key === now.props.key;
    const node = (kept && old.node) || create(now.tag, parent);
    if (!kept) old?.node ? parent.replaceChild(node, old.node) : parent.append(node);
    now.node = node;
    if (node instanceof Element) {
      update(node, kept ? old.props : {}, now.props);
      render(node, now.children);
      if (!kept) now.props.ref?.(node);
    } else if (!kept || old.props.text !== now.props.text) node.textContent = now.props.text;
  });
  for (const old of olds.slice(news.length)) if (old.node) parent.removeChild(old.node);
  drawn.set(parent, news);
}

/** @type {(tag: string, parent: Element) => Node} */
function create(tag, parent) {
  if (tag === "#text") return new Text();
  return tag === "svg" || parent.namespaceURI === SVG ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/** @type {(element: Element, old: Loose, now: Loose) => void} */
function update(element, old, now) {
  for (const name of Object.keys({ ...old, ...now })) {
    const value = now[name];
    if (value === old[name] || name === "key" || name === "ref") continue;
    if (/^(on|value$|checked$|selected$)/.test(name)) Object.assign(element, { [name]: value ?? null });
    else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

let due = false;
/** However often it is asked for, the page is drawn once, before the browser next paints. */
export function redraw() {
  if (!due) queueMicrotask(() => dispatchEvent(new Event("draw")));
  due = true;
}
addEventListener("draw", () => (due = false));
