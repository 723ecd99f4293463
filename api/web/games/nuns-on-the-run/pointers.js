// Arrows at the edge of a zoomed board, toward the guards and goals that lie outside it.
import { h } from "../../lib/dom.js";
import { icon } from "./shapes.js";

/** Half a pointer's width, with its arrow, in pixels. */
const INSET = 27;

/** @param {Element} pane @param {number | string | undefined} space */
function offset(pane, space) {
  const target = pane.querySelector(space ? `[data-space="${space}"]` : "svg") ?? pane;
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  return [
    inner.x - outer.x + (inner.width - pane.clientWidth) / 2,
    inner.y - outer.y + (inner.height - pane.clientHeight) / 2,
  ];
}

/** @param {Element} node */
const paneOf = (node) => node.closest(".notr-board")?.querySelector(".notr-window");

/** Scrolls the window, and never the page, to a space or else the middle. @param {Element} node @param {number} [space] */
export function centre(node, space) {
  requestAnimationFrame(() => {
    const pane = paneOf(node);
    if (!pane) return;
    const [left, top] = offset(pane, space);
    pane.scrollBy({ left, top });
  });
}

/** Scrolling is too frequent to redraw the page for, so this moves the elements itself. @param {Element} pane @param {HTMLElement} layer */
function aim(pane, layer) {
  const [wide, tall] = [pane.clientWidth / 2, pane.clientHeight / 2];
  /** @type {number[][]} */
  const spots = [];
  for (const pointer of layer.querySelectorAll("button")) {
    const [dx, dy] = offset(pane, pointer.dataset.toward);
    pointer.hidden = Math.abs(dx) < wide && Math.abs(dy) < tall;
    if (pointer.hidden) continue;
    const [across, down] = [(wide - INSET) / Math.abs(dx), (tall - INSET) / Math.abs(dy)];
    let [x, y] = [dx, dy].map((length) => length * Math.min(across, down));
    // Two that would cover each other line up along the edge.
    const step = 2 * INSET * (-Math.sign(across < down ? y : x) || 1);
    while (spots.some(([otherX, otherY]) => Math.hypot(x - otherX, y - otherY) < 1.6 * INSET)) {
      [x, y] = across < down ? [x, y + step / 6] : [x + step / 6, y];
    }
    spots.push([x, y]);
    pointer.style.translate = `${wide + x}px ${tall + y}px`;
    pointer.style.setProperty("--notr-bearing", `${Math.atan2(dy - y, dx - x)}rad`);
  }
}

/** @param {import("./board.js").Mark[]} marks */
export function pointers(marks) {
  const watch = (/** @type {HTMLElement} */ layer) => {
    const pane = /** @type {Element} */ (paneOf(layer));
    const update = () => aim(pane, layer);
    pane.addEventListener("scroll", update, { passive: true });
    const sizes = new ResizeObserver(update);
    for (const part of [pane, ...pane.children]) sizes.observe(part);
    new MutationObserver(update).observe(layer, { childList: true });
  };
  return h(
    "div.notr-pointers",
    { mounted: watch },
    marks.map(({ about, space, shape }) =>
      h(
        "button.notr-pointer",
        {
          key: `${about} ${space}`,
          type: "button",
          "data-toward": space,
          onclick: (/** @type {Fields} */ event) => centre(event.target, space),
        },
        icon(shape),
        h("span.unseen", `Out of view. ${about}, on ${space}`),
      ),
    ),
  );
}
