"""Adding a login, signing in with it, and changing its password."""

from msgspec.structs import replace

from domain.kernel.refusal import Forbidden, Refused
from infra.postgres import accounts, channels, players, sign_in_codes, webhooks
from infra.postgres.accounts import AccountRow
from infra.postgres.database import Connection
from infra.postgres.players import Grant
from services.accounts import codes
from services.accounts.guards import lock_account, managed_account, require_enabled
from services.accounts.hashing import hash_password, matches
from services.accounts.players import Device, make_room_for_session, open_session
from services.accounts.throttle import guess
from services.app import App
from services.errors import Unauthenticated

PASSWORD_CHANGED = "Your password was changed. Resume this webhook only if you know where it leads."


def _require_guest(account: AccountRow) -> None:
    if account.login is not None:
        raise Refused("has-login", "This account already has a login.")


def _bad_credentials() -> Unauthenticated:
    return Unauthenticated("bad-credentials", "The login or the password is wrong.")


def _wrong_password(field: str) -> Forbidden:
    return Forbidden("wrong-password", "That is not this account's password.", field)


async def _set_credentials(
    connection: Connection, player: str, login: str | None, password_hash: str
) -> None:
    if not await accounts.set_credentials(connection, player, login, password_hash):
        raise Refused("login-taken", "That login is not available. Choose another.", "login")


async def add_login(
    app: App, grant: Grant, address: str, login: str, password: str
) -> tuple[AccountRow, str]:
    """Returns the account and its recovery code."""
    _require_guest(await managed_account(app, grant))
    login = login.lower()
    # A refusal shows that the login exists, so it counts as a guess.
    async with guess(app, "login", address, grant.player):
        password_hash = await hash_password(password)
        async with app.database.transaction() as connection:
            account = await lock_account(connection, grant)
            _require_guest(account)
            await _set_credentials(connection, account.id, login, password_hash)
            row, code = await codes.issue(connection, account.id, "recovery")
    return replace(account, login=login, recovery_code_at=row.created_at), code


async def sign_in(
    app: App, address: str, login: str, password: str, device: Device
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
        require_enabled(locked)
        trimmed = await make_room_for_session(connection, account.id)
        _, token = await open_session(connection, account.id, device)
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


async def confirmed_account(app: App, grant: Grant, address: str, password: str, field: str) -> AccountRow:
    account = await managed_account(app, grant)
    if account.login is None:
        raise Refused("no-login", "This account has no password yet. Add a login first.")
    await confirm_password(app, account, address, password, field)
    return account


async def lock_confirmed(connection: Connection, grant: Grant, confirmed: AccountRow, field: str) -> None:
    """Refuses if the password has changed since she gave it."""
    if (await lock_account(connection, grant)).password_hash != confirmed.password_hash:
        raise _wrong_password(field)


async def replace_password(
    connection: Connection, kept: Grant, login: str | None, password_hash: str
) -> None:
    """Also ends all that a thief may have made, which leaves `kept` as her only token."""
    await _set_credentials(connection, kept.player, login, password_hash)
    await players.delete_other_tokens(connection, kept)
    await sign_in_codes.cancel_own(connection, kept.player)
    await webhooks.stop_all(connection, kept.player, PASSWORD_CHANGED)
    await channels.stop_foreign(connection, kept.player)


async def change_password(app: App, grant: Grant, address: str, current: str, new: str) -> None:
    account = await confirmed_account(app, grant, address, current, "current_password")
    password_hash = await hash_password(new)
    async with app.database.transaction() as connection:
        await lock_confirmed(connection, grant, account, "current_password")
        await replace_password(connection, grant, account.login, password_hash)
    app.wakeups.announce_access_change(account.id)
