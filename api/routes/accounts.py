"""Your account: its login, its tokens, its data and its end."""

from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from api.http.endpoint import endpoint
from api.http.parameters import Paging
from api.http.replies import JSON, encode, start
from api.http.request import Request
from api.routes import webhooks as hooks
from api.routes.players import Registered
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, Token, matching
from infra.clock import now
from services.access import Grant
from services.accounts import export, passwords, removal, tokens
from services.accounts.export import Account, ExportedTable, account_view
from services.accounts.guards import managed_account
from services.accounts.tokens import Scope, TokenInfo
from services.app import App
from services.campaigns.views import CampaignExport, export_campaigns

EXPORTS_PER_MINUTE = 3

Login = Annotated[
    str,
    matching(r"[A-Za-z0-9._@+-]{3,64}", "of 3 to 64 ASCII letters, digits and `._@+-`"),
    Meta(description="Case does not matter. No other player sees it."),
]
NewPassword = Annotated[Token, Meta(min_length=8)]
Lifetime = Annotated[int, Meta(ge=1, le=10 * 365 * 24 * 3600)]


class NewLogin(Input, frozen=True):
    """What a guest needs in order to sign in elsewhere."""

    login: Login
    password: NewPassword


class NewSession(Input, frozen=True):
    """A request to sign in."""

    login: Token
    password: Token
    label: Annotated[Name | None, Meta(description="Names the token in your list, such as by device.")] = None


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
    tables: list[ExportedTable]


def minted(grant: Grant, token: str) -> MintedToken:
    return MintedToken(**asdict(tokens.describe(grant)), token=token)


@endpoint("GET", "/v1/me/account", "getAccount")
async def get_account(app: App, grant: Grant) -> Account:
    """Get your account

    Like all that manages the account, this takes the token from registering or signing in.
    """
    return account_view(await managed_account(app, grant))


@endpoint("POST", "/v1/me/login", "addLogin", errors=(409,), example=NewLogin("ada", "seven psalms at dusk"))
async def add_login(app: App, request: Request, grant: Grant, body: NewLogin) -> Account:
    """Add a login and password

    A guest keeps her id, tables and tokens, and can then sign in elsewhere.
    """
    return account_view(await passwords.add_login(app, grant, request.address, body.login, body.password))


@endpoint(
    "POST",
    "/v1/sessions",
    "signIn",
    status=201,
    errors=(401, 403),
    example=NewSession("ada", "seven psalms at dusk", "Laptop"),
)
async def sign_in(app: App, request: Request, body: NewSession) -> Registered:
    """Sign in

    Gives a new token that can manage the account. Failures are limited per login and per address.
    """
    account, token = await passwords.sign_in(app, request.address, body.login, body.password, body.label)
    return Registered(account.id, account.name, token)


@endpoint(
    "POST",
    "/v1/me/password",
    "changePassword",
    errors=(409,),
    example=PasswordChange("seven psalms at dusk", "nine lessons at dawn"),
)
async def change_password(app: App, request: Request, grant: Grant, body: PasswordChange) -> None:
    """Change your password

    This revokes every other token of yours, minted and paired ones too.
    """
    await passwords.change_password(app, grant, request.address, body.current_password, body.password)


@endpoint("GET", "/v1/me/token", "getCurrentToken", narrow_tokens=True)
async def get_current_token(grant: Grant) -> TokenInfo:
    """Describe this token

    Any token can ask what it allows.
    """
    return tokens.describe(grant, grant)


@endpoint("DELETE", "/v1/me/token", "signOut", errors=(404, 409), narrow_tokens=True, read_only_tokens=True)
async def sign_out(app: App, grant: Grant) -> None:
    """Revoke this token

    Any token can end itself, except the one that is a guest's only way in.
    """
    await tokens.revoke(app, grant, grant.id)


@endpoint("GET", "/v1/tokens", "listTokens")
async def list_tokens(app: App, grant: Grant, query: Paging) -> TokenPage:
    """List your tokens

    Those that still work, without their secrets.
    """
    before = query.before
    found = [t for t in await tokens.tokens_of(app, grant) if not before or (t.created_at, t.id) < before]
    items = [tokens.describe(token, grant) for token in found[: query.limit]]
    return TokenPage(items, query.next([(token.created_at, token.id) for token in found]))


@endpoint(
    "POST",
    "/v1/tokens",
    "mintToken",
    status=201,
    errors=(404, 409),
    example=NewToken("Stream overlay", read_only=True, expires_in_seconds=86400),
)
async def mint_token(app: App, grant: Grant, body: NewToken) -> MintedToken:
    """Mint a narrow token

    It acts as you within its limits. It can neither mint tokens nor manage the account.
    """
    scope = Scope(body.read_only, body.table, body.campaign, body.expires_in_seconds)
    return minted(*await tokens.mint(app, grant, body.label, scope))


@endpoint("DELETE", "/v1/tokens/{id}", "revokeToken", errors=(409,))
async def revoke_token(app: App, grant: Grant, id: str) -> None:
    """Revoke a token

    It stops working on every node, and its tickets and open streams end.
    """
    await tokens.revoke(app, grant, id)


@endpoint("GET", "/v1/me/export", "exportAccount", returns=AccountExport)
async def export_account(app: App, request: Request, grant: Grant) -> None:
    """Export your data

    Your account, tokens, webhooks, campaigns and characters, with your own view and feed of each table.
    """
    account = account_view(await managed_account(app, grant))
    app.limits.count("exports", grant.player, EXPORTS_PER_MINUTE, 60)
    described = [tokens.describe(token, grant) for token in await tokens.tokens_of(app, grant)]
    known = {
        "format": export.FORMAT,
        "exported_at": timestamp(now()),
        "account": account,
        "tokens": described,
        "campaigns": await export_campaigns(app, grant.player),
    }
    lists = {"webhooks": _her_webhooks(app, grant), "tables": export.her_tables(app, grant)}
    await _send_download(request, known, lists)


async def _her_webhooks(app: App, grant: Grant) -> AsyncIterator[object]:
    """Through their own route, which knows what of a webhook is never shown."""
    cursor = None
    while True:
        page = await hooks.list_webhooks.handler(app, grant, hooks.WebhookSearch(cursor=cursor))
        for item in page.items:
            yield item
        if (cursor := page.next) is None:
            return


async def _send_download(request: Request, known: object, lists: dict[str, AsyncIterator[object]]) -> None:
    """One JSON object, sent an item at a time, so that years of play need not fit in memory."""

    async def write(chunk: bytes, more: bool = True) -> None:
        await request.send({"type": "http.response.body", "body": chunk, "more_body": more})

    headers = [
        (b"content-type", JSON.encode()),
        (b"cache-control", b"no-store"),
        (b"content-disposition", b'attachment; filename="vespers-export.json"'),
    ]
    await request.send(start(request, 200, headers))
    await write(encode(known).removesuffix(b"}"))
    for name, items in lists.items():
        await write(b",%s:[" % encode(name))
        separator = b""
        async for item in items:
            await write(separator + encode(item))
            separator = b","
        await write(b"]")
    await write(b"}", more=False)


@endpoint("POST", "/v1/me/deletion", "deleteAccount", example=AccountDeletion("seven psalms at dusk"))
async def delete_account(app: App, request: Request, grant: Grant, body: AccountDeletion) -> None:
    """Delete your account

    You leave your open tables and campaigns, and your name, login, tokens and webhooks go. What your seats
    did and said stays in the other players' history. This cannot be undone.
    """
    await removal.delete_own(app, grant, request.address, body.password)
