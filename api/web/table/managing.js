// Votes, pauses, passing a seat and leaving.
import { actionButton, offered } from "../lib/actions.js";
import { address } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { onlyWatching, session } from "../lib/session.js";
import { listed } from "../lib/words.js";
import { inviteLink } from "./gathering.js";

/** What play is waiting on. These stand in the status bar rather than the menu. */
export const PRESSING = ["table.start", "table.resume", "table.take_seat", "table.open_secrets"];
const ELSEWHERE = [...PRESSING, "table.say", "table.add_bot", "table.clear_seat"];

/** @param {Table} table */
export function menu(table) {
  const { view } = table;
  const actions = view.actions.filter(({ type }) => type.startsWith("table.") && !ELSEWHERE.includes(type));
  const watchers = view.spectators.map((person) => person.name ?? "a former player");
  return [
    inviteLink(view, "menu-invite-link"),
    h("p.muted", watchers.length ? `Watching: ${listed(watchers)}.` : "Nobody is watching."),
    h(
      "div.row",
      actions.map((action) => actionButton(table, guarded(action, view))),
    ),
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
  const costly = action.type === "table.leave" && view.you && view.status !== "lobby";
  return costly
    ? { warning: "A bot takes your seat or, if there is none, the game waits for you.", ...action }
    : action;
}

/** @param {Table} table */
export function votes(table) {
  const { view } = table;
  return [...new Set(view.votes.map((vote) => vote.motion))].map((motion) => {
    const voters = view.votes.filter((vote) => vote.motion === motion).map((vote) => vote.seat);
    const mine = view.you && voters.includes(view.you.seat);
    return h(
      "div.callout.spread",
      { key: motion },
      h(
        "p",
        `${listed(voters.map(table.name))} ${voters.length > 1 ? "ask" : "asks"} to ${motion} the game.`,
      ),
      offered(view, mine ? "table.withdraw" : `table.${motion}`).map((action) =>
        actionButton(table, action, mine ? {} : { label: "Agree" }),
      ),
    );
  });
}
