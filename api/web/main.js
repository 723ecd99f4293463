// The site around every page, and the router: `#/word/…` opens pages/word.js.
import { watchAwaited } from "./lib/awaited.js";
import { h, mount } from "./lib/dom.js";
import { dropOthersDrafts } from "./lib/memory.js";
import { followNotifications, settlePush } from "./lib/push.js";
import { onSessionLost, session } from "./lib/session.js";
import { openPage, show, stage } from "./lib/stage.js";
import { storage } from "./lib/storage.js";

const LINKS = [
  { label: "Tables", href: "#/", words: ["lobby", "new", "table", "maps"] },
  { label: "Campaigns", href: "#/campaigns", words: ["campaigns", "campaign"] },
  { label: "History", href: "#/history", words: ["history", "replay"] },
  { label: "Settings", href: "#/settings", words: ["settings", "pair"] },
];

let word = "lobby";
let token = session.player?.token;
const watchAfresh = watchAwaited();

/** Every way of signing in or out draws the page, so this sees them all. */
function notePlayer() {
  if (token === session.player?.token) return;
  token = session.player?.token;
  watchAfresh();
  dropOthersDrafts();
  settlePush();
  // Pushes end with a session, so whoever comes next is offered them.
  storage.set("knows-notices", null);
}

function route() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [first, ...args] = path.split("/");
  word = first || "lobby";
  show((page) => openPage(word, { ...page, args, query: new URLSearchParams(query) }));
}

function site() {
  notePlayer();
  const links = LINKS.map(({ label, href, words }) =>
    h("a", { href, "aria-current": words.includes(word) && "page" }, label),
  );
  return stage(
    word,
    h(
      "header.masthead",
      h("a.brand", { href: "#/" }, h("img", { src: "web/art/icon.svg", alt: "" }), "Vespers"),
      h("nav", { "aria-label": "Main" }, links),
      session.player
        ? h("span.whoami", session.player.name)
        : h("a.whoami", { href: "#/settings" }, "Sign in"),
    ),
    h(
      "footer",
      "Every die here can be checked. ",
      h("a", { href: "#/evidence" }, "Your evidence"),
      " · ",
      h("a", { href: "docs" }, "Build on the API"),
    ),
  );
}

mount(/** @type {HTMLElement} */ (document.getElementById("app")), site);
addEventListener("hashchange", route);
onSessionLost(route);
followNotifications();
settlePush();
route();
