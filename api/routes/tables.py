"""Tables, their seats and their commands."""

import re
from typing import Annotated, Any

from litestar import get, post
from litestar.params import FromPath, JSONBody
from litestar.response.base import ASGIResponse
from msgspec import Meta, Struct

from api.http.access import Access
from api.http.lean import Lean
from api.http.parameters import Caller, Invite, Key, MaybeCaller, Paging, Query, Services, Spectate
from api.http.replies import Encoded, conditional, encode, fingerprint, reply
from api.http.request import Request
from api.http.uploads import count_if_large
from api.openapi import examples
from api.wire import AnyCommand, AnyNewTable
from domain.games import GAMES
from domain.kernel.feed import FeedEvent, visible
from domain.kernel.messages import Hex32, Input, Line, Name, Token, type_of
from domain.table.commands import Sit
from domain.table.events import TABLE_EVENTS
from domain.table.replay import union
from domain.table.roster import Status
from domain.table.view import TableView
from services.access import Visitor, for_reading, visit
from services.admission.names import require_readable
from services.errors import Unauthenticated
from services.streams.idempotency import request_key
from services.tables import creation, search, seating
from services.tables.commands import run_command
from services.tables.rematch import rematch
from services.tables.search import LobbyFilter, TableSummary
from services.tables.views import keep_for_stream, view_of

_EVENTS = [*TABLE_EVENTS, *(event for game in GAMES.values() for event in game.events)]
# The document publishes each route module's `UNIONS` under these names.
UNIONS = {"Command": AnyCommand, "NewTable": AnyNewTable, "EventData": union(_EVENTS)}

_MINIMAL = re.compile(r'(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])', re.IGNORECASE)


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
    commit: Annotated[
        Hex32 | None,
        Meta(description="SHA-256 of `vespers-share/1:{table}:{share}`, in hex: your share in the dice."),
    ] = None


class NewRematch(Input, frozen=True):
    """How to play again. Only the first to ask chooses."""

    rotate: Annotated[bool, Meta(description="Each player is proposed the role of the one before her.")] = (
        False
    )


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
    ended: Annotated[bool | None, Meta(description="Whether it is finished or abandoned.")] = None
    campaign: Token | None = None
    mine: Annotated[bool, Meta(description="Only tables that I host, sit at or watch.")] = False
    my_turn: Annotated[bool, Meta(description="Only tables that are waiting for me.")] = False
    offered: Annotated[
        bool, Meta(description="Instead, the tables where a passed seat or a rematch is waiting for me.")
    ] = False


class Look(Input, frozen=True):
    invite: Invite = None


class ViewQuery(Look, frozen=True):
    spectate: Spectate = False


@post(
    "/v1/tables",
    operation_id="createTable",
    guards=[Access(narrow=True), count_if_large],
    request_max_body_size=256 * 1024,
    errors=(404, 409),
    example={"game": examples.GAME.id, "name": "Friday night", "turn_seconds": 120},
    reply_example=lambda: examples.after("create")["view"],
)
async def create_table(app: Services, grant: Caller, data: JSONBody[AnyNewTable], key: Key) -> TableView:
    """Create a table

    You are its host, and take a seat like anyone else. Give the view's `invite` to the other players.
    With `campaign` you must be a member of it, and for a hunt that is not for practice a game master.
    """
    require_readable(data.name)
    setup = creation.setup_within_limits(
        app,
        host=grant.player,
        name=data.name,
        visibility=data.visibility,
        turn_seconds=data.turn_seconds,
        notice_seconds=data.notice_seconds,
        practice_seed=data.seed,
        campaign=data.campaign,
        options=data.options,
        rules_version=data.rules_version,
        words=data.words,
    )
    head = await creation.create_table(app, grant, GAMES[type_of(type(data))], setup, key)
    return await view_of(app, head, grant.player)


@get("/v1/tables", operation_id="listTables", guards=[Access(token="optional", narrow=True)])
async def list_tables(app: Services, grant: MaybeCaller, params: Query[TableSearch]) -> TablePage:
    """List tables

    The public ones and your own, newest first. With `campaign`, a member gets all of that campaign's.
    """
    if grant is None and (params.mine or params.my_turn or params.offered):
        raise Unauthenticated("no-token", "`mine`, `my_turn` and `offered` need a bearer token.")
    player = grant.player if grant else None
    wanted = LobbyFilter(
        player=player,
        mine=params.mine,
        my_turn=params.my_turn,
        offered=params.offered,
        game=params.game,
        status=params.status,
        ended=params.ended,
        campaign=params.campaign,
        before=params.before,
        limit=params.limit + 1,
    )
    rows = await search.find_tables(app, grant, wanted)
    items = await search.summaries(app, rows[: params.limit], player)
    return TablePage(items, params.next([(row.created_at, row.id) for row in rows]))


