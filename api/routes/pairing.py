"""Giving a virtual tabletop a narrow token without anyone pasting a secret."""

import re
from typing import Annotated

from litestar import delete, get, post
from litestar.params import FromPath, JSONBody
from msgspec import Meta, Struct

from api.http.access import Access
from api.http.parameters import Caller, Services
from api.http.request import Request
from api.routes.accounts import Lifetime, MintedToken, minted
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, Token
from services.accounts import pairing
from services.accounts.pairing import PairingStatus
from services.accounts.tokens import Scope

MAX_ORIGIN = 300

# The document gives the pattern to send. A program may also pass on a code just as it was typed.
_BY_TYPED_CODE = Access(path_value=re.compile(r"[A-Za-z0-9_ -]{1,80}"))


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


@post(
    "/v1/pairings",
    operation_id="startPairing",
    guards=[Access(token="ignored")],
    example=NewPairing("Foundry VTT"),
)
async def start_pairing(app: Services, request: Request, data: JSONBody[NewPairing]) -> StartedPairing:
    """Ask for a pairing code

    The code lasts ten minutes. Poll `POST /v1/pairing-claims` until a player has answered.
    """
    base, origin = request.public_url, request.header("Origin")
    started, secret = await pairing.start(
        app, request.address, data.client, origin and origin[:MAX_ORIGIN], read_only=data.read_only
    )
    approve_url = f"{base}/#/pair/{started.code}"
    return StartedPairing(
        started.code, approve_url, secret, pairing.POLL_SECONDS, timestamp(started.expires_at)
    )


@get("/v1/pairings/{code:str}", operation_id="getPairing", guards=[_BY_TYPED_CODE])
async def get_pairing(app: Services, request: Request, grant: Caller, code: FromPath[str]) -> PendingPairing:
    """See who asks to pair

    The code's case, dash and spaces do not matter. Wrong codes are limited per player and per address.
    """
    found = await pairing.look_up(app, grant, request.address, code)
    return PendingPairing(
        found.code, found.client, found.origin, found.read_only, timestamp(found.expires_at)
    )


@post(
    "/v1/pairings/{code:str}/approval",
    operation_id="approvePairing",
    guards=[_BY_TYPED_CODE],
    status_code=204,
    errors=(409,),
    example=PairingApproval(table="tbl_0123456789abcdef0123"),
)
async def approve_pairing(
    app: Services, request: Request, grant: Caller, code: FromPath[str], data: JSONBody[PairingApproval]
) -> None:
    """Approve a pairing

    The asker gets a token that acts as you at one table or campaign, and sees your secrets there. Approve
    only a code that your own screen shows.
    """
    scope = Scope(data.read_only, data.table, data.campaign, data.expires_in_seconds)
    await pairing.approve(app, grant, request.address, code, scope)


@delete("/v1/pairings/{code:str}", operation_id="denyPairing", guards=[_BY_TYPED_CODE])
async def deny_pairing(app: Services, request: Request, grant: Caller, code: FromPath[str]) -> None:
    """Refuse a pairing

    The code stops working, and the asker is told.
    """
    await pairing.deny(app, grant, request.address, code)


@post(
    "/v1/pairing-claims",
    operation_id="claimPairing",
    guards=[Access(token="ignored")],
    status_code=200,
    errors=(404, 409),
    example=PairingClaim("pair_…"),
)
async def claim_pairing(app: Services, data: JSONBody[PairingClaim]) -> PairingResult:
    """Claim a pairing's token

    `pending` until the player answers. Once the token has been handed over, or the code has expired, 404.
    A client that polls much faster than `poll_seconds` gets 429 instead of `pending`.
    """
    found, issued = await pairing.claim(app, data.secret)
    return PairingResult(found.status, minted(*issued) if issued else None)
