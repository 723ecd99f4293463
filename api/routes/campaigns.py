"""Campaigns: members, lasting characters, clocks and standings around any number of tables."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

from msgspec import Meta, Struct

from api.http import parameters as p
from api.http.endpoint import endpoint
from api.http.replies import Reply, conditional
from api.http.request import Request
from api.http.streaming import EVENT_STREAM, following, send_events
from domain.campaign.commands import CAMPAIGN_COMMANDS, Create, Join
from domain.campaign.events import CAMPAIGN_EVENTS
from domain.campaign.standings import Standing
from domain.campaign.state import MEMBERS
from domain.campaign.view import CampaignView
from domain.kernel.messages import Command, Input, Name, Token, matching
from domain.table.replay import union
from services.access import Grant, Visitor, for_reading, require_reach, visit_campaign
from services.app import App
from services.campaigns import commands, feed, views
from services.campaigns.feed import CampaignEventPage
from services.campaigns.merging import CampaignFeedEvent, Reader, shown
from services.campaigns.views import CampaignSummary
from services.streams.idempotency import RequestKey

if TYPE_CHECKING:
    CampaignCommand: TypeAlias = Command
else:
    CampaignCommand = union(CAMPAIGN_COMMANDS)

UNIONS = {"CampaignCommand": CampaignCommand, "CampaignEventData": union(CAMPAIGN_EVENTS)}

MemberName = Annotated[Name | None, Meta(description="Your name in the campaign's lasting history.")]
After = Annotated[
    str,
    matching(r"[A-Za-z0-9_-]+", "that is a cursor or a number"),
    Meta(
        max_length=16_000,
        description="A `cursor` or a stream's `id`. Or a number: 0 is the beginning, and a view's `cursor` "
        "follows the campaign from that view and its open tables from now.",
    ),
]
Play = Annotated[bool, Meta(description="Whether to include the events of the campaign's tables.")]


class NewCampaign(Input, frozen=True):
    """A request to found a campaign."""

    name: Name
    member_name: MemberName = None


class NewMember(Input, frozen=True):
    """A request to join a campaign."""

    invite: Token
    name: MemberName = None


class CampaignPage(Struct):
    """Campaigns, newest first."""

    items: list[CampaignSummary]
    next: str | None


class StandingPage(Struct):
    """All the standings, by game and then by rank."""

    items: list[Standing]
    next: str | None


class CampaignCommandResult(Struct):
    """The campaign's own events that a command caused, and the campaign now."""

    events: list[CampaignFeedEvent]
    view: CampaignView


class StandingQuery(Input, frozen=True):
    game: Token | None = None


class PageQuery(Input, frozen=True):
    after: After = "0"
    limit: p.EventLimit = 200
    wait: p.Wait = 0
    play: Play = True


class StreamQuery(Input, frozen=True):
    after: After = "0"
    play: Play = True
    ticket: p.Ticket = None
    close_after: p.CloseAfter = None


@endpoint("POST", "/v1/campaigns", "createCampaign", status=201, errors=(404,), example=NewCampaign("Lent"))
async def create_campaign(app: App, grant: Grant, body: NewCampaign, key: RequestKey | None) -> CampaignView:
    """Create a campaign

    You are its owner. Give the view's `invite` to those who should join, and its `id` to new tables.
    """
    head = await commands.create_campaign(app, grant.player, Create(body.name, body.member_name), key)
    return await views.view_of(app, head, grant.player)


@endpoint("GET", "/v1/campaigns", "listCampaigns", narrow_tokens=True)
async def list_campaigns(app: App, grant: Grant, query: p.Paging) -> CampaignPage:
    """List your campaigns

    Those that you are a member of, newest first.
    """
    rows = await views.find_campaigns(app, grant, query.before, query.limit + 1)
    following_page = query.next([(row.created_at, row.id) for row in rows])
    return CampaignPage(views.summaries(rows[: query.limit]), following_page)


