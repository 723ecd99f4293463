"""A campaign whose chat is full, and one that was stored with more than that."""

from pathlib import Path

import psutil
import pytest

from services.streams.snapshots import EVERY
from tests.support import greedy
from tests.support.accounts import done
from tests.support.client import problem
from tests.support.servers import eventually

pytestmark = pytest.mark.long

QUOTA = 5
STORED = 3000

_REPEAT_LAST_EVENT = """
INSERT INTO events
SELECT stream, version + i, at, audience, public_n + i, private_n, type, seat, text, rolls, data
FROM (SELECT * FROM events WHERE stream = '{id}' ORDER BY version DESC LIMIT 1) e,
    generate_series(1, {times}) i;
UPDATE streams SET version = version + {times} WHERE id = '{id}'"""


def peak_megabytes(node):
    status = Path(f"/proc/{node.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000


@pytest.mark.skipif(not psutil.LINUX, reason="It reads a process's peak memory from /proc.")
def test_chat_has_a_quota_and_a_campaign_far_past_it_opens_rebuilds_and_lets_its_owner_go(deploy):
    nodes = deploy(workers=0, env={"VESPERS_RATE_LIMIT": "on", "VESPERS_CHAT_LIMIT": str(QUOTA)})
    with greedy.campaign_chat(nodes.url, QUOTA + 2) as (owner, statuses):
        eventually(lambda: statuses.total() == QUOTA + 2)
    nodes.sql(_REPEAT_LAST_EVENT.format(id=owner.campaign, times=STORED))

    # The messages are 96 MB as Postgres sends them.
    cold = nodes.add_api()
    calm, owner = peak_megabytes(cold), owner.at(cold.url)
    view = owner.look()
    assert peak_megabytes(cold) - calm < 60
    assert statuses == {200: QUOTA, 429: 2}
    refusal = owner.at(nodes.url).try_to("say", text="More")
    assert f"{QUOTA} messages a week" in problem(refusal, 429, "chat-limit")
    assert 0 < int(refusal.headers["retry-after"]) <= 7 * 24 * 3600
    assert [event["n"] for event in owner.page(str(STORED), limit=2)["events"]] == [STORED + 1, STORED + 2]

    eventually(lambda: int(nodes.sql("SELECT max(version) FROM snapshots") or 0) > STORED - EVERY)
    assert owner.at(nodes.add_api().url).look() == view
    ada = owner.invite()
    ada.do("say", text="I still can")
    assert "1 campaign" in nodes.run("rebuild").stdout
    done(owner.post("/v1/me/deletion", {}))
    assert ada.look()["owner"] == ada.id
