"""Feeds pushed to your URL, as signed Standard Webhooks or as Discord messages."""

from typing import Annotated, Literal

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from api.http.access import Access
from api.http.parameters import Caller, EventNumber, Paging, Query, Services
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, SeatNumber, Token, matching
from services.access import Grant, no_such_campaign, no_such_table
from services.app import App
from services.deliveries import subscriptions
from services.deliveries.access import FeedAccess, at_table, feed_name_of, in_campaign
from services.deliveries.subscriptions import Format, Subscription, WebhookOptions, find_own
from services.deliveries.targets import origin

DAY_SECONDS = 24 * 3600

Url = Annotated[str, Meta(max_length=2000), matching(r"[^\x00-\x1f\x7f]*", "without control characters")]
N = Annotated[int, Meta(ge=1, le=2**31 - 1)]
DiscordUser = Annotated[str, matching(r"[1-9][0-9]{14,18}", "that is a Discord user's id, in digits")]


class DiscordMention(Input, frozen=True):
    """Whom to ping when it is a seat's turn."""

    seat: SeatNumber
    user: DiscordUser


class DiscordMemberMention(Input, frozen=True):
    """Whom to ping when it is a player's turn, in whichever seat and at whichever of a campaign's tables."""

    player: Token
    user: DiscordUser


class EitherMention(Input, frozen=True):
    """Decodes both kinds, since msgspec cannot tell untagged objects apart. The contract lists the two."""

    user: DiscordUser
    seat: SeatNumber | None = None
    player: Token | None = None

    def __post_init__(self) -> None:
        if (self.seat is None) == (self.player is None):
            raise ValueError("A mention names either a `seat` or a `player`")


Mentions = Annotated[
    tuple[EitherMention, ...], Meta(max_length=1000, description="Discord only: turn notices that ping.")
]


class NewWebhook(Input, frozen=True):
    """Where to send a feed. The URL is never shown again."""

    url: Url
    format: Format = "standard"
    audience: Annotated[
        Literal["seat", "spectator"] | None,
        Meta(description="By default your own feed; for Discord always the spectators'."),
    ] = None
    after: Annotated[
        EventNumber | None, Meta(description="Start after this `n`; 0 sends everything. By default, now.")
    ] = None
    label: Name | None = None
    turn_notices: Annotated[bool, Meta(description="Discord only: say whose turn it has become.")] = False
    mentions: Mentions = ()


class NewMentions(Input, frozen=True):
    """All whom a webhook is to ping."""

    mentions: Mentions


class Webhook(Struct, kw_only=True):
    """A subscription to one feed."""

    id: str
    table: str | None
    campaign: str | None
    parent: Annotated[str | None, Meta(description="The campaign's webhook, for which this follows a table.")]
    feed: str
    format: Format
    origin: Annotated[str, Meta(description="The URL's scheme and host. The rest may be a secret.")]
    label: str | None
    turn_notices: bool
    mentions: Annotated[list[DiscordMention], Meta(description="The `mentions` that name a seat.")]
    member_mentions: Annotated[list[DiscordMemberMention], Meta(description="Those that name a player.")]
    created_at: Timestamp
    status: Annotated[str, Meta(description="`active`, `failing` or `disabled`.")]
    disabled_because: str | None
    cursor: Annotated[int, Meta(description="The last `n` that has been delivered.")]
    pending: Annotated[int, Meta(description="How many events are waiting.")]
    retry_at: Timestamp | None
    secret: Annotated[
        str | None, Meta(description="Signs the standard format. Shown only when it has just been made.")
    ]


class WebhookPage(Struct):
    """Webhooks, newest first."""

    items: list[Webhook]
    next: str | None


class WebhookSearch(Paging, frozen=True):
    table: Token | None = None
    campaign: Token | None = None


class WebhookDelivery(Struct):
    """One attempt to send the events from `first_n` to `last_n`."""

    number: int
    at: Timestamp
    first_n: int
    last_n: int
    status: Annotated[int | None, Meta(description="The receiver's HTTP status, if it answered.")]
    error: Annotated[str | None, Meta(description="Null if it was delivered.")]
    milliseconds: int


