from typing import Any
from zlib import crc32

from litestar import Response
from litestar.openapi import ResponseSpec
from litestar.response.base import ASGIResponse
from msgspec import json

from api.http.request import Request

BYTES = "application/octet-stream"
_JSON = (b"content-type", b"application/json")

encode = json.Encoder().encode


class Encoded(ASGIResponse):
    """The 200 of a lean route, which has its JSON ready."""

    def __init__(self, body: bytes, *headers: tuple[bytes, bytes]) -> None:
        self.body, self._headers = body, [_JSON, (b"content-length", b"%d" % len(body)), *headers]

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await send({"type": "http.response.start", "status": 200, "headers": self._headers})
        await send({"type": "http.response.body", "body": self.body})


def reply(shape: Any, description: str = "OK") -> ResponseSpec:
    """Describes a reply that a handler's return type does not."""
    return ResponseSpec(shape, generate_examples=False, description=description)


def file(request: Request, body: bytes, **headers: str) -> Response[bytes]:
    """Generated clients cannot take a zip or a picture, so they may ask for it as plain bytes."""
    return Response(
        body, media_type=BYTES if request.header("Accept", is_list=True) == BYTES else None, headers=headers
    )


def fingerprint(value: object) -> str:
    """For an ETag: it changes with `value`."""
    return f"{crc32(encode(value)):x}"


def conditional(request: Request, etag: str, value: object) -> ASGIResponse:
    """Compares weakly, since a compressing proxy weakens the tag."""
    known = request.header("If-None-Match", is_list=True) or ""
    if etag in known or known == "*":
        return ASGIResponse(status_code=304, headers={"etag": etag})
    return Encoded(encode(value), (b"etag", etag.encode()))