@Lean(
    "/v1/tables/{id:str}",
    http_method="GET",
    operation_id="getTable",
    guards=[Access(token="optional", narrow=True)],
    query=ViewQuery,
    responses={200: reply(TableView), 304: reply(None, "Your view has not changed.")},
    headers={"If-None-Match": "The ETag of the view that you have."},
    reply_example=lambda: examples.after("start")["view"],
)
async def get_table(request: Request) -> ASGIResponse:
    """Get your view of a table

    With an ETag, which changes only when something that you may see does.
    """
    app, grant, id = request.services, request.grant, request.path_params["id"]
    params = request.query(ViewQuery)
    visitor = Visitor(grant, params.invite, params.spectate)
    view = await view_of(app, await visit(app, id, visitor), visitor.viewer)
    if grant is not None and grant.read_only:
        view = for_reading(view)
    # Readers of one feed differ in their actions, and an account's renaming or deletion is no event.
    named = fingerprint([seat.player for seat in view.seats] + list(view.spectators))
    standing = f"{len(view.actions)}.{view.invite is not None:d}"
    return conditional(request, f'"{view.feed}.{view.cursor}.{standing}.{named}"', view)


@post(
    "/v1/tables/{id:str}/seats",
    operation_id="takeSeat",
    guards=[Access(narrow=True)],
    errors=(409,),
    example=NewSeat(examples.GAME.roles[0].id, entropy="anything at all"),
    reply_example=lambda: examples.after("sit")["view"],
)
async def take_seat(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[NewSeat], key: Key
) -> TableView:
    """Sit down or watch

    A private table needs its `invite`, unless you are a member of its campaign. Once the game has started,
    this takes a seat of that role that was passed to you or that you left.
    """
    command = Sit(
        data.role, data.name, data.entropy, data.sheet, data.character, data.commit, data.commit and id
    )
    head = await seating.sit(app, id, grant, data.invite, command, key)
    return await view_of(app, head, grant.player)


@post(
    "/v1/tables/{id:str}/rematch",
    operation_id="rematch",
    guards=[Access(narrow=True)],
    accepts=NewRematch,
    body_optional=True,
    errors=(409,),
    example={"rotate": True},
    reply_example=lambda: examples.after("create")["view"],
)
async def play_again(app: Services, grant: Caller, id: FromPath[str], request: Request) -> TableView:
    """Play an ended table again

    The first of its players to ask lays the same table anew, with its bots, and is the host. All who ask get
    that one table, so a repeat needs no key. Then sit down, without an invite: `expected` has your role.
    """
    wanted = await request.json() if (await request.body()).strip() else NewRematch()
    return await view_of(app, await rematch(app, grant, id, rotate=wanted.rotate), grant.player)


@Lean(
    "/v1/tables/{id:str}/commands",
    http_method="POST",
    operation_id="sendCommand",
    guards=[Access(narrow=True)],
    accepts=AnyCommand,
    keyed=True,
    headers={"Prefer": "With `return=minimal`, the reply is 204 and has no body."},
    responses={200: reply(CommandResult), 204: reply(None, "Stored, and you preferred a minimal reply.")},
    status_code=200,
    errors=(409,),
    example=examples.after("start")["view"].actions[0].command,
    reply_example=lambda: examples.after("move"),
)
async def send_command(request: Request) -> ASGIResponse:
    """Send a command

    Any `command` from your view's `actions` is accepted as it stands. The reply comes once the events are
    durably stored. With an `Idempotency-Key`, a repeat returns the original events.
    """
    app, id, visitor = request.services, request.path_params["id"], Visitor(request.grant)
    command = await request.json()
    key = request_key(request.header("Idempotency-Key"), command)
    stored = await run_command(app, id, visitor, command, key)
    if (prefer := request.header("Prefer", is_list=True)) and _MINIMAL.search(prefer):
        return ASGIResponse(status_code=204, headers={"preference-applied": "return=minimal"})
    view = await view_of(app, stored.head, visitor.player)
    keep_for_stream(stored.head, visitor.player, view)
    events = visible(stored.entries, id, view.you.seat if view.you else 0)
    return Encoded(encode(CommandResult(events, view)))
