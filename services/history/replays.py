"""Looking back at one table: a seat's view and events, the transcript, the dice."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.audit.recording import is_whisper
from domain.audit.statistics import DiceTally, Faces, count, tallies
from domain.audit.timeline import Angle, renumbered
from domain.audit.transcript import transcript
from domain.kernel.audience import NOBODY, SPECTATORS
from domain.kernel.feed import Entry, feed_name
from domain.kernel.game import Viewer
from domain.kernel.refusal import Forbidden
from domain.table.state import Table
from domain.table.view import TableView, table_view
from services.app import App
from services.errors import NotFound
from services.history.timelines import gathered, timeline_of
from services.streams.cache import Head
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


async def _feed(app: App, head: Head[Table], angle: Angle) -> list[Entry]:
    return (await timeline_of(app, head)).feed(angle, head.position.version)


async def view_at(
    app: App, head: Head[Table], player: str | None, seat: int | None, n: int | None
) -> TableView:
    angle = _angle(head.state, player, seat)
    timeline = await timeline_of(app, head)
    feed = timeline.feed(angle, head.position.version)
    n = n or len(feed)
    if n > len(feed):
        raise NotFound("no-such-event", f"This feed ends at event {len(feed)}.")
    entry = feed[n - 1]
    await gathered(iter(lambda: timeline.approach(entry.version), False))
    then = timeline.table_at(entry.version)
    role = then.roster.roles.get(angle.seat)
    names = await app.players.names(then.roster.members)
    view = table_view(head.id, then, entry, None, names, Viewer(angle.seat, role) if role else Viewer())
    return replace(view, feed=feed_name(angle.seat), cursor=n)


async def events_of(
    app: App, head: Head[Table], player: str | None, seat: int | None, after: int, limit: int
) -> EventPage:
    angle = _angle(head.state, player, seat)
    feed = await _feed(app, head, angle)
    events = renumbered(feed[after : after + limit], head.id, angle.seat, after)
    return EventPage(events, min(after + limit, len(feed)), feed_name(angle.seat))


async def _all_known(app: App, head: Head[Table], player: str | None) -> list[Entry]:
    """Once secrets are open, every feed but for whispers; until then, her own."""
    if not head.state.secrets_open:
        return await _feed(app, head, _angle(head.state, player, None))
    entries = (await timeline_of(app, head)).entries[: head.position.version]
    return [entry for entry in entries if entry.audience != NOBODY and not is_whisper(entry)]


async def transcript_of(app: App, head: Head[Table], player: str | None, seat: int | None) -> str:
    if seat is None and head.state.secrets_open:
        entries = await _all_known(app, head, player)
    else:
        angle = _angle(head.state, player, seat)
        seat, entries = angle.seat, await _feed(app, head, angle)
    return "".join(await gathered(transcript(head.state, entries, seat)))


async def dice_at(app: App, head: Head[Table], player: str | None) -> TableDice:
    total: Faces = {}
    by_seat: dict[int, Faces] = {}

    def note(entry: Entry) -> None:
        count(total, entry.rolls)
        if entry.seat:
            count(by_seat.setdefault(entry.seat, {}), entry.rolls)

    await gathered(map(note, [entry for entry in await _all_known(app, head, player) if entry.rolls]))
    return TableDice(tallies(total), [SeatDice(seat, tallies(by_seat[seat])) for seat in sorted(by_seat)])
