"""A place in a campaign's feed: one in its own events, and one in each table that is open at that point."""

from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from domain.kernel.audience import HIGHEST_SEAT
from infra.postgres import lobby
from infra.postgres.database import Database
from services.streams.resume_points import in_full, read_resume_point

Count = Annotated[int, Meta(ge=0)]


class Place(Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """`public_n` carries a reader over when her feed changes, so that she gets no event twice."""

    feed: Annotated[int, Meta(ge=0, le=HIGHEST_SEAT)] = 0
    n: Count = 0
    public_n: Count = 0


class Cursor(Struct, frozen=True):
    own: Place
    tables: dict[str, Place]

    def text(self) -> str:
        return in_full(self.own, self.tables)


async def read_cursor(database: Database, campaign_id: str, text: str) -> Cursor | int:
    """A plain number is the `n` of one of the campaign's own events."""
    if text.isascii() and text.isdigit() and len(text) < 100:
        return int(text)
    its_own = partial(lobby.in_campaign_among, database, campaign_id)
    return Cursor(*await read_resume_point(database, text, Place, Place, its_own))
