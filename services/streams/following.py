"""Following feeds as they grow: the one loop behind every event stream."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator

from msgspec import Struct

from services.player_cache import PlayerCache
from services.streams.pacing import Pace
from services.streams.wakeups import Listener

STREAM_PAGE = 100


class Frame(Struct, frozen=True):
    """One message of a stream. Without an event it only moves the client's resume point."""

    id: str
    event: object = None
    # Set for anything but an event of the feed, so that `EventSource.onmessage` does not get it.
    kind: str | None = None


class Follower:
    """A reader who stays, and whose token must stay good for as long."""

    __slots__ = ("_players", "_token", "listener")

    def __init__(self, players: PlayerCache, token: str | None, listener: Listener) -> None:
        self._players = players
        self._token = token
        self.listener = listener

    async def still_welcome(self) -> bool:
        return self._token is None or await self._players.grant(self._token) is not None

    async def changes(self) -> dict[str, int] | None:
        """Waits. Empty at a heartbeat; None when the reader must go."""
        listener = self.listener
        await listener.wait()
        changed, listener.changed = listener.changed, {}
        if listener.closed or (changed and not await self.still_welcome()):
            return None
        return changed

    def heartbeat_due(self) -> bool:
        due, self.listener.beat = self.listener.beat, False
        return due

    async def next_change(self) -> dict[str, int] | None:
        """For a long poll, which has no use for heartbeats."""
        while (changed := await self.changes()) == {}:
            self.heartbeat_due()
        return changed


class LiveFeed(ABC):
    """A reader's place in a feed. It holds no state of a stream, so an idle reader keeps none in memory."""

    # `read` sets these: whether there is more to read at once, and whether there never will be.
    behind = False
    ended = False

    @abstractmethod
    async def read(self, changed: dict[str, int]) -> list[Frame]:
        """The next frames, if any. `changed` is empty the first time, and while the feed is behind."""


async def follow(follower: Follower, feed: LiveFeed) -> AsyncIterator[list[Frame]]:
    """Yields frames, or none at a heartbeat, until the feed ends or the reader must go."""
    changed: dict[str, int] | None = {}
    while changed is not None:
        pace = Pace() if feed.behind else None
        frames = await feed.read(changed)
        if pace:
            await pace.pause()
        # After reading, so that nothing which she is sent is newer than the check.
        if (frames or feed.behind) and not await follower.still_welcome():
            return
        if follower.heartbeat_due() or frames:
            yield frames
        if feed.ended:
            return
        if feed.behind:
            changed = {}
            continue
        # A heartbeat does not check her token, so it must read nothing.
        while (changed := await follower.changes()) == {}:
            follower.heartbeat_due()
            yield []
