"""Codes that let someone register where registration is closed."""

import secrets

from domain.kernel.refusal import Forbidden
from infra.clock import now
from infra.postgres import accounts
from infra.postgres.database import Connection, Database
from services.player_cache import token_digest


async def invite(database: Database, uses: int, seconds: int) -> str:
    code, at = f"inv_{secrets.token_hex(12)}", now()
    await accounts.insert_invitation(database, token_digest(code), uses, at, at + seconds * 1000)
    return code


async def redeem(connection: Connection, code: str | None) -> None:
    if not code:
        raise Forbidden(
            "invitation-needed", "Registering here takes an `invitation` from the operator.", "invitation"
        )
    if not await accounts.use_invitation(connection, token_digest(code.strip()), now()):
        raise Forbidden("bad-invitation", "This invitation is unknown, used up or expired.", "invitation")
