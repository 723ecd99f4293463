"""Opening an account on another device, without a password."""

from infra.clock import now
from infra.postgres import players, sign_in_codes
from infra.postgres.accounts import AccountRow
from infra.postgres.players import Grant
from infra.postgres.sign_in_codes import CodeRow
from services.accounts import codes
from services.accounts.codes import Presented
from services.accounts.guards import lock_account, require_session
from services.accounts.players import Device, make_room_for_session, open_session
from services.app import App

LIFETIME_SECONDS = 10 * 60
LINKS_PER_MINUTE = 10


async def make(app: App, grant: Grant) -> tuple[CodeRow, str]:
    require_session(grant)
    app.limits.count("device links", grant.player, LINKS_PER_MINUTE, 60)
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        return await codes.issue(connection, grant.player, "device", LIFETIME_SECONDS, grant.id)


async def withdraw(app: App, grant: Grant) -> None:
    require_session(grant)
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        await sign_in_codes.cancel(connection, grant.player, "device", grant.id)


async def use(app: App, address: str, presented: Presented, device: Device) -> tuple[AccountRow, str]:
    found, _ = await codes.look_up(app, address, presented)
    if found.kind != "device":
        raise codes.other_kind(found)
    async with app.database.transaction() as connection:
        code, account = await codes.lock(connection, found, presented)
        if code.opened:  # Its token was in a reply that was lost.
            await players.delete_token(connection, code.opened)
        trimmed = await make_room_for_session(connection, account.id)
        session, token = await open_session(connection, account.id, device)
        await sign_in_codes.use_up(connection, code.hash, now(), session.id, presented.retry_hash)
    if trimmed or code.opened:
        app.wakeups.announce_access_change(account.id)
    return account, token
