// #/settings, #/settings/notices, #/settings/tokens and #/settings/webhooks?place=ID
import { session } from "../lib/session.js";
import { signedIn } from "../lib/sign-in.js";
import { openAccount } from "./settings/account.js";
import { openChannels } from "./settings/channels.js";
import { settingsFrame } from "./settings/frame.js";
import { openTokens } from "./settings/tokens.js";
import { openWebhooks } from "./settings/webhooks.js";

/** @param {Page} page */
export function open(page) {
  const [part] = page.args;
  const cameToSignIn = !session.player && !part;
  page.title(session.player ? "Settings" : "Sign in");
  return signedIn("Your tables and campaigns are waiting.", async () => {
    if (cameToSignIn) {
      location.hash = /^#\/(settings|enter)/.test(session.cameFrom) ? "#/" : session.cameFrom;
      return () => "";
    }
    if (part === "notices") return settingsFrame("Notices", await openChannels(page));
    if (part === "tokens") return settingsFrame("Tokens", await openTokens());
    if (part === "webhooks") return settingsFrame("Webhooks", await openWebhooks(page));
    return settingsFrame("Account", await openAccount(page));
  });
}
