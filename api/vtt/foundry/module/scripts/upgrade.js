// Version 0.1.0 kept tokens in the setting `pairings`, which other modules may have copied to every player.
// They stay there only until they are revoked, since an erased token that still worked would be worse.
import { SERVER } from "./server.js";
import { here, MODULE } from "./store.js";

/** Keys are a server's address, a world and a user. */
const stored = () => Object.entries(game.settings.get(MODULE, "pairings")).filter(([, pairing]) => pairing?.token);
const isOurs = ([key]) => key.startsWith(`${SERVER} `);

/** Those of this server, for every world and user of this browser. The frame revokes them. */
export function oldTokens() {
  return stored()
    .filter(isOurs)
    .map(([, { token }]) => token);
}

export const eraseOldTokens = () => game.settings.set(MODULE, "pairings", {});

/** Says whether this user had a token here. A token of another address goes to that address alone, once. */
export function askToPairAgain() {
  const all = stored();
  for (const [key, { token }] of all.filter((entry) => !isOurs(entry))) {
    const options = { method: "DELETE", headers: { Authorization: `Bearer ${token}` } };
    const warn = () =>
      ui.notifications.warn("Vespers could not revoke an old token. Revoke “Foundry VTT” under Settings, Tokens.");
    fetch(`${key.split(" ")[0]}/v1/me/token`, options).then(({ ok, status }) => ok || status === 401 || warn(), warn);
  }
  if (!all.every(isOurs)) game.settings.set(MODULE, "pairings", Object.fromEntries(all.filter(isOurs)));
  if (!all.some(([key]) => key === `${here()} ${game.user.id}`)) return false;
  const text = "Vespers now keeps its token out of Foundry, and revokes the old one. Please pair again.";
  ui.notifications.warn(text, { permanent: true });
  return true;
}
