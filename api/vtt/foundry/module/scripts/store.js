// Settings hold nothing secret: even a client-scoped one can be copied to every player by another module.
import { SERVER } from "./server.js";

export const MODULE = "vespers";

export function registerStore() {
  for (const name of ["pairings", "posted"]) {
    game.settings.register(MODULE, name, { scope: "client", config: false, type: Object, default: {} });
  }
}

const read = (name, key) => game.settings.get(MODULE, name)[key];
const write = (name, key, value) =>
  game.settings.set(MODULE, name, { ...game.settings.get(MODULE, name), [key]: value });

// One browser's settings are shared by all the worlds and users that it signs in to.
export const here = () => `${SERVER} ${game.world.id}`;

export const savedCursor = (table) => read("posted", `${here()} ${table}`) ?? 0;
export const saveCursor = (table, n) => write("posted", `${here()} ${table}`, n);
