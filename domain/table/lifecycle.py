"""Starting, pausing, resuming and ending: by the host, by agreement or by the rules."""

from typing import Literal

from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Forbidden, Refused
from domain.table import events as e
from domain.table.decision import Decision
from domain.table.roster import Vote
from domain.table.state import Table

_ALLOWED_WHEN: dict[e.Motion, tuple[str, ...]] = {
    "start": ("lobby",),
    "pause": ("playing",),
    "resume": ("paused",),
    "abandon": ("lobby", "playing", "paused"),
}

STATUS_IN_WORDS = {
    "lobby": "has not started",
    "playing": "is under way",
    "paused": "is paused",
    "finished": "has finished",
    "abandoned": "was abandoned",
}


def wrong_status(table: Table, wanted: str) -> Refused:
    status = table.roster.status
    return Refused(f"table-{status}", f"You cannot {wanted}: the game {STATUS_IN_WORDS[status]}.")


def obstacle(table: Table, motion: e.Motion) -> Refused | None:
    if table.roster.status not in _ALLOWED_WHEN[motion]:
        return wrong_status(table, motion)
    for role in table.game.roles if motion == "start" else ():
        if (seated := table.roster.count(role.id)) < role.fewest:
            return Refused(
                "too-few-players",
                f"{table.game.title} needs at least {role.fewest} of role {role.id}; {seated} seated.",
            )
    return None


def move(decision: Decision, player: str, motion: e.Motion) -> None:
    roster = decision.table.roster
    if player != roster.host and player not in roster.players:
        raise Forbidden("not-seated", f"Only the host and the players can {motion} the game.")
    if refusal := obstacle(decision.table, motion):
        raise refusal
    if player == roster.host:
        carry(decision, motion, "host")
    elif Vote(player, motion) in roster.votes:
        raise Refused("already-voted", f"You have already asked to {motion}; the others must agree.")
    else:
        decision.emit(e.Voted(roster.players[player].seat, player, motion), PUBLIC)
        carry_agreed(decision)


def carry_agreed(decision: Decision) -> None:
    """Also called when seats change, since that can make or unmake a unanimous vote."""
    table, roster = decision.table, decision.table.roster
    others = roster.present - {roster.host}
    host_is_gone = roster.host is None or roster.is_absent(roster.host)
    for motion in _ALLOWED_WHEN:
        voters = {vote.player for vote in roster.votes if vote.motion == motion}
        if not (others and others <= voters and not obstacle(table, motion)):
            if roster.notice_of(motion):
                decision.emit(e.VoteLapsed(motion), PUBLIC)
        elif host_is_gone or not table.setup.notice_seconds:
            carry(decision, motion, "agreed")
            return
        elif not roster.notice_of(motion):
            decision.emit(e.VoteAgreed(motion, table.setup.notice_seconds), PUBLIC)


def carry(decision: Decision, motion: e.Motion, reason: Literal["host", "agreed"]) -> None:
    match motion:
        case "start":
            decision.emit(e.Started(), PUBLIC)
            decision.play(decision.table.game.start)
        case "pause":
            decision.emit(e.Paused(reason), PUBLIC)
        case "resume":
            decision.emit(e.Resumed(), PUBLIC)
        case "abandon":
            abandon(decision, reason)


def withdraw(decision: Decision, player: str) -> None:
    roster = decision.table.roster
    if player not in {v.player for v in roster.votes} | {c.player for c in roster.consents}:
        raise Refused("no-vote", "You have no vote or consent to take back.")
    decision.emit(e.Withdrew(roster.viewer(player).seat or None, player), PUBLIC)


def abandon(decision: Decision, reason: e.AbandonReason) -> None:
    if decision.table.started_at is not None:
        decision.play(decision.table.game.close)
    decision.emit(e.Abandoned(reason, decision.table.seeds.seed.hex()), PUBLIC)


def finish_if_over(decision: Decision) -> None:
    table = decision.table
    outcome = table.game.outcome(table.state, table.roster.names)
    if outcome is not None:
        decision.play(table.game.close)
        seed = table.seeds.seed.hex()
        wording, text = table.wording, outcome.text
        text = wording.sentence(text, wording.typed_in(table.roster.names)) if wording else text
        decision.emit(e.Finished(outcome.winners, text, outcome.result, seed), PUBLIC)


def open_secrets(decision: Decision, player: str) -> None:
    table = decision.table
    viewer = table.roster.viewer(player)
    if table.game.keeper is None or viewer.role != table.game.keeper:
        raise Forbidden("not-the-keeper", "Only a game master has secrets to open.")
    if not table.roster.ended:
        raise wrong_status(table, "open your secrets yet")
    if table.roster.secrets_opened:
        raise Refused("already-open", "Your secrets are already open.")
    decision.emit(e.SecretsOpened(viewer.seat, table.seeds.secret_seed.hex()), PUBLIC)
    decision.play(table.game.open_secrets)
