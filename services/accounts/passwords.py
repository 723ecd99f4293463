"""Adding a login, signing in with it, and changing its password."""

from msgspec.structs import replace

from domain.kernel.refusal import Forbidden, Refused
from infra.postgres import accounts, players, webhooks
from infra.postgres.accounts import AccountRow
from infra.postgres.players import Grant
from services.accounts.guards import lock_account, managed_account
from services.accounts.hashing import hash_password, matches
from services.accounts.players import issue_token, new_session
from services.accounts.throttle import guess
from services.app import App
from services.errors import Unauthenticated

MAX_SESSIONS = 50
PASSWORD_CHANGED = "Your password was changed. Resume this webhook only if you know where it leads."


def _require_guest(account: AccountRow) -> None:
    if account.login is not None:
        raise Refused("has-login", "This account already has a login.")


def _bad_credentials() -> Unauthenticated:
    return Unauthenticated("bad-credentials", "The login or the password is wrong.")


def _wrong_password(field: str) -> Forbidden:
    return Forbidden("wrong-password", "That is not this account's password.", field)


async def add_login(app: App, grant: Grant, address: str, login: str, password: str) -> AccountRow:
    _require_guest(await managed_account(app, grant))
    login = login.lower()
    # A refusal shows that the login exists, so it counts as a guess.
    async with guess(app, "login", address, grant.player):
        password_hash = await hash_password(password)
        async with app.database.transaction() as connection:
            account = await lock_account(connection, grant)
            _require_guest(account)
            if not await accounts.set_credentials(connection, account.id, login, password_hash):
                raise Refused("login-taken", "That login is not available. Choose another.", "login")
    return replace(account, login=login)


async def sign_in(
    app: App, address: str, login: str, password: str, label: str | None
) -> tuple[AccountRow, str]:
    """An unknown login is counted, hashed and refused exactly as a wrong password is."""
    login = login.strip().lower()
    async with guess(app, "password", address, login):
        account = await accounts.by_login(app.database, login)
        if not await matches(account.password_hash if account else None, password) or account is None:
            raise _bad_credentials()
    async with app.database.transaction() as connection:
        locked = await accounts.lock(connection, account.id)
        if locked is None or locked.password_hash != account.password_hash:
            raise _bad_credentials()
        if locked.disabled_at:
            raise Forbidden("account-disabled", "The server's operator has disabled this account.")
        trimmed = await players.trim_sessions(connection, account.id, MAX_SESSIONS - 1)
        token = await issue_token(connection, new_session(account.id, label))
    if trimmed:
        app.wakeups.announce_access_change(account.id)
    return account, token


async def confirm_password(
    app: App, account: AccountRow, address: str, password: str, field: str = "password"
) -> None:
    # Counted apart from signing in, so that a stranger's guesses cannot stop her from changing it.
    async with guess(app, "confirmation", address, account.id):
        if not await matches(account.password_hash, password):
            raise _wrong_password(field)


async def change_password(app: App, grant: Grant, address: str, current: str, new: str) -> None:
    account = await managed_account(app, grant)
    if account.login is None:
        raise Refused("no-login", "This account has no password yet. Add a login first.")
    await confirm_password(app, account, address, current, "current_password")
    password_hash = await hash_password(new)
    async with app.database.transaction() as connection:
        if (await lock_account(connection, grant)).password_hash != account.password_hash:
            raise _wrong_password("current_password")
        await accounts.set_credentials(connection, account.id, account.login, password_hash)
        await players.delete_other_tokens(connection, grant)
        await webhooks.stop_all(connection, account.id, PASSWORD_CHANGED)
    app.wakeups.announce_access_change(account.id)
