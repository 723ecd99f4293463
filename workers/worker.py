"""A worker process: rq on the main thread, and beside it one lasting event loop for everything else."""

import signal
import sys
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial

from anyio.from_thread import BlockingPortal, start_blocking_portal
from redis import Redis
from redis.exceptions import RedisError
from rq import Queue, SimpleWorker
from rq.serializers import JSONSerializer

from infra.background import repeat, running
from infra.redis.client import sync_redis
from infra.settings import Settings
from services.app import open_app
from workers import jobs
from workers.dispatcher import dispatch
from workers.queues import WorkQueue, open_queues

# The event loop waits this long for a thinking bot's thread after every system call. Python's own is 5 ms.
SWITCH_SECONDS = 0.0005

# rq calls jobs by name, so they find their surroundings here.
_surroundings: tuple[BlockingPortal, dict[str, WorkQueue]]


def perform(queue: str, due: list[str]) -> None:
    """Queued jobs name this function, so it keeps its path and arguments from release to release."""
    portal, work = _surroundings
    portal.call(work[queue].perform, due)


class _Worker(SimpleWorker):
    """Leaves signals and reconnecting to `run_worker`: rq would back off for up to a minute."""

    max_connection_wait_time = 0.5

    def _install_signal_handlers(self) -> None:
        pass

    def subscribe(self) -> None:
        """Nothing sends commands to workers."""


@asynccontextmanager
async def _dispatching(
    settings: Settings, redis: Redis, job_modules: Mapping[str, str]
) -> AsyncIterator[tuple[dict[str, WorkQueue], list[Queue]]]:
    async with open_app(settings) as app, open_queues(app) as work:
        queues = {name: Queue(f"{app.namespace}:{name}", redis, serializer=JSONSerializer) for name in work}
        polls = (
            repeat(partial(dispatch, app.redis, name, kind, queues[name]), kind.poll_seconds)
            for name, kind in work.items()
        )
        long_jobs = repeat(partial(jobs.run_next_job, app, job_modules), jobs.POLL_SECONDS)
        async with running(*polls, long_jobs, repeat(partial(jobs.sweep, app), jobs.SWEEP_SECONDS)):
            yield work, list(queues.values())


def run_worker(settings: Settings, job_modules: Mapping[str, str]) -> None:
    global _surroundings
    stopping = threading.Event()

    def stop(*_: object) -> None:
        # Every job is safe to abandon: its lease runs out and it is handed out again.
        if not stopping.is_set():
            stopping.set()
            raise SystemExit

    sys.setswitchinterval(SWITCH_SECONDS)
    redis = sync_redis(settings.redis_url)
    with (
        start_blocking_portal(backend_options={"use_uvloop": True}) as portal,
        portal.wrap_async_context_manager(_dispatching(settings, redis, job_modules)) as (work, queues),
        suppress(SystemExit),
    ):
        _surroundings = portal, work
        signal.signal(signal.SIGTERM, stop)
        signal.signal(signal.SIGINT, stop)
        while not stopping.is_set():
            with suppress(RedisError, OSError):
                worker = _Worker(queues, connection=redis, serializer=JSONSerializer, worker_ttl=25)
                worker.work(logging_level="WARNING")
            stopping.wait(0.5)
