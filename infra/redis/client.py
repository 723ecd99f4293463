from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import redis
import redis.asyncio
from redis.asyncio.retry import Retry as AsyncRetry
from redis.backoff import NoBackoff
from redis.exceptions import (
    AuthenticationError,
    ClusterCrossSlotError,
    ClusterDownError,
    NoPermissionError,
    RedisError,
    ResponseError,
)
from redis.retry import Retry

from infra.errors import SetupError

Client = TypeVar("Client")


def _client(from_url: Callable[..., Client], url: str, **options: Any) -> Client:
    try:
        return from_url(url, socket_connect_timeout=2, **options)
    except ValueError as error:
        raise SetupError(f"VESPERS_REDIS_URL is not valid: {error}") from error


# Every user of Redis has a loop of its own that tries again, so a call should fail at once.
def async_redis(url: str) -> redis.asyncio.Redis:
    return _client(redis.asyncio.Redis.from_url, url, retry=AsyncRetry(NoBackoff(), 0), socket_timeout=5)


def sync_redis(url: str) -> redis.Redis:
    return _client(redis.Redis.from_url, url, retry=Retry(NoBackoff(), 0), socket_timeout=30)


async def require_usable(client: redis.asyncio.Redis, namespace: str) -> None:
    """Refuses a Redis on which no job could ever run. One that is merely down may come back."""
    with suppress(RedisError, OSError):
        try:
            # rq changes several keys in one transaction. In a cluster these two lie in different slots.
            await client.exists(f"{namespace}:{{a}}", "rq:{b}")
        except (AuthenticationError, NoPermissionError) as error:
            raise SetupError(f"Redis at VESPERS_REDIS_URL refuses Vespers: {error}") from error
        except ResponseError as error:
            if isinstance(error, ClusterCrossSlotError | ClusterDownError) or "cluster mode" in str(error):
                raise SetupError(
                    "Redis at VESPERS_REDIS_URL is in cluster mode, where timers, bots and webhooks "
                    "cannot run. Use a Redis with cluster mode off."
                ) from error
