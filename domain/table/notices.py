"""Notice to a player who seems to have gone: giving it, answering it, and its running out.

A notice runs in real time, in the lobby and through a pause, but not while the server is down.
"""

from operator import attrgetter

from domain.kernel.audience import PUBLIC
from domain.kernel.messages import Command
from domain.kernel.refusal import Refused
from domain.table import commands as c
from domain.table import events as e
from domain.table import lifecycle
from domain.table.decision import Decision
from domain.table.roster import Notice, Seat
from domain.table.seating import existing_seat, require_player_or_host
from domain.table.state import Table


def period(table: Table) -> int:
    """In seconds."""
    return table.setup.notice_seconds or table.rules.usual_notice_seconds


def next_notice(table: Table) -> Notice | None:
    return min(table.roster.notices, key=attrgetter("until"), default=None)


def can_be_given(table: Table, seat: Seat) -> bool:
    return seat.player is not None and seat.player not in table.roster.doubted


def give(decision: Decision, player: str, number: int) -> None:
    table = decision.table
    require_player_or_host(table, player, "give notice")
    if table.roster.ended:
        raise lifecycle.wrong_status(table, "give notice")
    seat = existing_seat(table, number)
    if seat.player in (None, player):
        raise Refused("no-holder", "Notice can be given only to another player who holds a seat.")
    if not can_be_given(table, seat):
        raise Refused("already-noticed", f"The player of {seat.name} has been given notice already.")
    tell(decision, seat)


def tell(decision: Decision, seat: Seat) -> None:
    decision.emit(e.NoticeGiven(seat.number, seat.player or "", period(decision.table)), PUBLIC)


def answer_implied(table: Table, player: str | None, command: Command) -> Command | None:
    """Any command shows that its sender is here. If that was in doubt, this one must be stored first.

    It is a command of its own, the same whatever follows, so that it betrays no whisper or secret move.
    """
    seat = table.roster.doubted.get(player or "")
    if seat is None:
        return None
    if seat.player:
        return None if isinstance(command, c.Stay) else c.Stay()
    return None if isinstance(command, c.TakeSeat | c.Sit | c.Leave) else c.TakeSeat(seat.number)


def stay(decision: Decision, player: str) -> None:
    """Does nothing if she is not in doubt, so a second tap is harmless."""
    require_player_or_host(decision.table, player, "answer a notice")
    if seat := decision.table.roster.doubted.get(player):
        decision.emit(e.Stayed(seat.number), PUBLIC)


def run_out(decision: Decision) -> None:
    """Does nothing unless a notice has run out, so twice or late is harmless."""
    notice = next_notice(decision.table)
    if notice is None or notice.until > decision.now:
        return
    if notice.motion:
        lifecycle.carry(decision, notice.motion, "agreed")
    else:
        decision.emit(e.NoticeRanOut(notice.seat), PUBLIC)
        lifecycle.carry_agreed(decision)


def extend(decision: Decision, command: c.ExtendNotices) -> None:
    if any(notice.since < command.until for notice in decision.table.roster.notices):
        decision.emit(e.NoticesExtended(command.until, command.by), PUBLIC)
