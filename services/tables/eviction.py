from domain.table.commands import Evict
from domain.table.decide import decide
from domain.table.state import SERVER
from infra.clock import now
from infra.postgres.appends import Conflict
from services.app import App
from services.tables.commands import MAX_ATTEMPTS, too_contended
from services.tables.deadlines import settle_deadlines
from services.tables.storing import store


async def evict_from_table(app: App, table_id: str, player: str) -> None:
    """Takes away all of her standing there. It does nothing if she has none, so it is safe to repeat."""
    command = Evict(player)
    async with app.tables.lock(table_id):
        for _ in range(MAX_ATTEMPTS):
            head = await app.tables.fresh(table_id)
            if head is None:
                return
            try:
                head = await settle_deadlines(app, head)
                decision = decide(head.state, SERVER, command, now())
                if decision.facts:
                    await store(app, table_id, head, decision, SERVER, command)
                return
            except Conflict:
                continue
    raise too_contended()
