// #/campaign/ID?invite=…

import { actionButton, button, offered } from "../lib/actions.js";
import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { bind, field } from "../lib/fields.js";
import { catalogue, emblem, useWords } from "../lib/games.js";
import { lasting } from "../lib/memory.js";
import { everything } from "../lib/paging.js";
import { session } from "../lib/session.js";
import { loadAddress } from "../lib/sharing.js";
import { signedIn } from "../lib/sign-in.js";
import { matchList, tableList } from "../lib/table-list.js";
import { ours } from "../lib/wording.js";
import { counted, MEMBER_ROLES } from "../lib/words.js";
import { missed } from "../table/missed.js";
import { chatForm, chronicle } from "../table/story.js";
import { clocks } from "./campaign/clocks.js";
import { invitation } from "./campaign/joining.js";
import { library } from "./campaign/library.js";
import { members, standings } from "./campaign/members.js";
import { part } from "./campaign/part.js";
import { roster } from "./campaign/roster.js";
import { openCampaign } from "./campaign/store.js";

/** @typedef {import("./campaign/store.js").Campaign} Campaign */

const IN_MENU = ["set_my_name", "rename", "set_words", "new_invite", "abandon_table", "leave"].map(
  (verb) => `campaign.${verb}`,
);

const JUMPS = {
  Clocks: '[aria-label="Clocks"]',
  Roster: '[aria-label="Roster"]',
  Library: '[aria-label="Library"]',
  Standings: '[aria-label="Standings"]',
  Members: '[aria-label="Members"]',
  Story: ".story-scroll",
};

/** The router owns the hash, so this cannot be a link. @param {[string, string]} target */
function jump([label, selector]) {
  const onclick = () => {
    const section = /** @type {HTMLElement} */ (document.querySelector(selector));
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  };
  return h("button.quiet", { type: "button", onclick }, label);
}

/** @param {Campaign} campaign */
function menu(campaign) {
  const { view } = campaign;
  return [
    h(
      "div.row",
      offered(view, ...IN_MENU).map((action) => actionButton(campaign, action)),
    ),
    h(
      "p",
      h("a", { href: `#/settings/webhooks?place=${view.id}` }, "Send the story to Discord or a webhook"),
    ),
  ];
}

/** @param {Campaign} campaign @param {Api["GameInfo"][]} games */
function tables({ view, open, ended }, games) {
  const choice = (/** @type {Api["GameInfo"]} */ game) =>
    h(
      "li",
      h(
        "a",
        { href: `#/new/${game.id}?campaign=${view.id}` },
        emblem(game.id),
        h(
          "span.grow",
          h("strong", game.title),
          h("small", game.wordings.length ? ours(game.summary) : game.summary),
        ),
      ),
    );
  const barred = games.filter(({ id }) => view.practice_only.includes(id));
  const onclick = () =>
    dialog.open("Which game?", () => [
      h("ul.table-list", games.filter((game) => !barred.includes(game)).map(choice)),
      barred.map(({ title }) => h("p.muted", `Only a game master can set a table of ${title} here.`)),
    ]);
  return part(
    "Tables",
    button("Set a table", { class: "primary", onclick }),
    open.length ? tableList(open) : h("p.empty", "No table is open."),
    ended.length > 0 && [
      h(
        "div.spread",
        h("h3.eyebrow", "Lately ended"),
        h("a", { href: `#/history?campaign=${view.id}` }, "All its history"),
      ),
      matchList(ended),
    ],
  );
}

/** @param {Campaign} campaign @param {Action} action */
function chat(campaign, action) {
  /** @type {Fields} */
  const draft = lasting("message", { text: "", hidden: false });
  const hidden = Boolean(action.choices.hidden && draft.hidden);
  return chatForm(
    action,
    draft,
    hidden ? "Tell the game masters…" : "Say something…",
    h(
      "div",
      action.choices.hidden && field(action.choices.hidden, bind(draft, "hidden", { id: "chat-hidden" })),
    ),
    (text) => campaign.send({ ...action.command, text, hidden }),
  );
}

/** @param {Campaign} campaign @param {Api["GameInfo"][]} games */
function render(campaign, games) {
  const { view } = campaign;
  useWords(view.words);
  const notes = ["Campaign", counted(view.members.length, "member"), view.you && MEMBER_ROLES[view.you.role]];
  const showMenu = () => dialog.open("This campaign", () => menu(campaign));
  const chats = offered(view, "campaign.say").map((action) => chat(campaign, action));
  return h(
    "div.stack.campaign",
    h(
      "div.table-heading",
      h("img.emblem", { src: "web/art/quatrefoil.svg", alt: "" }),
      h("div.grow", h("p.eyebrow", notes.filter(Boolean).join(" · ")), h("h1", view.name)),
      h("button", { type: "button", onclick: showMenu }, "Campaign menu"),
    ),
    h("nav.jumps", { "aria-label": "In this campaign" }, Object.entries(JUMPS).map(jump)),
    h(
      "div.table-layout",
      h(
        "div.stack.parts",
        tables(campaign, games),
        clocks(campaign),
        roster(campaign),
        library(campaign),
        standings(campaign, games),
        members(campaign),
      ),
      h("div.table-side", chronicle(campaign.events, view.feed, chats, missed(view, campaign.events))),
    ),
  );
}

/** @param {Page} page */
export async function open({ args: [id = ""], query, signal, title }) {
  const invite = query.get("invite");
  if (invite) {
    const mine = session.player ? await everything("/v1/campaigns") : [];
    title("An invitation");
    if (!mine.some((campaign) => campaign.id === id)) return invitation(id, invite);
  }
  return signedIn("Only its members can see a campaign.", async () => {
    const [games, campaign] = await Promise.all([
      catalogue(),
      openCampaign(id, signal, (view) => title(view.name)),
      loadAddress(),
    ]);
    return () => render(campaign, games);
  });
}
