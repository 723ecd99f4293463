"""What a token must be in order to change its account."""

from domain.kernel.refusal import Forbidden
from infra.postgres import accounts, players
from infra.postgres.accounts import AccountRow
from infra.postgres.database import Connection
from infra.postgres.players import Grant
from services.app import App
from services.player_cache import revoked


def require_session(grant: Grant) -> None:
    if not grant.manages_account:
        raise Forbidden(
            "narrow-token", "Only the token from registering or signing in can manage the account."
        )


def require_enabled(account: AccountRow) -> None:
    if account.disabled_at:
        raise Forbidden("account-disabled", "The server's operator has disabled this account.")


async def managed_account(app: App, grant: Grant) -> AccountRow:
    require_session(grant)
    account = await accounts.by_id(app.database, grant.player)
    if account is None:
        raise revoked()
    return account


async def lock_account(connection: Connection, grant: Grant) -> AccountRow:
    """Changes to one account go one at a time, so a token that is being revoked leaves no offspring."""
    account = await accounts.lock(connection, grant.player)
    if account is None or account.disabled_at or not await players.token_exists(connection, grant.id):
        raise revoked()
    return account
