"""Tables, their seats and their commands."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from api.http.endpoint import endpoint
from api.http.parameters import Invite, Paging
from api.http.replies import Reply, conditional
from api.http.request import Request
from api.openapi import examples
from api.wire import AnyCommand, AnyNewTable
from domain.games import GAMES
from domain.kernel.feed import FeedEvent, visible
from domain.kernel.messages import Input, Line, Name, Token, type_of
from domain.table.commands import Sit
from domain.table.creation import Setup
from domain.table.roster import Status
from domain.table.view import TableView
from services.access import Grant, Visitor, for_reading, visit
from services.app import App
from services.errors import Unauthenticated
from services.streams.idempotency import RequestKey
from services.tables import creation, search, seating
from services.tables.commands import run_command
from services.tables.search import LobbyFilter, TableSummary
from services.tables.views import view_of


class NewSeat(Input, frozen=True):
    """A request to sit down, or to watch."""

    role: Annotated[Token, Meta(description="One of the game's roles, or `spectator`.")]
    invite: Token | None = None
    entropy: Annotated[Line | None, Meta(description="Any text. It is public, and mixed into the dice.")] = (
        None
    )
    name: Annotated[Name | None, Meta(description="The seat's name in this table's lasting history.")] = None
    sheet: Annotated[dict[str, Any] | None, Meta(description="A character sheet, if the game has them.")] = (
        None
    )
    character: Annotated[
        Token | None, Meta(description="Instead of a sheet: one of your characters in the table's campaign.")
    ] = None


class CommandResult(Struct):
    """The sender's own feed of what a command caused, and her view of the table now."""

    events: list[FeedEvent]
    view: TableView


class TablePage(Struct):
    """Tables, newest first."""

    items: list[TableSummary]
    next: str | None


class TableSearch(Paging, frozen=True):
    game: Token | None = None
    status: Status | None = None
    campaign: Token | None = None
    mine: Annotated[bool, Meta(description="Only tables that I host, sit at or watch.")] = False
    my_turn: Annotated[bool, Meta(description="Only tables that are waiting for me.")] = False


class Look(Input, frozen=True):
    invite: Invite = None


@endpoint(
    "POST",
    "/v1/tables",
    "createTable",
    status=201,
    errors=(404, 409),
    max_body=256 * 1024,  # A map goes inline.
    narrow_tokens=True,
    example={"game": "run-nun-run", "name": "Friday night", "turn_seconds": 120},
    reply_example=examples.lobby_view,
)
async def create_table(app: App, grant: Grant, body: AnyNewTable, key: RequestKey | None) -> TableView:
    """Create a table

    You are its host, and take a seat like anyone else. Give the view's `invite` to the other players.
    With `campaign` you must be a member of it, and for a hunt that is not for practice a game master.
    """
    setup = Setup(
        host=grant.player,
        name=body.name,
        visibility=body.visibility,
        turn_seconds=body.turn_seconds,
        lobby_seconds=app.settings.lobby_seconds,
        chat_limit=app.settings.chat_limit if app.settings.limited else None,
        practice_seed=body.seed,
        campaign=body.campaign,
        options=body.options,
    )
    head = await creation.create_table(app, grant, GAMES[type_of(type(body))], setup, key)
    return await view_of(app, head, grant.player)


@endpoint("GET", "/v1/tables", "listTables", narrow_tokens=True)
async def list_tables(app: App, grant: Grant | None, query: TableSearch) -> TablePage:
    """List tables

    The public ones and your own, newest first. With `campaign`, a member gets all of that campaign's.
    """
    if grant is None and (query.mine or query.my_turn):
        raise Unauthenticated("no-token", "`mine` and `my_turn` need a bearer token.")
    player = grant.player if grant else None
    wanted = LobbyFilter(
        player=player,
        mine=query.mine,
        my_turn=query.my_turn,
        game=query.game,
        status=query.status,
        campaign=query.campaign,
        before=query.before,
        limit=query.limit + 1,
    )
    rows = await search.find_tables(app, grant, wanted)
    items = await search.summaries(app, rows[: query.limit], player)
    return TablePage(items, query.next([(row.created_at, row.id) for row in rows]))


@endpoint(
    "GET",
    "/v1/tables/{id}",
    "getTable",
    narrow_tokens=True,
    returns=TableView,
    headers={"If-None-Match": "The ETag of the view that you have."},
    other_replies={304: "Your view has not changed."},
    reply_example=examples.playing_view,
)
async def get_table(app: App, request: Request, grant: Grant | None, id: str, query: Look) -> Reply:
    """Get your view of a table

    With an ETag, which changes only when something that you may see does.
    """
    visitor = Visitor(grant, query.invite)
    view = await view_of(app, await visit(app, id, visitor), visitor.player)
    if grant is not None and grant.read_only:
        view = for_reading(view)
    # Readers of one feed differ in their actions, and an account's deletion is no event.
    named = sum(p.name is not None for p in [*view.spectators, *(s.player for s in view.seats if s.player)])
    standing = f"{len(view.actions)}.{view.invite is not None:d}"
    return conditional(request, f'"{view.feed}.{view.cursor}.{standing}.{named}"', view)


@endpoint(
    "POST",
    "/v1/tables/{id}/seats",
    "takeSeat",
    status=201,
    errors=(409,),
    narrow_tokens=True,
    example=NewSeat("nun", entropy="anything at all"),
    reply_example=examples.seated_view,
)
async def take_seat(app: App, grant: Grant, id: str, body: NewSeat, key: RequestKey | None) -> TableView:
    """Sit down or watch

    A private table needs its `invite`, unless you are a member of its campaign. Once the game has started,
    this takes a seat of that role that was passed to you or that you left.
    """
    command = Sit(body.role, body.name, body.entropy, body.sheet, body.character)
    head = await seating.sit(app, id, Visitor(grant, body.invite), command, key)
    return await view_of(app, head, grant.player)


@endpoint(
    "POST",
    "/v1/tables/{id}/commands",
    "sendCommand",
    errors=(409,),
    narrow_tokens=True,
    example={"type": "rnr.roll", "attempt": "Climb the convent wall", "prayer": True},
    reply_example=examples.command_result,
)
async def send_command(
    app: App, grant: Grant, id: str, body: AnyCommand, key: RequestKey | None
) -> CommandResult:
    """Send a command

    Any `command` from your view's `actions` is accepted as it stands. The reply comes once the events are
    durably stored. With an `Idempotency-Key`, a repeat returns the original events.
    """
    stored = await run_command(app, id, Visitor(grant), body, key)
    view = await view_of(app, stored.head, grant.player)
    return CommandResult(visible(stored.entries, id, view.you.seat if view.you else 0), view)
