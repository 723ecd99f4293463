// Where she is signed in, and the link that signs her in on one more device.
import { button } from "../../lib/actions.js";
import { get, post, request, sleep } from "../../lib/api.js";
import { countdown, secondsUntil, syncClock } from "../../lib/clock.js";
import { h, redraw } from "../../lib/dom.js";
import { act, notify } from "../../lib/notices.js";
import { everything } from "../../lib/paging.js";
import { writtenCode } from "../../lib/recovery-code.js";
import { isReachable, loadAddress, reachable, sharedLink } from "../../lib/sharing.js";
import { listed } from "../../lib/words.js";
import { section } from "./frame.js";

const LOOK_EVERY_MS = 3000;

/** @param {Api["TokenInfo"]} token */
export function sessionName({ label, device }) {
  // Release 0.1.0 gave every browser this label.
  if (!label || label === "A browser") return device ?? "A browser";
  return device ? `${label} (${device})` : label;
}

/** @param {Api["TokenInfo"][]} tokens */
const sessionsAmong = (tokens) => tokens.filter((token) => token.manages_account);

/** @param {AbortSignal} signal */
export async function openDevices(signal) {
  const sessions = sessionsAmong(await everything("/v1/tokens"));
  /** @type {Api["DeviceLink"] | null} */
  let link = null;

  /** Takes the link off the screen when a device has signed in. @param {Api["DeviceLink"]} shown */
  async function watch(shown) {
    const waiting = () => link === shown && !signal.aborted && secondsUntil(shown.expires_at) > 0;
    for (await sleep(LOOK_EVERY_MS); waiting(); await sleep(LOOK_EVERY_MS)) {
      const page = await get("/v1/tokens", { limit: 5 }).catch(() => null);
      const [newest] = sessionsAmong(page?.items ?? []);
      if (!waiting() || !newest || sessions.some(({ id }) => id === newest.id)) continue;
      sessions.unshift(newest);
      notify(`${sessionName(newest)} has signed in.`, true);
      // It may have come in some other way, and a link that is off the screen must not work.
      await withdraw().catch(() => {});
      redraw();
    }
  }

  async function make() {
    const [tokens] = await Promise.all([everything("/v1/tokens"), loadAddress(), syncClock()]);
    sessions.splice(0, sessions.length, ...sessionsAmong(tokens));
    /** @type {Api["DeviceLink"]} */
    const made = await post("/v1/me/device-link");
    link = made;
    watch(made);
  }

  async function withdraw() {
    await request("DELETE", "/v1/me/device-link");
    link = null;
  }

  /** @param {Api["DeviceLink"]} shown */
  const offer = ({ code, expires_at }) => [
    sharedLink(
      "device-link",
      "Sign-in link",
      `#/enter/${code}`,
      "Whoever opens it becomes you: show it to nobody.",
      true,
    ),
    isReachable()
      ? [
          h("p", "Or open ", h("strong", reachable("#/enter").href), " there, and type:"),
          writtenCode("device-code", code),
        ]
      : h("p.warning", "A phone cannot open this link. It works only in another browser on this machine."),
    h("div.spread", button("Withdraw the link", { onclick: () => act(withdraw) }), countdown(expires_at)),
  ];

  const render = () =>
    section(
      "Devices",
      [
        `Signed in: ${listed(sessions.map((one) => (one.current ? "this browser" : sessionName(one))))}. `,
        sessions.length > 1 && ["Sign one out under ", h("a", { href: "#/settings/tokens" }, "Tokens"), ". "],
        "A link signs you in on another, with no password. It works once, within ten minutes.",
      ],
      link && secondsUntil(link.expires_at) > 0
        ? offer(link)
        : h(
            "div.row",
            button("Open on another device", { onclick: () => act(make) }),
            link && h("span.muted", "The last link has expired."),
          ),
    );
  return { sessions, render };
}
