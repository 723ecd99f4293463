"""The litestar application."""

import secrets
from collections.abc import Iterator
from functools import lru_cache, partial
from time import perf_counter
from typing import Any, cast

from anyio import to_thread
from litestar import Litestar
from litestar.config.cors import CORSConfig
from litestar.di import Provide
from msgspec import json
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from api import routes
from api.http.problems import problem_reply
from api.http.request import Request
from api.http.under_way import UnderWay
from api.openapi.document import document
from infra import metrics
from infra.origins import read_origins
from services.access import Grant
from services.app import App
from services.streams.idempotency import RequestKey, request_key

MAX_BODY = 64 * 1024

_NOSNIFF = (b"x-content-type-options", b"nosniff")
# For a reply whose own policy, if any, is silent on framing. Only that of /embed lets anyone frame it.
_UNFRAMED = (b"content-security-policy", b"frame-ancestors 'none'")
# Views are one reader's alone, and out of date with the next move. Only writes answer with a token.
_READ = (b"cache-control", b"private, no-cache")
_WRITE = (b"cache-control", b"no-store")


async def _services(request: Request) -> App:
    services: App = request.scope["services"]
    return services


async def _document(request: Request) -> bytes:
    return await to_thread.run_sync(document_bytes, request.scope["services"].settings.public_url)


async def _grant(request: Request) -> Grant | None:
    return request.grant


async def _params(request: Request) -> Any:
    return request.query(request.route_handler.parsed_fn_signature.parameters["params"].annotation)


async def _key(request: Request) -> RequestKey | None:
    return request_key(request.header("Idempotency-Key"), await request.json())


def _cors(origins: str) -> CORSConfig | None:
    allowed = read_origins(origins)
    sent = "Authorization Content-Type Idempotency-Key If-None-Match Last-Event-ID Prefer"
    read = "ETag Retry-After X-Request-Id Content-Disposition WWW-Authenticate Preference-Applied"
    methods: Any = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]
    return CORSConfig(allowed, methods, sent.split(), expose_headers=read.split()) if allowed else None


def _litestar(handlers: Any, **options: Any) -> Litestar:
    return Litestar(
        handlers,
        dependencies={
            "app": Provide(_services),
            "grant": Provide(_grant),
            "params": Provide(_params),
            "key": Provide(_key),
            "document": Provide(_document),
        },
        exception_handlers={Exception: problem_reply},
        request_class=Request,
        request_max_body_size=MAX_BODY,
        logging_config=None,
        **options,
    )


@lru_cache(maxsize=1)
def document_bytes(public_url: str | None = None) -> bytes:
    """From an application of its own, since writing the document changes the handlers."""
    described = document(partial(_litestar, routes.handlers(head=False)), routes.modules())
    described["servers"] = [{"url": public_url.rstrip("/") if public_url else "/"}]
    return json.format(json.encode(described), indent=1) + b"\n"


def _request_ids() -> Iterator[bytes]:
    """Random, since a count of requests would betray hidden moves on a quiet server."""
    while True:
        yield from secrets.token_bytes(8 * 512).hex(" ", 8).encode().split()


class Application:
    """Every request passes here first, whether or not it has a route, to be counted, named and timed."""

    def __init__(self, app: App) -> None:
        self._app, self._under_way, cors = app, UnderWay(), _cors(app.settings.cors_origins)
        self._litestar = _litestar(routes.handlers(head=True), cors_config=cors, openapi_config=None)
        self._behind_proxy: Any = ProxyHeadersMiddleware(
            cast(Any, self._litestar), app.settings.trusted_proxies
        )
        self._request_ids = _request_ids()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        def send_with_headers(message: Any) -> Any:
            if (headers := message.get("headers")) is not None:
                self._under_way.leave(scope)
                headers += (b"x-request-id", request_id), _NOSNIFF
                own = dict(headers)
                if b"frame-ancestors" not in own.get(b"content-security-policy", b""):
                    headers.append(_UNFRAMED)
                if b"cache-control" not in own:
                    headers.append(_READ if scope["method"] in ("GET", "HEAD") else _WRITE)
            return send(message)

        began = perf_counter()
        request_id = scope["request_id"] = next(self._request_ids)
        given = scope["last_headers"] = dict(scope["headers"])
        scope["services"] = self._app
        scope["under_way"] = self._under_way
        forwarded = b"x-forwarded-for" in given or b"x-forwarded-proto" in given
        try:
            await (self._behind_proxy if forwarded else self._litestar)(scope, receive, send_with_headers)
        finally:
            self._under_way.leave(scope)
        operation = getattr(scope.get("route_handler"), "operation_id", None)
        if operation and "waited" not in scope["state"]:
            metrics.seconds_of(operation).observe(perf_counter() - began)
