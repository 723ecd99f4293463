"""Players and their tokens."""

import secrets

from msgspec import Struct
from msgspec.structs import replace

from infra import ids
from infra.clock import now
from infra.postgres import accounts, players
from infra.postgres.accounts import AccountRow
from infra.postgres.database import Connection
from infra.postgres.players import Grant
from services.accounts.devices import bounded
from services.accounts.guards import lock_account, require_session
from services.accounts.invitations import redeem
from services.admission.names import require_readable
from services.app import App
from services.limits import MINTED_SHARES
from services.player_cache import token_digest

TICKET_MS = 12 * 3600 * 1000
MAX_TICKETS = 200
MAX_SESSIONS = 50
RENAMES_PER_MINUTE = 5


class Device(Struct, frozen=True):
    """What names a session in her list."""

    label: str | None = None
    user_agent: str | None = None


async def issue_token(connection: Connection, grant: Grant) -> str:
    token = f"vsp_{secrets.token_urlsafe(32)}"
    await players.insert_token(connection, token_digest(token), grant)
    return token


async def make_room_for_session(connection: Connection, player: str) -> bool:
    """Returns whether one had to go, which the caller announces after its commit."""
    return await players.trim_sessions(connection, player, MAX_SESSIONS - 1)


async def open_session(connection: Connection, player: str, device: Device) -> tuple[Grant, str]:
    grant = Grant(
        id=ids.new_id(ids.TOKEN), player=player, label=device.label, manages_account=True, created_at=now()
    )
    token = await issue_token(connection, grant)
    if device.user_agent:
        await players.note_user_agent(connection, grant.id, bounded(device.user_agent))
    return grant, token


async def register(
    app: App, name: str, invitation: str | None = None, device: Device | None = None
) -> tuple[str, str]:
    """Returns the new player's id and her token."""
    require_readable(name)
    player = ids.new_id(ids.PLAYER)
    async with app.database.transaction() as connection:
        if app.settings.registration == "invite":
            await redeem(connection, invitation)
        await players.insert_player(connection, player, name, now())
        _, token = await open_session(connection, player, device or Device())
    return player, token


async def rename(app: App, grant: Grant, name: str) -> AccountRow:
    """Events hold only her id and the names of her seats, so no history changes."""
    require_session(grant)
    require_readable(name)
    # Each one empties every process's cache of tokens and names.
    app.limits.count("changes of name", grant.player, RENAMES_PER_MINUTE, 60)
    async with app.database.transaction() as connection:
        account = await lock_account(connection, grant)
        await accounts.set_name(connection, account.id, name)
    app.wakeups.announce_access_change(account.id)
    return replace(account, name=name)


async def issue_ticket(app: App, parent: Grant, user_agent: str | None = None) -> tuple[str, int]:
    """A ticket travels in a URL, so it only opens streams. Returns it and its expiry."""
    at = now()
    expires_at = min(at + TICKET_MS, parent.expires_at or at + TICKET_MS)
    grant = replace(
        parent,
        id=ids.new_id(ids.TOKEN),
        parent=parent.id,
        manages_account=False,
        from_session=parent.manages_account,
        is_ticket=True,
        read_only=True,
        created_at=at,
        expires_at=expires_at,
    )
    async with app.database.transaction() as connection:
        await lock_account(connection, parent)
        if parent.manages_account and user_agent:  # A session from release 0.1.0 has none yet.
            await players.note_user_agent(connection, parent.id, bounded(user_agent))
        await players.trim_tickets(connection, grant, MAX_TICKETS - 1, MAX_TICKETS * MINTED_SHARES - 1)
        return await issue_token(connection, grant), expires_at
