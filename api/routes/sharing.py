"""What it takes to hand a link to someone else: an address that she can reach, and a QR code."""

from ipaddress import ip_address
from typing import Annotated

from litestar import Response, get, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from api.http.access import Access
from api.http.parameters import Caller, Services
from api.http.replies import file
from api.http.request import Request
from domain.kernel.messages import Input, matching
from infra.embedded.address import Address
from services import qr_codes


class ServerAddress(Struct):
    """Where others reach this server, without a trailing slash. With neither, use the address you have."""

    public_url: Annotated[str | None, Meta(description="The operator's `VESPERS_PUBLIC_URL`.")]
    network_url: Annotated[
        str | None,
        Meta(
            description="Its address on the local network, if it listens there. Told only to its own machine."
        ),
    ]


class NewQrCode(Input, frozen=True):
    """What a QR code is to hold, such as a link."""

    text: Annotated[str, Meta(max_length=qr_codes.LONGEST_TEXT), matching("[ -~]+", "of printable ASCII")]


@get("/v1/address", operation_id="getAddress", guards=[Access(token="ignored")])
async def get_address(app: Services, request: Request) -> ServerAddress:
    """Ask where others reach this server

    A link built on `127.0.0.1` works for nobody else.
    """
    settings, (own_host, port) = app.settings, request.scope["server"]
    local = ip_address(own_host).is_loopback and request.address in ("127.0.0.1", "::1")
    nearby = Address(settings.host, port).network_urls() if local else []
    return ServerAddress(settings.public_url and settings.public_url.rstrip("/"), next(iter(nearby), None))


@post(
    "/v1/qr-codes",
    operation_id="drawQrCode",
    guards=[Access(narrow=True, read_only=True)],
    status_code=200,
    media_type="image/svg+xml",
    example=NewQrCode("https://vespers.example.org/#/table/tbl_1?invite=3f1c9a0b"),
)
async def draw_qr_code(
    app: Services, request: Request, grant: Caller, data: JSONBody[NewQrCode]
) -> Response[bytes]:
    """Draw a QR code

    As SVG. The text goes in the body, so that a secret in it reaches no log. Nothing is stored.
    """
    app.limits.count("QR codes", grant.player, qr_codes.PER_MINUTE, 60)
    return file(request, qr_codes.svg(data.text))
