"""Finding what a channel has to tell its owner, and choosing the moment."""

from collections.abc import Sequence

from msgspec import Struct, json
from msgspec.structs import replace

from domain.campaign.events import TableOpened
from domain.campaign.state import Campaign
from domain.kernel.messages import type_of
from domain.table.state import Table
from domain.table.summons import Marks, Review, Summons, told
from infra import ids
from infra.postgres import channel_outbox, streams
from infra.postgres.channel_outbox import Outbox
from infra.postgres.channels import Channel, Sending
from services.app import App
from services.deliveries import access
from services.notifications.wording import TableNews
from services.streams.cache import Head, if_installed

# What is due waits for whatever else falls due within this long, and they go as one.
GATHER_MS = 3000
MOST_AT_ONCE = 100
RETRY_MISSING_GAME_MS = 60_000


class Reviewed(Struct, frozen=True):
    """An outbox that is up to date, with the names of the tables that it speaks of."""

    outbox: Outbox
    names: dict[str, str] = {}


async def _at_table(app: App, channel: Channel, outbox: Outbox, head: Head[Table], now: int) -> Reviewed:
    marks, version = Marks(outbox.asked, outbox.acted), head.position.version
    review = Review(head.state, channel.player, outbox.summonses, marks, channel.after_seconds * 1000)
    async for entries in streams.stretches(app.database, head.id, outbox.seen, version):
        review.read(entries)
    outbox = replace(outbox, seen=version, summonses=review.result(version, now))
    return Reviewed(outbox, {head.id: head.state.setup.name})


async def _in_campaign(app: App, channel: Channel, outbox: Outbox, head: Head[Campaign]) -> Reviewed:
    """She is told of a table that another member lays, unless it is for practice or has a place for her."""
    found, tables = [one for one in outbox.summonses if one.told_at is None], head.state.tables
    async for entries in streams.stretches(app.database, head.id, outbox.seen, head.position.version):
        for entry in entries:
            if entry.type == type_of(TableOpened):
                opened = json.decode(entry.data, type=TableOpened)
                if opened.by != channel.player and not opened.seeded:
                    found.append(Summons("laid", opened.table, since=entry.at, version=entry.version))
    found = [one for one in found if one.name in tables and channel.player not in tables[one.name].attendees]
    outbox = replace(outbox, seen=head.position.version, summonses=found)
    return Reviewed(outbox, {one.name: tables[one.name].name for one in found})


async def _review(app: App, channel: Channel, outbox: Outbox, now: int) -> Reviewed:
    is_table = ids.kind_of(outbox.stream) == ids.TABLE
    place = await (access.at_table if is_table else access.in_campaign)(app, outbox.stream, channel.player)
    if place is None:
        version = (await streams.versions(app.database, [outbox.stream])).get(outbox.stream, 0)
        return Reviewed(replace(outbox, seen=version, summonses=[]))
    if is_table:
        return await _at_table(app, channel, outbox, place.head, now)
    return await _in_campaign(app, channel, outbox, place.head)


class Pending:
    """All that a channel has to tell now or in a moment."""

    def __init__(self, channel: Channel, reviewed: Sequence[Reviewed], unread: Sequence[Outbox], now: int):
        self._channel, self._reviewed, self._unread, self._now = channel, reviewed, unread, now
        times = sorted(at for one in reviewed for _, at in self._timed(one.outbox.summonses))
        first = times[0] if times else now
        self._send_at = (
            max(at for at in [first, *times] if at <= first + GATHER_MS) if first <= now else first
        )

    @classmethod
    async def of(cls, app: App, channel: Channel, now: int) -> "Pending":
        reviewed, unread = [], []
        for outbox in await channel_outbox.due_by(app.database, channel, now + GATHER_MS, MOST_AT_ONCE):
            if one := await if_installed(_review(app, channel, outbox, now)):
                reviewed.append(one)
            else:
                unread.append(replace(outbox, due_at=now + RETRY_MISSING_GAME_MS))
        return cls(channel, reviewed, unread, now)

    def _timed(self, summonses: Sequence[Summons]) -> list[tuple[Summons, int]]:
        patience_ms = self._channel.after_seconds * 1000
        return [(one, at) for one in summonses if (at := one.due(patience_ms, self._now)) is not None]

    def _keys(self) -> dict[str, list[str]]:
        """By stream, of those whose time has come."""
        found = {
            one.outbox.stream: [each.key for each, at in self._timed(one.outbox.summonses) if at <= self._now]
            for one in self._reviewed
        }
        return {stream: keys for stream, keys in found.items() if keys}

    def message(self) -> Sending | None:
        """One that may have arrived goes again under its own id, less whatever she has answered since."""
        due, last = self._keys(), self._channel.sending
        if last:
            left = {
                stream: [key for key in keys if key in due.get(stream, ())]
                for stream, keys in last.keys.items()
            }
            if any(left.values()):
                return replace(last, keys=left)
        return Sending(ids.new_id("msg"), self._now, due) if due and self._send_at <= self._now else None

    def news(self, sending: Sending) -> list[TableNews]:
        by_table: dict[tuple[str, str], list[Summons]] = {}
        for one in self._reviewed:
            for summons in one.outbox.summonses:
                if summons.key in sending.keys.get(one.outbox.stream, ()):
                    table = summons.name if summons.reason == "laid" else one.outbox.stream
                    by_table.setdefault((table, one.names[table]), []).append(summons)
        return [TableNews.of(table, name, found) for (table, name), found in by_table.items()]

    def outboxes(self, delivered: Sending | None = None, not_before: int = 0) -> list[Outbox]:
        """As they are to be stored."""
        stored = list(self._unread)
        for one in self._reviewed:
            keys = delivered.keys.get(one.outbox.stream, []) if delivered else []
            summonses = told(one.outbox.summonses, keys, self._now)
            due = min((at for _, at in self._timed(summonses)), default=None)
            due = None if due is None else max(due, self._send_at, not_before)
            stored.append(replace(one.outbox, summonses=summonses, due_at=due))
        return stored
