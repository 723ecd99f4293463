"""Applying the deadlines that have passed: by a worker, or before a command."""

from functools import partial

from domain.kernel.messages import Command
from domain.table.commands import Expire, ExpireNotice, Extend, ExtendNotices
from domain.table.decide import decide
from domain.table.notices import next_notice
from domain.table.state import SERVER, Table
from domain.table.timing import next_deadline, next_due
from domain.table.upgrades import due_upgrade
from infra import metrics
from infra.clock import now
from infra.postgres.uptime import Outage, Uptime
from services.app import App
from services.streams.cache import Head
from services.streams.retrying import retry_on_conflict
from services.tables.storing import store

# Added to an outage, so that clients have time to reconnect.
RECONNECT_MS = 3000
# A table with more for a worker to do stays due, and takes its place in line again.
STEPS_PER_VISIT = 12
# For each host. Clocks that are further behind are the workers' job: the API has requests to answer.
CAUGHT_UP_PER_SECOND = 100


async def apply_next_deadline(app: App, head: Head[Table], by: int) -> Head[Table] | None:
    """Applies the first deadline due `by` then, or extends it if no API node was up to take a move.

    First the table leaves any rules that have been withdrawn, so that nothing more is decided under them.
    None if there was nothing to do.
    """
    if upgrade := due_upgrade(head.state):
        decision = decide(head.state, SERVER, upgrade, now())
        return (await store(app, head.id, head, decision, SERVER, upgrade)).head
    due = next_due(head.state)
    if due is None or due > by or not await app.uptime.is_served():
        return None
    for command in _remedies(app.uptime, head.state, due):
        decision = decide(head.state, SERVER, command, now())
        if decision.facts:
            stored = await store(app, head.id, head, decision, SERVER, command)
            if isinstance(command, Expire):
                metrics.timer_lateness.observe((now() - due) / 1000)
            return stored.head
    raise RuntimeError(f"A deadline of {head.id} passed without effect.")


def _remedies(uptime: Uptime, table: Table, due: int) -> list[Command]:
    """The first of these that has an effect is the one to apply."""
    if (notice := next_notice(table)) and due != next_deadline(table):
        # It is owed its whole period, so any outage within it counts.
        outage = uptime.first_outage_within(notice.since, due)
        return [ExtendNotices(outage.ended_at, _lost(outage)) if outage else ExpireNotice()]
    outage = uptime.outage_at(due)
    return [Extend(outage.ended_at, _lost(outage)), Expire()] if outage else [Expire()]


def _lost(outage: Outage) -> int:
    return outage.ended_at - outage.began_at + RECONNECT_MS


async def settle_deadlines(app: App, head: Head[Table]) -> Head[Table]:
    """Applies every deadline that has passed, so that a command can follow."""
    began = now()
    while after := await apply_next_deadline(app, head, began):
        head = after
        await app.limits.pace("deadlines", head.state.roster.host or "", CAUGHT_UP_PER_SECOND)
    return head


async def run_deadlines(app: App, table_id: str) -> Table | None:
    """A worker's visit. Returns the table as it leaves it."""
    async with app.tables.lock(table_id):
        return await retry_on_conflict(partial(_take_steps, app, table_id), "table")


async def _take_steps(app: App, table_id: str) -> Table | None:
    head = await app.tables.fresh(table_id)
    if head is None:
        return None
    for _ in range(STEPS_PER_VISIT):
        if not (after := await apply_next_deadline(app, head, now())):
            break
        head = after
    return head.state
