"""Rate limits that hold across nodes without a round trip per request.

A node counts locally and settles with Redis several times a second, so the nodes together can overshoot
by what they take in between. Without Redis, each node holds the limit by itself.
"""

import time

from redis.asyncio import Redis

SETTLE_SECONDS = 0.1


class Rates:
    def __init__(self, redis: Redis, namespace: str) -> None:
        self._redis = redis
        self._prefix = f"{namespace}:rate"
        # By the second at which a window ends, then by who is counted.
        self._counts: dict[int, dict[str, int]] = {}
        self._unsettled: dict[tuple[int, str], int] = {}

    def take(self, who: str, limit: int, seconds: int, uses: int = 1) -> int:
        """Counts the uses, all or none. Returns 0 if they are allowed, else the seconds to wait."""
        second = int(time.time())
        ends = second - second % seconds + seconds
        counts = self._counts.setdefault(ends, {})
        used = counts.get(who, 0)
        if used + uses > limit:
            return ends - second
        counts[who] = used + uses
        self._unsettled[ends, who] = self._unsettled.get((ends, who), 0) + uses
        return 0

    async def settle(self) -> None:
        second = time.time()
        self._counts = {ends: counts for ends, counts in self._counts.items() if ends > second}
        uses, self._unsettled = self._unsettled, {}
        if not uses:
            return
        async with self._redis.pipeline(transaction=False) as pipeline:
            for (ends, who), count in uses.items():
                key = f"{self._prefix}:{ends}:{who}"
                pipeline.incrby(key, count)
                pipeline.expireat(key, ends + 1)
            totals = (await pipeline.execute())[::2]
        for (ends, who), total in zip(uses, totals, strict=True):
            if counts := self._counts.get(ends):
                counts[who] = max(counts[who], total + self._unsettled.get((ends, who), 0))
