"""Hands due work to rq."""

import asyncio

from redis.asyncio import Redis
from rq import Queue

from workers.queues import WorkQueue

# Work waits in Postgres, not in Redis, so a slow worker never faces a growing queue.
MAX_QUEUED = 4


async def dispatch(redis: Redis, name: str, work: WorkQueue, queue: Queue) -> None:
    while await redis.llen(queue.key) < MAX_QUEUED and (due := await work.claim()):
        await asyncio.to_thread(
            queue.enqueue, "workers.worker.perform", name, due, result_ttl=0, failure_ttl=60, job_timeout=60
        )
