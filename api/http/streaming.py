"""Requests that stay open: long polls and server-sent events."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from api.http.replies import encode, start
from api.http.request import Request
from infra.errors import Unavailable
from services.access import Visitor
from services.app import App
from services.streams.following import Follower, Frame
from services.streams.wakeups import Listener

EVENT_STREAM = "text/event-stream"
MAX_LISTENERS = 50_000

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]


async def _close_on_disconnect(request: Request, listener: Listener) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    listener.close()


@contextmanager
def following(
    app: App, request: Request, visitor: Visitor, *streams: str, seconds: float | None = None
) -> Iterator[Follower]:
    """Listens to `streams` and to the visitor's own topic, until the client goes or `seconds` have passed."""
    if len(app.wakeups) >= MAX_LISTENERS:
        raise Unavailable("This server has too many open streams.")
    request.waited = True
    topics = [*streams, visitor.player] if visitor.player else streams
    with (
        app.limits.open_stream(visitor.player or request.address),
        app.wakeups.listening(*topics) as listener,
    ):
        watcher = asyncio.create_task(_close_on_disconnect(request, listener))
        timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, listener.close)
        try:
            yield Follower(app.players, request.token, listener)
        finally:
            watcher.cancel()
            if timer:
                timer.cancel()


def _framed(frame: Frame) -> bytes:
    if frame.event is None:
        return b"id: %s\n\n" % frame.id.encode()
    return b"id: %s\ndata: %s\n\n" % (frame.id.encode(), encode(frame.event))


async def send_events(request: Request, follower: Follower, batches: AsyncIterator[list[Frame]]) -> None:
    """Takes the next batch only when the last is sent, so a slow reader costs no memory."""

    async def write(chunk: bytes, more: bool = True) -> None:
        await request.send({"type": "http.response.body", "body": chunk, "more_body": more})

    await request.send(start(request, 200, [*_HEADERS]))
    await write(b"retry: 1000\n\n")
    with suppress(TimeoutError):
        async with asyncio.timeout(None) as stalled:
            follower.listener.on_stall = lambda: None if stalled.expired() else stalled.reschedule(0)
            # With the database away the stream ends cleanly, and the client resumes from its last id.
            with suppress(Unavailable):
                async for frames in batches:
                    await write(b"".join(map(_framed, frames)) or b": heartbeat\n\n")
            await write(b"", more=False)
    follower.listener.on_stall = None
