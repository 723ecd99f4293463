from domain.table.commands import Sit
from domain.table.state import Table
from infra.postgres.appends import RequestKey
from services.access import Visitor
from services.app import App
from services.errors import OverLimit
from services.streams.cache import Head
from services.tables.commands import run_command
from services.tables.creation import require_allowance


async def sit(
    app: App, table_id: str, visitor: Visitor, command: Sit, request: RequestKey | None
) -> Head[Table]:
    try:
        await require_allowance(app, visitor.player or "")
    except OverLimit:
        # A table that she is already counted at costs nothing more.
        head = await app.tables.fresh(table_id)
        if head is None or visitor.player not in (head.state.roster.host, *head.state.roster.players):
            raise
    return (await run_command(app, table_id, visitor, command, request)).head
