"""Declaring a route. Its signature drives both the handling of requests and the OpenAPI document.

A handler asks for what it needs by name:

    app      the wired services
    request  the raw request
    grant    the caller's token: `Grant` requires one, `Grant | None` allows one
    body     the JSON body, decoded strictly as annotated; `bytes` takes it as it came
    query    the query string, as the annotated Struct
    key      the Idempotency-Key, with a digest of the body
    others   parameters of the path

It returns a value to send as JSON, a `Reply`, or None for 204 or when it has streamed its answer.
Its docstring is the operation's summary and description.
"""

import inspect
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args, get_type_hints

from msgspec import json
from msgspec.structs import replace

from api.http.replies import BYTES, JSON, Reply, encode, is_file
from api.http.request import MAX_BODY, Request, decode_body
from domain.kernel.refusal import Forbidden
from services.access import Grant
from services.app import App
from services.errors import Malformed, NotFound, Unauthenticated
from services.streams.idempotency import request_key

KEY_PATTERN = r"[!-~]([ -~]{0,198}[!-~])?"
PATH_VALUE_PATTERN = r"[A-Za-z0-9_-]{1,80}"

_is_key = re.compile(KEY_PATTERN).fullmatch
_is_path_value = re.compile(PATH_VALUE_PATTERN).fullmatch

Handler = Callable[..., Awaitable[Any]]


@dataclass(kw_only=True)
class Options:
    status: int = 200
    # Beyond those that follow from the signature, such as 400 for a body and 401 for a token.
    errors: tuple[int, ...] = ()
    # What a handler that returns a `Reply` sends in it, and what a `bytes` body should hold.
    returns: Any = None
    accepts: Any = None
    media_type: str = JSON
    max_body: int = MAX_BODY
    example: object = None
    reply_example: Callable[[], object] | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    other_replies: Mapping[int, str] = field(default_factory=dict)
    # Tokens with limits are refused unless a route opts in; one that takes narrow tokens checks their reach.
    narrow_tokens: bool = False
    read_only_tokens: bool = False
    tickets: bool = False
    rate_limited: bool = True


class Endpoint:
    def __init__(self, method: str, path: str, operation_id: str, handler: Handler, options: Options) -> None:
        self.method = method
        self.path = path
        self.operation_id = operation_id
        self.handler = handler
        self.options = options
        self.description = inspect.getdoc(handler) or ""
        self.tag = handler.__module__.rpartition(".")[2].replace("_", " ")
        self.wants = get_type_hints(handler, include_extras=True)
        self.returns = options.returns or self.wants["return"]
        self.path_parameters = re.findall(r"{(\w+)}", path)
        self.needs_token = "grant" in self.wants and type(None) not in get_args(self.wants["grant"])
        body = self.wants.get("body")
        self._decoder = None if body in (None, bytes) else json.Decoder(body)

    async def __call__(self, app: App, request: Request) -> Reply | None:
        wants = self.wants
        arguments: dict[str, Any] = {}
        if "app" in wants:
            arguments["app"] = app
        if "request" in wants:
            arguments["request"] = request
        if "query" in wants:
            arguments["query"] = request.query(wants["query"])
        grant = None
        try:
            if "grant" in wants:
                grant = arguments["grant"] = await self._grant(app, request, arguments.get("query"))
        finally:
            if self.options.rate_limited:
                app.limits.count_request(grant.player if grant else request.address)
        if "body" in wants:
            body = await request.body(self.options.max_body)
            arguments["body"] = body if self._decoder is None else decode_body(body, self._decoder)
        if "key" in wants:
            key = request.header(b"idempotency-key")
            if key is not None and not _is_key(key):
                raise Malformed("malformed", "An Idempotency-Key is 1 to 200 printable ASCII characters.")
            arguments["key"] = request_key(key, arguments.get("body"))
        for name in self.path_parameters:
            value = arguments[name] = request.scope["path_params"][name]
            if not _is_path_value(value):
                raise NotFound("not-found", f"The {name} in this path is not one that this server hands out.")
        result = await self.handler(**arguments)
        if result is None:
            return None if request.started else Reply(status=204)
        if not isinstance(result, Reply):
            return Reply(encode(result), JSON, self.options.status)
        as_bytes = request.header(b"accept") == BYTES and is_file(result.media_type)
        return replace(result, media_type=BYTES) if as_bytes else result

    async def _grant(self, app: App, request: Request, query: Any) -> Grant | None:
        options = self.options
        header = request.header(b"authorization")
        if header is not None:
            scheme, _, token = header.partition(" ")
            request.token = token.strip() if scheme.lower() == "bearer" else ""
        elif options.tickets:
            request.token = query.ticket
        if request.token is None:
            if self.needs_token:
                raise Unauthenticated(
                    "no-token", "Send `Authorization: Bearer TOKEN`; POST /v1/players gives one."
                )
            return None
        grant = await app.players.grant(request.token)
        if grant is None:
            raise Unauthenticated("bad-token", "The bearer token or ticket is unknown, expired or revoked.")
        if grant.is_ticket != (header is None):
            raise Unauthenticated(
                "bad-token", "A ticket goes in a stream's query, and a token in the header."
            )
        if grant.read_only and self.method != "GET" and not options.read_only_tokens:
            raise Forbidden("read-only-token", "This token can only read.")
        if (grant.table_id or grant.campaign_id) and not options.narrow_tokens:
            raise Forbidden("narrow-token", "This token is for one table or campaign only.")
        return grant


def endpoint(method: str, path: str, operation_id: str, **options: Any) -> Callable[[Handler], Endpoint]:
    """`options` are the fields of `Options`."""
    return lambda handler: Endpoint(method, path, operation_id, handler, Options(**options))
