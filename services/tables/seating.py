from domain.table.commands import Sit
from domain.table.state import Table
from infra.postgres.appends import RequestKey
from services.access import Grant, Visitor
from services.allowances import in_turn
from services.app import App
from services.streams.cache import Head
from services.tables.commands import run_command


async def sit(
    app: App, table_id: str, grant: Grant, invite: str | None, command: Sit, request: RequestKey | None
) -> Head[Table]:
    async with in_turn(app, grant):
        return (await run_command(app, table_id, Visitor(grant, invite), command, request)).head
