"""An API node in the test's own process, which counts the queries that each read makes."""

from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace
from unittest.mock import patch

import httpx
from anyio.from_thread import start_blocking_portal
from asyncpg.pool import PoolConnectionProxy

from api.application import Application
from infra.settings import Settings
from services.app import open_app

# A read's tasks inherit this, and the node's chores do not.
_queries = ContextVar("queries")
_METHODS = ("execute", "fetch", "fetchrow", "fetchval")


def _counted(name):
    """On the pool's handle, which leaves out what is run once to set a connection up."""
    method = getattr(PoolConnectionProxy, name)

    def counted(connection, query, *arguments, **options):
        _queries.get([]).append(query)
        return method(connection, query, *arguments, **options)

    return counted


@contextmanager
def counting_node(server):
    """Yields `count(player, path)`. The node takes no writes, so it learns of each as another node would."""

    async def connected(scope, receive, send):
        transport = SimpleNamespace(is_closing=lambda: False)
        await application({**scope, "state": {}, "transport": transport}, receive, send)

    async def count(player, path, headers):
        app.players.forget()  # Or the count would depend on when the cache expires.
        _queries.set(queries := [])
        headers = {"Authorization": f"Bearer {player.token}", **headers}
        reply = await http.get(f"http://localhost{path}", headers=headers)
        assert reply.status_code < 500, reply.text
        assert queries, "Not even the token's lookup was counted."
        return len(queries)

    settings = Settings(database_url=server.database_url, redis_url=server.redis_url, rate_limit="off")
    with (
        patch.multiple(PoolConnectionProxy, **{name: _counted(name) for name in _METHODS}),
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(open_app(settings)) as app,
    ):
        application, http = Application(app), httpx.AsyncClient(transport=httpx.ASGITransport(connected))
        yield lambda player, path, headers=(): portal.call(count, player, path, dict(headers))
