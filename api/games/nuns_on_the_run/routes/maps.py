"""The boards of Nuns on the Run."""

from typing import Annotated

from litestar import Response, get, post
from litestar.params import FromPath
from msgspec import Meta

from api.games.nuns_on_the_run import heavy_work
from api.games.nuns_on_the_run.drawing.picture import SVG
from api.games.nuns_on_the_run.heavy_work import MapReport
from api.http.access import Access
from api.http.parameters import Invite, MaybeCaller, Query, Services
from api.http.replies import encode, file, reply
from api.http.request import Request
from api.http.uploads import sharer
from api.routes.tables import Look
from domain.games.nuns_on_the_run.commands import Options
from domain.games.nuns_on_the_run.maps.board import Board
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map, abbey, abbey_file
from domain.kernel.messages import Input
from domain.table.state import Table
from services.access import Visitor, visit
from services.errors import NotFound
from services.maps import pictures
from services.maps.reencoding import MEDIA_TYPE

# The picture holds players' text, and a browser may open it as a page.
_INERT = {"content-security-policy": "default-src 'none'"}


class PictureQuery(Input, frozen=True):
    invite: Invite = None
    bare: Annotated[bool, Meta(description="Only the board, 40 units to a grid square.")] = False


def board_at(table: Table) -> Board:
    if not isinstance(table.options, Options):
        raise NotFound("no-map", f"{table.game.title} is played without a map.")
    return table.options.board


@get("/v1/tables/{id:str}/map", operation_id="getMap", guards=[Access(token="optional", narrow=True)])
async def get_map(app: Services, grant: MaybeCaller, id: FromPath[str], params: Query[Look]) -> Map:
    """Get a table's map

    It holds no secret and never changes. It can be given as `options.map` of a new table.
    """
    head = await visit(app, id, Visitor(grant, params.invite))
    return board_at(head.state).map


@get(
    "/v1/tables/{id:str}/map.svg",
    operation_id="getMapPicture",
    guards=[Access(token="optional", narrow=True)],
    media_type=SVG,
)
async def get_map_picture(
    app: Services, request: Request, grant: MaybeCaller, id: FromPath[str], params: Query[PictureQuery]
) -> Response[bytes]:
    """Draw the board as you know it

    The guards, what they see, tokens and shown novices; for a novice, also her own trail and wish.
    Once the table has ended, every novice's.
    """
    visitor = Visitor(grant, params.invite)
    table = (await visit(app, id, visitor)).state
    map = encode(board_at(table).map)
    view = table.game.view(table.state, table.roster.viewer(visitor.player), table.clock)
    drawn = await app.workshop.run(
        sharer(request), heavy_work.drawn, map, None if params.bare else view, table.roster.names
    )
    return file(request, drawn, **_INERT)


@get(
    "/v1/tables/{id:str}/map.webp",
    operation_id="getMapBackground",
    guards=[Access(token="optional", narrow=True)],
    media_type=MEDIA_TYPE,
)
async def get_map_background(
    app: Services, request: Request, grant: MaybeCaller, id: FromPath[str], params: Query[Look]
) -> Response[bytes]:
    """Get the picture behind a table's board

    If its map names a `picture`. It covers the map's whole `width` and `height`.
    """
    map = board_at((await visit(app, id, Visitor(grant, params.invite))).state).map
    return file(request, await pictures.of_table(app, request.who, id, map.picture or None))


@get("/v1/maps/abbey", operation_id="getAbbey", guards=[Access(token="ignored")], responses={200: reply(Map)})
async def get_abbey() -> Response[bytes]:
    """Get the built-in abbey

    Laid out as a file to edit, for a map of your own.
    """
    return Response(abbey_file())


@post(
    "/v1/maps/check",
    operation_id="checkMap",
    guards=[Access(token="optional")],
    status_code=200,
    request_max_body_size=MAX_MAP_BYTES,
    accepts=Map,
    example=abbey(),
    responses={200: reply(MapReport)},
)
async def check_map(app: Services, request: Request) -> Response[bytes]:
    """Check a map

    Names every fault that would keep it from being played. Nothing is stored: to play on it, give it as
    `options.map` of a new table.
    """
    return Response(await app.workshop.run(sharer(request), heavy_work.checked, await request.body()))
