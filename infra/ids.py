"""An id is its kind, an underscore and 20 hex digits."""

import hashlib
import secrets

PLAYER = "ply"
TABLE = "tbl"
TOKEN = "tok"
CAMPAIGN = "cmp"


def new_id(kind: str) -> str:
    return f"{kind}_{secrets.token_hex(10)}"


def id_for_request(kind: str, player: str, idempotency_key: str) -> str:
    """A repeated creation arrives at the same stream, where its key is stored."""
    return f"{kind}_{hashlib.sha256(f'{player}:{idempotency_key}'.encode()).hexdigest()[:20]}"


def kind_of(id_: str) -> str:
    return id_[:3]
