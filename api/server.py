"""One API process."""

import gc
import os
import resource
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import FrameType
from typing import Any

import uvicorn

from api.application import Application
from api.http.connections import Connection, Waiting
from infra.background import repeat, running
from infra.errors import SetupError
from infra.settings import Settings
from services.app import App, open_app
from services.monitoring import set_gauges

# A peer that takes no bytes for this long is cut off by the kernel, which frees what was queued for it.
UNREAD_MS = 45_000
SHUTDOWN_SECONDS = 10


class _Server(uvicorn.Server):
    def __init__(self, app: App, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.wakeups.close()
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's own, this does not raise the signal again, so that the app is closed in order."""
        self.force_exit = self.should_exit
        self.should_exit = True


@contextmanager
def _listening(host: str, port: int, shared: bool) -> Iterator[socket.socket]:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, reuse_port=shared
        )
    except OSError as error:
        raise SetupError(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    with listener:
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_MS)
        yield listener


async def serve(settings: Settings, host: str, port: int, *, share_port: bool = False) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):  # Each open stream is a file, and the usual limit is 1,024.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    waiting = Waiting(os.sysconf("SC_OPEN_MAX"))
    protocol: Any = partial(Connection, waiting)
    with _listening(host, port, share_port) as listener:
        async with (
            open_app(settings, serving=True) as app,
            running(repeat(lambda: set_gauges(app), 1), repeat(waiting.close_overdue, 1)),
        ):
            config = uvicorn.Config(
                Application(app),
                http=protocol,
                ws="none",
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,  # The application reads them, and only when there are any.
                timeout_graceful_shutdown=SHUTDOWN_SECONDS,
            )
            # What is loaded by now stays for good; hiding it from the collector shortens the slowest replies.
            gc.freeze()
            gc.set_threshold(20_000, 20, 100)
            await _Server(app, config).serve([listener])
