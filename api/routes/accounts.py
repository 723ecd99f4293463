"""Your account: its login, its tokens, its data and its end."""

from collections.abc import AsyncIterator
from typing import Annotated

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody
from litestar.response import Stream
from litestar.response.base import ASGIResponse
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from api.http.access import Access
from api.http.downloads import Download
from api.http.parameters import Caller, Paging, Query, Services
from api.http.replies import reply
from api.http.request import Request
from api.routes import notifications
from api.routes import webhooks as hooks
from api.routes.players import Registered, device_of
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, Token, matching
from infra.clock import now
from services.access import Grant
from services.accounts import export, passwords, removal, tokens
from services.accounts.export import Account, ExportedTable, account_view
from services.accounts.guards import managed_account
from services.accounts.tokens import Scope, TokenInfo
from services.app import App
from services.campaigns.views import CampaignExport
from services.maps.saved import ExportedMap

EXPORTS_PER_MINUTE = 3
_EXPORT_FILE = "vespers-export.json"

Login = Annotated[
    str,
    matching(r"[A-Za-z0-9._@+-]{3,64}", "of 3 to 64 ASCII letters, digits and `._@+-`"),
    Meta(description="Case does not matter. No other player sees it."),
]
NewPassword = Annotated[Token, Meta(min_length=8)]
SessionLabel = Annotated[Name | None, Meta(description="Names the token in your list, beside its device.")]
Lifetime = Annotated[int, Meta(ge=1, le=10 * 365 * 24 * 3600)]


class NewLogin(Input, frozen=True):
    """What a guest needs in order to sign in elsewhere."""

    login: Login
    password: NewPassword


class NewSession(Input, frozen=True):
    """A request to sign in."""

    login: Token
    password: Token
    label: SessionLabel = None


class PasswordChange(Input, frozen=True):
    """The old password and the new."""

    current_password: Token
    password: NewPassword


class AccountDeletion(Input, frozen=True):
    """A guest has no password to give."""

    password: Token | None = None


class NewToken(Input, frozen=True):
    """The limits of a token. It takes a `table` or a `campaign`, or neither."""

    label: Name | None = None
    read_only: bool = False
    table: Token | None = None
    campaign: Token | None = None
    expires_in_seconds: Lifetime | None = None


class MintedToken(TokenInfo, frozen=True):
    """A new token, and what it allows."""

    token: Annotated[str, Meta(description="Shown only now: the server keeps a hash of it.")]


class TokenPage(Struct):
    """Tokens, newest first."""

    items: list[TokenInfo]
    next: str | None


class AccountExport(Struct):
    """A player's own data."""

    format: str
    exported_at: Timestamp
    account: Account
    tokens: list[TokenInfo]
    campaigns: list[CampaignExport]
    webhooks: list[hooks.Webhook]
    channels: list[notifications.Channel]
    muted_tables: list[notifications.MutedTable]
    maps: list[ExportedMap]
    tables: list[ExportedTable]


def minted(grant: Grant, token: str) -> MintedToken:
    return MintedToken(**asdict(tokens.describe(grant)), token=token)


@get("/v1/me/account", operation_id="getAccount", guards=[Access()])
async def get_account(app: Services, grant: Caller) -> Account:
    """Get your account

    Like all that manages the account, this takes the token from registering or signing in.
    """
    return account_view(await managed_account(app, grant))


@post(
    "/v1/me/login",
    operation_id="addLogin",
    guards=[Access()],
    status_code=200,
    errors=(409,),
    example=NewLogin("ada", "seven psalms at dusk"),
)
async def add_login(app: Services, request: Request, grant: Caller, data: JSONBody[NewLogin]) -> Account:
    """Add a login and password

    A guest keeps her id, tables and tokens, and can then sign in elsewhere. Show her the recovery code.
    """
    account, code = await passwords.add_login(app, grant, request.address, data.login, data.password)
    return replace(account_view(account), recovery_code=code)


@post(
    "/v1/sessions",
    operation_id="signIn",
    guards=[Access(token="ignored")],
    errors=(401, 403),
    example=NewSession("ada", "seven psalms at dusk", "Laptop"),
)
async def sign_in(app: Services, request: Request, data: JSONBody[NewSession]) -> Registered:
    """Sign in

    Gives a new token that can manage the account. Failures are limited per login and per address.
    """
    device = device_of(request, data.label)
    account, token = await passwords.sign_in(app, request.address, data.login, data.password, device)
    return Registered(account.id, account.name, token)


