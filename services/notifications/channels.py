"""What a player can do with her channels. It all takes a session, since they reach all her tables."""

import re
from urllib.parse import urlsplit

from msgspec import UNSET, Struct, UnsetType

from domain.kernel.refusal import Refused
from infra import ids
from infra.clock import now
from infra.outgoing.guard import read_networks
from infra.postgres import channels
from infra.postgres.channels import CHANNEL
from infra.postgres.channels import Channel as Channel
from infra.postgres.channels import Kind as Kind
from infra.postgres.players import Grant
from services.access import Visitor, visit
from services.accounts.guards import lock_account, require_session
from services.app import App
from services.deliveries import targets
from services.deliveries.standard import new_secret
from services.errors import NotFound, OverLimit
from services.notifications import web_push

USUAL_AFTER_SECONDS = 60
# Each is a row that the commands of all her tables must update.
MOST_CHANNELS = 10
MOST_MUTED = 500
CHANGES_PER_MINUTE = 30

_is_topic_path = re.compile(r"(/[^/]+)*/[-_A-Za-z0-9]{1,64}").fullmatch


class ChannelOptions(Struct, frozen=True, kw_only=True):
    kind: Kind
    url: str
    site: str
    after_seconds: int | None
    label: str | None
    p256dh: str | None
    auth: str | None
    discord_user: str | None


def _checked_url(app: App, options: ChannelOptions) -> str:
    url, kind = options.url.strip(), options.kind
    targets.require_usable(url, read_networks(app.settings.webhook_allowed_networks))
    parts = urlsplit(url)
    if kind != "discord" and targets.is_discord(url):
        raise Refused("wrong-kind", 'This URL is Discord\'s, so it needs `"kind": "discord"`.', "kind")
    if kind == "discord" and targets.is_discord(url) and "/webhooks/" not in parts.path:
        detail = (
            "This is not a webhook's URL. Make one in the Discord channel's settings, under Integrations."
        )
        raise Refused("bad-url", detail, "url")
    if kind == "push" and ("@" in parts.netloc or ":" in (parts.hostname or "")):
        raise Refused("bad-subscription", "A push endpoint has a host name and no login.", "url")
    if kind == "ntfy":
        if not _is_topic_path(path := parts.path.rstrip("/")):
            detail = "An ntfy URL ends in its topic: up to 64 letters, digits, hyphens and underscores."
            raise Refused("bad-url", detail, "url")
        return parts._replace(path=path).geturl()
    return url


def _require_own_fields(options: ChannelOptions) -> None:
    if options.discord_user and options.kind != "discord":
        raise Refused("wrong-kind", "Only a `discord` channel takes a `user`.", "user")
    if options.p256dh is None or options.auth is None:
        if options.kind == "push":
            raise Refused("bad-subscription", "A `push` channel needs the subscription's `keys`.", "keys")
    elif options.kind != "push":
        raise Refused("wrong-kind", "Only a `push` channel takes `keys`.", "keys")
    else:
        web_push.require_keys(options.p256dh, options.auth)


def _count_change(app: App, grant: Grant) -> None:
    """Each of these holds all her tables for a moment, and may send a request at once."""
    require_session(grant)
    app.limits.count("changes and tests of channels", grant.player, CHANGES_PER_MINUTE, 60)


async def add(app: App, grant: Grant, options: ChannelOptions) -> Channel:
    """A URL that she has already keeps its channel, and with it the memory of what she has been told."""
    _count_change(app, grant)
    url = _checked_url(app, options)
    _require_own_fields(options)
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        hers = await channels.owned_by(connection, grant.player)
        old = next((one for one in hers if one.url == url), None)
        if old is None and len(hers) >= MOST_CHANNELS and app.settings.limited:
            raise OverLimit("channel-limit", f"The limit is {MOST_CHANNELS} channels. Remove one.", 60)
        after_seconds = old.after_seconds if old else USUAL_AFTER_SECONDS
        channel = Channel(
            player=grant.player,
            id=old.id if old else ids.new_id(CHANNEL),
            kind=options.kind,
            url=url,
            site=options.site,
            label=options.label or (old and old.label) or (grant.label if options.kind == "push" else None),
            after_seconds=after_seconds if options.after_seconds is None else options.after_seconds,
            created_at=old.created_at if old else now(),
            maker=grant.id,
            device=grant.id if options.kind == "push" else None,
            p256dh=options.p256dh,
            auth=options.auth,
            discord_user=options.discord_user,
            secret=new_secret() if options.kind == "webhook" else None,
            last_sent_at=old.last_sent_at if old else None,
        )
        await channels.put(connection, channel)
        await channels.follow_her_tables(connection, grant.player)
    return channel


async def list_own(app: App, grant: Grant) -> list[Channel]:
    require_session(grant)
    return await channels.owned_by(app.database, grant.player)


async def find_own(app: App, grant: Grant, id_: str) -> Channel:
    for channel in await list_own(app, grant):
        if channel.id == id_:
            return channel
    raise NotFound("no-such-channel", "You have no such channel.")


async def change(
    app: App, grant: Grant, id_: str, after_seconds: int | UnsetType, label: str | UnsetType | None
) -> Channel:
    _count_change(app, grant)
    old = await find_own(app, grant, id_)
    after_seconds = old.after_seconds if after_seconds is UNSET else after_seconds
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        await channels.change(connection, old, after_seconds, old.label if label is UNSET else label)
        await channels.follow_her_tables(connection, grant.player)
    return await find_own(app, grant, id_)


async def resume(app: App, grant: Grant, id_: str, *, with_test: bool = False) -> Channel:
    _count_change(app, grant)
    channel = await find_own(app, grant, id_)
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        await channels.resume(connection, channel, grant.id, "test" if with_test else None)
        await channels.follow_her_tables(connection, grant.player)
    return await find_own(app, grant, id_)


async def remove(app: App, grant: Grant, id_: str) -> None:
    await channels.delete(app.database, await find_own(app, grant, id_))


async def mute(app: App, grant: Grant, table_id: str) -> None:
    require_session(grant)
    await visit(app, table_id, Visitor(grant))
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        await channels.mute(connection, grant.player, table_id, MOST_MUTED)


async def unmute(app: App, grant: Grant, table_id: str) -> None:
    _count_change(app, grant)
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        await channels.unmute(connection, grant.player, table_id)
        await channels.follow_her_tables(connection, grant.player)


async def muted(app: App, grant: Grant) -> list[tuple[str, str]]:
    require_session(grant)
    return await channels.muted(app.database, grant.player)


async def public_push_key(app: App) -> str:
    return web_push.public_key(await web_push.server_key(app.database))