@endpoint(
    "GET",
    "/v1/campaigns/{id}",
    "getCampaign",
    narrow_tokens=True,
    returns=CampaignView,
    headers={"If-None-Match": "The ETag of the view that you have."},
    other_replies={304: "Your view has not changed."},
)
async def get_campaign(app: App, request: Request, grant: Grant, id: str) -> Reply:
    """Get your view of a campaign

    For members. With an ETag, which changes only when something that you may see does.
    """
    view = await views.view_of(app, await visit_campaign(app, id, grant), grant.player)
    if grant.read_only:
        view = for_reading(view)
    # Readers of one feed differ in their actions, and an account's deletion is no event.
    named = sum(member.player.name is not None for member in view.members)
    return conditional(
        request, f'"{view.feed}.{view.cursor}.{grant.player}.{len(view.actions)}.{named}"', view
    )


@endpoint(
    "POST",
    "/v1/campaigns/{id}/members",
    "joinCampaign",
    status=201,
    errors=(409,),
    narrow_tokens=True,
    example=NewMember("3f1c9a0b7d2e4c6a8b5d0e1f", "Ada"),
)
async def join_campaign(
    app: App, grant: Grant, id: str, body: NewMember, key: RequestKey | None
) -> CampaignView:
    """Join a campaign

    It takes the `invite` that its game masters hold. A member can watch and sit at all its tables.
    """
    require_reach(grant, id)
    stored = await commands.run_campaign_command(app, id, grant.player, Join(body.name), key, body.invite)
    return await views.view_of(app, stored.head, grant.player)


@endpoint(
    "POST",
    "/v1/campaigns/{id}/commands",
    "sendCampaignCommand",
    errors=(409,),
    narrow_tokens=True,
    example={"type": "campaign.add_clock", "name": "The city falls", "length": 8, "on_failed": 2},
)
async def send_campaign_command(
    app: App, grant: Grant, id: str, body: CampaignCommand, key: RequestKey | None
) -> CampaignCommandResult:
    """Send a command to a campaign

    Any `command` from your view's `actions` is accepted as it stands; `CampaignCommand` lists them all.
    With an `Idempotency-Key`, a repeat returns the original events.
    """
    require_reach(grant, id)
    stored = await commands.run_campaign_command(app, id, grant.player, body, key)
    events = shown(id, None, stored.head.state.feed_of(grant.player) or MEMBERS, list(stored.entries))
    return CampaignCommandResult(events, await views.view_of(app, stored.head, grant.player))


@endpoint("GET", "/v1/campaigns/{id}/standings", "listStandings", narrow_tokens=True)
async def list_standings(app: App, grant: Grant, id: str, query: StandingQuery) -> StandingPage:
    """Get a campaign's standings

    Games played and won by each member, per game. Practice tables and abandoned ones do not count.
    """
    rows = await views.standings_of(app, (await visit_campaign(app, id, grant)).state)
    return StandingPage([row for row in rows if query.game in (None, row.game)], None)


@endpoint("GET", "/v1/campaigns/{id}/events", "listCampaignEvents", errors=(409,), narrow_tokens=True)
async def list_campaign_events(
    app: App, request: Request, grant: Grant, id: str, query: PageQuery
) -> CampaignEventPage:
    """Read a campaign's feed

    Its own events and, in order of time, those of its tables: each as your seat there sees it, or as a
    spectator does. With `wait` this is a long poll.
    """
    require_reach(grant, id)
    reader = Reader(grant.player, play=query.play)
    if not query.wait:
        return await feed.read_campaign(app, id, reader, query.after, query.limit)
    with following(app, request, Visitor(grant), id, seconds=query.wait) as follower:
        return await feed.long_poll(app, follower, id, reader, query.after, query.limit)


@endpoint(
    "GET",
    "/v1/campaigns/{id}/stream",
    "streamCampaignEvents",
    narrow_tokens=True,
    tickets=True,
    returns=str,
    media_type=EVENT_STREAM,
    headers={"Last-Event-ID": "The last `id` that you have. It overrides `after`."},
)
async def stream_campaign_events(
    app: App, request: Request, grant: Grant, id: str, query: StreamQuery
) -> None:
    """Follow a campaign's feed

    Server-sent events: each `data` is a `CampaignFeedEvent`, and each `id` an opaque cursor. The stream
    closes when you stop being a member.
    """
    require_reach(grant, id)
    reader, after = Reader(grant.player, play=query.play), request.header(b"last-event-id") or query.after
    with following(app, request, Visitor(grant), id, seconds=query.close_after) as follower:
        await send_events(request, follower, await feed.follow_campaign(app, follower, id, reader, after))
