"""What a worker does for a table that is due: it applies deadlines, and moves the bots."""

from functools import partial
from random import Random

from domain.table.bots import awaited_bot, bot_command, bot_seed
from domain.table.decide import decide
from domain.table.state import Actor
from infra.clock import now
from services.app import App
from services.streams.retrying import retry_on_conflict
from services.tables.deadlines import settle_deadlines
from services.tables.storing import store

# A table with more to do stays due, and takes its place in line again.
STEPS_PER_VISIT = 12


async def run_deadlines_and_bots(app: App, table_id: str) -> None:
    async with app.tables.lock(table_id):
        await retry_on_conflict(partial(_take_steps, app, table_id), "table")


async def _take_steps(app: App, table_id: str) -> None:
    head = await app.tables.fresh(table_id)
    if head is None:
        return
    for _ in range(STEPS_PER_VISIT):
        head = await settle_deadlines(app, head)
        seat = awaited_bot(head.state)
        if seat is None:
            return
        bot = Actor(bot_seat=seat)
        command = bot_command(head.state, seat, Random(bot_seed(head.state, head.position, seat)))
        decision = decide(head.state, bot, command, now())
        head = (await store(app, table_id, head, decision, bot, command)).head
