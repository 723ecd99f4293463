from typing import Any

from litestar import Response
from litestar.openapi import ResponseSpec
from litestar.response.base import ASGIResponse
from msgspec import json

from api.http.request import Request

BYTES = "application/octet-stream"

encode = json.Encoder().encode


def reply(shape: Any, description: str = "OK") -> ResponseSpec:
    """Describes a reply that a handler's return type does not."""
    return ResponseSpec(shape, generate_examples=False, description=description)


def file(request: Request, body: bytes, **headers: str) -> Response[bytes]:
    """Generated clients cannot take a zip or a picture, so they may ask for it as plain bytes."""
    return Response(
        body, media_type=BYTES if request.headers.get("accept") == BYTES else None, headers=headers
    )


def conditional(request: Request, etag: str, value: object) -> ASGIResponse:
    """Compares weakly, since a compressing proxy weakens the tag."""
    known = ",".join(request.headers.getall("if-none-match", ()))
    if etag in known or known == "*":
        return ASGIResponse(status_code=304, headers={"etag": etag})
    return ASGIResponse(body=encode(value), headers={"etag": etag})
