"""Committing changes to streams, and only then making them known."""

from collections.abc import Collection, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.kernel.feed import Entry
from infra.postgres.appends import Append, Appender, Write
from services.streams.cache import Head, StreamCache
from services.streams.pacing import Pace
from services.streams.wakeups import Wakeups

S = TypeVar("S")


class Change(Struct, Generic[S], frozen=True):
    """One decision, ready to be stored. `state` is the stream's after it."""

    cache: StreamCache[S]
    before: Head[S] | None
    state: S
    append: Append
    projections: Sequence[Write] = ()
    # Players who gain or lose access by it, and whose open streams must therefore look again.
    affected: Collection[str] = ()

    def provided(self, check: Write) -> "Change[S]":
        """`check` runs after the projections, and undoes the whole change by raising."""
        return replace(self, projections=[*self.projections, check])


class Stored(Struct, Generic[S], frozen=True):
    """A command's events, and the stream after them."""

    head: Head[S]
    entries: Sequence[Entry]


class Store:
    def __init__(self, appender: Appender, wakeups: Wakeups) -> None:
        self._appender = appender
        self._wakeups = wakeups

    async def commit(self, change: Change[S], *others: Change[Any]) -> Stored[S]:
        """Stores all in one transaction, or raises `Conflict` if any of their streams has moved on."""
        if others or change.projections or change.before is None:
            changes = (change, *others)
            writes = [write for one in changes for write in one.projections]
            await self._appender.append_together([one.append for one in changes], writes)
            for other in others:
                self._publish(other)
        else:
            await self._appender.append(change.append)
        return self._publish(change)

    def _publish(self, change: Change[S]) -> Stored[S]:
        stream, entries = change.append.stream, change.append.entries
        head = (change.before or Head(stream, change.state, entries[0])).after(change.state, entries)
        change.cache.remember(head)
        Pace.note_play()
        self._wakeups.announce(stream, entries[-1].version)
        for player in change.affected:
            self._wakeups.announce(player)
        return Stored(head, entries)
