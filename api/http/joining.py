"""uvicorn writes a reply's head and body apart. One write for both saves about 5% of a command."""

from asyncio import Transport


class JoiningWriter:
    """All of a transport that uvicorn writes a reply with. A 200's head waits for the next write."""

    __slots__ = ("_head", "_transport", "is_closing")

    def __init__(self, transport: Transport) -> None:
        self._transport, self._head, self.is_closing = transport, b"", transport.is_closing

    def write(self, data: bytes) -> None:
        if self._head:
            head, self._head = self._head, b""
            self._transport.writelines((head, data))
        elif data.startswith(b"HTTP/1.1 200"):
            self._head = data
        else:
            self._transport.write(data)

    def flush(self) -> None:
        """No write follows the head of a reply to HEAD."""
        if self._head:
            self.write(b"")

    def close(self) -> None:
        self.flush()
        self._transport.close()
