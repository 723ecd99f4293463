"""The browser client: the files of api/web and of each game's browser folder, served as they are."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from litestar import Request, Response, get
from litestar.exceptions import NotFoundException
from msgspec import json

from api.games.browser import browser_folders

_ROOT = Path(__file__).parent.parent / "web"
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    # Every load asks again, so that an upgrade never leaves old modules among new ones.
    "cache-control": "no-cache",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


def _reply(request: Request[Any, Any, Any], body: bytes, media_type: str) -> Response[bytes]:
    etag = f'"{hashlib.sha256(body).hexdigest()[:24]}"'
    unchanged = etag in request.headers.get("if-none-match", "")
    return Response(
        b"" if unchanged else body,
        status_code=304 if unchanged else 200,
        media_type=media_type,
        headers=_HEADERS | {"etag": etag},
    )


@get("/", sync_to_thread=True)
def front_page(request: Request[Any, Any, Any]) -> Response[bytes]:
    return _reply(request, (_ROOT / "index.html").read_bytes(), "text/html")


@get("/web/{name:path}", sync_to_thread=True)
def asset(request: Request[Any, Any, Any], name: str) -> Response[bytes]:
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


PAGES = [front_page, asset]
