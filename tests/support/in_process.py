"""Calling the services in the test's own process, on a running server's data."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from infra.settings import Settings
from services.app import open_app


def within(server, use):
    async def run():
        async with open_app(Settings(database_url=server.database_url, redis_url=server.redis_url)) as app:
            return await use(app)

    # In a browser test, this thread already runs Playwright's loop.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, run()).result()
