from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from infra.errors import Unavailable
from infra.postgres.appends import Conflict

T = TypeVar("T")

# Each conflict means that someone else's command went through.
MAX_ATTEMPTS = 50


async def retry_on_conflict(attempt: Callable[[], Awaitable[T]], what: str) -> T:
    """`attempt` must read afresh all that it decides on. `what` names the kind of stream, for the error."""
    for _ in range(MAX_ATTEMPTS):
        with suppress(Conflict):
            return await attempt()
    raise Unavailable(f"Too many commands are competing for this {what}.")
