// Who is in the campaign, and how they stand.
import { actionButton, button, warning } from "../../lib/actions.js";
import { dialog } from "../../lib/dialog.js";
import { h } from "../../lib/dom.js";
import { sharedLink } from "../../lib/sharing.js";
import { MEMBER_ROLES } from "../../lib/words.js";
import { part } from "./part.js";
import { offeredFor } from "./store.js";

/** @typedef {import("./store.js").Campaign} Campaign */

/** Asks again before a command that gives the campaign away. @param {Campaign} campaign @param {string} name @returns {Sender} */
function carefully(campaign, name) {
  const send = async (/** @type {Fields} */ command) => {
    if (command.role !== "owner") return campaign.send(command);
    const onclick = async () => (await campaign.send(command)) && dialog.close();
    dialog.open("Give the campaign away", () => [
      warning(`${name} becomes its owner, and you a game master. Only she could give it back.`),
      h("div", button(`Give it to ${name}`, { class: "danger", onclick })),
    ]);
    return false;
  };
  return { send };
}

/** @param {Campaign} campaign @param {Api["CampaignMember"]} member */
function entry(campaign, { player, name, role }) {
  const notes = [
    MEMBER_ROLES[role],
    player.id === campaign.view.you?.player.id ? "You" : player.name !== name && player.name,
  ];
  const control = (/** @type {string} */ verb, /** @type {string} */ label, /** @type {string} */ title) =>
    offeredFor(campaign, verb, "player", player.id).map((action) =>
      actionButton(
        carefully(campaign, name),
        { ...action, label: title },
        { label, class: "quiet", "aria-label": title },
      ),
    );
  return h(
    "li",
    { key: player.id },
    h("span.niche", { "aria-hidden": true }, [...name.trim()][0]),
    h("div.grow", h("strong", name), h("small", notes.filter(Boolean).join(" · "))),
    h(
      "div.row",
      control("set_role", "Change role", `Change role of ${name}`),
      control("remove_member", "Remove", `Remove ${name}`),
    ),
  );
}

/** @param {Campaign} campaign */
export function members(campaign) {
  const { id, invite, members } = campaign.view;
  const link = `#/campaign/${id}?invite=${invite}`;
  return part(
    "Members",
    null,
    h(
      "div.panel.stack",
      invite &&
        sharedLink("invite-link", "Invite link", link, "Anyone with it can join. Only game masters see it."),
      h(
        "ul.entries.members",
        members.map((member) => entry(campaign, member)),
      ),
    ),
  );
}

/** @param {Api["GameInfo"]} game @param {Api["Standing"][]} rows */
function ledger(game, rows) {
  const row = (/** @type {Api["Standing"]} */ { rank, name, member, won, played }) =>
    h(
      "tr",
      h("td", rank),
      h("th", { scope: "row" }, name, !member && h("span.muted", " (left)")),
      h("td", won),
      h("td", played),
    );
  const headings = ["Rank", "Member", "Won", "Played"].map((text) => h("th", { scope: "col" }, text));
  return (
    rows.length > 0 &&
    h(
      "div.panel",
      h("table.ledger", h("caption", game.title), h("thead", h("tr", headings)), h("tbody", rows.map(row))),
    )
  );
}

/** @param {Campaign} campaign @param {Api["GameInfo"][]} games */
export function standings({ standings }, games) {
  const ledgers = games.map((game) =>
    ledger(
      game,
      standings.filter((row) => row.game === game.id),
    ),
  );
  return part(
    "Standings",
    null,
    standings.length ? h("div.cards", ledgers) : h("p.empty", "Finish a game to be ranked."),
  );
}
