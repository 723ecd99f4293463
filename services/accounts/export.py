"""A player's own data. It is read as her requests would read it, so it holds nothing that she may not see."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType, json

from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.feed import FeedEvent
from domain.table.state import Table
from domain.table.view import TableView
from infra.postgres import lobby
from infra.postgres.accounts import AccountRow
from infra.postgres.players import Grant
from infra.postgres.streams import END, STRETCH
from services.access import Visitor, may_see
from services.app import App
from services.campaigns.merging import CampaignFeedEvent, Merge, Reader
from services.campaigns.views import export_campaigns
from services.errors import NotFound
from services.maps.saved import her_maps
from services.streams.cache import Head, if_installed
from services.tables.feed import feed_of, read_page
from services.tables.views import view_of

FORMAT = "vespers-export/1"


class Account(Struct, frozen=True):
    """A player as she sees herself."""

    id: str
    name: str
    login: Annotated[str | None, Meta(description="Null for a guest, who has no password.")]
    created_at: Timestamp
    recovery_code_at: Annotated[
        Timestamp | None, Meta(description="When her recovery code was made. Null if she has none.")
    ]
    recovery_code: Annotated[
        str | UnsetType, Meta(description="Only in the answer that adds a login. The server keeps a hash.")
    ] = UNSET


class ExportedTable(Struct, frozen=True):
    """Her view of a table, and her whole feed."""

    view: TableView
    events: list[FeedEvent]


def account_view(row: AccountRow) -> Account:
    recovery_code_at = None if row.recovery_code_at is None else timestamp(row.recovery_code_at)
    return Account(row.id, row.name, row.login, timestamp(row.created_at), recovery_code_at)


# An object and, if its last field is an empty `events`, the events that belong there.
_WithEvents: TypeAlias = tuple[object, AsyncIterator[object] | None]


async def _as_list(items: AsyncIterator[_WithEvents]) -> AsyncIterator[bytes]:
    """JSON, an item or an event at a time."""
    separator = b""
    yield b"["
    async for item, events in items:
        if events is None:
            yield separator + json.encode(item)
        else:
            yield separator + json.encode(item).removesuffix(b"[]}")
            async for piece in _as_list((event, None) async for event in events):
                yield piece
            yield b"}"
        separator = b","
    yield b"]"


async def _tables(app: App, grant: Grant) -> AsyncIterator[_WithEvents]:
    async def events(head: Head[Table], feed: int) -> AsyncIterator[FeedEvent]:
        for after in range(0, head.position.n(feed), STRETCH):
            for event in (await read_page(app, head, feed, after, STRETCH)).events:
                yield event

    visitor = Visitor(grant)
    for table_id in await lobby.tables_of(app.database, grant.player, ended_since=0):
        head = await if_installed(app.tables.fresh(table_id))
        if head is not None and await may_see(app, head, visitor):
            yield (
                ExportedTable(await view_of(app, head, grant.player), []),
                events(head, feed_of(head, visitor)),
            )


async def _campaigns(app: App, player: str) -> AsyncIterator[_WithEvents]:
    async def events(campaign_id: str) -> AsyncIterator[CampaignFeedEvent]:
        with suppress(NotFound):  # She has left meanwhile.
            merge = await Merge.open(app, campaign_id, Reader(player, play=False), 0)
            async for event in merge.events(END):
                yield event

    for campaign in await export_campaigns(app, player):
        yield campaign, events(campaign.id)


async def in_pieces(app: App, grant: Grant, known: dict[str, object]) -> AsyncIterator[bytes]:
    """One JSON object, with her campaigns, maps and tables added, none of which need fit in memory."""
    yield json.encode(known).removesuffix(b"}")
    lists: dict[bytes, AsyncIterator[_WithEvents]] = {
        b"campaigns": _campaigns(app, grant.player),
        b"maps": ((saved, None) async for saved in her_maps(app, grant)),
        b"tables": _tables(app, grant),
    }
    for name, items in lists.items():
        yield b',"%s":' % name
        async for piece in _as_list(items):
            yield piece
    yield b"}"
