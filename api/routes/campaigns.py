"""Campaigns: members, lasting characters, clocks and standings around any number of tables."""

from typing import TYPE_CHECKING, Annotated, TypeAlias, Union

from litestar import get, post
from litestar.params import FromPath, JSONBody
from litestar.response.base import ASGIResponse
from msgspec import Meta, Struct

from api.http import parameters as p
from api.http.access import Access
from api.http.parameters import Caller, Key, Query, Services
from api.http.replies import conditional, fingerprint, reply
from api.http.request import Request
from api.http.streaming import EVENT_STREAM, EventStream, following
from domain.campaign.commands import CAMPAIGN_COMMANDS, Create, Join
from domain.campaign.events import CAMPAIGN_EVENTS
from domain.campaign.standings import Standing
from domain.campaign.state import MEMBERS
from domain.campaign.view import CampaignView
from domain.kernel.messages import Command, Input, Name, Token, matching
from domain.table.replay import union
from services.access import for_reading, require_reach, visit_campaign
from services.allowances import in_turn
from services.campaigns import commands, feed, views
from services.campaigns.feed import CampaignEventPage
from services.campaigns.merging import CampaignFeedEvent, Reader, shown
from services.campaigns.views import CampaignSummary

if TYPE_CHECKING:
    CampaignCommand: TypeAlias = Command
else:
    CampaignCommand = Union[*CAMPAIGN_COMMANDS]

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


@post(
    "/v1/campaigns",
    operation_id="createCampaign",
    guards=[Access()],
    errors=(404, 409),
    example=NewCampaign("Lent"),
)
async def create_campaign(
    app: Services, grant: Caller, data: JSONBody[NewCampaign], key: Key
) -> CampaignView:
    """Create a campaign

    You are its owner. Give the view's `invite` to those who should join, and its `id` to new tables.
    """
    async with in_turn(app, grant):
        head = await commands.create_campaign(app, grant.player, Create(data.name, data.member_name), key)
    return await views.view_of(app, head, grant.player)


@get("/v1/campaigns", operation_id="listCampaigns", guards=[Access(narrow=True)])
async def list_campaigns(app: Services, grant: Caller, params: Query[p.Paging]) -> CampaignPage:
    """List your campaigns

    Those that you are a member of, newest first.
    """
    rows = await views.find_campaigns(app, grant, params.before, params.limit + 1)
    following_page = params.next([(row.created_at, row.id) for row in rows])
    return CampaignPage(views.summaries(rows[: params.limit]), following_page)


@get(
    "/v1/campaigns/{id:str}",
    operation_id="getCampaign",
    guards=[Access(narrow=True)],
    responses={200: reply(CampaignView), 304: reply(None, "Your view has not changed.")},
    headers={"If-None-Match": "The ETag of the view that you have."},
)
async def get_campaign(app: Services, request: Request, grant: Caller, id: FromPath[str]) -> ASGIResponse:
    """Get your view of a campaign

    For members. With an ETag, which changes only when something that you may see does.
    """
    view = await views.view_of(app, await visit_campaign(app, id, grant), grant.player)
    if grant.read_only:
        view = for_reading(view)
    # Readers of one feed differ in their actions, and an account's renaming or deletion is no event.
    named = fingerprint([member.player for member in view.members])
    return conditional(
        request, f'"{view.feed}.{view.cursor}.{grant.player}.{len(view.actions)}.{named}"', view
    )


@post(
    "/v1/campaigns/{id:str}/members",
    operation_id="joinCampaign",
    guards=[Access(narrow=True)],
    errors=(409,),
    example=NewMember("3f1c9a0b7d2e4c6a8b5d0e1f", "Ada"),
)
async def join_campaign(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[NewMember], key: Key
) -> CampaignView:
    """Join a campaign

    It takes the `invite` that its game masters hold. A member can watch and sit at all its tables.
    """
    require_reach(grant, id)
    async with in_turn(app, grant):
        stored = await commands.run_campaign_command(app, id, grant.player, Join(data.name), key, data.invite)
    return await views.view_of(app, stored.head, grant.player)


@post(
    "/v1/campaigns/{id:str}/commands",
    operation_id="sendCampaignCommand",
    guards=[Access(narrow=True)],
    status_code=200,
    errors=(409,),
    example={"type": "campaign.add_clock", "name": "The city falls", "length": 8, "on_failed": 2},
)
async def send_campaign_command(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[CampaignCommand], key: Key
) -> CampaignCommandResult:
    """Send a command to a campaign

    Any `command` from your view's `actions` is accepted as it stands; `CampaignCommand` lists them all.
    With an `Idempotency-Key`, a repeat returns the original events.
    """
    require_reach(grant, id)
    async with in_turn(app, grant):
        stored = await commands.run_campaign_command(app, id, grant.player, data, key)
    events = shown(id, None, stored.head.state.feed_of(grant.player) or MEMBERS, list(stored.entries))
    return CampaignCommandResult(events, await views.view_of(app, stored.head, grant.player))


@get("/v1/campaigns/{id:str}/standings", operation_id="listStandings", guards=[Access(narrow=True)])
async def list_standings(
    app: Services, grant: Caller, id: FromPath[str], params: Query[StandingQuery]
) -> StandingPage:
    """Get a campaign's standings

    Games played and won by each member, per game. Practice tables and abandoned ones do not count.
    """
    rows = await views.standings_of(app, (await visit_campaign(app, id, grant)).state)
    return StandingPage([row for row in rows if params.game in (None, row.game)], None)


@get(
    "/v1/campaigns/{id:str}/events",
    operation_id="listCampaignEvents",
    guards=[Access(narrow=True)],
    errors=(409,),
)
async def list_campaign_events(
    app: Services, request: Request, grant: Caller, id: FromPath[str], params: Query[PageQuery]
) -> CampaignEventPage:
    """Read a campaign's feed

    Its own events and, in order of time, those of its tables: each as your seat there sees it, or as a
    spectator does. With `wait` this is a long poll.
    """
    require_reach(grant, id)
    reader = Reader(grant.player, play=params.play)
    if not params.wait:
        return await feed.read_campaign(app, id, reader, params.after, params.limit)
    with following(request, id, seconds=params.wait) as follower:
        return await feed.long_poll(app, follower, id, reader, params.after, params.limit)


@get(
    "/v1/campaigns/{id:str}/stream",
    operation_id="streamCampaignEvents",
    guards=[Access(narrow=True, tickets=True)],
    media_type=EVENT_STREAM,
    headers={"Last-Event-ID": "The last `id` that you have. It overrides `after`."},
)
async def stream_campaign_events(
    app: Services, request: Request, grant: Caller, id: FromPath[str], params: Query[StreamQuery]
) -> EventStream:
    """Follow a campaign's feed

    Server-sent events: each `data` is a `CampaignFeedEvent`, and each `id` an opaque cursor. The stream
    closes when you stop being a member.
    """
    require_reach(grant, id)
    reader, after = Reader(grant.player, play=params.play), request.header("Last-Event-ID") or params.after
    return EventStream(
        following(request, id, seconds=params.close_after),
        lambda follower: feed.follow_campaign(app, follower, grant, id, reader, after),
    )
