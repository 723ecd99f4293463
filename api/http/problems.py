"""Every error leaves as an RFC 9457 problem document."""

import logging
from http import HTTPStatus
from typing import Annotated, Any

from litestar import Response
from litestar.exceptions import HTTPException
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from api.http.field_errors import BadField
from domain.kernel.refusal import Forbidden, Refused
from infra import metrics
from infra.errors import Unavailable
from services.errors import Failure, KeyReused, Malformed, NotFound, OverLimit, TooLarge, Unauthenticated

PROBLEM_JSON = "application/problem+json"

_STATUS: dict[type, int] = {Malformed: 400, Unauthenticated: 401, Forbidden: 403, NotFound: 404}
_STATUS |= {Refused: 409, TooLarge: 413, KeyReused: 422, OverLimit: 429}


class Problem(Struct, frozen=True):
    """An error, after RFC 9457."""

    type: Annotated[str, Meta(description="Stable: `urn:vespers:problem:` and a code for the cause.")]
    title: str
    status: int
    detail: Annotated[str, Meta(description="The cause, in words fit to show a player.")]
    field: Annotated[
        str | UnsetType, Meta(description="The one field or parameter at fault, such as `sheet.powers.0`.")
    ] = UNSET
    message: Annotated[
        str | UnsetType, Meta(description="Comes with `field`: a sentence to show beside it in a form.")
    ] = UNSET


def problem(status: int, code: str, detail: str) -> Problem:
    return Problem(f"urn:vespers:problem:{code}", HTTPStatus(status).phrase, status, detail)


def problem_reply(request: Any, error: Exception) -> Response[Problem]:
    """litestar's handler for every exception, its router's included."""
    headers = {}
    match error:
        case Refused() | Failure():
            status = next(_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS)
            found = problem(status, error.code, error.detail)
            if isinstance(error, BadField):
                found = replace(found, field=error.field, message=error.message)
            elif isinstance(error, Refused) and error.field:
                found = replace(found, field=error.field, message=error.detail)
        case Unavailable():
            found = problem(503, "unavailable", str(error))
        case HTTPException(status_code=404):
            found = problem(404, "not-found", "There is no such path. /docs lists the routes.")
        case HTTPException(status_code=405, headers={"allow": allowed}):
            found, headers["allow"] = problem(405, "wrong-method", f"This path takes {allowed}."), allowed
        case HTTPException() if error.status_code < 500:
            found = problem(error.status_code, "malformed", error.detail)
        case _:
            extra = {"request_id": request.scope["request_id"].decode()}
            logging.getLogger("vespers").error("A request failed.", exc_info=error, extra=extra)
            found = problem(500, "internal", "The server failed. Its log has more under this X-Request-Id.")
    if found.status in (429, 503):
        headers["retry-after"] = str(getattr(error, "retry_after", 1))
    elif found.status == 401:
        headers["www-authenticate"] = "Bearer"
    metrics.errors.labels(found.status).inc()
    return Response(found, status_code=found.status, media_type=PROBLEM_JSON, headers=headers)
