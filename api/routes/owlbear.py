"""The extension for Owlbear Rodeo."""

from typing import Any

from litestar import Response, get
from litestar.config.cors import CORSConfig

from api.http.access import Access
from api.http.request import Request
from api.vtt import owlbear


def _readable_by_framers(request: Request) -> dict[str, str]:
    """Owlbear's page fetches these files itself, so an origin that may only frame may read them too."""
    origin, framers = request.header("Origin"), request.services.settings.framers
    allowed = origin and CORSConfig(framers).is_origin_allowed(origin)
    return {"vary": "Origin"} | ({"access-control-allow-origin": origin} if origin and allowed else {})


@get(owlbear.MANIFEST_PATH, operation_id="getOwlbearManifest", guards=[Access(token="ignored")])
async def get_manifest(request: Request) -> Response[dict[str, Any]]:
    """Get the Owlbear Rodeo extension's manifest

    Paste this URL into Owlbear Rodeo as a custom extension. The server must allow Owlbear's origin.
    """
    return Response(owlbear.manifest(request.public_url), headers=_readable_by_framers(request))


@get(owlbear.ICON_PATH, guards=[Access(token="ignored")], include_in_schema=False)
async def get_icon(request: Request) -> Response[bytes]:
    return Response(owlbear.ICON, media_type="image/svg+xml", headers=_readable_by_framers(request))
