// #/maps/GAME?campaign=ID : a game's own page for making and keeping maps.
import { Problem } from "../lib/api.js";
import { exists, loadModule } from "../lib/files.js";
import { loadGame } from "../lib/games.js";

/** @param {Page} page */
export async function open(page) {
  const [game] = page.args;
  const path = `games/${game}/maps/page.js`;
  if (!exists(path)) throw new Problem(404, "no-map", "That game is played without a map.");
  /** @type {[PageModule, Game]} */
  const [own] = await Promise.all([loadModule(path), loadGame(game)]);
  return own.open(page);
}
