// The server's games, and the folder in games/ that draws each.
import * as plainTable from "../table/plain.js";
import { get } from "./api.js";
import { h } from "./dom.js";
import { exists, loadModule, loadStyles } from "./files.js";
import { afterUndos } from "./struck.js";
import { useWording } from "./wording.js";

/** @type {Api["GameInfo"][] | undefined} */
let known;

/** @returns {Promise<Api["GameInfo"][]>} */
export async function catalogue() {
  known ??= (await get("/v1/games")).items;
  return known ?? [];
}

/** The page takes up a table's or a campaign's `words`. The catalogue must be loaded. @param {string} [words] */
export function useWords(words) {
  useWording(known?.flatMap((game) => game.wordings).find(({ id }) => id === words));
}

/** @param {string} id @returns {Promise<Game>} */
export async function loadGame(id) {
  const path = `games/${id}/index.js`;
  const [own] = await Promise.all([
    exists(path) && loadModule(path),
    loadStyles(`games/${id}/style.css`),
    catalogue(),
  ]);
  return { ...plainTable, ...own };
}

/** The game's stained glass window. @param {string} id */
export function emblem(id) {
  const path = `games/${id}/emblem.svg`;
  return h("img.emblem", { src: `web/${exists(path) ? path : "art/icon.svg"}`, alt: "" });
}

/**
 * What a game's `render` takes. Without `send` it is read-only, as for a replay.
 * @param {View} view @param {FeedEvent[]} events @param {Sender["send"]} [send] @returns {Table}
 */
export function tableOf(view, events, send) {
  useWords(view.words);
  const { struck, standing } = afterUndos(events);
  return {
    view: send ? view : { ...view, actions: [] },
    events: standing,
    story: events,
    struck,
    readOnly: !send,
    send: send ?? (async () => false),
    people: [...view.seats.flatMap((seat) => seat.player ?? []), ...view.spectators],
    name: (number) => view.seats.find(({ seat }) => seat === number)?.name ?? "Someone",
  };
}
