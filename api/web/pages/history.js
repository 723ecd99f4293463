// #/history?game=&player=&campaign=&ending=&from=&to=
import { button } from "../lib/actions.js";
import { get, Problem } from "../lib/api.js";
import { bookmark } from "../lib/bookmark.js";
import { diceCharts } from "../lib/dice-chart.js";
import { h } from "../lib/dom.js";
import { field } from "../lib/fields.js";
import { catalogue } from "../lib/games.js";
import { serially } from "../lib/live.js";
import { explain, notify } from "../lib/notices.js";
import { everything, moreButton, paged } from "../lib/paging.js";
import { choiceOf } from "../lib/schema.js";
import { session } from "../lib/session.js";
import { matchList } from "../lib/table-list.js";
import { counted } from "../lib/words.js";

/** @type {Record<string, {label: string, ofAnyone?: string, query: Fields}>} */
const ENDINGS = {
  finished: { label: "Finished", query: { status: "finished" } },
  won: { label: "Won", ofAnyone: "Someone won", query: { status: "finished", won: true } },
  lost: { label: "Lost", ofAnyone: "Nobody won", query: { status: "finished", won: false } },
  abandoned: { label: "Abandoned", query: { status: "abandoned" } },
};
const FILTERS = ["game", "player", "campaign", "ending", "from", "to"];

/** Midnight here, `later` days after `day`. A year that is half typed gives nothing. @param {string | undefined} day */
function midnight(day, later = 0) {
  if (!day || !/^(19|[2-8]\d)\d\d-/.test(day)) return undefined;
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + later);
  return time.toJSON();
}

/** A deleted player's matches stay, but nobody counts her dice. @param {unknown} error */
function ifDeleted(error) {
  if (!(error instanceof Problem && error.status === 404)) throw error;
}

/** @param {Fields} filter */
async function search({ game, player, campaign, ending, from, to }) {
  const dates = { since: midnight(from), until: midnight(to, 1) };
  const roller = player ?? session.player?.id;
  const [matches, dice] = await Promise.all([
    paged("/v1/history", { game, player, campaign, ...dates, ...ENDINGS[ending]?.query, limit: 20 }),
    roller && get(`/v1/players/${encodeURIComponent(roller)}/dice`, { game, campaign }).catch(ifDeleted),
  ]);
  return { matches, dice };
}

/** @param {Api["PlayerDice"]} rolled @param {string | undefined} name */
function luck({ player, tables, dice }, name) {
  return h(
    "section.panel.stack",
    h(
      "div",
      h("h2", player === session.player?.id ? "Your dice" : `${name ?? "That player"}’s dice`),
      h("small", `From ${counted(tables, "table")} of any date. Practice does not count.`),
    ),
    diceCharts(dice),
  );
}

/** @param {Page} page */
export async function open({ query, signal, title }) {
  title("History");
  /** @type {Fields} */
  let filter = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) || undefined]));
  let [games, campaigns, found] = await Promise.all([
    catalogue(),
    session.player ? everything("/v1/campaigns") : [],
    search(filter),
  ]);
  // The API has no directory of players, so the choice is of those seen in any result so far.
  const people = new Map(session.player ? [[session.player.id, "Me"]] : []);
  const refresh = serially(async () => {
    found = await search(filter);
  });
  const change = (/** @type {Fields} */ next) => {
    filter = next;
    bookmark(filter, signal);
    refresh().catch((error) => notify(explain(error)));
  };
  /** @param {string} name @param {JsonSchema} schema @param {string} [blank] */
  const control = (name, schema, blank) =>
    field(schema, {
      id: name,
      value: filter[name],
      set: (value) => change({ ...filter, [name]: value }),
      blank,
      menu: true,
    });

  const filters = () =>
    h(
      "div.panel.filters",
      { role: "search" },
      control(
        "game",
        choiceOf(
          "Game",
          games.map(({ id, title }) => [id, title]),
        ),
        "Any game",
      ),
      control("player", choiceOf("Played by", [...people]), "Anyone"),
      campaigns.length > 0 &&
        control(
          "campaign",
          choiceOf(
            "Campaign",
            campaigns.map(({ id, name }) => [id, name]),
          ),
          "Any or none",
        ),
      control(
        "ending",
        choiceOf(
          "Ending",
          Object.entries(ENDINGS).map(([name, { label, ofAnyone }]) => [
            name,
            (!filter.player && ofAnyone) || label,
          ]),
        ),
        "Any ending",
      ),
      h(
        "div.dates",
        control("from", { title: "From", type: "string", format: "date" }),
        control("to", { title: "To", type: "string", format: "date" }),
      ),
    );

  return () => {
    const { matches, dice } = found;
    for (const { player } of matches.items.flatMap((match) => match.seats)) {
      if (player?.name && !people.has(player.id)) people.set(player.id, player.name);
    }
    if (filter.player && !dice && !people.has(filter.player)) people.set(filter.player, "A former player");
    const filtered = Object.values(filter).some(Boolean);
    const count = `${counted(matches.items.length, "match", "matches")}${matches.next ? " so far" : ""}`;
    return h(
      "div.column.stack",
      h(
        "div.page-heading",
        h("h1", "History"),
        h("p", "Every ended game that you may see. Open one to watch it again."),
      ),
      filters(),
      h(
        "div",
        { class: { "with-aside": dice } },
        h(
          "div.stack.found",
          { tabindex: -1 },
          h(
            "div.spread",
            h("p.eyebrow", { role: "status" }, count),
            filtered && button("Clear the search", { class: "quiet", onclick: () => change({}) }),
          ),
          matches.items.length
            ? matchList(matches.items)
            : h(
                "p.empty",
                filtered
                  ? "No match fits that search."
                  : "Nothing has ended yet. Finish a game, and it is kept here.",
              ),
          moreButton(matches, "Show older matches"),
        ),
        dice && luck(dice, people.get(dice.player)),
      ),
    );
  };
}
