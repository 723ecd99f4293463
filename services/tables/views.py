from domain.table.state import Table
from domain.table.view import TableView, table_view
from services.app import App
from services.streams.cache import Head

MOST_RECENT = 256

_recent: dict[tuple[str, int, str | None], TableView] = {}


async def view_after_change(app: App, head: Head[Table], player: str | None) -> TableView:
    """A command's reply and the streams that it wakes often want the same view, and share one.

    It is not for later readers, since an account's name can change without a new version.
    """
    if (view := _recent.get(key := (head.id, head.position.version, player))) is None:
        if len(_recent) >= MOST_RECENT:
            _recent.clear()
        view = _recent[key] = await view_of(app, head, player)
    return view


async def view_of(app: App, head: Head[Table], player: str | None) -> TableView:
    names = await app.players.names(head.state.roster.members)
    return table_view(head.id, head.state, head.position, player, names, encoded=True)
