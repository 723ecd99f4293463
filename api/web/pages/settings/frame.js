import { h } from "../../lib/dom.js";
import { loadStyles } from "../../lib/files.js";

await loadStyles("pages/settings.css");

const PARTS = {
  Account: "#/settings",
  Notices: "#/settings/notices",
  Tokens: "#/settings/tokens",
  Pairing: "#/pair",
  Webhooks: "#/settings/webhooks",
};

/** @param {keyof PARTS} current @param {() => Child} content */
export function settingsFrame(current, content) {
  const links = Object.entries(PARTS).map(([label, href]) =>
    h("a", { href, "aria-current": label === current && "page" }, label),
  );
  return () =>
    h(
      "div.settings",
      h("h1", "Settings"),
      h("nav", { "aria-label": "Settings" }, links),
      h("div.stack", { tabindex: -1 }, content()),
    );
}

/** @param {string} heading @param {Child} about @param {Child[]} children */
export const section = (heading, about, ...children) =>
  h(
    "section.panel.stack",
    { "aria-label": heading },
    h("div", h("h2", heading), h("p.muted.about", about)),
    children,
  );
