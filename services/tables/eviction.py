from domain.table.commands import Evict
from domain.table.decide import decide
from domain.table.state import SERVER
from infra.clock import now
from services.app import App
from services.streams.cache import if_installed
from services.streams.retrying import retry_on_conflict
from services.tables.deadlines import settle_deadlines
from services.tables.storing import store


async def evict_from_table(app: App, table_id: str, player: str) -> None:
    """Takes away every tie that she has to the table. With none it does nothing, so it is safe to repeat."""
    command = Evict(player)

    async def attempt() -> None:
        if head := await if_installed(app.tables.fresh(table_id)):
            head = await settle_deadlines(app, head)
            decision = decide(head.state, SERVER, command, now())
            if decision.facts:
                await store(app, table_id, head, decision, SERVER, command)

    async with app.tables.lock(table_id):
        await retry_on_conflict(attempt, "table")
