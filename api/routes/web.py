"""Pages: the browser client from api/web and each game's browser folder, /embed and /docs."""

import hashlib
import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from litestar import Response, get
from litestar.config.compression import CompressionConfig
from litestar.exceptions import NotFoundException
from litestar.middleware import DefineMiddleware
from litestar.middleware.compression import CompressionMiddleware
from litestar.params import FromPath
from litestar.response import File, Redirect
from litestar.static_files import create_static_files_router
from msgspec import json

from api.game_parts import browser_folders
from api.http.request import Request

# Only for what is the same for everyone: beside a secret, a reply's compressed size can give the secret away.
COMPRESSED = DefineMiddleware(CompressionMiddleware, config=CompressionConfig("gzip", gzip_compress_level=4))

_PAGE: dict[str, Any] = {"middleware": [COMPRESSED], "include_in_schema": False}
_DOCS = Path(__file__).parent.parent / "docs_page"
_DOCS_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
)
_ROOT = Path(__file__).parent.parent / "web"
_MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
    "manifest-src 'self'; base-uri {base}; form-action 'none'; frame-ancestors {framers}; "
    "require-trusted-types-for 'script'"
)
_SITE_POLICY = _POLICY.format(base="'none'", framers="'none'")
_EMBEDDED = {
    "<html ": '<html class="embedded" ',
    "<head>": '<head><base href="./" target="_blank">',
    "web/main.js": "web/embed.js",
    "</head>": '<link rel="stylesheet" href="web/styles/embed.css"></head>',
}
_HEADERS = {
    # Every load asks again, so that an upgrade never leaves old modules among new ones.
    "cache-control": "no-cache",
    "referrer-policy": "no-referrer",
}


def _reply(request: Request, body: bytes, media_type: str, policy: str = _SITE_POLICY) -> Response[bytes]:
    etag = f'"{hashlib.sha256(body + policy.encode()).hexdigest()[:24]}"'
    unchanged = etag in (request.header("If-None-Match", is_list=True) or "")
    return Response(
        b"" if unchanged else body,
        status_code=304 if unchanged else 200,
        media_type=media_type,
        headers=_HEADERS | {"content-security-policy": policy, "etag": f"W/{etag}"},
    )


@get("/", sync_to_thread=True, **_PAGE)
def front_page(request: Request) -> Response[bytes]:
    return _reply(request, (_ROOT / "index.html").read_bytes(), "text/html")


@get("/embed", sync_to_thread=True, **_PAGE)
def embed_page(request: Request) -> Response[Any]:
    """The front page with another script, so that whatever it loads for a table is loaded here too."""
    if request.scope["raw_path"].endswith(b"/"):
        return Redirect(f"../embed?{request.scope['query_string'].decode('latin-1')}")
    page = (_ROOT / "index.html").read_text(encoding="utf-8")
    for site, embedded in _EMBEDDED.items():
        page = page.replace(site, embedded)
    framers = " ".join(request.scope["services"].settings.framers) or "'none'"
    return _reply(request, page.encode(), "text/html", _POLICY.format(base="'self'", framers=framers))


@get("/service-worker.js", sync_to_thread=True, **_PAGE)
def service_worker(request: Request) -> Response[bytes]:
    """Beside the front page, since a worker serves only the pages in its own folder and below."""
    return _reply(request, (_ROOT / "service-worker.js").read_bytes(), "text/javascript")


@get("/web/{name:path}", sync_to_thread=True, **_PAGE)
def asset(request: Request, name: FromPath[str]) -> Response[bytes]:
    if name == "/contents.json":
        return _reply(request, json.encode(sorted(_files())), "application/json")
    if (path := _files().get(name.removeprefix("/"))) is None:
        raise NotFoundException
    return _reply(request, path.read_bytes(), _MEDIA_TYPES[path.suffix])


@cache
def _files() -> dict[str, Path]:
    """Tells the client which pages and games exist, so that adding one takes no registration."""
    folders = {"": _ROOT} | {f"games/{id}/": folder for id, folder in browser_folders().items()}
    return {
        prefix + path.relative_to(folder).as_posix(): path
        for prefix, folder in folders.items()
        for path in folder.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }


@get("/docs", **_PAGE)
async def docs(request: Request) -> Response[Any]:
    if request.scope["raw_path"].endswith(b"/"):
        return Redirect("../docs")  # The page's links are relative, so that it works under a path prefix.
    headers = {"content-security-policy": _DOCS_POLICY}
    return File(
        _DOCS / "index.html", media_type="text/html", content_disposition_type="inline", headers=headers
    )


async def _plain_name(connection: Any, handler: object) -> None:
    """The file system would fail on a name that is too long or holds a NUL."""
    if not re.fullmatch(r"/[\w.-]{1,80}", connection.path_params["file_path"], re.ASCII):
        raise NotFoundException


docs_assets = create_static_files_router(
    "/docs/assets", [_DOCS, str(files("swagger_ui") / "static")], guards=[_plain_name], **_PAGE
)
