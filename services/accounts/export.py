"""A player's own data. It is read as her requests would read it, so it holds nothing that she may not see."""

from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct, json

from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.feed import FeedEvent
from domain.table.view import TableView
from infra.postgres import lobby
from infra.postgres.accounts import AccountRow
from infra.postgres.players import Grant
from infra.postgres.streams import STRETCH
from services.access import Visitor, may_see
from services.app import App
from services.streams.cache import if_installed
from services.tables.feed import feed_of, read_page
from services.tables.views import view_of

FORMAT = "vespers-export/1"


class Account(Struct, frozen=True):
    """A player as she sees herself."""

    id: str
    name: str
    login: Annotated[str | None, Meta(description="Null for a guest, who cannot sign in elsewhere.")]
    created_at: Timestamp


class ExportedTable(Struct, frozen=True):
    """Her view of a table, and her whole feed."""

    view: TableView
    events: list[FeedEvent]


def account_view(row: AccountRow) -> Account:
    return Account(row.id, row.name, row.login, timestamp(row.created_at))


async def her_tables(app: App, grant: Grant) -> AsyncIterator[bytes]:
    """A JSON list of `ExportedTable`, an event at a time."""
    visitor, separator = Visitor(grant), b""
    yield b"["
    for table_id in await lobby.tables_of(app.database, grant.player, ended_since=0):
        head = await if_installed(app.tables.fresh(table_id))
        if head is None or not await may_see(app, head, visitor):
            continue
        view, feed = await view_of(app, head, grant.player), feed_of(head, visitor)
        yield separator + json.encode(ExportedTable(view, [])).removesuffix(b"]}")
        for after in range(0, view.cursor, STRETCH):
            for event in (await read_page(app, head, feed, after, STRETCH)).events:
                yield (b"," if event.n > 1 else b"") + json.encode(event)
        yield b"]}"
        separator = b","
    yield b"]"
