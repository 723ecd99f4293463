"""Large request bodies, which cost the server far more than a command does."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from api.http.request import Request
from infra.errors import Unavailable

LARGE_BYTES = 4 * 1024
LARGE_PER_MINUTE = 60


def sharer(request: Request) -> str:
    """Whose share of the workshop a request takes. Minting tokens gives a player no more of it."""
    return request.grant.player if request.grant else request.address


async def count_if_large(request: Any, handler: object = None) -> None:
    """A guard, after `Access`. It refuses before the body is decoded, and whether or not that is valid."""
    if len(await request.body()) > LARGE_BYTES:
        request.services.limits.count("tables with large options", sharer(request), LARGE_PER_MINUTE, 60)


@asynccontextmanager
async def spooled(request: Request) -> AsyncIterator[Path]:
    """The body as a file for the workshop to read, so that the API process never holds it whole."""
    with (
        request.services.workshop.upload(sharer(request)),
        NamedTemporaryFile(prefix="vespers-upload-") as file,
    ):
        try:
            await request.read_body(file.write)
            file.flush()
        except OSError as error:
            raise Unavailable(f"The server cannot take a file just now: {error.strerror}.") from error
        yield Path(file.name)
