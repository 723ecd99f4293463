"""Looking back at one table: a seat's view and events, the transcript, the dice."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.audit.statistics import DiceTally, Faces, count, tallies
from domain.audit.struck import Strikes
from domain.audit.timeline import Angle, renumbered
from domain.audit.transcript import Transcript
from domain.kernel.audience import SPECTATORS
from domain.kernel.feed import feed_name
from domain.kernel.game import Viewer
from domain.kernel.refusal import Forbidden
from domain.table.state import Table
from domain.table.view import TableView, table_view
from infra.postgres.replays import shown_entries, shown_rolls, shown_versions
from infra.postgres.streams import END
from services.app import App
from services.errors import NotFound
from services.history.timelines import table_at
from services.streams.cache import Head
from services.streams.pacing import paced
from services.tables.feed import EventPage


class SeatDice(Struct, frozen=True):
    """The dice of the events that are about one seat."""

    seat: int
    dice: list[DiceTally]


class TableDice(Struct, frozen=True):
    """The dice of a table that the reader may see."""

    dice: list[DiceTally]
    seats: Annotated[list[SeatDice], Meta(description="Dice that belong to no seat are only in the total.")]


def _angle(table: Table, player: str | None, seat: int | None) -> Angle:
    own = table.roster.viewer(player).seat
    if seat is None or seat == own:
        return Angle(own, whispers=True)
    if seat != SPECTATORS:
        if seat not in table.roster.by_number:
            raise NotFound("no-such-seat", f"This table has no seat {seat}.")
        if not table.secrets_open:
            until = "the game master opens her secrets" if table.roster.ended else "the table has ended"
            raise Forbidden("secrets-closed", f"Only its holder can replay seat {seat} until {until}.")
    return Angle(seat, whispers=False)


def _all_known(table: Table, player: str | None) -> Angle:
    """Once secrets are open, every feed but for whispers; until then, her own."""
    if table.secrets_open:
        return Angle(SPECTATORS, whispers=False, every_seat=True)
    return _angle(table, player, None)


def _turn(app: App, head: Head[Table]) -> asyncio.Lock:
    """However many look back at one table, they take one connection."""
    return app.limits.turn("replays", head.id)


async def view_at(
    app: App, head: Head[Table], player: str | None, seat: int | None, n: int | None
) -> TableView:
    angle, wanted = _angle(head.state, player, seat), n or END
    async with _turn(app, head):
        length, [version] = await shown_versions(
            app.database, head.id, angle, head.position.version, wanted, wanted
        )
        if n and n > length:
            raise NotFound("no-such-event", f"This feed ends at event {length}.")
        then, entry = await table_at(app.database, head.id, version)
    role = then.roster.roles.get(angle.seat)
    names = await app.players.names(then.roster.members)
    view = table_view(head.id, then, entry, None, names, Viewer(angle.seat, role) if role else Viewer())
    return replace(view, feed=feed_name(angle.seat), cursor=n or length)


async def events_of(
    app: App, head: Head[Table], player: str | None, seat: int | None, after: int, limit: int
) -> EventPage:
    angle, entries = _angle(head.state, player, seat), []
    async with _turn(app, head):
        length, versions = await shown_versions(
            app.database, head.id, angle, head.position.version, after + 1, after + limit
        )
        if after < length:
            async for some in shown_entries(app.database, head.id, angle, versions[0] - 1, versions[-1]):
                entries += some
    events = renumbered(entries, head.id, angle.seat, after)
    return EventPage(events, min(after + limit, length), feed_name(angle.seat))


async def _struck(app: App, head: Head[Table], angle: Angle) -> set[int]:
    """It reads the feed only if that has an undo, so not even its queries tell of a secret one."""
    strikes, struck = Strikes(), set[int]()
    if any(audience & angle.feeds for audience in head.state.trail.undos):
        async for entries in shown_entries(app.database, head.id, angle, 0, head.position.version):
            async for entry in paced(entries):
                struck.update(strikes.follow(entry))
    return struck


async def transcript_of(
    app: App, head: Head[Table], player: str | None, seat: int | None
) -> AsyncIterator[bytes]:
    angle = _all_known(head.state, player) if seat is None else _angle(head.state, player, seat)
    transcript = Transcript(
        head.state, None if angle.every_seat else angle.seat, await _struck(app, head, angle)
    )
    yield transcript.heading().encode()
    async for entries in shown_entries(app.database, head.id, angle, 0, head.position.version):
        for entry in entries:
            yield transcript.line(entry).encode()


async def dice_at(app: App, head: Head[Table], player: str | None) -> TableDice:
    total: Faces = {}
    by_seat: dict[int, Faces] = {}
    angle = _all_known(head.state, player)
    async with _turn(app, head):
        async for some in shown_rolls(app.database, head.id, angle, head.position.version):
            async for rolled in paced(some):
                count(total, rolled.rolls)
                if rolled.seat:
                    count(by_seat.setdefault(rolled.seat, {}), rolled.rolls)
    return TableDice(tallies(total), [SeatDice(seat, tallies(by_seat[seat])) for seat in sorted(by_seat)])
