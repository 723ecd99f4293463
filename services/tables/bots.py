"""Moving the bots, which a worker does."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

from domain.table.bots import awaited_bot, bot_command, bot_seed
from domain.table.decide import decide
from domain.table.state import Actor
from infra.clock import now
from services.app import App
from services.streams.retrying import retry_on_conflict
from services.tables.deadlines import STEPS_PER_VISIT, apply_next_deadline
from services.tables.storing import store

# On a large map a bot may think for a second, which no clock on the event loop can wait for. There are only
# two threads, because each one that thinks slows the loop.
_thinking = ThreadPoolExecutor(2, "bot")


async def move_bots(app: App, table_id: str) -> None:
    await retry_on_conflict(partial(_take_steps, app, table_id), "table")


async def _take_steps(app: App, table_id: str) -> None:
    head = await app.tables.fresh(table_id)
    for _ in range(STEPS_PER_VISIT):
        if head is None or (seat := awaited_bot(head.state)) is None:
            return
        chance = Random(bot_seed(head.state, head.position, seat))
        command = await asyncio.wrap_future(_thinking.submit(bot_command, head.state, seat, chance))
        if overtaken := await apply_next_deadline(app, head, now()):
            head = overtaken
            continue
        bot = Actor(bot_seat=seat)
        head = (await store(app, table_id, head, decide(head.state, bot, command, now()), bot, command)).head
