// #/replay/ID?seat=&n=&invite=
import { evidenceNotice } from "../evidence/panel.js";
import { Witness } from "../evidence/witness.js";
import { get } from "../lib/api.js";
import { diceCharts } from "../lib/dice-chart.js";
import { h } from "../lib/dom.js";
import { bind, field } from "../lib/fields.js";
import { catalogue, emblem } from "../lib/games.js";
import { downloadButton, fileName } from "../lib/handing.js";
import { remember } from "../lib/memory.js";
import { choiceOf } from "../lib/schema.js";
import { when } from "../lib/words.js";
import { seatList, statusBar } from "../table/seats.js";
import { story } from "../table/story.js";
import { listenForKeys, speed, transport, viewpoint } from "./replay/controls.js";
import { openProjector } from "./replay/projector.js";

/** @typedef {import("./replay/projector.js").Projector} Projector */

/** @param {Api["TableDice"]} rolled @param {Table} table */
function luck({ dice, seats }, table) {
  /** @type {Fields} */
  const chosen = remember("dice", {});
  const names = seats.map(({ seat }) => [
    seat,
    table.final?.seats.find((other) => other.seat === seat)?.name,
  ]);
  return h(
    "section.panel.stack",
    h(
      "div.spread",
      h("h2", "The dice against fair odds"),
      seats.length > 1 &&
        field(choiceOf("Rolled by", names), bind(chosen, "roller", { blank: "Everyone", menu: true })),
    ),
    diceCharts(seats.find(({ seat }) => seat === chosen.roller)?.dice ?? dice),
  );
}

/** @param {Projector} projector @param {boolean} ended @param {Witness} witness */
function keepsakes({ match, path, invite, position }, ended, witness) {
  const file = fileName(match.name);
  const { seat } = position();
  const reader = match.seats.find((one) => one.seat === seat)?.name ?? "a spectator";
  const transcript = (/** @type {string} */ label, /** @type {string} */ name, /** @type {Fields} */ query) =>
    downloadButton(label, `${name}.md`, `${path}/transcript`, { invite, ...query });
  return h(
    "section.panel.stack",
    h("h2", "Keep this game"),
    h("p", `The transcript tells the story as text, as ${reader} saw it.`),
    h(
      "div.row",
      transcript("Download the transcript", `${file}-${fileName(reader)}`, { seat }),
      match.secrets_open && transcript("Download every seat’s story", file, {}),
    ),
    ended && [
      h(
        "p",
        "The record is signed by this server. With it, ",
        h("code", "vespers verify"),
        " checks offline that it is a legal game. Only a player’s evidence shows that it is the one played.",
      ),
      h("div", downloadButton("Download the record", `${file}.json`, `${path}/record`, { invite })),
    ],
    evidenceNotice(witness),
  );
}

/** @param {Page} page */
export async function open({ args: [id = ""], query, signal, title }) {
  const [games, projector] = await Promise.all([catalogue(), openProjector(id, query, signal)]);
  const { match, game, path, invite } = projector;
  const [rolled, witness] = await Promise.all([get(`${path}/dice`, { invite }), Witness.open(match, invite)]);
  witness.review();
  const ended = match.status === "finished" || match.status === "abandoned";
  const gameTitle = games.find(({ id }) => id === match.game)?.title;
  const tableLink = `#/table/${match.id}${invite ? `?invite=${invite}` : ""}`;
  const sealed = ended ? "the game master opens her secrets" : "the game has ended";
  title(`Replay · ${match.name}`);
  listenForKeys(projector, signal);

  return () => {
    const table = projector.table();
    const { view, events } = table;
    // A game calls the seat on screen “you”, so no other seat may be.
    const ownSeat = view.you?.seat === match.you?.seat;
    const begun = events.some((event) => event.type === "table.started");
    const notes = [
      "Replay",
      match.name !== gameTitle && gameTitle,
      when(events[0].at),
      match.seeded && "Practice dice",
    ];
    return h(
      "div.stack.replay",
      { "data-status": view.status, "data-cursor": view.cursor, "data-feed": view.feed },
      h(
        "div.table-heading",
        emblem(match.game),
        h("div.grow", h("p.eyebrow", notes.filter(Boolean).join(" · ")), h("h1", match.name)),
        h("div.choices", viewpoint(projector), speed(projector)),
      ),
      !match.secrets_open &&
        begun &&
        h(
          "p.callout",
          `Other seats stay closed until ${sealed} `,
          h("a", { href: tableLink }, "at the table"),
          ".",
        ),
      transport(projector, events.at(-1)),
      h(
        "div.table-layout",
        h(
          "div.stack",
          { class: `game-${view.game}`, tabindex: -1 },
          statusBar({ ...view, you: null, deadline: null }),
          begun ? game.render(table) : h("p.empty", "The game had not begun."),
        ),
        h("div.table-side", seatList(ownSeat ? view : { ...view, you: null }), story(table)),
      ),
      h("div.afterwards", luck(rolled, table), keepsakes(projector, ended, witness)),
    );
  };
}
