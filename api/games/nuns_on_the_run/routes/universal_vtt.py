"""Maps to and from virtual tabletops and map makers, as Universal VTT files."""

from typing import Annotated

from litestar import Response, get, post
from litestar.params import FromPath
from msgspec import Meta

from api.games.nuns_on_the_run import heavy_work
from api.games.nuns_on_the_run.routes.maps import board_at
from api.games.nuns_on_the_run.universal_vtt.exporting import file_name
from api.games.nuns_on_the_run.universal_vtt.file import MAX_FILE, VttFile, VttGeometry
from api.games.nuns_on_the_run.universal_vtt.importing import DEFAULT_NAME, MAX_SPACING, MapDraft
from api.http.access import Access
from api.http.parameters import Caller, MaybeCaller, Query, Services
from api.http.replies import encode, reply
from api.http.request import Request
from api.http.uploads import sharer, spooled
from api.routes.tables import Look
from domain.kernel.messages import Input, Name
from services.access import Visitor, visit

FILES_PER_MINUTE = 20


class ImportOptions(Input, frozen=True):
    name: Name = DEFAULT_NAME
    spacing: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_SPACING)] | None,
        Meta(description="Squares between the proposed spaces. By default, the fewest that leave room."),
    ] = None


class ExportOptions(Look, frozen=True):
    centred: Annotated[
        bool, Meta(description="Puts the spaces in the middle of squares, where tabletops snap their tokens.")
    ] = False


def _corners(*points: tuple[float, float]) -> list[dict[str, float]]:
    return [{"x": x, "y": y} for x, y in points]


TWO_ROOMS = {
    "format": 0.3,
    "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 4, "y": 2}, "pixels_per_grid": 70},
    "line_of_sight": [_corners((2, 0), (2, 1))],
    "portals": [{"bounds": _corners((2, 1), (2, 2)), "closed": True}],
    "image": "",
}


@post(
    "/v1/maps/import",
    operation_id="importMap",
    guards=[Access(narrow=True, read_only=True)],
    status_code=200,
    request_max_body_size=MAX_FILE,
    errors=(409,),
    accepts=VttGeometry,
    example=TWO_ROOMS,
    responses={200: reply(MapDraft)},
)
async def import_universal_vtt(
    app: Services, grant: Caller, params: Query[ImportOptions], request: Request
) -> Response[bytes]:
    """Make a draft map from a Universal VTT file

    The body is the `.dd2vtt`, `.uvtt` or `.df2vtt` file as it is, up to 64 MB. The draft has its walls and
    doors, and a proposed grid of spaces. Nothing is stored.
    """
    app.limits.count("map files", grant.player, FILES_PER_MINUTE, 60)
    async with spooled(request) as file:
        draft = await app.workshop.run(grant.player, heavy_work.imported, file, params.name, params.spacing)
    return Response(draft)


@get(
    "/v1/tables/{id:str}/map.dd2vtt",
    operation_id="exportMap",
    guards=[Access(token="optional", narrow=True)],
    responses={200: reply(VttFile)},
)
async def export_universal_vtt(
    app: Services, request: Request, grant: MaybeCaller, id: FromPath[str], params: Query[ExportOptions]
) -> Response[bytes]:
    """Export a table's map as a Universal VTT file

    Its picture, walls and doors, for Foundry, Roll20 and others. It shows no piece and holds no secret.
    """
    map = board_at((await visit(app, id, Visitor(grant, params.invite))).state).map
    app.limits.count("map files", request.who, FILES_PER_MINUTE, 60)
    return Response(
        await app.workshop.run(sharer(request), heavy_work.exported, encode(map), params.centred),
        headers={"content-disposition": f'attachment; filename="{file_name(map, params.centred)}"'},
    )
