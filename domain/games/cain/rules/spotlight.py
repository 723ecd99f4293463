"""The spotlight: in free play, the Admin's way to make it someone else's turn."""

from domain.games.cain import admin_commands as a
from domain.games.cain.events.spotlight import SpotlightGiven, SpotlightLeft
from domain.games.cain.rules import checks
from domain.games.cain.rules.checks import Hunt
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused


def give(play: Hunt, seat: int, command: a.GiveSpotlight) -> None:
    checks.in_session(play.state)
    seats = tuple(sorted(set(command.seats)))
    if not seats and not play.state.spotlight:
        raise Refused("no-change", "The spotlight is on nobody. Choose at least one executioner.", "seats")
    for lit in seats:
        checks.able(play.state, lit)
    play.emit(SpotlightGiven(seat, seats, command.text), PUBLIC)


def leave(play: Hunt, seat: int) -> None:
    lit = play.state.spotlight.seats if play.state.spotlight else ()
    if seat in lit:
        play.emit(SpotlightLeft(seat, tuple(other for other in lit if other != seat)), PUBLIC)


def leave_the_fallen(play: Hunt) -> None:
    """Whoever is dead or lost cannot answer."""
    for one in play.state.executioners:
        if one.fate != "alive":
            leave(play, one.seat)
