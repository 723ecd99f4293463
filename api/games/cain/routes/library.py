"""A campaign's library, and the files that a group brings to it."""

from typing import Annotated

from litestar import Response, get, post
from litestar.params import FromPath
from litestar.response.base import ASGIResponse
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from api.games.cain.imports import library_file
from api.games.cain.imports.library_file import FiledEntry, LibraryFile
from api.games.cain.imports.reading import MAX_FILE, read_upload
from api.http.access import Access
from api.http.parameters import Caller, Query, Services
from api.http.replies import conditional, reply
from api.http.request import Request
from api.http.uploads import spooled
from domain.campaign.events import ImportReport
from domain.campaign.library import visible
from domain.campaign.state import MEMBERS
from domain.games.cain.library import Kind, LibraryEntry
from domain.kernel.messages import Input, Token
from services.access import visit_campaign
from services.campaigns.imports import run_import
from services.streams.idempotency import request_key

FILES_PER_MINUTE = 30


class ListedEntry(Struct, frozen=True):
    """An entry of a library, and the id by which game masters edit or remove it."""

    id: str
    entry: LibraryEntry


class LibraryPage(Struct):
    """All the entries that you may see, by kind, group and name."""

    items: list[ListedEntry]
    next: str | None


class LibraryQuery(Input, frozen=True):
    kind: Kind | None = None


class ExportQuery(Input, frozen=True):
    secrets: Annotated[bool, Meta(description="False leaves out what only game masters see.")] = True


class ImportQuery(Input, frozen=True):
    player: Annotated[Token | None, Meta(description="For game masters: whose the character is.")] = None
    replace: Annotated[bool, Meta(description="Also replace entries that were written or edited here.")] = (
        False
    )


@get(
    "/v1/campaigns/{id:str}/library",
    operation_id="listLibrary",
    guards=[Access(narrow=True)],
    responses={200: reply(LibraryPage), 304: reply(None, "Nothing that you may see has changed.")},
    headers={"If-None-Match": "The ETag of the list that you have."},
)
async def list_library(
    app: Services, request: Request, grant: Caller, id: FromPath[str], params: Query[LibraryQuery]
) -> ASGIResponse:
    """Read a campaign's library

    For members. It changes only with a `campaign.library_changed` event of your feed, or with your role.
    """
    head = await visit_campaign(app, id, grant)
    feed, entries = head.state.feed_of(grant.player) or MEMBERS, visible(head.state, grant.player)
    items = [ListedEntry(one.id, one.entry) for one in entries if params.kind in (None, one.entry.kind)]
    return conditional(request, f'"{feed}.{head.position.n(feed)}"', LibraryPage(items, None))


@get(
    "/v1/campaigns/{id:str}/library/export",
    operation_id="exportLibrary",
    guards=[Access(narrow=True)],
    responses={200: reply(LibraryFile)},
)
async def export_library(
    app: Services, grant: Caller, id: FromPath[str], params: Query[ExportQuery]
) -> Response[bytes]:
    """Export a campaign's library

    All that you may see of it, as a file that any campaign can import.
    """
    app.limits.count("library files", grant.player, FILES_PER_MINUTE, 60)
    entries = visible((await visit_campaign(app, id, grant)).state, grant.player, secrets=params.secrets)
    headers = {"Content-Disposition": 'attachment; filename="library.json"'}
    return Response(library_file.written(entries), headers=headers)


@post(
    "/v1/campaigns/{id:str}/imports",
    operation_id="importFile",
    guards=[Access(narrow=True)],
    status_code=200,
    request_max_body_size=MAX_FILE,
    errors=(409,),
    keyed=True,
    accepts=LibraryFile,
    example=LibraryFile(library_file.FORMAT, "cain", [FiledEntry("gear", "Storm lantern", scrip=2)]),
)
async def import_file(
    app: Services, request: Request, grant: Caller, id: FromPath[str], params: Query[ImportQuery]
) -> ImportReport:
    """Import a file into a campaign

    The body is the file as it is, up to 8 MB: a library's export, or a character, a sin or items exported
    from the community's CAIN system for Foundry VTT. Any member may bring a character, and the rest is for
    game masters. All of it is taken or none, and bringing a file again adds nothing.
    """
    app.limits.count("library files", grant.player, FILES_PER_MINUTE, 60)
    campaign = (await visit_campaign(app, id, grant)).state
    async with spooled(request) as path:
        known = {origin: one.entry for one in visible(campaign, grant.player) for origin in one.origins}
        found, digest = await app.workshop.run(grant.player, read_upload, path, known)
    character = found.character and replace(found.character, player=params.player)
    key = request_key(request.header("Idempotency-Key"), [digest, asdict(params)])
    return await run_import(app, id, grant, replace(found, character=character, replace=params.replace), key)
