// Turn notices: pushes to this browser, her channels and how each is faring, and her muted tables.
import { askFirst, button } from "../../lib/actions.js";
import { get, post, request, sleep } from "../../lib/api.js";
import { loadOpenTables } from "../../lib/awaited.js";
import { chimeChoice } from "../../lib/chime.js";
import { h } from "../../lib/dom.js";
import { field } from "../../lib/fields.js";
import { follow, serially } from "../../lib/live.js";
import { loadMuted, muteChoice } from "../../lib/muting.js";
import { act, inTurn, notify } from "../../lib/notices.js";
import { pushObstacle, settlePush, startPush, stopPush } from "../../lib/push.js";
import { storage } from "../../lib/storage.js";
import { DELIVERY_STATUS, when } from "../../lib/words.js";
import { section } from "./frame.js";
import { delayChoice, KINDS, newChannel } from "./new-channel.js";

/** @typedef {Api["Channel"]} Channel */

// After this many looks, a test's outcome is left to the page's usual check.
const TEST_LOOKS = 30;

/** @param {Channel} channel */
const nameOf = ({ label, kind }) => label ?? KINDS[kind]?.name ?? "A browser";

/** @param {Channel} channel */
function troubleOf({ disabled_because, last_error, retry_at, testing, kind }) {
  if (testing) return null;
  if (disabled_because && kind === "push") return `${disabled_because} Turn pushes on again in that browser.`;
  const failure = last_error && `The last try failed. ${last_error}`;
  return disabled_because ?? (failure && retry_at ? `${failure} The next is at ${when(retry_at)}.` : failure);
}

/** @param {Page} page */
export async function openChannels({ signal }) {
  /** @type {Channel[]} */
  let channels = [];
  /** The id of this browser's channel. @type {string | null} */
  let here = null;
  const refresh = serially(async () => {
    here = await settlePush();
    channels = (await get("/v1/me/channels")).items;
  });
  const [open, muted] = await Promise.all([loadOpenTables(), loadMuted(), refresh()]);
  const tables = new Map([...open.map(({ id, name }) => /** @type {const} */ ([id, name])), ...muted]);
  follow({ stream: () => null, refresh, signal });
  storage.set("knows-notices", true);

  /** @param {string} id */
  async function reportTest(id) {
    for (let look = 0; look < TEST_LOOKS && !signal.aborted; look++) {
      const channel = channels.find((other) => other.id === id);
      if (!channel) return;
      if (!channel.testing) return channel.last_error || notify("The test was delivered.", true);
      await sleep(1000);
      await refresh().catch(() => {});
    }
  }

  /** @param {Channel} channel */
  function controls(channel) {
    const { id, kind, status } = channel;
    const path = `/v1/me/channels/${id}`;
    const test = async () => (await act(() => post(`${path}/test`).then(refresh))) && reportTest(id);
    const resume = () => act(() => post(`${path}/resume`).then(refresh));
    const drop = async () => {
      await request("DELETE", path);
      if (id === here) await stopPush();
      await refresh();
    };
    const remove = () =>
      askFirst("Remove the channel", `“${nameOf(channel)}” will be told nothing more.`, drop);
    const delay = (/** @type {number} */ after_seconds) => {
      channel.after_seconds = after_seconds;
      inTurn(() => act(() => request("PATCH", path, { body: { after_seconds } }).finally(refresh)));
    };
    // A stopped subscription does not come back: its browser has to make another.
    const canResume = status === "failing" || (status === "disabled" && kind !== "push");
    return h(
      "div.row.whole.channel-controls",
      field(delayChoice(channel.after_seconds), {
        id: `delay-${id}`,
        value: channel.after_seconds,
        set: delay,
        required: true,
      }),
      canResume &&
        button(status === "failing" ? "Try again now" : "Resume", { class: "primary", onclick: resume }),
      button("Send a test", { onclick: test }),
      button("Remove", { class: "quiet", onclick: remove }),
    );
  }

  /** @param {Channel} channel */
  function entry(channel) {
    const { id, kind, status, testing, last_sent_at } = channel;
    const notes = [
      kind !== "push"
        ? `To ${channel.origin}`
        : id === here
          ? "Pushes to this browser"
          : "Pushes to another browser",
      channel.user && "Pings you",
      last_sent_at ? `Last sent ${when(last_sent_at)}` : "Nothing sent yet",
    ];
    const trouble = troubleOf(channel);
    return h(
      "li",
      { key: id },
      h("div.grow", h("strong", nameOf(channel)), h("small", notes.filter(Boolean).join(" · "))),
      testing
        ? h("span.badge", "Testing…")
        : h("span.badge", { class: status === "active" ? "good" : "bad" }, DELIVERY_STATUS[status]),
      h("div.whole", { role: "status" }, trouble && h("p.trouble", trouble)),
      controls(channel),
    );
  }

  function pushState() {
    const obstacle = pushObstacle();
    if (obstacle) return h("p.callout", obstacle);
    if (channels.some(({ id, status }) => id === here && status !== "disabled")) {
      return h("p", "Pushes are on here, until you sign out or remove the channel below.");
    }
    const onclick = () => act(() => startPush().then(refresh));
    return h("div", button("Turn on pushes here", { class: "primary", onclick }));
  }

  return () => [
    section(
      "This browser",
      "A push tells you of your turn even when Vespers is closed.",
      pushState(),
      chimeChoice(),
    ),
    section(
      "Your channels",
      "Each tells you when a decision waits for you at any table, again before its deadline, and of starts, endings, " +
        "whispers and offered seats. A notice names the table, and holds no secret or message.",
      channels.length ? h("ul.entries", channels.map(entry)) : h("p.empty", "You have none yet."),
    ),
    newChannel(refresh),
    tables.size > 0 &&
      section(
        "Muted tables",
        "No channel tells you of a table that is ticked here.",
        h(
          "div",
          [...tables].map(([id, name]) => muteChoice(name, { id, name }, muted)),
        ),
      ),
  ];
}
