// #/new/GAME?campaign=ID : setting a table.

import { button, form } from "../lib/actions.js";
import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { bind, field } from "../lib/fields.js";
import { catalogue, emblem, loadGame, useWords } from "../lib/games.js";
import { ensurePlayer, newcomerFields } from "../lib/newcomer.js";
import { act } from "../lib/notices.js";
import { session } from "../lib/session.js";
import { ours } from "../lib/wording.js";
import { capital, duration, humane } from "../lib/words.js";
import { goAndSit } from "../table/sitting.js";
import { NOTICE } from "../table/terms.js";

const VISIBILITY = {
  title: "Who may join",
  oneOf: [
    { const: "private", title: "Those I invite" },
    { const: "public", title: "Anyone" },
  ],
};
const PACE = {
  title: "How will you play?",
  oneOf: [
    { const: NOTICE.live, title: "Live, all at once" },
    { const: NOTICE.byPost, title: "By post, or over several evenings" },
  ],
};
const STORY_NAME = { title: "Name in the story", type: "string", maxLength: 60 };
const TURN = {
  title: "Time for each turn",
  oneOf: [
    { const: 30, title: "30 seconds" },
    { const: 60, title: "1 minute" },
    { const: 120, title: "2 minutes" },
    { const: 300, title: "5 minutes" },
    { const: 3600, title: "1 hour" },
    { const: 86400, title: "1 day" },
    { const: 604800, title: "1 week" },
  ],
};
const SEED = {
  title: "Practice phrase",
  type: "string",
  maxLength: 200,
  description: "The same phrase always gives the same dice, so the game counts for nothing.",
};

/** @param {Api["GameInfo"]} info */
const wordsOf = ({ wordings }) => ({
  title: "Words",
  oneOf: [
    { const: "default", title: "The default words" },
    ...wordings.map(({ id, title }) => ({ const: id, title: capital(title) })),
  ],
  description: wordings.map(({ title, examples }) => `${capital(title)} are ${examples}.`).join(" "),
});

/** With its options described in the chosen words. @param {Api["GameInfo"]} info */
function worded(info) {
  /** @type {JsonSchema} */
  const options = structuredClone(info.options);
  for (const option of Object.values(options.properties ?? {}))
    option.description &&= ours(option.description);
  return { ...info, options };
}

/** @type {{table: Fields, seat: Fields} | undefined} */
let draft;

/** Editing a map is part of setting the table, so she comes back to the form as she left it. @param {Api["GameInfo"]} info @param {string} [campaign] */
function draftFor(info, campaign) {
  const isSame = draft?.table.game === info.id && draft.table.campaign === campaign;
  if (draft && isSame && session.cameFrom.startsWith("#/maps/")) return draft;
  draft = {
    table: {
      game: info.id,
      visibility: "private",
      campaign,
      notice_seconds: campaign ? NOTICE.byPost : NOTICE.live,
      options: {},
    },
    seat: { role: info.roles[0].id },
  };
  return draft;
}

/** @param {Page} page */
export async function open({ args, query, title }) {
  const games = await catalogue();
  const info = games.find(({ id }) => id === args[0]) ?? games[0];
  const game = await loadGame(info.id);
  const { table, seat } = draftFor(info, query.get("campaign") ?? undefined);
  if (info.wordings.length)
    table.words ??= table.campaign
      ? (await get(`/v1/campaigns/${encodeURIComponent(table.campaign)}`)).words
      : "default";
  const seats = () => {
    useWords(table.words);
    const roles = info.roles.map(({ id }) => ({ const: id, title: humane(id) }));
    return { title: "Your seat", oneOf: [...roles, { const: null, title: "None: I only host" }] };
  };
  const pace = () => ({
    ...PACE,
    description: `A player who goes quiet has ${duration(table.notice_seconds)} to answer before the others may play on or pass her seat on. You have as long to refuse a vote.`,
  });
  const turn = () => ({ ...TURN, description: table.turn_seconds && info.missed_turn });
  const create = () =>
    act(async () => {
      await ensurePlayer();
      await goAndSit(await post("/v1/tables", table), seat.role ? seat : undefined);
    });
  title("Set a table");

  return () =>
    h(
      "div.narrow.stack",
      h(
        "div.table-heading",
        emblem(info.id),
        h(
          "div.grow",
          h("p.eyebrow", info.title, table.campaign && " · In your campaign"),
          h("h1", "Set a table"),
        ),
      ),
      form(
        create,
        { class: "panel stack" },
        newcomerFields(),
        field(
          { title: "Table name", type: "string", maxLength: 60 },
          bind(table, "name", { placeholder: info.title }),
        ),
        field(VISIBILITY, bind(table, "visibility", { required: true })),
        field(pace(), bind(table, "notice_seconds", { required: true })),
        field(turn(), bind(table, "turn_seconds", { blank: "No limit" })),
        info.wordings.length > 0 && field(wordsOf(info), bind(table, "words", { required: true })),
        field(seats(), bind(seat, "role", { required: true })),
        seat.role &&
          field(
            STORY_NAME,
            bind(seat, "name", {
              id: "seat-name",
              path: "seat.name",
              placeholder: "Leave blank to be given one",
            }),
          ),
        h(
          "details",
          h("summary", "More options"),
          h("div.stack", game.optionFields(table.options, worded(info)), field(SEED, bind(table, "seed"))),
        ),
        h(
          "div.row",
          button("Create the table", { class: "primary" }),
          h("a.button.quiet", { href: "#/" }, "Cancel"),
        ),
      ),
    );
}
