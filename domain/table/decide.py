"""The one entrance for commands."""

from domain.kernel.audience import PUBLIC, only
from domain.kernel.dice import FaceSource, face
from domain.kernel.messages import Command, type_of
from domain.kernel.refusal import Forbidden, Refused
from domain.table import (
    absence,
    hosting,
    lifecycle,
    notices,
    passing,
    rematch,
    seating,
    shares,
    timing,
    undo,
    upgrades,
)
from domain.table import commands as c
from domain.table.decision import Decision
from domain.table.events import Said
from domain.table.state import Actor, Table
from domain.table.trail import FIXED, HEARD, SEQUEL


def decide(table: Table, actor: Actor, command: Command, now: int, faces: FaceSource = face) -> Decision:
    """Raises `Refused`, or returns the events.

    The caller first applies any deadline or notice that has run out, and then `notices.answer_implied`.
    """
    try:
        return _decided(table, actor, command, now, faces)
    except Refused as refusal:
        if table.wording is None:
            raise
        seen = table.game.view(table.state, table.roster.viewer(actor.player), table.clock)
        raise table.wording.refusal(refusal, command, table.roster.names, seen) from None


def _decided(table: Table, actor: Actor, command: Command, now: int, faces: FaceSource) -> Decision:
    decision = Decision(table, now, faces)
    if table.roster.doubted and notices.answer_implied(table, actor.player, command):
        raise Refused("notice-unanswered", "A player who has been given notice answers it first.")
    if type(command) in table.game.command_types:
        _play(decision, actor, command)
        return decision
    if actor.player is None:
        _server_command(decision, command)
    else:
        _table_command(decision, actor.player, command)
    if table.rules.gives_notice and decision.table.roster is not table.roster:
        if table.setup.notice_seconds:
            lifecycle.carry_agreed(decision)
        passing.announce_offers(decision, table.roster)
        undo.carry_if_agreed(decision)
    return decision


def _play(decision: Decision, actor: Actor, command: Command) -> None:
    table = decision.table
    seat = actor.bot_seat or table.roster.viewer(actor.player).seat
    game, status = table.game, table.roster.status
    if not seat:
        raise Forbidden("not-seated", "Only a seated player can move the game.")
    if status != "playing" and not (status == "lobby" and isinstance(command, game.lobby_commands)):
        raise lifecycle.wrong_status(table, "do that now")
    ask = command.ask
    if ask is not None and ask != game.ask(table.state, seat, command) + table.trail.retake(seat):
        raise Refused("stale-ask", "The decision that this command answers is over. Look at the table again.")
    cause = FIXED if status == "lobby" else SEQUEL if actor.bot_seat else str(seat)
    decision.play(game.decide, seat, command, cause=cause)
    if status == "playing":
        if actor.player is not None:
            shares.lapse_if_moved(decision, seat)
        timing.note_activity(decision)
        lifecycle.finish_if_over(decision)


def _server_command(decision: Decision, command: Command) -> None:
    match command:
        case c.Expire():
            timing.expire(decision)
        case c.Extend():
            timing.extend(decision, command)
        case c.ExpireNotice():
            notices.run_out(decision)
        case c.ExtendNotices():
            notices.extend(decision, command)
        case c.Close():
            if not decision.table.roster.ended:
                lifecycle.abandon(decision, "campaign")
        case c.Upgrade():
            upgrades.upgrade(decision, command)
        case c.Amend():
            _amend(decision, command)
        case c.SetWords() if decision.table.rules.gives_notice:
            hosting.set_words(decision, None, command.words)
        case c.Evict():
            seating.evict(decision, command.player)
        case _:
            raise Forbidden("not-seated", f"{type_of(command)} must come from a player.")


def _table_command(decision: Decision, player: str, command: Command) -> None:
    match command:
        case c.Say():
            _say(decision, player, command)
        case c.Start():
            lifecycle.move(decision, player, "start")
        case c.Pause():
            lifecycle.move(decision, player, "pause")
        case c.Resume():
            lifecycle.move(decision, player, "resume")
        case c.Abandon():
            lifecycle.move(decision, player, "abandon")
        case c.Withdraw():
            lifecycle.withdraw(decision, player)
        case c.OpenSecrets():
            lifecycle.open_secrets(decision, player)
        case c.Reveal():
            shares.reveal(decision, player, command.share)
        case c.Sit():
            seating.sit(decision, player, command)
        case c.Leave():
            seating.leave(decision, player)
        case c.AddBot():
            seating.add_bot(decision, player, command.role)
        case c.ClearSeat():
            seating.clear_seat(decision, player, command.seat)
        case c.PassSeat():
            passing.pass_seat(decision, player, command)
        case c.TakeSeat():
            passing.take_seat(decision, player, command.seat)
        case c.NewInvite():
            seating.new_invite(decision, player)
        case c.Rematch():
            rematch.note_rematch(decision, player, command.table)
        case _ if decision.table.rules.gives_notice:
            _command_since_notices(decision, player, command)
        case _:
            raise lifecycle.wrong_status(decision.table, "do that under the table's first rules")


def _command_since_notices(decision: Decision, player: str, command: Command) -> None:
    match command:
        case c.Decline():
            passing.decline(decision, player)
        case c.Reassign():
            passing.pass_seat(decision, player, command)
        case c.Refuse():
            hosting.refuse(decision, player, command.motion)
        case c.PassHost():
            hosting.pass_host(decision, player, command.seat)
        case c.SetTurnLimit():
            hosting.set_turn_limit(decision, player, command.turn_seconds)
        case c.SetWords():
            hosting.set_words(decision, player, command.words)
        case c.GiveNotice():
            notices.give(decision, player, command.seat)
        case c.Stay():
            notices.stay(decision, player)
        case c.PlayDefault():
            absence.play_default(decision, player, command.seat)
        case c.ReleaseSeat():
            seating.release_seat(decision, player, command.seat)
        case c.Undo():
            undo.undo(decision, player, command)
        case c.LetStand():
            undo.let_stand(decision, player, command)
        case c.HandToBot():
            absence.hand_to_bot(decision, player, command.seat)
        case _:
            raise Refused(
                "wrong-game", f"{type_of(command)} is not a command of {decision.table.game.title}."
            )


def _amend(decision: Decision, command: c.Amend) -> None:
    roster = decision.table.roster
    for seat in () if roster.ended else roster.seats:
        if seat.character == command.character:
            decision.play(decision.table.game.amend, seat.number, command.amendment)


def may_chat(table: Table, seat: int) -> bool:
    limit = table.setup.chat_limit
    return limit is None or table.messages_sent.get(seat, 0) < limit


def _say(decision: Decision, player: str, command: c.Say) -> None:
    table = decision.table
    seat = table.roster.viewer(player).seat
    if not seat:
        raise Forbidden("not-seated", "Only seated players can chat.")
    if not may_chat(table, seat):
        raise Refused("chat-limit", f"A seat may send {table.setup.chat_limit} messages at one table.")
    if command.to is not None:
        seating.existing_seat(table, command.to)
    decision.emit(
        Said(seat, command.text, command.to), PUBLIC if command.to is None else only(seat, command.to)
    )
    # Who is awaited is public, so a whisper must not change it.
    if command.to is None and table.roster.status == "playing" and seat in table.game.awaited(table.state):
        said = len(decision.facts)
        decision.play(table.game.hear, seat, cause=f"{HEARD}{seat}")
        if len(decision.facts) > said:
            timing.note_activity(decision)
