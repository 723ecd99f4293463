// #/table/ID?invite=…
import { evidenceHint, evidenceNotice } from "../evidence/panel.js";
import { actionButton, offered } from "../lib/actions.js";
import { dialog } from "../lib/dialog.js";
import { h } from "../lib/dom.js";
import { catalogue, emblem } from "../lib/games.js";
import { loadAddress } from "../lib/sharing.js";
import { absences } from "../table/absence.js";
import { callTo, dock, raisedPane } from "../table/dock.js";
import { gathering, joining } from "../table/gathering.js";
import { menu, mustAnswerVote, PRESSING, votes } from "../table/managing.js";
import { seatList, statusBar } from "../table/seats.js";
import { rematch } from "../table/sitting.js";
import { openTable } from "../table/store.js";
import { story } from "../table/story.js";
import { noticesHint } from "../table/turn-notices.js";
import { mustAnswerUndo, takeBackButton, undoRequest } from "../table/undo.js";

/** @param {Page} page */
export async function open({ args, query, signal, title }) {
  const retitle = (/** @type {View} */ view) => title(view.name, { id: view.id, call: callTo(view) });
  const [games, { game, sit, witness, current }] = await Promise.all([
    catalogue(),
    openTable(args[0], query.get("invite") ?? undefined, signal, retitle),
    loadAddress(),
  ]);
  const info = /** @type {Api["GameInfo"]} */ (games.find(({ id }) => id === current().view.game));
  const showRules = () =>
    dialog.open(`How to play ${info.title}`, () =>
      h("div.prose", game.help(info), h("p.hint", `A game by ${info.author}.`)),
    );
  const showMenu = () => dialog.open("This table", () => menu(current(), info));

  return () => {
    const table = current();
    const { view } = table;
    const waiting = view.status === "lobby";
    const replay = `#/replay/${view.id}${table.invite ? `?invite=${table.invite}` : ""}`;
    const controls = [
      offered(view, ...PRESSING).map((action) =>
        actionButton(table, action, { class: { primary: action.type !== "table.decline" } }),
      ),
      takeBackButton(table),
      rematch(table),
      ["finished", "abandoned"].includes(view.status) && h("a.button", { href: replay }, "Watch the replay"),
      // On a phone the bar stays in view wherever she has scrolled to.
      mustAnswerVote(view) && votes(table),
      mustAnswerUndo(view) && undoRequest(table),
    ];
    return h(
      "div.stack",
      { "data-status": view.status, "data-cursor": view.cursor },
      heading(view, info, [
        h("button", { type: "button", onclick: showRules }, "Rules"),
        h("button", { type: "button", onclick: showMenu }, "Table menu"),
      ]),
      statusBar(view, controls),
      evidenceNotice(witness),
      absences(table),
      !mustAnswerVote(view) && votes(table),
      !mustAnswerUndo(view) && undoRequest(table),
      h(
        "div.table-layout",
        h(
          "div.stack",
          { class: `game-${view.game}`, tabindex: -1 },
          joining(table, info, game, sit),
          waiting ? [gathering(table, info), game.lobby(table)] : game.render(table),
        ),
        h(
          "div.table-side",
          !waiting && seatList(view),
          story(table, raisedPane()),
          noticesHint(view),
          evidenceHint(witness),
        ),
      ),
      dock(table),
    );
  };
}

/** @param {View} view @param {Api["GameInfo"]} info @param {Child} buttons */
function heading(view, info, buttons) {
  const notes = [
    view.name !== info.title && info.title,
    view.visibility === "public" ? "Public table" : "Private table",
    view.seeded && "Practice dice",
    !view.you && view.status !== "lobby" && "You are watching",
  ];
  return h(
    "div.table-heading",
    emblem(view.game),
    h("div.grow", h("p.eyebrow", notes.filter(Boolean).join(" · ")), h("h1", view.name)),
    h(
      "div.row",
      view.campaign && h("a.button", { href: `#/campaign/${view.campaign}` }, "Campaign"),
      buttons,
    ),
  );
}
