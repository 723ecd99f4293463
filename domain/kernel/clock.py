"""Time, in milliseconds since 1970.

Games live in game time, which stands still while a table is paused and is set back after an outage.
So no game has to shift its own deadlines.
"""

from datetime import UTC, datetime
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from domain.kernel.audience import PUBLIC, Audience

Timestamp = Annotated[str, Meta(extra_json_schema={"format": "date-time"})]


@lru_cache(maxsize=4096)
def _whole_second(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).strftime("%Y-%m-%dT%H:%M:%S")


@lru_cache(maxsize=64)  # The events of a command share their time, and each reader formats it.
def timestamp(at: int) -> str:
    return f"{_whole_second(at // 1000)}.{at % 1000:03}Z"


class Clock(Struct, frozen=True):
    behind: int = 0
    stopped_at: int | None = None

    def game_time(self, real_time: int) -> int:
        return (real_time if self.stopped_at is None else self.stopped_at) - self.behind

    def real_time(self, game_time: int) -> int:
        return game_time + self.behind

    def shown(self, game_time: int | None) -> str | None:
        """A game time as a view gives it: null while the clock stands still."""
        if game_time is None or self.stopped_at is not None:
            return None
        return timestamp(game_time + self.behind)


class Deadline(Struct, frozen=True):
    """A moment of game time at which the game acts by itself.

    `seats` are those who run out of time, after waiting since `opened`. A timer has no seats, and a
    name in `timer` by which it is found again after a move is taken back.
    """

    at: int
    opened: int
    seats: tuple[int, ...] = ()
    audience: Audience = PUBLIC
    timer: str = ""
