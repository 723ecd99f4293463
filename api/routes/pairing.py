"""Giving a virtual tabletop a narrow token without anyone pasting a secret."""

from typing import Annotated

from msgspec import Meta, Struct

from api.http.endpoint import endpoint
from api.http.public_url import public_url
from api.http.request import Request
from api.routes.accounts import Lifetime, MintedToken, minted
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, Token
from services.access import Grant
from services.accounts import pairing
from services.accounts.pairing import PairingStatus
from services.accounts.tokens import Scope
from services.app import App

MAX_ORIGIN = 300


class NewPairing(Input, frozen=True):
    """A program's request for a token."""

    client: Annotated[Name, Meta(description="Shown to the player, and the token's label.")]
    read_only: bool = False


class StartedPairing(Struct):
    """Show the player `code` and `approve_url`. Keep `secret` to yourself."""

    code: str
    approve_url: str
    secret: str
    poll_seconds: Annotated[int, Meta(description="How long to wait between claims.")]
    expires_at: Timestamp


class PendingPairing(Struct):
    """Who is asking."""

    code: str
    client: Annotated[str, Meta(description="The asker's own words, which nobody has checked.")]
    origin: Annotated[str | None, Meta(description="The `Origin` header that came with the request.")]
    read_only: bool
    expires_at: Timestamp


class PairingApproval(Input, frozen=True):
    """The token's limits. It takes exactly one of `table` and `campaign`."""

    table: Token | None = None
    campaign: Token | None = None
    read_only: bool = False
    expires_in_seconds: Lifetime = 90 * 24 * 3600


class PairingClaim(Input, frozen=True):
    """The `secret` that came with the code."""

    secret: Token


class PairingResult(Struct):
    """The player's answer so far."""

    status: PairingStatus
    granted: Annotated[MintedToken | None, Meta(description="With `approved`, and only once.")]


@endpoint("POST", "/v1/pairings", "startPairing", status=201, example=NewPairing("Foundry VTT"))
async def start_pairing(app: App, request: Request, body: NewPairing) -> StartedPairing:
    """Ask for a pairing code

    The code lasts ten minutes. Poll `POST /v1/pairing-claims` until a player has answered.
    """
    base, origin = public_url(app, request), request.header(b"origin")
    started, secret = await pairing.start(
        app, request.address, body.client, origin and origin[:MAX_ORIGIN], read_only=body.read_only
    )
    approve_url = f"{base}/#/pair/{started.code}"
    return StartedPairing(
        started.code, approve_url, secret, pairing.POLL_SECONDS, timestamp(started.expires_at)
    )


@endpoint("GET", "/v1/pairings/{code}", "getPairing")
async def get_pairing(app: App, request: Request, grant: Grant, code: str) -> PendingPairing:
    """See who asks to pair

    The code's case and dash do not matter. Wrong codes are limited per player and per address.
    """
    found = await pairing.look_up(app, grant, request.address, code)
    return PendingPairing(
        found.code, found.client, found.origin, found.read_only, timestamp(found.expires_at)
    )


@endpoint(
    "POST",
    "/v1/pairings/{code}/approval",
    "approvePairing",
    errors=(409,),
    example=PairingApproval(table="tbl_0123456789abcdef0123"),
)
async def approve_pairing(app: App, request: Request, grant: Grant, code: str, body: PairingApproval) -> None:
    """Approve a pairing

    The asker gets a token that acts as you at one table or campaign, and sees your secrets there. Approve
    only a code that your own screen shows.
    """
    scope = Scope(body.read_only, body.table, body.campaign, body.expires_in_seconds)
    await pairing.approve(app, grant, request.address, code, scope)


@endpoint("DELETE", "/v1/pairings/{code}", "denyPairing")
async def deny_pairing(app: App, request: Request, grant: Grant, code: str) -> None:
    """Refuse a pairing

    The code stops working, and the asker is told.
    """
    await pairing.deny(app, grant, request.address, code)


@endpoint("POST", "/v1/pairing-claims", "claimPairing", errors=(404, 409), example=PairingClaim("pair_…"))
async def claim_pairing(app: App, body: PairingClaim) -> PairingResult:
    """Claim a pairing's token

    `pending` until the player answers. Once the token has been handed over, or the code has expired, 404.
    """
    found, issued = await pairing.claim(app, body.secret)
    return PairingResult(found.status, minted(*issued) if issued else None)
