"""Whose token this is, and what players are called: asked on every request, so cached briefly."""

import hashlib
import time
from collections.abc import Collection

from infra.clock import now
from infra.postgres import players
from infra.postgres.batching import Batcher
from infra.postgres.database import Database
from infra.postgres.players import Grant
from services.errors import Unauthenticated

# A revocation is announced to every node. This bounds the delay if Redis drops that message.
TRUSTED_SECONDS = 5
MAX_CACHED = 100_000


def token_digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def revoked() -> Unauthenticated:
    return Unauthenticated("bad-token", "The bearer token has been revoked.")


class PlayerCache:
    def __init__(self, database: Database) -> None:
        # The cache empties all at once, so its misses come together and can share a query.
        self._find_grant = Batcher[bytes, Grant | None](database, players.find_grants).ask
        self._find_names = Batcher[list[str], dict[str, str | None]](database, players.find_names).ask
        self.forget()

    def forget(self) -> None:
        # New dicts, so that a lookup under way stores its stale answer in the old ones.
        self._grants: dict[str | bytes, Grant] = {}
        self._names: dict[str, str | None] = {}
        self._trusted_until = time.monotonic() + TRUSTED_SECONDS

    def _expire(self) -> None:
        if time.monotonic() > self._trusted_until or len(self._grants) + len(self._names) > MAX_CACHED:
            self.forget()

    async def grant(self, token: str | bytes) -> Grant | None:
        """By a token, or by its digest."""
        self._expire()
        grants = self._grants
        if (grant := grants.get(token)) is None:
            grant = await self._find_grant(token_digest(token) if isinstance(token, str) else token)
            if grant is not None:
                grants[token] = grants[grant.hash] = grant
        if grant is None or (grant.expires_at is not None and grant.expires_at <= now()):
            return None
        return grant

    async def confirm(self, grant: Grant | None) -> None:
        """Refuses a token that has ended since its request began. The server's own grants have no hash."""
        if grant is not None and grant.hash and await self.grant(grant.hash) is None:
            raise revoked()

    async def names(self, wanted: Collection[str]) -> dict[str, str | None]:
        """Holds at least those wanted. A deleted account has no name."""
        self._expire()
        names = self._names
        if missing := [player for player in wanted if player not in names]:
            names |= await self._find_names(missing)
        return names
