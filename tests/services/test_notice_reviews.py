"""A worker's review of a channel, run in this process so that a command can land in the middle of it."""

import pytest

from infra.clock import now
from infra.postgres import channel_outbox, channels
from services.notifications import attempts
from tests.support.client import seated_table
from tests.support.in_process import within
from tests.support.inboxes import Program
from tests.support.receiver import ALLOW_LOOPBACK


async def review(app):
    """The attempt for the one channel, which must be due."""
    [(lease, player)] = await channel_outbox.lease_due(app.database, "lease", now(), 0, 1, [])
    [channel] = await channels.owned_by(app.database, player)
    return await attempts.prepare(app, lease, channel)


@pytest.mark.long
def test_a_scene_handed_back_during_a_review_is_not_lost(deploy, monkeypatch):
    nodes, due_by = deploy(workers=0, env=ALLOW_LOOPBACK), channel_outbox.due_by
    table, (admin, ada) = seated_table(nodes.url, ("admin", "executioner"), "cain")

    async def answered_meanwhile(*arguments):
        outboxes = await due_by(*arguments)
        monkeypatch.setattr(channel_outbox, "due_by", due_by)
        ada.send(table, "table.say", text="I open the door.")
        return outboxes

    async def use(app):
        monkeypatch.setattr(channel_outbox, "due_by", answered_meanwhile)
        attempt = await review(app) or await review(app)
        assert b"It is your turn." in attempt.request.body

    with Program() as inbox:
        inbox.add(admin)
        admin.send(table, "cain.spotlight", seats=[2])
        within(nodes, use)
