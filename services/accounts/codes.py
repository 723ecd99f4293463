"""One-use codes that sign a player in. A device link, a reset link and a recovery code each hold one."""

import re
import secrets
import unicodedata

from msgspec import Struct

from domain.kernel.refusal import Forbidden, Refused
from infra.clock import now
from infra.postgres import accounts, sign_in_codes
from infra.postgres.accounts import AccountRow
from infra.postgres.database import Connection
from infra.postgres.sign_in_codes import CodeKind as CodeKind
from infra.postgres.sign_in_codes import CodeRow
from services.accounts.guards import require_enabled
from services.accounts.throttle import guess
from services.app import App
from services.player_cache import token_digest

# Crockford's base 32, which leaves out look-alikes. 24 of them are 120 bits, so a fast hash will do.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OILU", "011V")
LENGTH = 24
# A wrong code names no account, so guesses that begin alike are counted as being at one.
_COUNTED_BY = 8
RETRY_MS = 3600 * 1000
KEPT_ENDED = 20

_NEW_DEVICE_LINK = "Make another in Settings, on a device where you are signed in."
_NEW_RESET_LINK = "Ask whoever runs this server for another."
_WORDS: dict[CodeKind, tuple[str, str]] = {
    "device": ("link", _NEW_DEVICE_LINK),
    "reset": ("reset link", _NEW_RESET_LINK),
    "recovery": ("recovery code", "Use your newest one, or ask whoever runs this server for a reset link."),
}
_CANCELLED_BY: dict[CodeKind, str] = {
    "device": "it was withdrawn or replaced, its device was signed out, or the password was changed",
    "reset": "a newer one was made",
    "recovery": "a newer one was made, or the password was changed",
}


class Presented(Struct, frozen=True):
    """A code as someone typed it, with the key that lets her ask again if the reply is lost."""

    code: str
    retry_key: str | None

    @property
    def retry_hash(self) -> bytes | None:
        return token_digest(self.retry_key) if self.retry_key else None


def canonical(typed: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper().translate(_LOOKALIKES)


def link(base: str, code: str) -> str:
    """A browser does not send what follows the `#`, so neither a log nor a chat's preview gets the code."""
    return f"{base.rstrip('/')}/#/enter/{code}"


async def issue(
    connection: Connection, player: str, kind: CodeKind, seconds: int | None = None, maker: str | None = None
) -> tuple[CodeRow, str]:
    """It takes the place of the last of its kind from the same maker. The account must be locked."""
    code, at = "".join(secrets.choice(_ALPHABET) for _ in range(LENGTH)), now()
    row = CodeRow(token_digest(code), player, kind, at, seconds and at + seconds * 1000, maker)
    await sign_in_codes.cancel(connection, player, kind, maker)
    await sign_in_codes.insert(connection, row, KEPT_ENDED)
    return row, "-".join(re.findall("....", code))


def _wrong(code: str) -> Forbidden:
    detail = "This server knows no such link or code. Check it for a slip."
    if len(code) != LENGTH:
        detail = f"A code has {LENGTH} letters and digits, and this has {len(code)}. Check that it is whole."
    return Forbidden("wrong-code", detail, "code")


def _require_usable(row: CodeRow, presented: Presented) -> None:
    name, advice = _WORDS[row.kind]
    if row.used_at is not None:
        is_retry = row.retry_hash is not None and row.retry_hash == presented.retry_hash
        if is_retry and row.opened is not None and now() < row.used_at + RETRY_MS:
            return
        if row.kind != "device":
            advice = f"If that was you, sign in with the password that you chose. {advice}"
        raise Forbidden("used-code", f"This {name} has already been used. {advice}", "code")
    if row.expires_at is not None and row.expires_at <= now():
        raise Forbidden("expired-code", f"This {name} has expired. {advice}", "code")
    if row.cancelled or (row.kind == "device" and row.maker is None):
        detail = f"This {name} no longer works: {_CANCELLED_BY[row.kind]}. {advice}"
        raise Forbidden("cancelled-code", detail, "code")


async def _usable(connection: Connection, presented: Presented) -> CodeRow:
    code = canonical(presented.code)
    if (row := await sign_in_codes.find(connection, token_digest(code))) is None:
        raise _wrong(code)
    _require_usable(row, presented)
    return row


def _opened(account: AccountRow | None, presented: Presented) -> AccountRow:
    if account is None:
        raise _wrong(canonical(presented.code))
    require_enabled(account)
    return account


async def look_up(app: App, address: str, presented: Presented) -> tuple[CodeRow, AccountRow]:
    """What the code would open. This does not use it up."""
    counted = guess(app, "code", address, canonical(presented.code)[:_COUNTED_BY])
    async with counted, app.database.connection() as connection:
        row = await _usable(connection, presented)
    return row, _opened(await accounts.by_id(app.database, row.player), presented)


async def lock(connection: Connection, found: CodeRow, presented: Presented) -> tuple[CodeRow, AccountRow]:
    """Looks again under the account's lock, so that of two uses at once the second finds it used."""
    account = _opened(await accounts.lock(connection, found.player), presented)
    return await _usable(connection, presented), account


def other_kind(row: CodeRow) -> Refused:
    route = "/v1/device-sessions" if row.kind == "device" else "/v1/recoveries"
    return Refused("other-kind-of-code", f"This is a {row.kind} code, which POST {route} takes.", "code")
