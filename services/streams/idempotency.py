import hashlib

from msgspec import json

from domain.kernel.feed import Entry
from infra.postgres import streams
from infra.postgres.appends import RequestKey as RequestKey
from infra.postgres.database import Database
from services.errors import KeyReused

_canonical = json.Encoder(order="deterministic").encode


def request_key(key: str | None, body: object) -> RequestKey | None:
    """Bodies are compared by meaning, so spacing and the order of fields do not matter."""
    return None if key is None else RequestKey(key, hashlib.sha256(_canonical(body)).digest()[:16])


async def original_entries(
    database: Database, stream: str, player: str, request: RequestKey | None
) -> list[Entry]:
    """The events that this request caused before; none if it is new."""
    if request is None:
        return []
    stored = await streams.command_with_key(database, stream, player, request.key)
    if stored is None:
        return []
    if stored.fingerprint != request.fingerprint:
        raise KeyReused("key-reused", "This Idempotency-Key was used with another body. Use a new key.")
    return await streams.entries_between(database, stream, stored.version, stored.last_version)