class WebhookDeliveryPage(Struct):
    """Attempts, newest first."""

    items: list[WebhookDelivery]
    next: str | None


class Redelivery(Input, frozen=True):
    """A range of the webhook's feed."""

    first_n: N
    last_n: Annotated[N | None, Meta(description="By default, to the end.")] = None


class SecretRotation(Input, frozen=True):
    """For `overlap_seconds`, requests are signed with the old secret too."""

    overlap_seconds: Annotated[int, Meta(ge=0, le=7 * DAY_SECONDS)] = DAY_SECONDS


def _shown(hook: Subscription, *, with_secret: bool = False) -> Webhook:
    status = "disabled" if hook.disabled else "active" if hook.failing_since is None else "failing"
    return Webhook(
        id=hook.id,
        table=hook.table,
        campaign=hook.campaign,
        parent=hook.parent,
        feed=feed_name_of(hook),
        format=hook.format,
        origin=origin(hook.url),
        label=hook.label,
        turn_notices=hook.turn_notices,
        mentions=[DiscordMention(seat, user) for seat, user in hook.mentions.items()],
        member_mentions=[DiscordMemberMention(*pair) for pair in hook.member_mentions.items()],
        created_at=timestamp(hook.created_at),
        status=status,
        disabled_because=hook.disabled,
        cursor=hook.cursor,
        pending=hook.pending,
        retry_at=timestamp(hook.not_before) if status == "failing" else None,
        secret=hook.secret if with_secret else None,
    )


def _by_seat(mentions: Mentions) -> dict[int, str]:
    return {mention.seat: mention.user for mention in mentions if mention.seat}


def _by_player(mentions: Mentions) -> dict[str, str]:
    return {mention.player: mention.user for mention in mentions if mention.player is not None}


async def _subscribe(app: App, grant: Grant, access: FeedAccess, body: NewWebhook) -> Webhook:
    options = WebhookOptions(
        url=body.url,
        format=body.format,
        audience=body.audience,
        after=body.after,
        label=body.label,
        turn_notices=body.turn_notices,
        mentions=_by_seat(body.mentions),
        member_mentions=_by_player(body.mentions),
    )
    return _shown(await subscriptions.subscribe(app, grant, access, options), with_secret=True)


_EXAMPLE = NewWebhook("https://receiver.invalid/vespers", label="My bot")


@post(
    "/v1/tables/{id:str}/webhooks",
    operation_id="createTableWebhook",
    guards=[Access()],
    errors=(409,),
    example=_EXAMPLE,
)
async def create_table_webhook(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[NewWebhook]
) -> Webhook:
    """Send a table's events to a URL

    They arrive in order and at least once, while you may see them and this token lasts. The standard format
    posts `{type, timestamp, feed, data}`, where `data` is a `FeedEvent`. The `secret` is shown only now.
    """
    if (access := await at_table(app, id, grant.player)) is None:
        raise no_such_table()
    return await _subscribe(app, grant, access, data)


@post(
    "/v1/campaigns/{id:str}/webhooks",
    operation_id="createCampaignWebhook",
    guards=[Access()],
    errors=(409,),
    example=_EXAMPLE,
)
async def create_campaign_webhook(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[NewWebhook]
) -> Webhook:
    """Send a campaign's events to a URL

    As for a table, but `data` is a `CampaignFeedEvent`. The public play of each of its tables follows through
    a webhook of its own, which has this one's URL and secret, and names it as `parent`. `mentions`
    name members by `player`, and hold at every table, present and future.
    """
    if (access := await in_campaign(app, id, grant.player)) is None:
        raise no_such_campaign()
    return await _subscribe(app, grant, access, data)


@get("/v1/webhooks", operation_id="listWebhooks", guards=[Access()])
async def list_webhooks(app: Services, grant: Caller, params: Query[WebhookSearch]) -> WebhookPage:
    """List your webhooks

    All of them, or those of one table or campaign. Nobody else can see them.
    """
    hooks = await subscriptions.list_own(
        app, grant.player, params.table, params.campaign, params.before, params.limit + 1
    )
    items = [_shown(hook) for hook in await subscriptions.still_allowed(app, hooks[: params.limit])]
    return WebhookPage(items, params.next([(hook.created_at, hook.id) for hook in hooks]))


