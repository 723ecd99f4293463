"""What a player can do with her webhooks."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.kernel.audience import SPECTATORS
from domain.kernel.refusal import Refused
from infra import ids
from infra.clock import now
from infra.outgoing.guard import read_networks
from infra.postgres import webhooks
from infra.postgres.database import Connection
from infra.postgres.players import Grant
from infra.postgres.webhooks import WEBHOOK, Attempt
from infra.postgres.webhooks import Format as Format
from infra.postgres.webhooks import Subscription as Subscription
from services.accounts.guards import lock_account
from services.app import App
from services.deliveries import branches, targets
from services.deliveries.access import TOKEN_ENDED, FeedAccess, confirm_or_end
from services.deliveries.standard import new_secret
from services.errors import NotFound, OverLimit
from services.streams.cache import if_installed

MOST_PER_PLAYER = 100
MOST_PER_PLAYER_AND_STREAM = 5
# Each webhook is a row that the table's commands must update.
MOST_BY_STRANGERS = 50
STARTS_PER_MINUTE = 30


class WebhookOptions(Struct, frozen=True, kw_only=True):
    url: str
    format: Format
    audience: Literal["seat", "spectator"] | None
    after: int | None
    label: str | None
    turn_notices: bool
    mentions: Mapping[int, str]
    member_mentions: Mapping[str, str]


def _feed_for(options: WebhookOptions, access: FeedAccess) -> int:
    if options.format == "discord":
        if options.audience == "seat":
            raise Refused("shared-channel", "A Discord channel is shared, so it gets the spectators' feed.")
        return SPECTATORS
    if targets.is_discord(options.url):
        raise Refused("wrong-format", 'This URL is Discord\'s, so it needs `"format": "discord"`.')
    if options.turn_notices or options.mentions or options.member_mentions:
        raise Refused("wrong-format", "`turn_notices` and `mentions` belong to the Discord format.")
    if options.audience == "seat" and access.feed == SPECTATORS:
        raise Refused("not-seated", "You have no private feed here, so you can have only the public one.")
    return SPECTATORS if options.audience == "spectator" else access.feed


def _check_mentions(hook: Subscription, access: FeedAccess) -> None:
    if hook.campaign and hook.mentions:
        detail = "Seats differ from table to table, so a campaign's `mentions` name each `player`."
        raise Refused("mentions-need-a-table", detail, "mentions")
    for player in hook.member_mentions:
        if player not in access.members:
            detail = f"{player} has not joined this {'campaign' if hook.campaign else 'table'}."
            raise Refused("no-such-member", detail, "mentions")


def _count_start(app: App, player: str) -> None:
    """Each of these sends a request at once, whatever the backoff."""
    app.limits.count("webhook starts and redeliveries", player, STARTS_PER_MINUTE, 60)


async def _require_allowance(connection: Connection, player: str, access: FeedAccess) -> None:
    hers, strangers = await webhooks.count_at(connection, access.head.id, player, access.members)
    if hers >= MOST_PER_PLAYER_AND_STREAM:
        detail = f"The limit is {MOST_PER_PLAYER_AND_STREAM} of your webhooks here. Delete one."
    elif player not in access.members and strangers >= MOST_BY_STRANGERS:
        detail = f"The limit is {MOST_BY_STRANGERS} webhooks of people who have not joined this table."
    elif not await webhooks.make_room(connection, player, MOST_PER_PLAYER):
        detail = f"The limit is {MOST_PER_PLAYER} webhooks in use. Delete one."
    else:
        return
    raise OverLimit("webhook-limit", detail, 60)


async def subscribe(app: App, grant: Grant, access: FeedAccess, options: WebhookOptions) -> Subscription:
    targets.require_usable(options.url, read_networks(app.settings.webhook_allowed_networks))
    stream, player = access.head.id, grant.player
    hook = Subscription(
        stream=stream,
        id=ids.new_id(WEBHOOK),
        player=player,
        maker=grant.id,
        campaign=stream if ids.kind_of(stream) == ids.CAMPAIGN else None,
        feed=_feed_for(options, access),
        format=options.format,
        url=options.url.strip(),
        label=options.label,
        turn_notices=options.turn_notices or bool(options.mentions or options.member_mentions),
        mentions=dict(options.mentions),
        member_mentions=dict(options.member_mentions),
        created_at=now(),
        not_before=now(),
        secret=new_secret() if options.format == "standard" else None,
    )
    _check_mentions(hook, access)
    _count_start(app, player)
    async with app.database.transaction() as connection:
        await lock_account(connection, grant)
        head = await webhooks.hook_stream(connection, hook.stream, hook.feed)
        if app.settings.limited:
            await _require_allowance(connection, player, access)
        # Not `head`: a table opened since `access` must still come by, to get its branch.
        seen = access.head.position.n(hook.feed)
        hook = replace(hook, head=head, cursor=seen if options.after is None else min(options.after, seen))
        await webhooks.insert(connection, hook)
        await branches.add(connection, hook, access.open_tables, from_start=options.after is not None)
    return await _confirmed(app, hook)


def _no_such_webhook() -> NotFound:
    return NotFound("no-such-webhook", "You have no such webhook, or it has ended with your access.")


async def _confirmed(app: App, hook: Subscription | None) -> Subscription:
    """Checked after it was read, so that it holds nothing from after her access ended."""
    if hook is None or await confirm_or_end(app, hook) is None:
        raise _no_such_webhook()
    return hook


async def find_own(app: App, player: str, id_: str) -> Subscription:
    await webhooks.stop_orphans(app.database, player, TOKEN_ENDED, now())
    return await _confirmed(app, await webhooks.find(app.database, player, id_))


async def list_own(
    app: App, player: str, table: str | None, campaign: str | None, before: tuple[int, str] | None, limit: int
) -> list[Subscription]:
    """Newest first. Only those that pass `still_allowed` may be shown."""
    await webhooks.stop_orphans(app.database, player, TOKEN_ENDED, now())
    return await webhooks.owned_by(app.database, player, table, campaign, before, limit)


async def unsubscribe(app: App, hook: Subscription) -> None:
    await webhooks.delete(app.database, hook)


async def attempts_of(app: App, hook: Subscription, before: int | None, limit: int) -> list[Attempt]:
    """Newest first, from below the number `before`."""
    return await webhooks.attempts(app.database, hook, before, limit)


async def still_allowed(app: App, hooks: list[Subscription]) -> list[Subscription]:
    return [hook for hook in hooks if await if_installed(confirm_or_end(app, hook))]


async def rotate_secret(app: App, hook: Subscription, overlap_seconds: int) -> Subscription:
    if hook.secret is None:
        raise Refused("wrong-format", "Discord messages are not signed, so there is no secret to replace.")
    await webhooks.rotate(app.database, hook, new_secret(), now() + overlap_seconds * 1000)
    return await find_own(app, hook.player, hook.id)


async def set_mentions(
    app: App, hook: Subscription, by_seat: dict[int, str], by_player: dict[str, str]
) -> Subscription:
    if hook.format != "discord":
        raise Refused("wrong-format", "`mentions` belong to the Discord format.")
    root = await find_own(app, hook.player, hook.parent) if hook.parent else hook
    if (access := await confirm_or_end(app, root)) is None:
        raise _no_such_webhook()
    turn_notices = root.turn_notices or bool(by_seat or by_player)
    root = replace(root, mentions=by_seat, member_mentions=by_player, turn_notices=turn_notices)
    _check_mentions(root, access)
    await webhooks.store_mentions(app.database, root)
    return await find_own(app, hook.player, hook.id)


async def resume(app: App, grant: Grant, hook: Subscription) -> Subscription:
    _count_start(app, hook.player)
    await webhooks.resume(app.database, hook, grant.id, now())
    return await find_own(app, hook.player, hook.id)


async def redeliver(
    app: App, grant: Grant, hook: Subscription, first_n: int, last_n: int | None
) -> Subscription:
    last_n = hook.head if last_n is None else min(last_n, hook.head)
    if first_n > last_n:
        raise Refused("no-such-event", f"That range holds no event. The feed runs from 1 to {hook.head}.")
    _count_start(app, hook.player)
    await webhooks.repeat(app.database, hook, first_n - 1, last_n)
    await webhooks.resume(app.database, hook, grant.id, now())
    return await find_own(app, hook.player, hook.id)
