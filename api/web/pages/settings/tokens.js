// Every way into the account: browsers, minted tokens and paired programs.
import { askFirst, button, form } from "../../lib/actions.js";
import { post, request } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { bind, field } from "../../lib/fields.js";
import { showOnce } from "../../lib/handing.js";
import { act } from "../../lib/notices.js";
import { everything } from "../../lib/paging.js";
import { LIFETIME, myPlaces, placeChoice, placeName, scopeOf } from "../../lib/places.js";
import { when } from "../../lib/words.js";
import { sessionName } from "./devices.js";
import { section } from "./frame.js";

export async function openTokens() {
  let [tokens, places] = await Promise.all([everything("/v1/tokens"), myPlaces()]);
  /** @type {Fields} */
  let draft = {};

  async function mint() {
    const { place, ...limits } = draft;
    const { token, ...minted } = await post("/v1/tokens", { ...limits, ...scopeOf(places, place) });
    [tokens, draft] = [[minted, ...tokens], {}];
    showOnce("Token", token, "Whoever holds it acts as you, within its limits.");
  }

  /** @param {Api["TokenInfo"]} token */
  function entry(token) {
    const name = token.manages_account ? sessionName(token) : (token.label ?? "Unnamed token");
    const powers = token.manages_account
      ? ["Manages the account"]
      : [token.read_only ? "Watches only" : "Plays as you", placeName(places, token)];
    const life = token.expires_at ? `ends ${when(token.expires_at)}` : "never ends";
    const revoke = () =>
      askFirst("Revoke the token", `“${name}” stops working at once.`, async () => {
        await request("DELETE", `/v1/tokens/${token.id}`);
        tokens = tokens.filter((other) => other !== token);
      });
    return h(
      "li",
      { key: token.id },
      h(
        "div.grow",
        h("strong", name),
        h("p", powers.join(" · ")),
        h("small", `Made ${when(token.created_at)}, ${life}`),
      ),
      token.current
        ? h("span.badge.good", "This browser")
        : button("Revoke", { "aria-label": `Revoke ${name}`, onclick: revoke }),
    );
  }

  return () => [
    section("Tokens", "Each browser and program that can act as you.", h("ul.entries", tokens.map(entry))),
    section(
      "A new token",
      "For a script, a bot or a stream overlay. It can never manage your account.",
      form(
        () => act(mint),
        {},
        field({ title: "What it is for", type: "string", maxLength: 60 }, bind(draft, "label")),
        h(
          "div.pair-of",
          field(placeChoice("Works at", places), bind(draft, "place", { blank: "Everywhere", menu: true })),
          field(LIFETIME, bind(draft, "expires_in_seconds", { blank: "Until I revoke it" })),
        ),
        field({ title: "It may only watch", type: "boolean" }, bind(draft, "read_only")),
        h("div", button("Make the token", { class: "primary" })),
      ),
    ),
  ];
}