@get("/v1/webhooks/{id:str}", operation_id="getWebhook", guards=[Access()])
async def get_webhook(app: Services, grant: Caller, id: FromPath[str]) -> Webhook:
    """Get a webhook

    How far it has come, and whether it is failing.
    """
    return _shown(await find_own(app, grant.player, id))


@delete("/v1/webhooks/{id:str}", operation_id="deleteWebhook", guards=[Access()])
async def delete_webhook(app: Services, grant: Caller, id: FromPath[str]) -> None:
    """Delete a webhook

    What it has not delivered is dropped. A request that is already on its way still arrives.
    """
    await subscriptions.unsubscribe(app, await find_own(app, grant.player, id))


@get("/v1/webhooks/{id:str}/deliveries", operation_id="listWebhookDeliveries", guards=[Access()])
async def list_webhook_deliveries(
    app: Services, grant: Caller, id: FromPath[str], params: Query[Paging]
) -> WebhookDeliveryPage:
    """Read a webhook's delivery log

    Its last 500 attempts, newest first.
    """
    hook = await find_own(app, grant.player, id)
    attempts = await subscriptions.attempts_of(
        app, hook, params.before[0] if params.before else None, params.limit + 1
    )
    items = [
        WebhookDelivery(a.number, timestamp(a.at), a.first_n, a.last_n, a.status, a.error, a.milliseconds)
        for a in attempts[: params.limit]
    ]
    return WebhookDeliveryPage(items, params.next([(attempt.number, "attempt") for attempt in attempts]))


@post(
    "/v1/webhooks/{id:str}/redeliveries",
    operation_id="redeliverWebhook",
    guards=[Access()],
    status_code=200,
    errors=(409,),
    example=Redelivery(1),
)
async def redeliver_webhook(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[Redelivery]
) -> Webhook:
    """Send events again

    They keep their `webhook-id`, and go in order before any that are waiting. This also resumes the webhook.
    """
    hook = await find_own(app, grant.player, id)
    return _shown(await subscriptions.redeliver(app, grant, hook, data.first_n, data.last_n))


@put(
    "/v1/webhooks/{id:str}/mentions",
    operation_id="setWebhookMentions",
    guards=[Access()],
    errors=(409,),
    example=NewMentions((EitherMention("123456789012345678", seat=1),)),
)
async def set_webhook_mentions(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[NewMentions]
) -> Webhook:
    """Change whom a Discord webhook pings

    These replace its `mentions`, and any at all turn `turn_notices` on. A campaign's hold at all its tables.
    """
    hook = await find_own(app, grant.player, id)
    mentions = _by_seat(data.mentions), _by_player(data.mentions)
    return _shown(await subscriptions.set_mentions(app, hook, *mentions))


@post("/v1/webhooks/{id:str}/resume", operation_id="resumeWebhook", guards=[Access()], status_code=200)
async def resume_webhook(app: Services, grant: Caller, id: FromPath[str]) -> Webhook:
    """Try again now

    A failing or disabled webhook goes on at once from its `cursor`. If its token has ended, it goes on under
    this one.
    """
    return _shown(await subscriptions.resume(app, grant, await find_own(app, grant.player, id)))


@post(
    "/v1/webhooks/{id:str}/secret",
    operation_id="rotateWebhookSecret",
    guards=[Access()],
    status_code=200,
    errors=(409,),
    example=SecretRotation(3600),
)
async def rotate_webhook_secret(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[SecretRotation]
) -> Webhook:
    """Replace a webhook's secret

    The reply shows the new one. Requests carry both signatures for a while, so the receiver misses nothing.
    """
    hook = await find_own(app, grant.player, id)
    return _shown(await subscriptions.rotate_secret(app, hook, data.overlap_seconds), with_secret=True)
