"""uvicorn's HTTP protocol, with the limits that it lacks on what a client can make the process wait for."""

from math import inf
from time import monotonic
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from api.http.problems import PROBLEM_JSON, problem
from api.http.replies import encode
from api.http.room import Room
from infra import metrics
from services.limits import network_of

MAX_HEAD = 64 * 1024
MAX_HEADERS = 100
MAX_PIPELINED = 16

IDLE_SECONDS = 75
BODY_SECONDS = 30
# Each time that this much of a body has come, it has a second longer.
BODY_BYTES_PER_SECOND = 16 * 1024

IDLE_BYTES = 48 * 2**20
TRANSFER_BYTES = 80 * 2**20
# What a connection and a waiting request take, besides their own bytes.
_CONNECTION_WEIGHT = 8 * 1024
_REQUEST_WEIGHT = 32 * 1024
# A route that takes a larger body writes it to a file as it comes.
_LARGEST_IN_MEMORY = 2**20


class Waiting:
    """The connections on which the next move is the client's."""

    def __init__(self, most_files: int) -> None:
        # Those without a whole head, and those with an unfinished body or an unread reply.
        self.idle, self.transfers = Room(IDLE_BYTES), Room(TRANSFER_BYTES)
        # Where files are scarcer than memory, each room fills at a third of them.
        self.idle_weight = max(_CONNECTION_WEIGHT, 3 * IDLE_BYTES // most_files)
        self.transfer_weight = max(_REQUEST_WEIGHT, 3 * TRANSFER_BYTES // most_files)

    async def close_overdue(self) -> None:
        at = monotonic()
        for room in (self.idle, self.transfers):
            for connection in cast(list[Connection], room.occupants()):
                if connection.overdue_at < at:
                    room.release(connection)
                    connection.evict()


class Connection(HttpToolsProtocol):
    def __init__(self, waiting: Waiting, **options: Any) -> None:
        super().__init__(**options)
        self._waiting = waiting
        self._room: Room | None = None
        self._since = 0.0
        # Received since the last head or piece of body, so that a body's trailers are bounded too.
        self._unparsed = 0
        self._request_bytes = 0
        # uvicorn tells only the last request of a pipeline that the client has gone.
        self._earlier: list[RequestResponseCycle] = []

    @property
    def holder(self) -> str:
        scope: Any = self.cycle.scope if self._room is self._waiting.transfers and self.cycle else {}
        address = scope.get("client") or self.client
        return scope.get("holder") or network_of(address[0] if address else "local")

    @property
    def overdue_at(self) -> float:
        if self._room is self._waiting.idle:
            return self._since + IDLE_SECONDS
        if self.flow.write_paused:
            return inf  # The kernel cuts off a peer that takes nothing.
        return self._since + BODY_SECONDS + self._request_bytes / BODY_BYTES_PER_SECOND

    def evict(self) -> None:
        if self._room is self._waiting.transfers and not self.flow.write_paused:
            self._refuse(408, "too-slow", "The request's body took too long to arrive. Send it again.")
        self.transport.abort()

    def _refuse(self, status: int, code: str, detail: str) -> None:
        """Closes the connection, with a reply unless that would be taken for part of another."""
        cycle = self.cycle
        is_free = not cycle or cycle.response_complete or (cycle.more_body and not cycle.response_started)
        if is_free and not self.pipeline and not self.transport.is_closing():
            body = encode(problem(status, code, detail))
            head = f"content-type: {PROBLEM_JSON}\r\ncontent-length: {len(body)}\r\nconnection: close\r\n\r\n"
            self.transport.write(STATUS_LINE[status] + head.encode() + body)
            metrics.errors.labels(status).inc()
        self._tell_requests()
        self.transport.close()

    def _refuse_head(self) -> None:
        limit = f"{MAX_HEAD} bytes and {MAX_HEADERS} headers"
        self._refuse(431, "headers-too-large", f"The request's address and headers are over {limit}.")

    def _tell_requests(self) -> None:
        for cycle in (*self._earlier, self.cycle):
            if cycle and not cycle.response_complete:
                cycle.disconnected = True
                cycle.message_event.set()

    def _take_place(self) -> None:
        cycle, waiting, weight = self.cycle, self._waiting, self._request_bytes
        room: Room | None
        if self.flow.write_paused:
            room = waiting.transfers
            weight += waiting.transfer_weight + self.transport.get_write_buffer_size()
        elif cycle is None or cycle.response_complete:
            room, weight = waiting.idle, waiting.idle_weight + min(weight, 2 * MAX_HEAD)
        elif cycle.more_body and not self.pipeline:
            room, weight = waiting.transfers, waiting.transfer_weight + min(weight, _LARGEST_IN_MEMORY)
        else:
            room = None
        if room is not self._room:
            if self._room is not None:
                self._room.release(self)
            self._room, self._since = room, monotonic()
        if room is not None:
            room.hold(self, weight)

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._take_place()

    def connection_lost(self, exc: Exception | None) -> None:
        self._tell_requests()
        super().connection_lost(exc)
        if self._room is not None:
            self._room.release(self)

    def data_received(self, data: bytes) -> None:
        """The parser is never fed more than the limit allows, so it never holds more."""
        while data and not self.transport.is_closing():
            allowed = MAX_HEAD - self._unparsed
            piece, data = data[:allowed], data[allowed:]
            self._unparsed += len(piece)
            self._request_bytes += len(piece)
            super().data_received(piece)
            if self._unparsed >= MAX_HEAD or len(self.headers or ()) > MAX_HEADERS:
                self._refuse_head()
        self._take_place()

    def on_headers_complete(self) -> None:
        if len(self.headers) > MAX_HEADERS:
            self._refuse_head()
        elif len(self.pipeline) >= MAX_PIPELINED:
            self._tell_requests()
            self.transport.close()
        elif not self.transport.is_closing():
            if self.cycle and not self.cycle.response_complete:
                self._earlier = [*self._earlier[-MAX_PIPELINED:], self.cycle]
            self._request_bytes, self._unparsed = self._unparsed, 0
            self.scope["transport"] = self.transport  # type: ignore[typeddict-unknown-key]
            super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed = 0
        if not self.transport.is_closing():
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.transport.is_closing():
            super().on_message_complete()

    def on_response_complete(self) -> None:
        if self.pipeline:
            super().on_response_complete()
        elif not self.transport.is_closing():
            self.flow.resume_reading()  # uvicorn would also set a timer, whose job `close_overdue` does.
        self._take_place()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._take_place()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._take_place()
