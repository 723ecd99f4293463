"""The boards of Nuns on the Run."""

from typing import Annotated

from anyio import to_thread
from msgspec import Meta, Struct

from api.games.nuns_on_the_run.drawing.picture import SVG, bare_picture, picture
from api.http.endpoint import endpoint
from api.http.parameters import Invite
from api.http.replies import Reply
from api.routes.tables import Look
from domain.games.nuns_on_the_run.commands import Options
from domain.games.nuns_on_the_run.maps.board import Board
from domain.games.nuns_on_the_run.maps.faults import Fault, faults
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map, abbey, abbey_file
from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
from domain.kernel.messages import Input
from domain.table.state import Table
from infra.postgres.players import Grant
from services.access import Visitor, visit
from services.app import App
from services.errors import Malformed, NotFound

# The picture holds players' text, and a browser may open it as a page.
_INERT = [(b"content-security-policy", b"default-src 'none'")]


class PictureQuery(Input, frozen=True):
    invite: Invite = None
    bare: Annotated[bool, Meta(description="Only the board, 40 units to a grid square.")] = False


class MapReport(Struct):
    """Whether a map can be played, and every reason why not."""

    playable: bool
    faults: list[Fault]


def board_at(table: Table) -> Board:
    if not isinstance(table.options, Options):
        raise NotFound("no-map", f"{table.game.title} is played without a map.")
    return table.options.board


@endpoint("GET", "/v1/tables/{id}/map", "getMap", narrow_tokens=True)
async def get_map(app: App, grant: Grant | None, id: str, query: Look) -> Map:
    """Get a table's map

    It holds no secret and never changes. It can be given as `options.map` of a new table.
    """
    head = await visit(app, id, Visitor(grant, query.invite))
    return board_at(head.state).map


@endpoint("GET", "/v1/tables/{id}/map.svg", "getMapPicture", narrow_tokens=True, media_type=SVG, returns=str)
async def get_map_picture(app: App, grant: Grant | None, id: str, query: PictureQuery) -> Reply:
    """Draw the board as you know it

    The guards, what they see, tokens and shown novices; for a novice, also her own trail and wish.
    Once the table has ended, every novice's.
    """
    visitor = Visitor(grant, query.invite)
    table = (await visit(app, id, visitor)).state
    board = board_at(table)
    view = table.game.view(table.state, table.roster.viewer(visitor.player), table.clock)
    drawn = bare_picture(board) if query.bare else picture(board, view, table.roster.names)
    return Reply(drawn.encode(), SVG, headers=_INERT)


@endpoint("GET", "/v1/maps/abbey", "getAbbey", returns=Map)
async def get_abbey() -> Reply:
    """Get the built-in abbey

    Laid out as a file to edit, for a map of your own.
    """
    return Reply(abbey_file())


@endpoint("POST", "/v1/maps/check", "checkMap", accepts=Map, max_body=MAX_MAP_BYTES, example=abbey())
async def check_map(grant: Grant | None, body: bytes) -> MapReport:
    """Check a map

    Names every fault that would keep it from being played. Nothing is stored: to play on it, give it as
    `options.map` of a new table.
    """
    try:
        found = await to_thread.run_sync(lambda: faults(read_map(body)))
    except UnreadableMap as error:
        raise Malformed("unreadable-map", str(error)) from error
    return MapReport(not found, found)
