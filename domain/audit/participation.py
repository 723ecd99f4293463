"""Who played at an ended table, and whose dice were whose. Seats change hands, so it takes the events."""

from collections.abc import Iterable

from msgspec import Struct

from domain.audit.record import ENDINGS
from domain.audit.statistics import Faces, count
from domain.kernel.dice import Roll
from domain.kernel.messages import type_of
from domain.table import events as e

_STARTED = type_of(e.Started)
_SEATINGS = tuple(map(type_of, (e.Seated, e.Unseated, e.Left, e.HandedToBot, e.SeatTaken)))

# Besides those with dice, only these events matter here.
MILESTONES = (_STARTED, *ENDINGS, *_SEATINGS)


class Milestone(Struct, frozen=True):
    version: int
    type: str
    seat: int | None
    player: str | None
    audience: int
    rolls: tuple[Roll, ...]


class Participation(Struct, frozen=True):
    """`final_seats` holds all who played, with 0 for one who had left. `dice` is by player and audience."""

    final_seats: dict[str, int]
    dice: dict[tuple[str, int], Faces]


def participation(milestones: Iterable[Milestone]) -> Participation:
    holders: dict[int | None, str | None] = {}
    played: set[str | None] = set()
    dice: dict[tuple[str, int], Faces] = {}
    started = False
    for event in milestones:
        if event.type in ENDINGS:
            break
        if event.type in _SEATINGS:
            holders[event.seat] = event.player
        started = started or event.type == _STARTED
        if started:
            played.update(holders.values())
        if event.rolls and (player := holders.get(event.seat)):
            count(dice.setdefault((player, event.audience), {}), event.rolls)
    seated = {player: seat for seat, player in holders.items() if player and seat}
    return Participation({player: 0 for player in played if player} | seated, dice)
