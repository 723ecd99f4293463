"""The module for Foundry Virtual Tabletop."""

from typing import Any

from litestar import Response, get

from api.http.access import Access
from api.http.replies import file
from api.http.request import Request
from api.vtt import foundry

ZIP = "application/zip"


@get(foundry.MANIFEST_PATH, operation_id="getFoundryManifest", guards=[Access(token="ignored")])
async def get_manifest(request: Request) -> dict[str, Any]:
    """Get the Foundry module's manifest

    Paste this URL into Foundry's Install Module dialog.
    """
    return foundry.manifest(request.public_url)


@get(
    foundry.ZIP_PATH,
    operation_id="getFoundryModule",
    guards=[Access(token="ignored")],
    media_type=ZIP,
)
async def get_module(request: Request) -> Response[bytes]:
    """Download the Foundry module

    The zip that the manifest names. It talks to this server only.
    """
    return file(request, foundry.packed(request.public_url))
