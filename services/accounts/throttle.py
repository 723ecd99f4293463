"""Limits on guessing, which hold exactly across all nodes."""

import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from infra.clock import now
from infra.errors import Unavailable
from infra.postgres import accounts
from infra.postgres.database import Connection
from services.app import App
from services.errors import OverLimit
from services.player_cache import token_digest

WINDOW_MS = 15 * 60 * 1000
PER_ACCOUNT = 10
PER_ADDRESS = 30


def _at_account(what: str, account: str) -> str:
    return f"{what}:for:{account}"


async def forgive(connection: Connection, what: str, account: str) -> None:
    await accounts.clear_attempts(connection, token_digest(_at_account(what, account)))


@asynccontextmanager
async def guess(app: App, what: str, address: str, account: str) -> AsyncIterator[None]:
    """A block that raises is a failed guess. It is counted beforehand, so parallel guesses gain nothing."""
    limits = {f"{what}:from:{address}": PER_ADDRESS, _at_account(what, account): PER_ACCOUNT}
    taken: list[bytes] = []

    async def give_back() -> None:
        for key in taken:
            await accounts.return_attempt(app.database, key)

    try:
        for name, limit in limits.items() if app.settings.limited else ():
            key = token_digest(name)
            if resets_at := await accounts.take_attempt(app.database, key, limit, now(), WINDOW_MS):
                # The time is read again, as a parallel guess may have opened the window since.
                wait = max(1, math.ceil((resets_at - now()) / 1000))
                detail = f"Too many failed attempts. Try again in {math.ceil(wait / 60)} min."
                raise OverLimit("too-many-attempts", detail, wait)
            taken.append(key)
        yield
    except (OverLimit, Unavailable):
        await give_back()
        raise
    await give_back()