@post(
    "/v1/me/password",
    operation_id="changePassword",
    guards=[Access(rescue=True)],
    status_code=204,
    errors=(409,),
    example=PasswordChange("seven psalms at dusk", "nine lessons at dawn"),
)
async def change_password(
    app: Services, request: Request, grant: Caller, data: JSONBody[PasswordChange]
) -> None:
    """Change your password

    This revokes every other token of yours, minted and paired ones too, and stops your webhooks until you
    resume them. Notice channels that another session added stop too. Your device links and your recovery code
    end, so make a new code afterwards.
    """
    await passwords.change_password(app, grant, request.address, data.current_password, data.password)


@get("/v1/me/token", operation_id="getCurrentToken", guards=[Access(narrow=True)])
async def get_current_token(app: Services, grant: Caller) -> TokenInfo:
    """Describe this token

    Any token can ask what it allows.
    """
    [described] = await tokens.with_devices(app, [grant], grant)
    return described


@delete(
    "/v1/me/token", operation_id="signOut", guards=[Access(narrow=True, read_only=True)], errors=(404, 409)
)
async def sign_out(app: Services, grant: Caller) -> None:
    """Revoke this token

    Any token can end itself, except the one that is a guest's only way in.
    """
    await tokens.revoke(app, grant, grant.id)


@get("/v1/tokens", operation_id="listTokens", guards=[Access(rescue=True)])
async def list_tokens(app: Services, grant: Caller, params: Query[Paging]) -> TokenPage:
    """List your tokens

    Those that still work, without their secrets.
    """
    before = params.before
    found = [t for t in await tokens.tokens_of(app, grant) if not before or (t.created_at, t.id) < before]
    items = await tokens.with_devices(app, found[: params.limit], grant)
    return TokenPage(items, params.next([(token.created_at, token.id) for token in found]))


@post(
    "/v1/tokens",
    operation_id="mintToken",
    guards=[Access()],
    errors=(404, 409),
    example=NewToken("Stream overlay", read_only=True, expires_in_seconds=86400),
)
async def mint_token(app: Services, grant: Caller, data: JSONBody[NewToken]) -> MintedToken:
    """Mint a narrow token

    It acts as you within its limits. It can neither mint tokens nor manage the account.
    """
    scope = Scope(data.read_only, data.table, data.campaign, data.expires_in_seconds)
    return minted(*await tokens.mint(app, grant, data.label, scope))


@delete("/v1/tokens/{id:str}", operation_id="revokeToken", guards=[Access(rescue=True)], errors=(409,))
async def revoke_token(app: Services, grant: Caller, id: FromPath[str]) -> None:
    """Revoke a token

    It stops working on every node, and its tickets and open streams end. The webhooks that it made stop.
    """
    await tokens.revoke(app, grant, id)


@get("/v1/me/export", operation_id="exportAccount", guards=[Access()], responses={200: reply(AccountExport)})
async def export_account(request: Request, app: Services, grant: Caller) -> ASGIResponse:
    """Export your data

    Your account, tokens, webhooks, channels, campaigns and characters, with your own feed of each campaign
    and table.
    """
    account = account_view(await managed_account(app, grant))
    if request.method == "HEAD":  # A download manager's probe should not use up an export.
        headers = {
            "cache-control": "no-store",
            "content-disposition": f'attachment; filename="{_EXPORT_FILE}"',
        }
        return Stream([], media_type="application/json", headers=headers).to_asgi_response(None, request)
    app.limits.count("exports", grant.player, EXPORTS_PER_MINUTE, 60)
    described = await tokens.with_devices(app, await tokens.tokens_of(app, grant), grant)
    known = {
        "format": export.FORMAT,
        "exported_at": timestamp(now()),
        "account": account,
        "tokens": described,
        "webhooks": [hook async for hook in _her_webhooks(app, grant)],
        "channels": (await notifications.list_channels.fn(app, grant)).items,
        "muted_tables": (await notifications.list_muted_tables.fn(app, grant)).items,
    }
    download = Download(request, export.in_pieces(app, grant, known), "application/json", _EXPORT_FILE)
    download.sent_with["cache-control"] = "no-store"
    return download


async def _her_webhooks(app: App, grant: Grant) -> AsyncIterator[object]:
    """Through their own route, which knows what of a webhook is never shown."""
    cursor = None
    while True:
        page = await hooks.list_webhooks.fn(app, grant, hooks.WebhookSearch(cursor=cursor))
        for item in page.items:
            yield item
        if (cursor := page.next) is None:
            return


@post(
    "/v1/me/deletion",
    operation_id="deleteAccount",
    guards=[Access()],
    status_code=204,
    example=AccountDeletion("seven psalms at dusk"),
)
async def delete_account(
    app: Services, request: Request, grant: Caller, data: JSONBody[AccountDeletion]
) -> None:
    """Delete your account

    You leave your open tables and campaigns, and your name, login, tokens and webhooks go. What your seats
    did and said stays in the other players' history. This cannot be undone.
    """
    await removal.delete_own(app, grant, request.address, data.password)
