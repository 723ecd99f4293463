"""The server's health, and its description of itself."""

from hmac import compare_digest
from importlib.resources import files
from pathlib import Path
from typing import Any

from litestar import get
from litestar.response import File
from litestar.static_files import create_static_files_router
from msgspec import Struct

from api.http.endpoint import endpoint
from api.http.replies import Reply
from api.http.request import Request
from api.openapi.document import document_bytes
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.refusal import Forbidden
from infra.clock import now
from services.app import App
from services.monitoring import exposition, require_ready


class Health(Struct):
    """The server answers. `now` is its clock, by which deadlines run."""

    status: str
    now: Timestamp


@endpoint("GET", "/health", "getHealth", rate_limited=False)
async def ready(app: App) -> Health:
    """Check readiness

    200 once commands can be taken, which needs Postgres but not Redis.
    """
    await require_ready(app)
    return Health("ok", timestamp(now()))


@endpoint("GET", "/health/live", "getLiveness", rate_limited=False)
async def live() -> Health:
    """Check liveness

    200 while the process runs, whatever the state of Postgres and Redis.
    """
    return Health("ok", timestamp(now()))


_PROMETHEUS = "text/plain"


@endpoint(
    "GET", "/metrics", "getMetrics", errors=(403,), returns=str, media_type=_PROMETHEUS, rate_limited=False
)
async def get_metrics(app: App, request: Request) -> Reply:
    """Read the metrics

    In Prometheus's text format. Counts of commands would betray hidden moves, so this is for the
    operator: it takes `VESPERS_METRICS_TOKEN` as the bearer token or, if none is set, a direct request from
    the machine itself.
    """
    if token := app.settings.metrics_token:
        allowed = compare_digest(request.headers.get(b"authorization", b""), f"Bearer {token}".encode())
    else:
        relayed = {b"x-forwarded-for", b"forwarded", b"x-real-ip", b"origin"} & request.headers.keys()
        allowed = request.address in ("127.0.0.1", "::1") and not relayed
    if not allowed:
        raise Forbidden("operator-only", "Metrics are for the operator; see VESPERS_METRICS_TOKEN.")
    return Reply(await exposition(app), f"{_PROMETHEUS}; version=0.0.4; charset=utf-8")


@endpoint("GET", "/openapi.json", "getOpenApi", returns=dict[str, Any])
async def openapi() -> Reply:
    """Get this document

    The OpenAPI 3.1 description of the API.
    """
    return Reply(document_bytes())


_PAGE = Path(__file__).parent.parent / "docs_page"
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


@get("/docs")
async def docs() -> File:
    headers = {"content-security-policy": _POLICY}
    return File(
        _PAGE / "index.html", media_type="text/html", content_disposition_type="inline", headers=headers
    )


PAGES = [docs, create_static_files_router("/docs/assets", [_PAGE, str(files("swagger_ui") / "static")])]
