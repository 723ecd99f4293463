"""Following feeds as they grow."""

from msgspec import Struct

from services.player_cache import PlayerCache
from services.streams.wakeups import Listener

STREAM_PAGE = 100


class Frame(Struct, frozen=True):
    """One message of a stream. Without an event it only moves the client's resume point."""

    id: str
    event: object = None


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
