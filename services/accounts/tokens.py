"""Listing, minting and revoking tokens. Only a session mints, and what it mints is never a session."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.refusal import Refused
from infra import ids
from infra.clock import now
from infra.postgres import players
from infra.postgres.database import Connection
from infra.postgres.players import Grant
from services.access import Visitor, visit, visit_campaign
from services.accounts.devices import device_names
from services.accounts.guards import lock_account, require_session
from services.accounts.players import issue_token
from services.app import App
from services.errors import NotFound

MAX_MINTED = 200


class Scope(Struct, frozen=True):
    read_only: bool
    table: str | None
    campaign: str | None
    seconds: int | None


class TokenInfo(Struct, frozen=True):
    """What a token allows."""

    id: str
    label: str | None
    manages_account: Annotated[bool, Meta(description="True of a token from registering or signing in.")]
    read_only: bool
    table: Annotated[str | None, Meta(description="The only table that it reaches.")]
    campaign: Annotated[str | None, Meta(description="The only campaign that it reaches, with its tables.")]
    created_at: Timestamp
    expires_at: Timestamp | None
    current: Annotated[bool, Meta(description="Whether this request was made with it.")]
    device: Annotated[
        str | None,
        Meta(description="A session's browser and system, as it named them: `Firefox on Android`."),
    ]


def describe(grant: Grant, asker: Grant | None = None, device: str | None = None) -> TokenInfo:
    return TokenInfo(
        grant.id,
        grant.label,
        grant.manages_account,
        grant.read_only,
        grant.table_id,
        grant.campaign_id,
        timestamp(grant.created_at),
        None if grant.expires_at is None else timestamp(grant.expires_at),
        asker is not None and asker.id == grant.id,
        device,
    )


async def with_devices(app: App, grants: list[Grant], asker: Grant) -> list[TokenInfo]:
    sessions = [grant.id for grant in grants if grant.manages_account]
    devices = await device_names(await players.user_agents(app.database, sessions)) if sessions else {}
    return [describe(grant, asker, devices.get(grant.id)) for grant in grants]


async def tokens_of(app: App, grant: Grant) -> list[Grant]:
    require_session(grant)
    async with app.database.connection() as connection:
        return await players.live_tokens(connection, grant.player, now())


async def require_in_reach(app: App, grant: Grant, scope: Scope) -> None:
    if scope.table is not None and scope.campaign is not None:
        raise Refused("two-scopes", "A token is for one table or one campaign, not both.")
    if scope.table is not None:
        await visit(app, scope.table, Visitor(grant))
    if scope.campaign is not None:
        await visit_campaign(app, scope.campaign, grant)


async def require_room(connection: Connection, player: str) -> None:
    live = await players.live_tokens(connection, player, now())
    if sum(not token.manages_account for token in live) >= MAX_MINTED:
        raise Refused("token-limit", f"An account holds at most {MAX_MINTED} minted tokens. Revoke one.")


async def issue_narrow(
    connection: Connection, player: str, label: str | None, scope: Scope
) -> tuple[Grant, str]:
    await require_room(connection, player)
    at = now()
    grant = Grant(
        id=ids.new_id(ids.TOKEN),
        player=player,
        label=label,
        read_only=scope.read_only,
        table_id=scope.table,
        campaign_id=scope.campaign,
        created_at=at,
        expires_at=None if scope.seconds is None else at + scope.seconds * 1000,
    )
    return grant, await issue_token(connection, grant)


async def mint(app: App, grant: Grant, label: str | None, scope: Scope) -> tuple[Grant, str]:
    require_session(grant)
    await require_in_reach(app, grant, scope)
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        return await issue_narrow(connection, grant.player, label, scope)


async def revoke(app: App, grant: Grant, token_id: str) -> None:
    """Any token may end itself."""
    if token_id != grant.id:
        require_session(grant)
    async with app.database.transaction() as connection:
        account = await lock_account(connection, grant)
        live = await players.live_tokens(connection, grant.player, now())
        if all(token.id != token_id for token in live):
            raise NotFound("no-such-token", "You have no such token.")
        if account.login is None and not any(t.manages_account and t.id != token_id for t in live):
            raise Refused(
                "last-session",
                "This token is your only way into the account. Add a login first, or delete the account.",
            )
        await players.delete_token(connection, token_id)
    app.wakeups.announce_access_change(grant.player)
