"""Playing on without a player who has let her notice run out, or who has left."""

from domain.kernel.audience import PUBLIC
from domain.kernel.game import Viewer
from domain.kernel.refusal import Refused
from domain.table import events as e
from domain.table.decision import Decision
from domain.table.lifecycle import finish_if_over, wrong_status
from domain.table.roster import Seat
from domain.table.seating import existing_seat, require_player_or_host, role_of
from domain.table.state import Table
from domain.table.timing import note_activity
from domain.table.trail import SEQUEL


def _still_there(seat: Seat) -> Refused:
    return Refused("not-absent", f"{seat.name} is still played. Give notice, and wait until it runs out.")


def obstacle_to_default(table: Table, seat: Seat) -> Refused | None:
    game, state = table.game, table.state
    if table.roster.status != "playing":
        return wrong_status(table, "play a default")
    if not seat.deserted:
        return _still_there(seat)
    if table.roster.turn_seconds and any(seat.number in one.seats for one in game.deadlines(state)):
        return Refused("timed", f"The default of {seat.name} is played when her time runs out.")
    if seat.number not in game.awaited(state) or not game.has_default(state, seat.number):
        return Refused("no-default", f"{seat.name} faces no decision that has a default.")
    return None


def play_default(decision: Decision, player: str, number: int) -> None:
    table = decision.table
    require_player_or_host(table, player, "play a default")
    seat = existing_seat(table, number)
    if refusal := obstacle_to_default(table, seat):
        raise refusal
    decision.emit(e.DefaultPlayed(number), PUBLIC)
    decision.play(table.game.play_default, Viewer(number, seat.role), table.options, cause=SEQUEL)
    note_activity(decision)
    finish_if_over(decision)


def obstacle_to_bot(table: Table, seat: Seat) -> Refused | None:
    if table.roster.status not in ("playing", "paused"):
        return wrong_status(table, "hand a seat to a bot")
    if not role_of(table, seat.role).has_bot:
        return Refused("no-bot", f"There is no bot for the role {seat.role}.")
    if seat.bot:
        return Refused("already-a-bot", f"A bot already plays {seat.name}.")
    return None if seat.deserted else _still_there(seat)


def hand_to_bot(decision: Decision, player: str, number: int) -> None:
    require_player_or_host(decision.table, player, "hand a seat to a bot")
    seat = existing_seat(decision.table, number)
    if refusal := obstacle_to_bot(decision.table, seat):
        raise refusal
    decision.emit(e.HandedToBot(number), PUBLIC)
