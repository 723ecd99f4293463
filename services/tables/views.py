from domain.table.state import Table
from domain.table.view import TableView, table_view
from services.app import App
from services.streams.cache import Head


async def view_of(app: App, head: Head[Table], player: str | None) -> TableView:
    names = await app.players.names(head.state.roster.members)
    return table_view(head.id, head.state, head.position, player, names, encoded=True)
