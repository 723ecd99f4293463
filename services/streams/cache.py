"""Folded streams, cached per process. The cache is bounded, and only ever holds what is committed."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.kernel.audience import PUBLIC, reaches
from domain.kernel.feed import Entry
from domain.table.registry import NotInstalled
from infra.ids import kind_of
from infra.postgres import streams
from infra.postgres.batching import Batcher
from infra.postgres.copies import cache_of_events
from infra.postgres.database import Database
from services.streams.pacing import Pace
from services.streams.snapshots import Snapshots

S = TypeVar("S")

RECENT_PUBLIC = 24
RECENT_PRIVATE = 6
LONGEST_RECENT = 4096
MOST_LOCKS = 4096
# Pages may be large, so reading them never takes all the connections.
PAGES_AT_ONCE = 3
# A long load saves its progress this often, in case it is cut short.
SAVED_EVERY = 5000
_FOLDED_AT_ONCE = 20

_version_of = attrgetter("version")


class Head(Struct, Generic[S], frozen=True):
    """A stream's state, with its last few events so that live readers need no query.

    They are kept for each audience apart. So no secret pushes out an event, and makes its reader wait longer.
    """

    id: str
    state: S
    position: Entry
    recent: dict[int, tuple[Entry, ...]] = {}

    def after(self, state: S, entries: Sequence[Entry]) -> "Head[S]":
        recent = self.recent.copy()
        for entry in entries:
            if (audience := entry.audience) and len(entry.text) + len(entry.data) <= LONGEST_RECENT:
                most = RECENT_PUBLIC if audience == PUBLIC else RECENT_PRIVATE
                recent[audience] = (*recent.get(audience, ())[1 - most :], entry)
        return Head(self.id, state, entries[-1], recent)

    def recent_after(self, feed: int, after: int, missing: int) -> list[Entry] | None:
        """All `missing` events that the feed has after its event `after`, or None if some are not kept."""
        found = [
            entry
            for audience, entries in self.recent.items()
            if reaches(audience, feed)
            for entry in entries[-missing:]
            if entry.n(feed) > after
        ]
        return sorted(found, key=_version_of) if len(found) == missing else None


def _apart(entry: Entry) -> Entry:
    """A fetched entry's data is a view of all that was fetched with it."""
    return replace(entry, data=entry.data.copy())


async def folded(
    fold: Callable[[S | None, Sequence[Entry]], S], state: S | None, entries: Sequence[Entry], pace: Pace
) -> S:
    """`entries` must not be empty."""
    state = fold(state, entries[:_FOLDED_AT_ONCE])
    for start in range(_FOLDED_AT_ONCE, len(entries), _FOLDED_AT_ONCE):
        await pace.pause()
        state = fold(state, entries[start : start + _FOLDED_AT_ONCE])
    return state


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
        self._news = Batcher[tuple[str, int], streams.News | None](database, streams.news).ask
        self._kind = kind
        self._fold = fold
        self._size = size
        self._snapshots = snapshots
        self._heads: OrderedDict[str, Head[S]] = cache_of_events()
        # Spares this process conflicts with itself. Correctness rests on the compare-and-set.
        self.lock = _locks()
        self._reading = _locks()
        self._paging = _locks()
        self._pages = asyncio.Semaphore(PAGES_AT_ONCE)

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
        """Includes everything committed before the call. It costs the same one query after a secret move."""
        head = self._heads.get(stream)
        news = await self._news((stream, head.position.version)) if head else None
        return await self._updated(stream, head, news)

    async def all_fresh(self, wanted: Collection[str]) -> dict[str, Head[S]]:
        """As `fresh`, and still in one query. It leaves out any that is missing or whose game is gone."""
        heads = [head for stream in wanted if (head := self._heads.get(stream))]
        answers = await asyncio.gather(*[self._news((head.id, head.position.version)) for head in heads])
        asked = {head.id: (head, news) for head, news in zip(heads, answers, strict=True)}
        found = [await if_installed(self._updated(s, *asked.get(s, (None, None)))) for s in wanted]
        return {head.id: head for head in found if head}

    async def _updated(self, stream: str, head: Head[S] | None, news: streams.News | None) -> Head[S] | None:
        # One that was dropped meanwhile may be from before a failover.
        if head is not None and (known := self._heads.get(stream)):
            if news is None:
                return self.remember(known)
            if news.version is None:
                self.forget(stream)
                return None
            if known.position.version >= news.version:
                return known
            if news.entries:
                state = await folded(self._fold, head.state, news.entries, Pace())
                return self.remember(head.after(state, list(map(_apart, news.entries))))
        async with self._reading(stream):
            return await self._fetch(stream)

    async def _fetch(self, stream: str) -> Head[S] | None:
        if kind_of(stream) != self._kind:
            return None
        head = self._heads.get(stream)
        if head is None:
            return await self._load(stream)
        pace = Pace()
        async for entries in streams.stretches(self.database, stream, head.position.version):
            state = await folded(self._fold, head.state, entries, pace)
            head = head.after(state, list(map(_apart, entries)))
        return self.remember(head)

    async def _load(self, stream: str) -> Head[S] | None:
        state, saved = await self._snapshots.latest(stream) if self._snapshots else (None, 0)
        last, pace = None, Pace()
        # From the snapshot's own last event, which is the position if no other follows.
        async for entries in streams.stretches(self.database, stream, max(0, saved - 1)):
            if new := [entry for entry in entries if entry.version > saved]:
                state = await folded(self._fold, state, new, pace)
            last = entries[-1]
            if self._snapshots and state is not None and last.version >= saved + SAVED_EVERY:
                self._snapshots.moved(stream, state, saved, saved := last.version)
        if last is None or state is None:
            return None
        if self._snapshots:
            self._snapshots.moved(stream, state, saved, last.version)
        return self.remember(Head(stream, state, _apart(last)))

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
        state, pace = None, Pace()
        async for entries in streams.stretches(self.database, stream, 0, version):
            state = await folded(self._fold, state, entries, pace)
        assert state is not None
        return Head(stream, state, entries[-1])

    async def next_few(self, head: Head[S], feed: int, after: int, limit: int) -> list[Entry]:
        """As `page`, but it may stop early, after one query. It is empty only if nothing follows."""
        missing = head.position.n(feed) - after
        if missing <= 0:
            return []
        if recent := head.recent_after(feed, after, missing):
            return recent[:limit]
        async with self._pages:
            if missing <= min(limit, streams.STRETCH):
                return await streams.newest_in_feed(
                    self.database, head.id, feed, head.position.version, missing
                )
            return await streams.feed_after(self.database, head.id, feed, after, min(limit, missing))

    async def page(self, head: Head[S], feed: int, after: int, limit: int) -> list[Entry]:
        """The `limit` events of a feed that follow its event `after`, or all up to `head`."""
        wanted = min(limit, head.position.n(feed) - after)
        found = await self.next_few(head, feed, after, wanted)
        if len(found) < wanted:
            # A stream's long pages are put together one at a time, which bounds their memory.
            async with self._paging(head.id):
                pace = Pace()
                while len(found) < wanted and (
                    more := await self.next_few(head, feed, after + len(found), wanted - len(found))
                ):
                    found += more
                    await pace.pause()
        return found


def _locks() -> Callable[[str], asyncio.Lock]:
    """A lock for each stream. One that is forgotten while it is held costs only a retry or a query."""
    return lru_cache(MOST_LOCKS)(lambda _stream: asyncio.Lock())
