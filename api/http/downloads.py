"""Replies of any size, such as a record. Each goes to a file first, so an unread one takes no memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from litestar.response.base import ASGIResponse

from api.http.request import Request
from api.http.room import Room
from infra.errors import Unavailable
from services.errors import Unauthenticated
from services.streams.pacing import Pace

CHUNK_BYTES = 128 * 1024
MADE_AT_ONCE = 4
FILE_BYTES = 2**30

_making = asyncio.Semaphore(MADE_AT_ONCE)
_files = Room(FILE_BYTES)


class Download(ASGIResponse):
    """A client's downloads are made one at a time. `pieces` may still refuse, since nothing has been sent."""

    def __init__(
        self, request: Request, pieces: AsyncIterator[bytes], media_type: str, filename: str | None = None
    ) -> None:
        self._request, self._pieces, self._transport = request, pieces, request.scope["transport"]
        self.holder = request.who
        self.sent_with = {"content-type": media_type}
        if filename:
            self.sent_with["content-disposition"] = f'attachment; filename="{filename}"'

    def evict(self) -> None:
        self._transport.abort()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        app, grant = self._request.services, self._request.grant
        scope["under_way"].leave(scope)
        with app.limits.keep_open("downloads", self.holder, grant), SpooledTemporaryFile(CHUNK_BYTES) as file:
            # Her tokens take turns too, so that a player with many cannot have all the places.
            player = grant.player if grant else self.holder
            async with app.limits.turn("downloads", self.holder), app.limits.turn("writing", player), _making:
                await self._write(file)
            await app.players.confirm(grant)
            # However large one is, there is room for it.
            _files.hold(self, min(file.tell(), FILE_BYTES // 2))
            try:
                await self._send(file, send)
            except (Unauthenticated, Unavailable):
                self.evict()
            finally:
                _files.release(self)
        # The server logs a reply that ends early, unless it has seen the connection close.
        while (await receive())["type"] != "http.disconnect":
            pass

    async def _write(self, file: IO[bytes]) -> None:
        pace, pieces = Pace(), self._pieces
        try:
            async with aclosing(pieces):  # type: ignore[type-var]
                while not self._transport.is_closing() and (piece := await anext(pieces, None)) is not None:
                    file.write(piece)
                    await pace.pause()
        except OSError as error:
            raise Unavailable(f"The server cannot write this download just now: {error.strerror}.") from error

    async def _send(self, file: IO[bytes], send: Any) -> None:
        if self._transport.is_closing():
            return
        headers = {**self.sent_with, "content-length": str(file.tell())}
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": 200, "headers": encoded})
        file.seek(0)
        pace, more = Pace(), True
        while more and not self._transport.is_closing():
            await self._request.services.players.confirm(self._request.grant)
            if self._transport.is_closing():
                return
            chunk = b"" if self._request.method == "HEAD" else file.read(CHUNK_BYTES)
            more = len(chunk) == CHUNK_BYTES
            await send({"type": "http.response.body", "body": chunk, "more_body": more})
            await pace.pause()
