// #/pair and #/pair/CODE : letting a virtual tabletop act for the player.
import { button, form, warning } from "../lib/actions.js";
import { get, Problem, post, request } from "../lib/api.js";
import { countdown, syncClock } from "../lib/clock.js";
import { h } from "../lib/dom.js";
import { bind, field } from "../lib/fields.js";
import { act, explain } from "../lib/notices.js";
import { DAY, LIFETIME, myPlaces, placeChoice, scopeOf } from "../lib/places.js";
import { signedIn } from "../lib/sign-in.js";
import { section, settingsFrame } from "./settings/frame.js";

/** Only the letters count, whatever was typed between them. @param {string} code */
const pathOf = (code) => `/v1/pairings/${code.replace(/%[0-9a-f]{2}|[^a-z]/gi, "") || "-"}`;

/** @param {string} [refusal] */
function askForCode(refusal) {
  /** @type {Fields} */
  const draft = {};
  const submit = async () => {
    const { code } = await get(pathOf(draft.code));
    location.hash = `#/pair/${code}`;
  };
  return () =>
    section(
      "Pair a tabletop",
      "Foundry and other programs show a short code when they want to play for you. Type it here.",
      refusal && h("p.callout", refusal),
      form(
        () => act(submit),
        {},
        field(
          { title: "Pairing code", type: "string", maxLength: 20 },
          bind(draft, "code", { required: true, placeholder: "BCDF-GHJK" }),
        ),
        h("div", button("Continue", { class: "primary" })),
      ),
    );
}

/** @param {Api["PendingPairing"]} pairing */
async function askToApprove(pairing) {
  const [places] = await Promise.all([myPlaces(), syncClock()]);
  /** @type {Fields} */
  const draft = { place: places[0]?.id, read_only: pairing.read_only, expires_in_seconds: 90 * DAY };
  /** @type {Child} */
  let answered;
  const approve = async () => {
    const { place, ...limits } = draft;
    await post(`${pathOf(pairing.code)}/approval`, { ...limits, ...scopeOf(places, place) });
    answered = section("Paired", [
      `Go back to “${pairing.client}”, which will connect in a moment. You can end this at any time under `,
      h("a", { href: "#/settings/tokens" }, "Tokens"),
      ".",
    ]);
  };
  const refuse = async () => {
    await request("DELETE", pathOf(pairing.code));
    answered = section("Refused", "The code no longer works, and nothing was shared.");
  };
  const limits = () => [
    h(
      "div.pair-of",
      field(placeChoice("Works at", places), bind(draft, "place", { required: true, menu: true })),
      field(LIFETIME, bind(draft, "expires_in_seconds", { required: true })),
    ),
    pairing.read_only
      ? h("p.muted", "It asks only to watch.")
      : field({ title: "It may only watch", type: "boolean" }, bind(draft, "read_only")),
  ];
  return () =>
    answered ??
    section(
      "Pair a tabletop",
      [
        "A program that calls itself “",
        h("bdi", pairing.client),
        "” asks to act for you",
        pairing.origin && `, from ${pairing.origin}`,
        ".",
      ],
      h("p.pairing-code.parchment", pairing.code),
      warning(
        "Approve only if your own tabletop shows this very code. It will see your secrets where it works.",
      ),
      form(
        () => act(approve),
        {},
        places.length ? limits() : h("p.empty", "It needs a table or a campaign to work at. Join one first."),
        h(
          "div.row",
          places.length > 0 && button("Approve", { class: "primary" }),
          button("Refuse", { onclick: () => act(refuse) }),
          h("span.grow"),
          countdown(pairing.expires_at),
        ),
      ),
    );
}

/** @param {string | undefined} code */
async function openCode(code) {
  if (!code) return askForCode();
  try {
    return await askToApprove(await get(pathOf(code)));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return askForCode(explain(error));
  }
}

/** @param {Page} page */
export function open({ args, title }) {
  title("Pair a tabletop");
  return signedIn("A tabletop can only be paired with a player.", async () =>
    settingsFrame("Pairing", await openCode(args[0])),
  );
}
