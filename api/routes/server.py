"""The server's health, and its description of itself."""

from hmac import compare_digest
from typing import Any

from litestar import Response, get
from litestar.di import NamedDependency
from msgspec import Struct

from api.http.access import Access
from api.http.parameters import Services
from api.http.replies import reply
from api.http.request import Request
from api.routes.web import COMPRESSED
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.refusal import Forbidden
from infra.clock import now
from services.monitoring import exposition, require_ready


class Health(Struct):
    """The server answers. `now` is its clock, by which deadlines run."""

    status: str
    now: Timestamp


@get("/health", operation_id="getHealth", errors=(503,))
async def ready(app: Services) -> Health:
    """Check readiness

    200 while a command can be stored, which needs Postgres but not Redis.
    """
    await require_ready(app)
    return Health("ok", timestamp(now()))


@get("/health/live", operation_id="getLiveness")
async def live() -> Health:
    """Check liveness

    200 while the process runs, whatever the state of Postgres and Redis.
    """
    return Health("ok", timestamp(now()))


_PROMETHEUS = "text/plain"


@get("/metrics", operation_id="getMetrics", errors=(403, 503), media_type=_PROMETHEUS)
async def get_metrics(app: Services, request: Request) -> Response[bytes]:
    """Read the metrics

    In Prometheus's text format. Counts of commands would betray hidden moves, so this is for the
    operator: it takes `VESPERS_METRICS_TOKEN` as the bearer token or, if none is set, a direct request from
    the machine itself.
    """
    if token := app.settings.metrics_token:
        allowed = compare_digest(
            (request.header("Authorization") or "").encode("latin-1"), f"Bearer {token}".encode()
        )
    else:
        relayed = any(
            name in request.headers for name in ("x-forwarded-for", "forwarded", "x-real-ip", "origin")
        )
        allowed = request.address in ("127.0.0.1", "::1") and not relayed
    if not allowed:
        raise Forbidden("operator-only", "Metrics are for the operator; see VESPERS_METRICS_TOKEN.")
    return Response(await exposition(app), media_type=f"{_PROMETHEUS}; version=0.0.4")


@get(
    "/openapi.json",
    operation_id="getOpenApi",
    guards=[Access(token="ignored")],
    responses={200: reply(dict[str, Any])},
    middleware=[COMPRESSED],
)
async def openapi(document: NamedDependency[bytes]) -> Response[bytes]:
    """Get this document

    The OpenAPI 3.1 description of the API.
    """
    return Response(document)
