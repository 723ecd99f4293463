"""What a worker does for a stream that is due: a campaign's timers, or a table's deadlines and bots."""

from random import Random

from domain.table.bots import awaited_bot, bot_command, bot_seed
from domain.table.decide import decide
from domain.table.state import Actor
from infra import ids
from infra.clock import now
from infra.postgres.appends import Conflict
from services.app import App
from services.campaigns.timers import tend_campaign
from services.tables.deadlines import settle_deadlines
from services.tables.storing import store

# A table with more to do stays due, and takes its place in line again.
STEPS_PER_VISIT = 12


async def tend(app: App, stream: str) -> None:
    await (tend_campaign if ids.kind_of(stream) == ids.CAMPAIGN else _tend_table)(app, stream)


async def _tend_table(app: App, table_id: str) -> None:
    async with app.tables.lock(table_id):
        head = await app.tables.fresh(table_id)
        for _ in range(STEPS_PER_VISIT):
            if head is None:
                return
            try:
                head = await settle_deadlines(app, head)
                seat = awaited_bot(head.state)
                if seat is None:
                    return
                bot = Actor(bot_seat=seat)
                command = bot_command(head.state, seat, Random(bot_seed(head.state, head.position, seat)))
                decision = decide(head.state, bot, command, now())
                head = (await store(app, table_id, head, decision, bot, command)).head
            except Conflict:
                head = await app.tables.fresh(table_id)
