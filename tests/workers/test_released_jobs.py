"""An upgrade finds the last release's jobs still in Redis."""

import redis
from rq import Queue
from rq.serializers import JSONSerializer

from tests.support.servers import eventually


def test_jobs_queued_by_the_first_release_are_performed(server):
    namespace = f"vespers:{server.sql('SELECT id FROM deployment')}"
    with redis.Redis.from_url(server.redis_url) as connection:
        for name, due in {"timers": "tbl_00", "webhooks": "tbl_00 whk_00 00"}.items():
            queue = Queue(f"{namespace}:{name}", connection, serializer=JSONSerializer)
            job = queue.enqueue("workers.worker.perform", name, [due])
            eventually(lambda job=job: job.get_status() in ("finished", "failed"))
            assert job.get_status() == "finished"
