// Votes, pauses, passing a seat and leaving.
import { actionButton, offered } from "../lib/actions.js";
import { address } from "../lib/api.js";
import { countdown } from "../lib/clock.js";
import { h } from "../lib/dom.js";
import { onlyWatching, session } from "../lib/session.js";
import { listed } from "../lib/words.js";
import { reassigning } from "./absence.js";
import { inviteLink } from "./gathering.js";
import { noticePeriod, terms } from "./terms.js";
import { noticeChoices } from "./turn-notices.js";

/** What play is waiting on. These stand in the status bar rather than the menu. */
export const PRESSING = [
  "table.stay",
  "table.start",
  "table.resume",
  "table.take_seat",
  "table.decline",
  "table.open_secrets",
];
const ELSEWHERE = [
  ...PRESSING,
  "table.say",
  "table.add_bot",
  "table.clear_seat",
  "table.refuse",
  "table.undo",
  "table.let_stand",
];

/** @param {Table} table @param {Api["GameInfo"]} info */
export function menu(table, info) {
  const { view } = table;
  const actions = view.actions.filter(({ type }) => type.startsWith("table.") && !ELSEWHERE.includes(type));
  const watchers = view.spectators.map((person) => person.name ?? "a former player");
  return [
    inviteLink(view, "menu-invite-link"),
    !view.outcome && terms(view, info),
    h("p.muted", watchers.length ? `Watching: ${listed(watchers)}.` : "Nobody is watching."),
    h(
      "div.row",
      actions.map((action) => actionButton(table, guarded(action, view))),
      reassigning(table),
    ),
    noticeChoices(view),
    !onlyWatching() && sharedScreenLink(table),
    session.player &&
      h(
        "p",
        h("a", { href: `#/settings/webhooks?place=${view.id}` }, "Send the story to Discord or a webhook"),
      ),
    view.you &&
      !watchers.length &&
      !view.outcome &&
      h("p.hint", "To pass your seat on, have its next player join and watch."),
  ];
}

/** Without an invite to a private table, the screen has to pair. @param {Table} table */
function sharedScreenLink({ view, invite }) {
  const shown = view.visibility === "public" ? undefined : (view.invite ?? invite);
  const table = view.visibility === "public" || shown ? view.id : undefined;
  const { href } = address("/embed", { mode: "watch", table, invite: shown });
  return h(
    "p",
    h("a", { href, target: "_blank" }, "Open for a shared screen or a stream"),
    ", with no secrets.",
  );
}

/** @param {Action} action @param {View} view @returns {Action} */
function guarded(action, view) {
  const held = view.seats.find(({ seat }) => seat === action.command.seat)?.player;
  const absent = view.notices.some(({ seat, until }) => seat === action.command.seat && !until);
  if (action.type === "table.pass_seat" && held && held.id !== session.player?.id && !absent) {
    const warning = `Its player has ${noticePeriod(view)} to answer, and keeps it if she does. ${action.warning}`;
    return { ...action, warning };
  }
  if (action.type !== "table.leave" || !view.you || view.status === "lobby") return action;
  const warning =
    "A bot takes your seat, if the game has one. You can come back unless the others pass it on, with its secrets.";
  return { ...action, warning };
}

/** Whether a vote will carry unless she, the host, refuses it. @param {View} view */
export const mustAnswerVote = (view) =>
  offered(view, "table.refuse").length > 0 && view.votes.some((vote) => vote.carries_at);

/** @param {Table} table */
export function votes(table) {
  const { view } = table;
  return [...new Set(view.votes.map((vote) => vote.motion))].map((motion) => {
    const cast = view.votes.filter((vote) => vote.motion === motion);
    const voters = cast.map((vote) => vote.seat);
    const mine = view.you && voters.includes(view.you.seat) && view.host !== session.player?.id;
    const refusals = offered(view, "table.refuse").filter(({ command }) => command.motion === motion);
    const carries = cast[0].carries_at;
    return h(
      "div.callout.spread",
      { key: motion },
      h(
        "p.grow",
        `${listed(voters.map(table.name))} ${voters.length > 1 ? "ask" : "asks"} to ${motion} the game.`,
        carries && ` That happens unless ${refusals.length ? "you refuse" : "the host refuses"}.`,
      ),
      h(
        "div.row",
        carries && countdown(carries),
        offered(view, mine ? "table.withdraw" : `table.${motion}`).map((action) =>
          actionButton(table, action, mine ? {} : { label: "Agree" }),
        ),
        refusals.map((action) => actionButton(table, action, { label: "Refuse" })),
      ),
    );
  });
}
