"""The way back into an account: its recovery code, or a reset link from the operator."""

from msgspec.structs import replace

from domain.kernel.refusal import Refused
from infra.clock import now
from infra.postgres import accounts, sign_in_codes
from infra.postgres.accounts import AccountRow
from infra.postgres.players import Grant
from infra.postgres.sign_in_codes import CodeRow
from services.accounts import codes, passwords
from services.accounts.codes import Presented
from services.accounts.hashing import hash_password
from services.accounts.players import Device, open_session
from services.accounts.throttle import forgive, guess
from services.app import App


async def make_code(app: App, grant: Grant, address: str, password: str) -> tuple[CodeRow, str]:
    """It takes the password, or a stolen session could make itself a way back in."""
    account = await passwords.confirmed_account(app, grant, address, password, "password")
    async with app.database.transaction() as connection:
        await passwords.lock_confirmed(connection, grant, account, "password")
        return await codes.issue(connection, account.id, "recovery")


async def make_reset_code(app: App, player: str, seconds: int) -> tuple[CodeRow, str]:
    """Nothing else changes until it is used, so asking for one in her name does her no harm."""
    async with app.database.transaction() as connection:
        account = await accounts.lock(connection, player)
        if account is None or account.disabled_at:
            raise Refused("account-disabled", "This account is disabled, so the link would not work.")
        return await codes.issue(connection, player, "reset", seconds)


def _login_after(code: CodeRow, account: AccountRow, chosen: str | None) -> str:
    """A reset link may change the login, since whoever stole a guest's session may have chosen it."""
    login = chosen.lower() if chosen else account.login
    if login is None:
        raise Refused("login-needed", "This account has no login yet. Choose one.", "login")
    if code.kind == "recovery" and login != account.login:
        raise Refused("has-login", "This code is for another login. Leave `login` out.", "login")
    return login


async def recover(
    app: App, address: str, presented: Presented, login: str | None, password: str, device: Device
) -> tuple[AccountRow, str, str]:
    """Returns the account, its only token and its new recovery code."""
    found, account = await codes.look_up(app, address, presented)
    if found.kind == "device":
        raise codes.other_kind(found)
    _login_after(found, account, login)
    # A taken login counts as a guess. Apart from adding one, so that a thief cannot use up her attempts.
    async with guess(app, "login", address, found.hash.hex()):
        password_hash = await hash_password(password)
        async with app.database.transaction() as connection:
            code, account = await codes.lock(connection, found, presented)
            kept = _login_after(code, account, login)
            session, token = await open_session(connection, account.id, device)
            await passwords.replace_password(connection, session, kept, password_hash)
            await sign_in_codes.use_up(connection, code.hash, now(), session.id, presented.retry_hash)
            _, fresh = await codes.issue(connection, account.id, "recovery")
            # She has probably used up her attempts on the password that she forgot.
            await forgive(connection, "password", kept)
            await forgive(connection, "confirmation", account.id)
    app.wakeups.announce_access_change(account.id)
    return replace(account, login=kept), token, fresh
