"""What a webhook's owner may see now. It is asked before every delivery, and before she is told anything."""

from collections.abc import Collection, Sequence
from typing import Any, TypeAlias

from msgspec import Struct

from domain.campaign.state import FEED_NAMES
from domain.kernel.audience import SPECTATORS
from domain.kernel.feed import FeedEvent, feed_name, visible
from domain.table.roster import Seat
from domain.table.state import Table
from domain.table.view import awaited
from infra.clock import now
from infra.postgres import webhooks
from infra.postgres.players import Grant
from infra.postgres.webhooks import Subscription
from services.access import Visitor, has_access, may_see
from services.app import App
from services.campaigns.merging import CampaignFeedEvent, shown
from services.streams.cache import Head, StreamCache
from services.tables.feed import feed_of

HookEvent: TypeAlias = FeedEvent | CampaignFeedEvent

TOKEN_ENDED = (
    "The token that made this webhook has been revoked or has expired, as happens on signing out. "
    "Resume the webhook only if you know where it leads."
)


class FeedAccess(Struct, frozen=True, kw_only=True):
    """A player's place at a table or in a campaign. `awaited` are the people whom play waits for."""

    cache: StreamCache[Any]
    head: Head[Any]
    name: str
    feed: int
    members: Collection[str]
    awaited: Sequence[Seat] = ()
    # By seat, those that anyone can tell are asked of her.
    questions: dict[int, list[str]] = {}
    open_tables: Collection[str] = ()

    async def events(self, hook: Subscription, after: int, limit: int) -> Sequence[HookEvent]:
        entries = await self.cache.page(self.head, hook.feed, after, limit)
        if hook.campaign is None:
            return visible(entries, hook.stream, hook.feed)
        return shown(hook.campaign, hook.table, hook.feed, entries)


def feed_name_of(hook: Subscription) -> str:
    return feed_name(hook.feed) if hook.table else FEED_NAMES[hook.feed]


def _public_questions(table: Table, seats: Sequence[Seat]) -> dict[int, list[str]]:
    game = table.game
    return {
        seat.number: list(game.questions(table.state, table.roster.viewer(seat.player), table.options))
        for seat in seats
        if game.public_questions
    }


async def at_table(app: App, table_id: str, player: str) -> FeedAccess | None:
    visitor = Visitor(Grant(id="", player=player, created_at=0))
    head = await app.tables.fresh(table_id)
    if head is None or not await may_see(app, head, visitor):
        return None
    roster, waiting = head.state.roster, awaited(head.state)
    people = [seat for seat in roster.seats if seat.player and seat.number in waiting]
    return FeedAccess(
        cache=app.tables,
        head=head,
        name=head.state.setup.name,
        feed=feed_of(head, visitor),
        members=roster.members,
        awaited=people,
        questions=_public_questions(head.state, people),
    )


async def in_campaign(app: App, campaign_id: str, player: str) -> FeedAccess | None:
    head = await app.campaigns.fresh(campaign_id)
    if head is None or (feed := head.state.feed_of(player)) is None:
        return None
    campaign = head.state
    return FeedAccess(
        cache=app.campaigns,
        head=head,
        name=campaign.name,
        feed=feed,
        members=campaign.members,
        open_tables=campaign.tables,
    )


async def may_send(app: App, hook: Subscription) -> FeedAccess | None:
    """Its token is checked last, so a token that is good now was good for all that can be sent."""
    access = await confirm_or_end(app, hook)
    return None if await webhooks.stop_if_orphan(app.database, hook, TOKEN_ENDED, now()) else access


async def confirm_or_end(app: App, hook: Subscription) -> FeedAccess | None:
    """Deletes the webhook, with all that it has not delivered, if its feed is no longer its owner's."""
    access = await (at_table if hook.table else in_campaign)(app, hook.stream, hook.player)
    if hook.table and hook.campaign and not await has_access(app, hook.campaign, hook.player):
        access = None
    if access is not None and hook.feed in (SPECTATORS, access.feed):
        return access
    await webhooks.delete(app.database, hook)
    return None
