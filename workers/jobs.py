"""Long jobs, one at a time, each in a low-priority process. Their queue is in Postgres alone."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from subprocess import PIPE

from msgspec import json

from infra.clock import now
from infra.embedded.python import module_argv, module_env
from infra.postgres import jobs
from infra.postgres.jobs import Lease
from services.app import App
from services.jobs import KEPT_MS
from services.maps import pictures
from workers.job_process import News

log = logging.getLogger("vespers")

POLL_SECONDS = 0.5
SWEEP_SECONDS = 600
# A job whose worker has died is handed out again after this long.
LEASE_MS = 8000
MOST_ATTEMPTS = 3
_LONGEST_LINE = 4 * 1024 * 1024
_BROKEN = "The server could not finish this. Try again, and tell whoever runs it if that fails too."


async def run_next_job(app: App, modules: Mapping[str, str]) -> None:
    """`modules` has the name of the module for each kind of job."""
    if (lease := await jobs.lease_next(app.database, list(modules), now(), now() + LEASE_MS)) is None:
        return
    if lease.attempts > MOST_ATTEMPTS:
        await jobs.finish(app.database, lease, None, _BROKEN)
        return
    process = await asyncio.create_subprocess_exec(
        *module_argv("workers.job_process", modules[lease.kind]),
        stdin=PIPE,
        stdout=PIPE,
        env=module_env({}),
        limit=_LONGEST_LINE,
    )
    try:
        await _attend(app, lease, process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def _attend(app: App, lease: Lease, process: asyncio.subprocess.Process) -> None:
    assert process.stdin and process.stdout
    process.stdin.write(lease.input)
    process.stdin.close()
    lines, news = process.stdout, News()

    async def listen() -> None:
        nonlocal news
        async for line in lines:
            news = json.decode(line, type=News) if line.endswith(b"\n") else news
            if news.result or news.failure:
                return

    listening = asyncio.create_task(listen())
    try:
        while not (await asyncio.wait([listening], timeout=POLL_SECONDS))[0]:
            if not await jobs.renew(app.database, lease, now() + LEASE_MS, news.stage, news.progress):
                return
    finally:
        listening.cancel()
    if news.result or news.failure:
        await jobs.finish(app.database, lease, bytes(news.result) or None, news.failure)
    else:
        log.error("A job's process died.", extra={"job": lease.id, "exit": await process.wait()})
        await jobs.renew(app.database, lease, now(), None, 0)


async def sweep(app: App) -> None:
    await jobs.sweep(app.database, now() - KEPT_MS)
    await pictures.sweep(app)
