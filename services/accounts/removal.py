"""Disabling and deleting accounts. Events hold only a player's id, so her going changes no history."""

from domain.kernel.refusal import Forbidden
from infra.clock import now
from infra.postgres import accounts, lobby
from infra.postgres.players import Grant
from services.accounts.guards import managed_account
from services.accounts.passwords import confirm_password
from services.app import App
from services.campaigns.departures import leave_all_campaigns
from services.maps import pictures
from services.tables.eviction import evict_from_table


async def set_disabled(app: App, player: str, *, disabled: bool) -> None:
    await accounts.set_disabled(app.database, player, now() if disabled else None)
    app.wakeups.announce_access_change(player)


async def _evict_everywhere(app: App, player: str) -> None:
    await leave_all_campaigns(app, player)
    joined = await lobby.tables_of(app.database, player, ended_since=now())
    for table_id in (*joined, *await lobby.tables_offered(app.database, player)):
        await evict_from_table(app, table_id, player)


async def purge(app: App, player: str) -> None:
    # The account outlives its seats, so that a purge which is cut short can be asked for again.
    await _evict_everywhere(app, player)
    await accounts.delete(app.database, player)
    app.wakeups.announce_access_change(player)
    # She may have sat down somewhere meanwhile.
    await _evict_everywhere(app, player)
    await pictures.sweep(app)


async def delete_own(app: App, grant: Grant, address: str, password: str | None) -> None:
    account = await managed_account(app, grant)
    if account.login is not None:
        if password is None:
            raise Forbidden("wrong-password", "Deleting this account takes its `password`.")
        await confirm_password(app, account, address, password)
    await purge(app, account.id)
