// The site's pages may scroll, focus and rewrite their address as they like. In a frame, the browser would
// carry those out to the host's page, which could then tell where a secret lies on screen. These keep them in.

/** @param {Element} element @returns {Element} The nearest box that scrolls, or else the page. */
function scrollerOf({ parentElement: box }) {
  if (!box || box === document.body) return document.documentElement;
  const scrolls = /auto|scroll/.test(getComputedStyle(box).overflowY) && box.scrollHeight > box.clientHeight;
  return scrolls ? box : scrollerOf(box);
}

/** @this {Element} @param {boolean | ScrollIntoViewOptions} [options] */
Element.prototype.scrollIntoView = function (options) {
  const nearest = typeof options === "object" && options.block === "nearest";
  const scroller = scrollerOf(this);
  const isPage = scroller === document.documentElement;
  const view = isPage ? { top: 0, bottom: innerHeight } : scroller.getBoundingClientRect();
  const { top, bottom } = this.getBoundingClientRect();
  /** @param {"Top" | "Bottom"} side */
  const gap = (side) =>
    (Number.parseFloat(getComputedStyle(scroller)[`scrollPadding${side}`]) || 0) +
    (Number.parseFloat(getComputedStyle(this)[`scrollMargin${side}`]) || 0);
  const [toTop, toBottom] = [top - view.top - gap("Top"), bottom - view.bottom + gap("Bottom")];
  scroller.scrollBy(0, nearest ? Math.min(toTop, Math.max(0, toBottom)) : toTop);
};

const { focus } = HTMLElement.prototype;
/** It also never takes the focus from the host. @this {HTMLElement} @param {FocusOptions} [options] */
HTMLElement.prototype.focus = function (options) {
  if (!document.hasFocus()) return;
  focus.call(this, { ...options, preventScroll: true });
  if (!options?.preventScroll) this.scrollIntoView({ block: "nearest" });
};

const replaceState = history.replaceState.bind(history);
const [href] = location.href.split("#");
/** The frame must load /embed again when it is reloaded, whatever a page has put in its address. */
export const restoreAddress = () => replaceState(null, "", href);
history.pushState = history.replaceState = restoreAddress;

// A host can add `#some-id` to the frame's address. If she had such a control, it would take the host's focus.
restoreAddress();
/** @type {EventTarget | undefined} */ (Reflect.get(window, "navigation"))?.addEventListener(
  "navigate",
  (/** @type {Fields} */ event) => {
    if (event.hashChange && !new URL(event.destination.url).hash.startsWith("#/")) event.preventDefault();
  },
);
