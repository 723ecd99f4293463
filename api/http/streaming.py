"""Requests that stay open: long polls and server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from litestar.response.base import ASGIResponse

from api.http.replies import encode
from api.http.request import Request
from infra.errors import Unavailable
from services.errors import Unauthenticated
from services.streams.following import Follower, Frame

EVENT_STREAM = "text/event-stream"
MAX_LISTENERS = 50_000

_HEADERS = {
    "content-type": f"{EVENT_STREAM}; charset=utf-8",
    "cache-control": "no-store",
    "x-accel-buffering": "no",
}


@contextmanager
def following(request: Request, *streams: str, seconds: float | None) -> Iterator[Follower]:
    """Listens to `streams` and to the caller's own topic, until she goes or `seconds` have passed."""
    app, own = request.services, [request.grant.player] if request.grant else []
    if len(app.wakeups) >= MAX_LISTENERS:
        raise Unavailable("This server has too many open streams.")
    request.state.waited = True
    request.scope["under_way"].leave(request.scope)

    async def close_when_over() -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if request.method == "HEAD" else seconds):
                while (await request.receive())["type"] != "http.disconnect":
                    pass
        listener.close()

    with (
        app.limits.keep_open("open streams and long polls", request.who, request.grant),
        app.wakeups.listening(*streams, *own) as listener,
    ):
        watcher = asyncio.create_task(close_when_over())
        try:
            yield Follower(app.players, request.token, listener)
        finally:
            watcher.cancel()


def _framed(frame: Frame) -> bytes:
    data = b"" if frame.event is None else b"data: %s\n" % encode(frame.event)
    kind = b"event: %s\n" % frame.kind.encode() if frame.kind else b""
    return b"%sid: %s\n%s\n" % (kind, frame.id.encode(), data)


@dataclass
class EventStream(ASGIResponse):
    """Unlike litestar's own, this drops a reader who stalls, and opens nothing until `batches` admits her."""

    following: AbstractContextManager[Follower]
    batches: Callable[[Follower], Awaitable[AsyncIterator[list[Frame]] | None]]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with self.following as follower, suppress(TimeoutError):
            if (batches := await self.batches(follower)) is None:
                await ASGIResponse(status_code=204)(scope, receive, send)
                return
            headers = [(name.encode(), value.encode()) for name, value in _HEADERS.items()]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            await send({"type": "http.response.body", "body": b"retry: 1000\n\n", "more_body": True})
            async with asyncio.timeout(None) as stalled:
                follower.listener.on_stall = lambda: None if stalled.expired() else stalled.reschedule(0)
                # With the database away, or her token gone, the stream ends cleanly. Reconnecting says why.
                with suppress(Unavailable, Unauthenticated):
                    # The next batch is taken only when the last is sent, so a slow reader costs no memory.
                    while scope["method"] != "HEAD" and (frames := await anext(batches, None)) is not None:
                        chunk = b"".join(map(_framed, frames)) or b": heartbeat\n\n"
                        await send({"type": "http.response.body", "body": chunk, "more_body": True})
                        if scope["transport"].is_closing():
                            break
                await send({"type": "http.response.body", "body": b"", "more_body": False})
