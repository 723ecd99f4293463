"""A request that is sent again with its Idempotency-Key gets its first answer."""

import hashlib
import re
from collections.abc import Awaitable, Callable, Container
from typing import TypeVar

from msgspec import json

from infra import ids
from infra.postgres import streams
from infra.postgres.appends import RequestKey as RequestKey
from infra.postgres.database import Database
from services.errors import KeyReused, Malformed, NotFound
from services.streams.cache import Head, StreamCache
from services.streams.storing import Stored

S = TypeVar("S")

KEY_PATTERN = r"[!-~]([ -~]{0,198}[!-~])?"

_is_key = re.compile(KEY_PATTERN).fullmatch
_is_quoted = re.compile(r'"(?! )([ !#-\[\]-~]|\\["\\]){1,200}(?<! )"').fullmatch
_canonical = json.Encoder(order="deterministic").encode


def request_key(key: str | None, body: object) -> RequestKey | None:
    """Bodies are compared by meaning, so spacing and the order of fields do not matter."""
    if key is None:
        return None
    if _is_quoted(key):  # The header's draft standard writes a key as a string in quotes.
        key = json.decode(key, type=str)
    if not _is_key(key):
        raise Malformed("malformed", "An Idempotency-Key is 1 to 200 printable ASCII characters.")
    return RequestKey(key, hashlib.sha256(_canonical(body)).digest()[:16])


def require_same_body(fingerprint: bytes | None, request: RequestKey | None) -> None:
    if request is not None and fingerprint != request.fingerprint:
        raise KeyReused("key-reused", "This Idempotency-Key was used with another body. Use a new key.")


async def id_for_creation(database: Database, kind: str, player: str, request: RequestKey | None) -> str:
    """A repeat arrives at the same stream. Version 0.1.0 made that id from a quoted key with its quotes."""
    if request is None:
        return ids.new_id(kind)
    earlier = ids.id_for_request(kind, player, json.encode(request.key).decode())
    if await streams.command_with_key(database, earlier, player, request.key):
        return earlier
    return ids.id_for_request(kind, player, request.key)


async def repeated(
    cache: StreamCache[S],
    stream: str,
    player: str,
    request: RequestKey | None,
    *,
    may_see: Callable[[Head[S]], Awaitable[bool]],
    members: Callable[[S], Container[str]],
    not_found: Callable[[], NotFound],
) -> Stored[S] | None:
    """The events that this request caused before, with the stream as she may see it. None if it is new."""
    if request is None:
        return None
    original = await streams.command_with_key(cache.database, stream, player, request.key)
    if original is None:
        return None
    require_same_body(original.fingerprint, request)
    entries = await streams.entries_between(cache.database, stream, original.version, original.last_version)
    head = await cache.fresh(stream)
    if head is None:
        return None
    if await may_see(head):
        return Stored(head, entries)
    # She has lost her access since. Only the command by which she gave it up is answered again.
    then = await cache.as_of(stream, original.last_version)
    if player in members(then.state):
        raise not_found()
    return Stored(then, entries)
