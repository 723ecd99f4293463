"""Wakes those who wait on a topic: a stream's id, or a player's when her tables or tokens change.

Waiting costs no connection and no timer. Whatever Redis drops, one query per sweep finds for all.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from infra import ids
from infra.clock import now
from infra.postgres import lobby, streams
from infra.postgres.database import Database
from infra.redis.changes import ChangeChannel

SWEEP_SECONDS = 0.5
SWEEPS_SKIPPED_WHILE_CONNECTED = 5
HEARTBEAT_SECONDS = 15
RECENTLY_ENDED_MS = 60_000

_ACCESS = "access:"


class Listener:
    """`changed` gathers the newest version heard of each topic; the owner empties it."""

    __slots__ = ("_woken", "beat", "changed", "closed", "on_stall", "topics")

    def __init__(self) -> None:
        self.topics: set[str] = set()
        self.changed: dict[str, int] = {}
        self.beat = False
        self.closed = False
        # Called when a whole heartbeat has gone unanswered: the owner is stuck behind its reader.
        self.on_stall: Callable[[], object] | None = None
        self._woken: asyncio.Future[None] | None = None

    def wake(self) -> None:
        if self._woken is not None and not self._woken.done():
            self._woken.set_result(None)

    def close(self) -> None:
        self.closed = True
        self.wake()

    async def wait(self) -> None:
        if not (self.changed or self.beat or self.closed):
            self._woken = asyncio.get_running_loop().create_future()
            await self._woken


class Wakeups:
    def __init__(self, database: Database, channel: ChangeChannel, forget_access: Callable[[], None]) -> None:
        self._database = database
        self._channel = channel
        self._forget_access = forget_access
        self._listeners: set[Listener] = set()
        self._by_topic: dict[str, set[Listener]] = {}
        self._last_heard: dict[str, int] = {}
        self._sweeps = 0
        self._closing = False

    def __len__(self) -> int:
        return len(self._listeners)

    @contextmanager
    def listening(self, *topics: str) -> Iterator[Listener]:
        """Subscribe first and read after, so that nothing falls between."""
        listener = Listener()
        listener.closed = self._closing
        self._listeners.add(listener)
        for topic in topics:
            self.follow(listener, topic)
        try:
            yield listener
        finally:
            self._listeners.discard(listener)
            for topic in list(listener.topics):
                self.unfollow(listener, topic)

    def follow(self, listener: Listener, topic: str) -> None:
        listener.topics.add(topic)
        self._by_topic.setdefault(topic, set()).add(listener)

    def unfollow(self, listener: Listener, topic: str) -> None:
        listener.topics.discard(topic)
        self._by_topic[topic].discard(listener)
        if not self._by_topic[topic]:
            del self._by_topic[topic]
            self._last_heard.pop(topic, None)

    def announce(self, topic: str, version: int = 0) -> None:
        """Only after the commit."""
        self.heard(topic, version)
        self._channel.announce(topic, version)

    def announce_access_change(self, player: str) -> None:
        """Makes every node forget the tokens and names that it has cached, and recheck her open streams."""
        self.announce(_ACCESS + player)

    def heard(self, topic: str, version: int) -> None:
        listeners = self._by_topic.get(topic)
        if listeners:
            self._last_heard[topic] = version
            for listener in listeners:
                listener.changed[topic] = max(version, listener.changed.get(topic, version))
                listener.wake()
        elif topic.startswith(_ACCESS):
            self._forget_access()
            self.heard(topic.removeprefix(_ACCESS), 0)

    async def sweep(self) -> None:
        self._sweeps += 1
        if not self._by_topic or (self._channel.connected and self._sweeps % SWEEPS_SKIPPED_WHILE_CONNECTED):
            return
        players = {topic for topic in self._by_topic if ids.kind_of(topic) == ids.PLAYER}
        marks = await streams.versions(self._database, self._by_topic.keys() - players)
        marks |= await lobby.membership_marks(self._database, players, now() - RECENTLY_ENDED_MS)
        for topic, mark in marks.items():
            if self._last_heard.get(topic) != mark:
                self.heard(topic, mark)

    async def heartbeat(self) -> None:
        """One clock for all, so that a heartbeat's timing says nothing of hidden events."""
        for listener in self._listeners:
            if listener.beat and listener.on_stall:
                listener.on_stall()
            listener.beat = True
            listener.wake()

    def start_over(self) -> None:
        """For a new Postgres, which may lack its predecessor's last commits. Readers reconnect."""
        self._forget_access()
        for listener in self._listeners:
            listener.close()

    def close(self) -> None:
        """Open streams would keep a stopping server alive."""
        self._closing = True
        for listener in self._listeners:
            listener.close()
