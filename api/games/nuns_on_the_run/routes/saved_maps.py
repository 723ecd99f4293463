"""Maps of Nuns on the Run that are kept in your account or in a campaign."""

from typing import Annotated, Any, cast

from litestar import delete, get, post, put
from litestar.params import FromPath
from msgspec import Meta, Raw, Struct

from api.games.nuns_on_the_run import heavy_work
from api.http.access import Access
from api.http.parameters import Caller, Query, Services
from api.http.request import Request
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map, abbey
from domain.kernel.messages import Input, Token
from services.maps import saved
from services.maps.saved import Document, SavedMapSummary
from services.streams.idempotency import request_key

SAVES_PER_MINUTE = 60

_TAKES_MAP: dict[str, Any] = {"request_max_body_size": MAX_MAP_BYTES, "accepts": Map, "example": abbey()}


class Shelf(Input, frozen=True):
    campaign: Annotated[Token | None, Meta(description="One of yours. Without it, your own account.")] = None


class Revision(Input, frozen=True):
    revision: Annotated[
        Annotated[int, Meta(ge=1, le=2**31 - 2)] | None,
        Meta(description="The one that you opened. If another has been saved since, yours is refused."),
    ] = None


class SavedMapPage(Struct, frozen=True):
    """Saved maps, the latest first."""

    items: list[SavedMapSummary]


class SavedMap(Struct, frozen=True):
    """A saved map. Give `map` as `options.map` of a new table."""

    saved: SavedMapSummary
    map: Map


async def _document(request: Request) -> Document:
    app = request.services
    app.limits.count("saved maps", request.who, SAVES_PER_MINUTE, 60)
    return Document(*await app.workshop.run(request.who, heavy_work.for_saving, await request.body()))


@get("/v1/maps/saved", operation_id="listSavedMaps", guards=[Access()], errors=(404,))
async def list_saved_maps(app: Services, grant: Caller, params: Query[Shelf]) -> SavedMapPage:
    """List saved maps

    All of your account's, or all of a campaign's.
    """
    return SavedMapPage(await saved.listed(app, grant, params.campaign))


@post(
    "/v1/maps/saved", operation_id="saveMap", guards=[Access()], errors=(404, 409), keyed=True, **_TAKES_MAP
)
async def save_map(app: Services, grant: Caller, params: Query[Shelf], request: Request) -> SavedMapSummary:
    """Save a map

    With its picture, and even if it still has faults. Every member of a campaign can use the campaign's maps.
    """
    key = request_key(request.header("Idempotency-Key"), await request.body())
    return await saved.add(app, grant, params.campaign, await _document(request), key)


@get("/v1/maps/saved/{id:str}", operation_id="getSavedMap", guards=[Access()])
async def get_saved_map(app: Services, grant: Caller, id: FromPath[str]) -> SavedMap:
    """Get a saved map

    One of your own, or of one of your campaigns.
    """
    row, document = await saved.read(app, grant, id)
    return SavedMap(saved.summary(row), cast(Any, Raw(document)))


@put(
    "/v1/maps/saved/{id:str}", operation_id="replaceSavedMap", guards=[Access()], errors=(409,), **_TAKES_MAP
)
async def replace_saved_map(
    app: Services, grant: Caller, id: FromPath[str], params: Query[Revision], request: Request
) -> SavedMapSummary:
    """Save over a map

    In a campaign, its author or a game master may. Tables that were set on it keep the map that they have.
    """
    return await saved.save_over(app, grant, id, params.revision, await _document(request))


@delete("/v1/maps/saved/{id:str}", operation_id="deleteSavedMap", guards=[Access()])
async def delete_saved_map(app: Services, grant: Caller, id: FromPath[str]) -> None:
    """Delete a saved map

    In a campaign, its author or a game master may. Tables that were set on it keep their map and picture.
    """
    await saved.delete(app, grant, id)
