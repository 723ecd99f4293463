"""Which events of a table's past someone may read, and how they are numbered for her."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from domain.kernel.audience import PUBLIC, Audience, only
from domain.kernel.feed import Entry, FeedEvent, visible


class Angle(Struct, frozen=True):
    """A feed as someone may read it. Only a seat's holder gets its whispers, or numbers that count them."""

    seat: int
    whispers: bool
    every_seat: bool = False

    @property
    def feeds(self) -> Audience:
        return PUBLIC if self.every_seat else only(self.seat)


def renumbered(entries: Sequence[Entry], table_id: str, seat: int, after: int) -> list[FeedEvent]:
    return [replace(event, n=n) for n, event in enumerate(visible(entries, table_id, seat), after + 1)]
