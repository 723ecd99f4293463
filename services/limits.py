from asyncio import sleep
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from infra.redis.rates import Rates
from infra.settings import Settings
from services.errors import OverLimit

REQUEST_WINDOW = 10
SIGNUP_WINDOW = 60


class Limits:
    """`who` is a player's id or, without a valid token, the client's address."""

    def __init__(self, settings: Settings, rates: Rates) -> None:
        self._settings = settings
        self._rates = rates
        self._open: Counter[str] = Counter()

    def count(self, what: str, who: str, limit: int, seconds: int) -> None:
        if self._settings.limited and (wait := self._rates.take(f"{what}:{who}", limit, seconds)):
            raise OverLimit("rate-limit", f"The limit is {limit} {what} in {seconds} seconds.", wait)

    async def pace(self, what: str, who: str, per_second: int) -> None:
        """Waits instead of refusing, for work whose amount may be a secret from whoever is asking."""
        if self._settings.limited and (wait := self._rates.take(f"{what}:{who}", per_second, 1)):
            await sleep(wait)

    def count_request(self, who: str) -> None:
        self.count("requests", who, self._settings.request_limit, REQUEST_WINDOW)

    def count_signup(self, who: str) -> None:
        self.count("sign-ups", who, self._settings.signup_limit, SIGNUP_WINDOW)

    @contextmanager
    def open_stream(self, who: str) -> Iterator[None]:
        limit = self._settings.stream_limit
        if self._settings.limited and self._open[who] >= limit:
            raise OverLimit("stream-limit", f"The limit is {limit} open streams and long polls at once.", 5)
        self._open[who] += 1
        try:
            yield
        finally:
            self._open[who] -= 1
            if not self._open[who]:
                del self._open[who]
