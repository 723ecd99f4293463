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


class Participation:
    """It takes the milestones a few at a time, since a table's dice have no limit."""

    def __init__(self) -> None:
        # By player and audience.
        self.dice: dict[tuple[str, int], Faces] = {}
        self._holders: dict[int | None, str | None] = {}
        self._played: set[str | None] = set()
        self._started = self._ended = False

    def add(self, milestones: Iterable[Milestone]) -> None:
        holders = self._holders
        for event in milestones:
            self._ended = self._ended or event.type in ENDINGS
            if self._ended:
                return
            if event.type in _SEATINGS:
                holders[event.seat] = event.player
            self._started = self._started or event.type == _STARTED
            if self._started:
                self._played.update(holders.values())
            if event.rolls and (player := holders.get(event.seat)):
                count(self.dice.setdefault((player, event.audience), {}), event.rolls)

    @property
    def final_seats(self) -> dict[str, int]:
        """All who played, with 0 for one who had left."""
        seated = {player: seat for seat, player in self._holders.items() if player and seat}
        return {player: 0 for player in self._played if player} | seated
