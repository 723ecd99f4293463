"""What one client may ask for. `who` is a player's id, a token's `holder` or an address's network."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network
from weakref import WeakValueDictionary

from infra.postgres.players import Grant
from infra.redis.rates import Rates
from infra.settings import Settings
from services.errors import OverLimit

REQUEST_WINDOW = 10
SIGNUP_WINDOW = 60
# A campaign may last for years, so its quota of chat comes back.
CAMPAIGN_CHAT_WINDOW = 7 * 24 * 3600
# A stream keeps every wording of an entry, however little the library itself holds.
LIBRARY_BYTES_A_DAY = 30_000_000
# Each minted token has limits of its own. All of a player's together have this many times as much.
MINTED_SHARES = 2

PROMPT_REFUSALS = 50
SLOW_REFUSAL_SECONDS = 1
MOST_SLOW_REFUSALS = 2000


@lru_cache(4096)
def network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64."""
    with suppress(ValueError):
        if not (parsed := IPv6Address(address)).is_loopback:
            return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address


def _pool_of(grant: Grant | None) -> str | None:
    return f"minted:{grant.player}" if grant and grant.is_minted else None


class Limits:
    def __init__(self, settings: Settings, rates: Rates) -> None:
        self._settings = settings
        self._rates = rates
        self._open: Counter[tuple[str, str]] = Counter()
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._slow_refusals = 0

    def count(self, what: str, who: str, limit: int, seconds: int) -> None:
        if self._settings.limited and (wait := self._rates.take(f"{what}:{who}", limit, seconds)):
            raise OverLimit("rate-limit", f"The limit is {limit} {what} in {seconds} seconds.", wait)

    async def pace(self, what: str, who: str, per_second: int) -> None:
        """Waits instead of refusing, for work whose amount may be a secret from whoever is asking."""
        if self._settings.limited and (wait := self._rates.take(f"{what}:{who}", per_second, 1)):
            await asyncio.sleep(wait)

    def count_request(self, who: str, grant: Grant | None) -> None:
        limit = self._settings.request_limit
        self.count("requests", who, limit, REQUEST_WINDOW)
        if pool := _pool_of(grant):
            self.count("requests by a player's minted tokens", pool, limit * MINTED_SHARES, REQUEST_WINDOW)

    def count_signup(self, who: str) -> None:
        self.count("sign-ups", who, self._settings.signup_limit, SIGNUP_WINDOW)

    def count_campaign_message(self, campaign_id: str, player: str) -> None:
        """By member, so that what others say in secret changes nobody's quota."""
        limit, who = self._settings.chat_limit, f"chat:{campaign_id}:{player}"
        if self._settings.limited and (wait := self._rates.take(who, limit, CAMPAIGN_CHAT_WINDOW)):
            raise OverLimit("chat-limit", f"A member may send {limit} messages a week in one campaign.", wait)

    def count_library_bytes(self, player: str, size: int) -> None:
        who = f"library bytes:{player}"
        if self._settings.limited and (wait := self._rates.take(who, LIBRARY_BYTES_A_DAY, 24 * 3600, size)):
            detail = f"A player may write {LIBRARY_BYTES_A_DAY:,} bytes a day into libraries."
            raise OverLimit("rate-limit", detail, wait)

    async def slow_down(self, who: str) -> None:
        """Before a refusal. A client that ignores them would otherwise keep the process busy refusing."""
        ignores = self._rates.take(f"refusals:{who}", PROMPT_REFUSALS, REQUEST_WINDOW)
        if ignores and self._slow_refusals < MOST_SLOW_REFUSALS:
            self._slow_refusals += 1
            try:
                await asyncio.sleep(SLOW_REFUSAL_SECONDS)
            finally:
                self._slow_refusals -= 1

    @contextmanager
    def keep_open(self, what: str, who: str, grant: Grant | None) -> Iterator[None]:
        """For a request that stays, such as a stream."""
        limits = {(what, who): self._settings.stream_limit}
        if pool := _pool_of(grant):
            limits[what, pool] = self._settings.stream_limit * MINTED_SHARES
        for counted, limit in limits.items():
            if self._settings.limited and self._open[counted] >= limit:
                raise OverLimit("stream-limit", f"The limit is {limit} {what} at once.", 5)
        self._open.update(limits.keys())
        try:
            yield
        finally:
            for counted in limits:
                self._open[counted] -= 1
                if not self._open[counted]:
                    del self._open[counted]

    def turn(self, what: str, who: str) -> asyncio.Lock:
        """Lets a client do one such thing at a time, so that she waits here and not in everyone's line."""
        return self._turns.setdefault((what, who), asyncio.Lock())
