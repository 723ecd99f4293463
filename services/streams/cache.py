"""Folded streams, cached per process. The cache is bounded, and only ever holds what is committed."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.kernel.audience import reaches
from domain.kernel.feed import Entry
from domain.table.registry import NotInstalled
from infra.ids import kind_of
from infra.postgres import streams
from infra.postgres.batching import Batcher
from infra.postgres.copies import cache_of_events
from infra.postgres.database import Connection, Database
from services.streams.snapshots import Snapshots

S = TypeVar("S")

TAIL = 24
MOST_LOCKS = 4096


class Head(Struct, Generic[S], frozen=True):
    """A stream's state, with its last few events so that live readers need no query."""

    id: str
    state: S
    tail: tuple[Entry, ...]

    @property
    def position(self) -> Entry:
        return self.tail[-1]

    def after(self, state: S, entries: Sequence[Entry]) -> "Head[S]":
        return Head(self.id, state, (*self.tail, *entries)[-TAIL:])


async def if_installed(reading: Awaitable[S]) -> S | None:
    """For work on many tables, which passes over one whose game is gone rather than fail for all."""
    try:
        return await reading
    except NotInstalled:
        return None


class StreamCache(Generic[S]):
    def __init__(
        self,
        database: Database,
        kind: str,
        fold: Callable[[S | None, Sequence[Entry]], S],
        size: int,
        snapshots: Snapshots[S] | None = None,
    ) -> None:
        self.database = database
        self._version = Batcher[str, int | None](database, _versions).ask
        self._kind = kind
        self._fold = fold
        self._size = size
        self._snapshots = snapshots
        self._heads: OrderedDict[str, Head[S]] = cache_of_events()
        # Spares this process conflicts with itself. Correctness rests on the compare-and-set.
        self.lock = _locks()
        self._reading = _locks()

    def __len__(self) -> int:
        return len(self._heads)

    def cached(self, stream: str) -> Head[S] | None:
        """Perhaps stale: good for a write, which the compare-and-set will judge, but not for an answer."""
        return self._heads.get(stream)

    def latest_first(self) -> list[Head[S]]:
        return list(reversed(self._heads.values()))

    def forget(self, stream: str) -> None:
        self._heads.pop(stream, None)

    def remember(self, head: Head[S]) -> Head[S]:
        known = self._heads.get(head.id)
        if known is None or known.position.version < head.position.version:
            if known and self._snapshots:
                self._snapshots.moved(head.id, head.state, known.position.version, head.position.version)
            known = self._heads[head.id] = head
        self._heads.move_to_end(head.id)
        if len(self._heads) > self._size:
            self._heads.popitem(last=False)
        return known

    async def fresh(self, stream: str) -> Head[S] | None:
        """Includes everything committed before the call."""
        if stream in self._heads:
            version = await self._version(stream)
            if version and (known := self._heads.get(stream)) and known.position.version >= version:
                return self.remember(known)
        return await self._fetch(stream)

    async def _fetch(self, stream: str) -> Head[S] | None:
        if kind_of(stream) != self._kind:
            return None
        head = self._heads.get(stream)
        if head is None:
            return await self._load(stream)
        entries = await streams.entries_since(self.database, stream, head.position.version)
        if entries is None:
            self._heads.pop(stream, None)
            return None
        return self.remember(head.after(self._fold(head.state, entries), entries) if entries else head)

    async def _load(self, stream: str) -> Head[S] | None:
        state, version = await self._snapshots.latest(stream) if self._snapshots else (None, 0)
        entries = await streams.entries_since(self.database, stream, max(0, version - TAIL))
        if not entries:
            return None
        state = self._fold(state, [entry for entry in entries if entry.version > version])
        if self._snapshots:
            self._snapshots.moved(stream, state, version, entries[-1].version)
        # Copied, since each entry's data is a view of all that was fetched.
        tail = tuple(replace(entry, data=entry.data.copy()) for entry in entries[-TAIL:])
        return self.remember(Head(stream, state, tail))

    async def at_least(self, stream: str, version: int) -> Head[S] | None:
        """For readers woken by a change: however many they are, one of them fetches it."""
        head = self._heads.get(stream)
        if head is not None and head.position.version >= version:
            return head
        async with self._reading(stream):
            head = self._heads.get(stream)
            return (
                head if head is not None and head.position.version >= version else await self._fetch(stream)
            )

    async def as_of(self, stream: str, version: int) -> Head[S]:
        entries = await streams.entries_between(self.database, stream, 1, version)
        return Head(stream, self._fold(None, entries), tuple(entries[-TAIL:]))

    async def page(self, head: Head[S], feed: int, after: int, limit: int) -> list[Entry]:
        """Up to `limit` events of a feed that follow its event `after`, and none past `head`."""
        missing = head.position.n(feed) - after
        if missing <= 0:
            return []
        if missing <= TAIL:
            recent = []
            for entry in reversed(head.tail):
                if reaches(entry.audience, feed):
                    recent.append(entry)
                    if len(recent) == missing:
                        return recent[::-1][:limit]
        if missing <= limit:
            return await streams.newest_in_feed(self.database, head.id, feed, head.position.version, missing)
        return await streams.feed_after(self.database, head.id, feed, after, limit)


async def _versions(connection: Connection, wanted: list[str]) -> list[int | None]:
    found = await streams.versions(connection, wanted)
    return [found.get(stream) for stream in wanted]


def _locks() -> Callable[[str], asyncio.Lock]:
    """A lock for each stream. One that is forgotten while it is held costs only a retry or a query."""
    return lru_cache(MOST_LOCKS)(lambda _stream: asyncio.Lock())
