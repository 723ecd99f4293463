"""Handing a narrow token to another program, in the manner of OAuth's device flow (RFC 8628)."""

import secrets

from msgspec.structs import replace

from domain.kernel.refusal import Refused
from infra.clock import now
from infra.postgres import accounts, pairings
from infra.postgres.pairings import PairingRow
from infra.postgres.pairings import PairingStatus as PairingStatus
from infra.postgres.players import Grant
from services.accounts.guards import lock_account, require_session
from services.accounts.throttle import guess
from services.accounts.tokens import Scope, issue_narrow, require_in_reach, require_room
from services.app import App
from services.errors import NotFound
from services.player_cache import token_digest

LIFETIME_MS = 10 * 60 * 1000
POLL_SECONDS = 2
# More than one, since a program's tabs may wait on one code together.
CLAIMS_PER_POLL = 3
STARTS_PER_MINUTE = 30

# Without vowels or digits, a code spells no word and has no look-alikes.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


def _canonical(code: str) -> str:
    letters = code.replace("-", "").replace(" ", "").upper()
    return f"{letters[:4]}-{letters[4:]}"


def _no_such_pairing() -> NotFound:
    return NotFound("no-such-pairing", "This pairing is unknown, expired or used. Ask for a new code.")


async def start(
    app: App, address: str, client: str, origin: str | None, *, read_only: bool
) -> tuple[PairingRow, str]:
    """Returns the pairing, and the secret with which its token is claimed."""
    app.limits.count("pairings", address, STARTS_PER_MINUTE, 60)
    secret, at = f"pair_{secrets.token_urlsafe(32)}", now()
    while True:
        code = _canonical("".join(secrets.choice(_LETTERS) for _ in range(8)))
        pairing = PairingRow(code, client, origin, read_only, at + LIFETIME_MS)
        if await pairings.insert(app.database, pairing, token_digest(secret), at):
            return pairing, secret


async def look_up(app: App, grant: Grant, address: str, code: str) -> PairingRow:
    require_session(grant)
    async with guess(app, "pairing", address, grant.player):
        pairing = await pairings.pending(app.database, _canonical(code), now())
        if pairing is None:
            raise _no_such_pairing()
    return pairing


async def approve(app: App, grant: Grant, address: str, code: str, scope: Scope) -> None:
    pairing = await look_up(app, grant, address, code)
    if scope.table is None and scope.campaign is None:
        raise Refused("no-scope", "Name the `table` or the `campaign` that the token is for.")
    await require_in_reach(app, grant, scope)
    approved = replace(
        pairing,
        status="approved",
        player=grant.player,
        session=grant.id,
        table_id=scope.table,
        campaign_id=scope.campaign,
        read_only=pairing.read_only or scope.read_only,
        token_seconds=scope.seconds,
    )
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        await require_room(connection, grant.player)
        if not await pairings.answer(connection, approved):
            raise _no_such_pairing()


async def deny(app: App, grant: Grant, address: str, code: str) -> None:
    pairing = await look_up(app, grant, address, code)
    async with app.database.connection() as connection:
        if not await pairings.answer(connection, replace(pairing, status="denied")):
            raise _no_such_pairing()


async def claim(app: App, secret: str) -> tuple[PairingRow, tuple[Grant, str] | None]:
    """The pairing and, if it is approved, its token: once."""
    pairing = await pairings.by_secret(app.database, token_digest(secret), now())
    if pairing is None:
        raise _no_such_pairing()
    if pairing.status == "pending":
        app.limits.count("claims of one pairing", pairing.code, CLAIMS_PER_POLL, POLL_SECONDS)
    if pairing.player is None:
        return pairing, None
    scope = Scope(pairing.read_only, pairing.table_id, pairing.campaign_id, pairing.token_seconds)
    async with app.database.transaction() as connection:
        account = await accounts.lock(connection, pairing.player)
        if account is None or account.disabled_at or not await pairings.use_up(connection, pairing.code):
            raise _no_such_pairing()
        return pairing, await issue_narrow(connection, account.id, pairing.client, scope)
