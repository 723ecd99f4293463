"""From a map maker's file to a fair map: open the file, and then have bots furnish, tune or test it."""

from typing import Annotated, Any, cast

from litestar import Response, delete, get, post
from litestar.params import FromPath
from msgspec import Meta, Raw, Struct

from api.games.nuns_on_the_run import heavy_work
from api.games.nuns_on_the_run.furnishing.tasks import TestedMap
from api.games.nuns_on_the_run.furnishing.tuning import MOST_GAMES, NOVICES
from api.games.nuns_on_the_run.heavy_work import OpenedMap
from api.games.nuns_on_the_run.jobs.map_bots import KIND, Task
from api.games.nuns_on_the_run.routes.universal_vtt import FILES_PER_MINUTE, TWO_ROOMS
from api.games.nuns_on_the_run.universal_vtt.file import MAX_FILE, VttGeometry
from api.games.nuns_on_the_run.universal_vtt.importing import DEFAULT_NAME, MAX_SPACING
from api.http.access import Access
from api.http.parameters import Caller, Query, Services
from api.http.replies import file, reply
from api.http.request import Request
from api.http.uploads import spooled
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map, abbey
from domain.games.nuns_on_the_run.terms import MOST_NOVICES
from domain.kernel.messages import Input, Name
from services import jobs
from services.jobs import JobRow, JobStatus
from services.maps import pictures
from services.maps.reencoding import MEDIA_TYPE
from services.streams.idempotency import request_key

JOBS_PER_MINUTE = 20


class OpenOptions(Input, frozen=True):
    name: Annotated[Name, Meta(description="For a map maker's file, which has none.")] = DEFAULT_NAME


class JobOptions(Input, frozen=True):
    task: Task = "furnish"
    novices: Annotated[int, Meta(ge=1, le=MOST_NOVICES, description="For `test`.")] = NOVICES
    spacing: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_SPACING)] | None,
        Meta(description="For `furnish` of a map without spaces: the fewest squares between them."),
    ] = None
    games: Annotated[
        Annotated[int, Meta(ge=1, le=MOST_GAMES)] | None,
        Meta(description="The most bot games to play. Fewer are quicker, and less exact."),
    ] = None


class MapJob(Struct, frozen=True):
    """Bots at work on a map. Ask again until it is `done` or `failed`."""

    id: str
    status: JobStatus
    stage: Annotated[str | None, Meta(description="What is being done, in words fit to show a host.")]
    progress: Annotated[float, Meta(description="From 0 to 1. A job may end early.")]
    result: Annotated[TestedMap | None, Meta(description="Once it is `done`.")]
    failure: Annotated[str | None, Meta(description="Why it `failed`, in words fit to show a host.")]


def _shown(job: JobRow) -> MapJob:
    result = cast(Any, job.result and Raw(job.result))
    return MapJob(job.id, job.status, job.stage, round(job.progress, 3), result, job.failure)


@post(
    "/v1/maps/open",
    operation_id="openMapFile",
    guards=[Access()],
    status_code=200,
    request_max_body_size=MAX_FILE,
    errors=(409,),
    accepts=VttGeometry,
    example=TWO_ROOMS,
    responses={200: reply(OpenedMap)},
)
async def open_map_file(
    app: Services, grant: Caller, params: Query[OpenOptions], request: Request
) -> Response[bytes]:
    """Open a map file

    The body is the file as it is. A Universal VTT file gives a map of only walls and doors, for a job to
    furnish, and its picture is stored for you. A `vespers-map/1` file is given back as it is.
    """
    app.limits.count("map files", grant.player, FILES_PER_MINUTE, 60)
    async with spooled(request) as path:
        opened, picture = await app.workshop.run(grant.player, heavy_work.opened, path, params.name)
    if picture:
        await pictures.upload(app, grant.player, picture)
    return Response(opened)


@get("/v1/maps/pictures/{id:str}", operation_id="getPicture", guards=[Access()], media_type=MEDIA_TYPE)
async def get_picture(app: Services, request: Request, grant: Caller, id: FromPath[str]) -> Response[bytes]:
    """Get a map's picture

    One from a file that you opened, or of a saved map that you may see, or of a table that you are at.
    """
    return file(request, await pictures.of_player(app, grant.player, id))


@post(
    "/v1/maps/jobs",
    operation_id="startMapJob",
    guards=[Access()],
    status_code=202,
    request_max_body_size=MAX_MAP_BYTES,
    errors=(409,),
    keyed=True,
    accepts=Map,
    example=abbey(),
)
async def start_map_job(app: Services, grant: Caller, params: Query[JobOptions], request: Request) -> MapJob:
    """Have bots furnish, tune or test a map

    `furnish` lays spaces if there are none, places cells, the guards' start, wishes and patrols, and tunes.
    `tune` evens the odds of a playable map by sight and noise, and by moving keys and items a little.
    `test` only plays games. A worker does the job, in up to half a minute of processor time.
    """
    app.limits.count("map jobs", grant.player, JOBS_PER_MINUTE, 60)
    body = await request.body()
    key = request_key(request.header("Idempotency-Key"), (params, body))
    order = await app.workshop.run(
        grant.player, heavy_work.ordered, body, params.task, params.novices, params.spacing, params.games
    )
    return _shown(await jobs.start(app, grant.player, KIND, order, key))


@get("/v1/maps/jobs/{id:str}", operation_id="getMapJob", guards=[Access()])
async def get_map_job(app: Services, grant: Caller, id: FromPath[str]) -> MapJob:
    """Follow a job

    Its progress and, at the end, the map with its balance and warnings.
    """
    return _shown(await jobs.look(app, grant.player, id))


@delete("/v1/maps/jobs/{id:str}", operation_id="cancelMapJob", guards=[Access()])
async def cancel_map_job(app: Services, grant: Caller, id: FromPath[str]) -> None:
    """Cancel a job

    It stops if it is running, and its map is forgotten.
    """
    await jobs.cancel(app, grant.player, id)
