// Describes the page with `h`, and patches the real one to match. Strings only ever become text.
// Elements that stay are left in place, which keeps focus, typing, scrolling and open <details>.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked"]);

/** @typedef {{node: Element | Text, shown?: VNode, slots: Map<string, Slot>}} Slot */

/**
 * `h("p.muted", {title: "…"}, "text", child)`; the props may be left out. They are attributes, but for:
 * `key`, which identifies an item of a list; `on…` handlers, after which the page is redrawn;
 * `class`, a string or `{name: boolean}`; `style`, an object; and `mounted(element)`, called once.
 * @param {string} selector @param {Props | Child} [first] @param {Child[]} rest @returns {VNode}
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = typeof first === "object" && first !== null && !Array.isArray(first) && !isNode(first);
  /** @type {Props} */
  const props = hasProps ? { ...first } : {};
  const extra = props.class || {};
  classes.push(...(typeof extra === "string" ? [extra] : Object.keys(extra).filter((name) => extra[name])));
  props.class = classes.join(" ") || null;
  return { tag, props, children: hasProps ? rest : [/** @type {Child} */ (first), ...rest] };
}

/** @param {object} value */
function isNode(value) {
  return "tag" in value && "children" in value;
}

/**
 * Names each child by its key or else its position, in which absent children count too.
 * @param {Child[]} children @param {string} path @param {Map<string, VNode | string>} named
 */
function flatten(children, path, named) {
  children.forEach((child, index) => {
    if (Array.isArray(child)) flatten(child, `${path}${index}.`, named);
    else if (typeof child === "string" || typeof child === "number") named.set(path + index, String(child));
    else if (child && child !== true) {
      const name = `${path}${child.tag}:${child.props.key ?? `@${index}`}`;
      named.set(named.has(name) ? `${name}@${index}` : name, child);
    }
  });
  return named;
}

/** @param {Element} parent @param {Map<string, Slot>} slots @param {Child[]} children */
function patchChildren(parent, slots, children) {
  const wanted = flatten(children, "", new Map());
  for (const [name, slot] of slots) {
    if (wanted.has(name)) continue;
    slot.node.remove();
    slots.delete(name);
  }
  let next = parent.firstChild;
  for (const [name, child] of wanted) {
    const known = slots.get(name);
    /** @type {Slot} */
    const slot = known ?? { node: create(parent, child), slots: new Map() };
    slots.set(name, slot);
    if (slot.node === next) next = next.nextSibling;
    else parent.insertBefore(slot.node, next);
    if (typeof child === "string") {
      if (slot.node.nodeValue !== child) slot.node.nodeValue = child;
    } else if (child !== slot.shown) {
      patchElement(slot, child);
      if (!known) child.props.mounted?.(slot.node);
    }
  }
}

/** @param {Element} parent @param {VNode | string} child */
function create(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  const drawn = child.tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/** @param {Slot} slot @param {VNode} wanted */
function patchElement(slot, wanted) {
  const element = /** @type {HTMLElement & Fields} */ (slot.node);
  const before = slot.shown?.props ?? {};
  slot.shown = wanted;
  for (const name of Object.keys({ ...before, ...wanted.props })) {
    const value = wanted.props[name];
    if (name === "key" || name === "mounted" || PROPERTIES.has(name)) continue;
    if (name.startsWith("on")) element[name] = value ? redrawing(value) : null;
    else if (name === "style") setStyle(element, before.style ?? {}, value ?? {});
    else if (value !== before[name]) setAttribute(element, name, value);
  }
  patchChildren(element, slot.slots, wanted.children);
  // Last, because a <select> needs its options and a slider its bounds.
  const { value, checked } = wanted.props;
  if (checked !== undefined) element.checked = checked;
  if (value !== undefined && !holds(element, value)) element.value = value;
}

/** A number that is half typed, such as "-" or "1.0", is left alone. @param {Fields} input @param {unknown} value */
function holds(input, value) {
  if (input.tagName === "OPTION") return input.getAttribute("value") === String(value);
  if (input.type === "number" && input.value !== "" && value !== "") return Number(input.value) === value;
  return input.value === String(value);
}

/** @param {Element} element @param {string} name @param {unknown} value */
function setAttribute(element, name, value) {
  if (value === false || value === null || value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
}

/** @param {HTMLElement} element @param {Fields} before @param {Fields} after */
function setStyle(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) element.style.setProperty(name, after[name] ?? "");
}

/** @param {(event: Event) => unknown} handler */
function redrawing(handler) {
  return (/** @type {Event} */ event) => {
    const result = handler(event);
    // A field's handler holds the values of the last drawing, and the next input can come before a timer.
    if (event.type === "input") draw();
    else redraw();
    if (result instanceof Promise) result.finally(redraw);
  };
}

let draw = () => {};
let due = false;

/** Draws the page again, soon and once. Call it after changing state outside an event handler. */
export function redraw() {
  if (due) return;
  due = true;
  setTimeout(() => {
    due = false;
    draw();
  });
}

/** @param {HTMLElement} root @param {() => Child} describe */
export function mount(root, describe) {
  const slots = new Map();
  draw = () => {
    const focused = document.activeElement;
    const refuges = [...root.querySelectorAll('[tabindex="-1"]')].filter((area) => area.contains(focused));
    patchChildren(root, slots, [describe()]);
    // When the focused control goes, the keyboard stays in the area where it was.
    if (focused?.isConnected || document.activeElement !== document.body) return;
    const refuge = /** @type {HTMLElement | undefined} */ (refuges.findLast((area) => area.isConnected));
    refuge?.focus({ preventScroll: true });
  };
  root.addEventListener("click", ignoreSecondClick, true);
  redraw();
}

/** By the second click of a pair, the next decision's button may be under the pointer. @param {MouseEvent} event */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !(/** @type {Element} */ (event.target).closest("button:not([data-repeats])")))
    return;
  event.preventDefault();
  event.stopPropagation();
}
