// The one page on screen, for the site and for /embed alike.
import { Problem } from "./api.js";
import { dialog } from "./dialog.js";
import { h, redraw } from "./dom.js";
import { embedding } from "./embedding.js";
import { clearFault } from "./faults.js";
import { exists, loadModule, loadStyles } from "./files.js";
import { connection } from "./live.js";
import { forgetAll } from "./memory.js";
import { explain, notices } from "./notices.js";
import { session } from "./session.js";
import { signInPage } from "./sign-in.js";
import { showPage } from "./tab.js";

const PRIVATE =
  "You are signed out, and this is only for its players. If you came by an invite, it may have been replaced.";

let leaving = new AbortController();
/** @type {() => Child} */
let content = () => null;

/** @param {string} heading @param {string} text */
function deadEnd(heading, text) {
  return h(
    "div.dead-end",
    h("h1", heading),
    h("p.muted", text),
    h("a.button", { href: "#/" }, "Back to the tables"),
  );
}

/** @param {string} name @param {Page} page */
export async function openPage(name, page) {
  if (!exists(`pages/${name}.js`)) return () => deadEnd("No such page", "The link may have been cut short.");
  /** @type {[PageModule, void]} */
  const [module] = await Promise.all([loadModule(`pages/${name}.js`), loadStyles(`pages/${name}.css`)]);
  return module.open(page);
}

/** Leaves the page on screen for another. @param {(page: Pick<Page, "signal" | "title">) => Promise<() => Child>} open */
export async function show(open) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  /** @type {Page["title"]} */
  const title = (text, table) => {
    if (!signal.aborted) showPage(text, table);
  };
  content = () => h("p.loading", { role: "status" }, "Lighting the candles…");
  forgetAll();
  clearFault();
  dialog.close();
  title("");
  redraw();
  const opened = await open({ signal, title }).catch((error) => {
    // To someone who is signed out, what is private looks like what does not exist.
    const maybeHers = error instanceof Problem && error.status === 404 && !session.player && !embedding;
    if (maybeHers) return () => signInPage(PRIVATE, () => show(open));
    const text = explain(error);
    return () => deadEnd("This door will not open", text);
  });
  if (signal.aborted) return;
  content = opened;
  scrollTo(0, 0);
  redraw();
}

/** The page, between whatever frames it. @param {string} word @param {Child} header @param {Child} footer */
export function stage(word, header, footer) {
  return [
    header,
    h("div", { role: "status" }, connection.lost && h("p.offline", "Out of touch. Reconnecting…")),
    h("main", { tabindex: -1, class: `page-${word}` }, content()),
    footer,
    // A modal dialog makes all else inert, so notices move into it.
    dialog.isOpen() ? dialog.render(notices()) : notices(),
  ];
}
