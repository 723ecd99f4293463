// A frame gets a token of its own: it shows a code, which the player approves on the site.
import { button } from "../lib/actions.js";
import { isPassing, Problem, post, request, sleep } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { embedding } from "../lib/embedding.js";
import { copyField } from "../lib/handing.js";
import { act, explain } from "../lib/notices.js";
import { session, signIn, signOut } from "../lib/session.js";
import { storage } from "../lib/storage.js";

/** The code is stored too, since a tabletop may reload the frame while she is away approving it. @returns {Api["StartedPairing"] | null} */
const offered = () => storage.get("offer");

/** What the player is asked to approve, and later finds among her tokens. */
function clientName() {
  const place = embedding?.parent ?? location.ancestorOrigins?.[0];
  const what = embedding?.watching ? "A shared screen" : "A table";
  return (place && URL.canParse(place) ? `${what} in ${new URL(place).host}` : what).slice(0, 60);
}

/** @param {Pick<Page, "signal" | "title">} page @param {() => void} paired */
export function askToPair({ signal, title }, paired) {
  let trouble = "";
  title("Pair");

  const withdraw = (why = "") => {
    storage.set("offer", null);
    trouble = why;
  };

  /** @param {Api["StartedPairing"]} offer */
  async function claim({ secret }) {
    try {
      /** @type {Api["PairingResult"]} */
      const { status, granted } = await post("/v1/pairing-claims", { secret });
      if (status === "denied") withdraw("The pairing was refused.");
      if (!granted) return;
      const { token, table, campaign, read_only } = granted;
      signIn({ id: "", name: "", token, pairing: { table, campaign, read_only } });
      withdraw();
      paired();
    } catch (error) {
      if (!isPassing(error) && offered()?.secret === secret) withdraw(explain(error));
    }
  }

  async function wait() {
    while (!signal.aborted) {
      const offer = offered();
      if (offer) await claim(offer).finally(redraw);
      await sleep(1000 * (offered()?.poll_seconds ?? 1));
    }
  }

  const start = async () => {
    trouble = "";
    storage.set(
      "offer",
      await post("/v1/pairings", { client: clientName(), read_only: embedding?.watching }),
    );
  };

  /** @param {Api["StartedPairing"]} offer */
  const waiting = ({ code, approve_url }) => [
    h("p.frame-code.parchment", code),
    h("a.button.primary", { href: approve_url }, "Approve this code in Vespers"),
    copyField(
      "approval",
      "Approval address",
      approve_url,
      `If no tab opens, go to ${approve_url} where you play Vespers.`,
    ),
    h("div", button("Cancel", { class: "quiet", onclick: () => withdraw() })),
  ];
  const invitation = () => [
    h(
      "p",
      embedding?.watching
        ? "Pair this screen with one table or campaign. It shows only what a spectator sees."
        : "Join your table or campaign in Vespers, and then pair this frame with it to play here.",
    ),
    trouble && h("p.callout", { role: "alert" }, trouble),
    h(
      "div.row",
      button("Pair", { class: "primary", onclick: () => act(start) }),
      h("a.button", { href: "./" }, "Open Vespers"),
    ),
  ];

  wait();
  return () => {
    const offer = offered();
    return h("div.narrow.stack", h("h1", "Pair with Vespers"), offer ? waiting(offer) : invitation());
  };
}

/** A token that has already ended needs no revoking. @param {string | undefined} token */
export async function revoke(token) {
  try {
    await request("DELETE", "/v1/me/token", { token });
  } catch (error) {
    if (!(error instanceof Problem && error.status === 401)) throw error;
  }
}

export async function unpair() {
  await revoke(session.player?.token);
  signOut();
}
