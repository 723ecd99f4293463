// The frame around every page, and the router: `#/word/…` opens pages/word.js.
import { dialog } from "./lib/dialog.js";
import { h, mount, redraw } from "./lib/dom.js";
import { exists, loadModule, loadStyles } from "./lib/files.js";
import { connection } from "./lib/live.js";
import { forgetAll } from "./lib/memory.js";
import { explain, notices } from "./lib/notices.js";
import { onSessionLost, session } from "./lib/session.js";

const LINKS = [
  { label: "Tables", href: "#/", words: ["lobby", "new", "table"] },
  { label: "Campaigns", href: "#/campaigns", words: ["campaigns", "campaign"] },
  { label: "History", href: "#/history", words: ["history", "replay"] },
  { label: "Settings", href: "#/settings", words: ["settings", "pair"] },
];

let leaving = new AbortController();
let word = "lobby";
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

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [first, ...args] = path.split("/");
  /** @param {string} text */
  const title = (text) => {
    if (!signal.aborted) document.title = text ? `${text} · Vespers` : "Vespers";
  };
  word = first || "lobby";
  content = () => h("p.loading", { role: "status" }, "Lighting the candles…");
  forgetAll();
  dialog.close();
  title("");
  redraw();
  const opened = await open(word, { args, query: new URLSearchParams(query), signal, title });
  if (signal.aborted) return;
  content = opened;
  scrollTo(0, 0);
  redraw();
}

/** @param {string} name @param {Page} page @returns {Promise<() => Child>} */
async function open(name, page) {
  if (!exists(`pages/${name}.js`)) return () => deadEnd("No such page", "The link may have been cut short.");
  try {
    /** @type {[PageModule, void]} */
    const [module] = await Promise.all([loadModule(`pages/${name}.js`), loadStyles(`pages/${name}.css`)]);
    return await module.open(page);
  } catch (error) {
    const text = explain(error);
    return () => deadEnd("This door will not open", text);
  }
}

function frame() {
  const links = LINKS.map(({ label, href, words }) =>
    h("a", { href, "aria-current": words.includes(word) && "page" }, label),
  );
  return [
    h(
      "header.masthead",
      h("a.brand", { href: "#/" }, h("img", { src: "web/art/icon.svg", alt: "" }), "Vespers"),
      h("nav", { "aria-label": "Main" }, links),
      session.player
        ? h("span.whoami", session.player.name)
        : h("a.whoami", { href: "#/settings" }, "Sign in"),
    ),
    h("div", { role: "status" }, connection.lost && h("p.offline", "Out of touch. Reconnecting…")),
    h("main", { tabindex: -1, class: `page-${word}` }, content()),
    h(
      "footer",
      "Every die here can be checked. ",
      h("a", { href: "#/evidence" }, "Your evidence"),
      " · ",
      h("a", { href: "docs" }, "Build on the API"),
    ),
    // A modal dialog makes all else inert, so notices move into it.
    dialog.isOpen() ? dialog.render(notices()) : notices(),
  ];
}

mount(/** @type {HTMLElement} */ (document.getElementById("app")), frame);
addEventListener("hashchange", route);
onSessionLost(route);
route();
