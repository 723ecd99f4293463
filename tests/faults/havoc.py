"""The faults. Each lasts a moment, and the next may come before the service has recovered."""

import time

import redis

from tests.support.servers import frozen


def _down(process, chance, *, gently=False):
    process.stop() if gently else process.kill()
    time.sleep(chance.uniform(0, 0.6))
    process.start()


def _moment(chance):
    """Now and then long enough to be an outage, and to outlast the timeouts that the soak sets."""
    time.sleep(chance.uniform(3, 4.5) if chance.random() < 0.2 else chance.uniform(0.2, 1.2))


def kill_an_api(nodes, clients, chance):
    _down(chance.choice(nodes.apis), chance)


def kill_both_apis(nodes, clients, chance):
    for step in ("kill", "launch", "wait_ready"):
        for api in nodes.apis:
            getattr(api, step)()


def kill_a_worker(nodes, clients, chance):
    _down(chance.choice(nodes.workers), chance)


def kill_postgres(nodes, clients, chance):
    _down(nodes.databases.postgres, chance)


def flush_redis(nodes, clients, chance):
    with redis.from_url(nodes.redis_url) as client:
        client.flushall()


def stop_redis(nodes, clients, chance):
    _down(nodes.redis, chance, gently=chance.random() < 0.5)


def cut_connections(nodes, clients, chance):
    nodes.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'vespers'")


def drop_replies(nodes, clients, chance):
    clients.replies_to_drop.release(10)


def freeze_an_api(nodes, clients, chance):
    with frozen(chance.choice(nodes.apis)):
        _moment(chance)


def freeze_a_worker_or_redis(nodes, clients, chance):
    with frozen(chance.choice([nodes.redis, *(worker for worker in nodes.workers if worker.running)])):
        _moment(chance)


def freeze_a_postgres(nodes, clients, chance):
    """With the standby frozen, the primary's commits wait."""
    with frozen(chance.choice(nodes.databases.servers)):
        _moment(chance)


def fill_the_disk(nodes, clients, chance):
    """Postgres halts if it needs a new log file meanwhile. Without a disk of its own, it goes read-only."""
    if nodes.disk is None:
        make_postgres_read_only(nodes, clients, chance)
        return
    with nodes.disk.full():
        _moment(chance)
    for server in nodes.databases.servers:
        server.restart_if_halted()


def make_postgres_read_only(nodes, clients, chance):
    with nodes.databases.read_only():
        _moment(chance)


def fail_over(nodes, clients, chance):
    nodes.databases.postgres.kill()
    nodes.databases.promote()
    nodes.databases.add_standby()


FAULTS = [
    kill_an_api,
    kill_both_apis,
    kill_a_worker,
    kill_postgres,
    flush_redis,
    stop_redis,
    cut_connections,
    drop_replies,
    freeze_an_api,
    freeze_a_worker_or_redis,
    freeze_a_postgres,
    fill_the_disk,
    make_postgres_read_only,
    fail_over,
]
