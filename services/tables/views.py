from domain.table.state import Table
from domain.table.view import TableView, table_view
from services.app import App
from services.streams.cache import Head

MOST_KEPT = 128
_kept: dict[str | None, tuple[Head[Table], TableView]] = {}


async def view_of(app: App, head: Head[Table], player: str | None) -> TableView:
    names = await app.players.names(head.state.roster.members)
    return table_view(head.id, head.state, head.position, player, names, encoded=True)


def keep_for_stream(head: Head[Table], player: str | None, view: TableView) -> None:
    """The sender of a command may have a stream, which is about to want the view in her reply."""
    if len(_kept) >= MOST_KEPT:
        _kept.clear()
    _kept[player] = head, view


def kept_view(head: Head[Table], player: str | None) -> TableView | None:
    """Only for a stream that had caught up and has news for her.

    Any other read could get old names, and its speed would show that no secret was added.
    """
    kept = _kept.pop(player, None)
    return kept[1] if kept and kept[0] is head else None
