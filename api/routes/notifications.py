"""Turn notices: the channels on which you are told that a table needs you. They take a session's token."""

from typing import Annotated
from urllib.parse import urlsplit

from litestar import delete, get, patch, post, put
from litestar.params import FromPath, JSONBody
from msgspec import UNSET, Meta, Struct, UnsetType

from api.http.access import Access
from api.http.parameters import Caller, Services
from api.http.request import Request
from api.routes import sharing
from api.routes.webhooks import DAY_SECONDS, Url
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, matching
from services.access import Grant
from services.app import App
from services.deliveries.targets import origin
from services.notifications import channels
from services.notifications.channels import ChannelOptions, Kind

AfterSeconds = Annotated[
    int, Meta(ge=0, le=30 * DAY_SECONDS, description="How long a decision waits before you are told of it.")
]
Base64 = Annotated[str, Meta(max_length=200), matching(r"[A-Za-z0-9_+/-]+={0,2}", "in base64url")]
DiscordUser = Annotated[str, matching(r"[1-9][0-9]{14,18}", "that is a Discord user's id, in digits")]


class PushKeys(Input, frozen=True):
    """The `keys` of a browser's `PushSubscription.toJSON()`."""

    p256dh: Base64
    auth: Base64


class NewChannel(Input, frozen=True):
    """Where to tell you. The URL is never shown again. For `push` it is the subscription's `endpoint`."""

    kind: Kind
    url: Url
    after_seconds: Annotated[AfterSeconds | None, Meta(description="By default 60.")] = None
    label: Name | None = None
    keys: Annotated[PushKeys | None, Meta(description="For `push` only.")] = None
    user: Annotated[DiscordUser | None, Meta(description="For `discord` only: your id, to be pinged.")] = None


class ChannelChange(Input, frozen=True):
    """What is left out stays as it is."""

    after_seconds: AfterSeconds | UnsetType = UNSET
    label: Name | UnsetType | None = UNSET


class Channel(Struct, kw_only=True):
    """One way of telling you that a table needs you."""

    id: str
    kind: Annotated[str, Meta(description="`push`, `ntfy`, `discord` or `webhook`.")]
    label: str | None
    origin: Annotated[str, Meta(description="The URL's scheme and host. The rest may be a secret.")]
    after_seconds: int
    user: Annotated[str | None, Meta(description="The Discord user who is pinged.")]
    this_session: Annotated[bool, Meta(description="Whether the session that is asking added it.")]
    created_at: Timestamp
    status: Annotated[str, Meta(description="`active`, `failing` or `disabled`.")]
    disabled_because: str | None
    testing: Annotated[bool, Meta(description="A test is on its way. Its outcome will be in `last_error`.")]
    last_error: Annotated[str | None, Meta(description="Of the last attempt. Null if it was delivered.")]
    last_sent_at: Timestamp | None
    retry_at: Timestamp | None
    secret: Annotated[
        str | None, Meta(description="Signs a `webhook` channel's requests. Shown only when it is added.")
    ]


class ChannelList(Struct):
    """All your channels, newest first."""

    items: list[Channel]


class MutedTable(Struct):
    """A table of which no channel tells you."""

    table: str
    name: str


class MutedTableList(Struct):
    """All that you have muted, the latest first."""

    items: list[MutedTable]


class PushKey(Struct):
    """This server's identity to push services."""

    public_key: Annotated[str, Meta(description="In base64url: `applicationServerKey` when subscribing.")]


def _shown(channel: channels.Channel, grant: Grant, *, with_secret: bool = False) -> Channel:
    status = "disabled" if channel.disabled else "active" if channel.failing_since is None else "failing"
    return Channel(
        id=channel.id,
        kind=channel.kind,
        label=channel.label,
        origin=origin(channel.url),
        after_seconds=channel.after_seconds,
        user=channel.discord_user,
        this_session=channel.maker == grant.id,
        created_at=timestamp(channel.created_at),
        status=status,
        disabled_because=channel.disabled,
        testing=channel.errand == "test",
        last_error=channel.last_error,
        last_sent_at=None if channel.last_sent_at is None else timestamp(channel.last_sent_at),
        retry_at=timestamp(channel.not_before) if status == "failing" else None,
        secret=channel.secret if with_secret else None,
    )


async def _site(app: App, request: Request, kind: Kind) -> str:
    """A push opens the browser that subscribed. Others are read on a phone, which cannot use loopback."""
    site = request.public_url
    if kind != "push" and urlsplit(site).hostname in ("localhost", "127.0.0.1", "::1"):
        return (await sharing.get_address.fn(app, request)).network_url or site
    return site


@post(
    "/v1/me/channels",
    operation_id="addChannel",
    guards=[Access()],
    errors=(409,),
    example=NewChannel("ntfy", "https://ntfy.invalid/a-topic-that-nobody-guesses"),
)
async def add_channel(app: Services, request: Request, grant: Caller, data: JSONBody[NewChannel]) -> Channel:
    """Add a channel

    It tells you of your turns at all your tables. A URL that you have added before replaces its channel. A
    `push` channel ends when this session does.
    """
    options = ChannelOptions(
        kind=data.kind,
        url=data.url,
        site=await _site(app, request, data.kind),
        after_seconds=data.after_seconds,
        label=data.label,
        p256dh=data.keys.p256dh if data.keys else None,
        auth=data.keys.auth if data.keys else None,
        discord_user=data.user,
    )
    return _shown(await channels.add(app, grant, options), grant, with_secret=True)


@get("/v1/me/channels", operation_id="listChannels", guards=[Access()])
async def list_channels(app: Services, grant: Caller) -> ChannelList:
    """List your channels

    Nobody else can see them.
    """
    return ChannelList([_shown(channel, grant) for channel in await channels.list_own(app, grant)])


@get("/v1/me/channels/{id:str}", operation_id="getChannel", guards=[Access()])
async def get_channel(app: Services, grant: Caller, id: FromPath[str]) -> Channel:
    """Get a channel

    Whether it works, and if not, why.
    """
    return _shown(await channels.find_own(app, grant, id), grant)


@patch(
    "/v1/me/channels/{id:str}", operation_id="changeChannel", guards=[Access()], example=ChannelChange(600)
)
async def change_channel(
    app: Services, grant: Caller, id: FromPath[str], data: JSONBody[ChannelChange]
) -> Channel:
    """Change a channel's delay or label

    A new delay also applies to the decisions that are waiting now.
    """
    return _shown(await channels.change(app, grant, id, data.after_seconds, data.label), grant)


@delete("/v1/me/channels/{id:str}", operation_id="removeChannel", guards=[Access()])
async def remove_channel(app: Services, grant: Caller, id: FromPath[str]) -> None:
    """Remove a channel

    A request that is already on its way still arrives.
    """
    await channels.remove(app, grant, id)


@post("/v1/me/channels/{id:str}/resume", operation_id="resumeChannel", guards=[Access()], status_code=200)
async def resume_channel(app: Services, grant: Caller, id: FromPath[str]) -> Channel:
    """Try a channel again

    A failing or disabled channel goes on at once, with whatever awaits you now.
    """
    return _shown(await channels.resume(app, grant, id), grant)


@post("/v1/me/channels/{id:str}/test", operation_id="testChannel", guards=[Access()], status_code=200)
async def send_test(app: Services, grant: Caller, id: FromPath[str]) -> Channel:
    """Send a test

    It is tried once, and resumes the channel. Get the channel until `testing` is false: `last_error` is then
    null if the test was delivered.
    """
    return _shown(await channels.resume(app, grant, id, with_test=True), grant)


@get("/v1/me/muted-tables", operation_id="listMutedTables", guards=[Access()])
async def list_muted_tables(app: Services, grant: Caller) -> MutedTableList:
    """List the tables that you have muted

    Muting holds for all your channels.
    """
    return MutedTableList([MutedTable(*row) for row in await channels.muted(app, grant)])


@put("/v1/me/muted-tables/{id:str}", operation_id="muteTable", guards=[Access()], status_code=204)
async def mute_table(app: Services, grant: Caller, id: FromPath[str]) -> None:
    """Mute a table

    No channel tells you of it until you unmute it. Nobody else can tell.
    """
    await channels.mute(app, grant, id)


@delete("/v1/me/muted-tables/{id:str}", operation_id="unmuteTable", guards=[Access()])
async def unmute_table(app: Services, grant: Caller, id: FromPath[str]) -> None:
    """Unmute a table

    You are told of what awaits you there now, and not of what you missed.
    """
    await channels.unmute(app, grant, id)


@get("/v1/push-key", operation_id="getPushKey", guards=[Access(token="ignored")])
async def get_push_key(app: Services) -> PushKey:
    """Get the server's public key for Web Push

    The server makes it on first use, and keeps it.
    """
    return PushKey(await channels.public_push_key(app))
