"""Players and their tickets."""

from typing import Annotated, Literal

from litestar import get, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from api.http.access import Access
from api.http.parameters import Caller, Services
from api.http.request import Request
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, Token
from domain.table.view import Person
from services.accounts import players
from services.accounts.export import Account, account_view
from services.accounts.players import Device


class NewPlayer(Input, frozen=True):
    """Names need not be unique."""

    name: Name
    invitation: Annotated[
        Token | None, Meta(description="The operator's code, where registration is by invitation.")
    ] = None


class NameChange(Input, frozen=True):
    """A new name for the account."""

    name: Name


class Registration(Struct):
    """Who may create a player here."""

    mode: Literal["open", "invite"]


class Registered(Struct):
    """A player with a new token."""

    id: str
    name: str
    token: Annotated[str, Meta(description="Shown only now: the server keeps a hash of it.")]


class IssuedTicket(Struct):
    """A stand-in for a token that only opens streams. It can be used many times."""

    ticket: str
    expires_at: Timestamp


def device_of(request: Request, label: str | None = None) -> Device:
    return Device(label, request.header("User-Agent", is_list=True))


@get("/v1/registration", operation_id="getRegistration", guards=[Access(token="ignored")])
async def get_registration(app: Services) -> Registration:
    """Ask whether registration is open

    With `invite`, creating a player takes an `invitation` from the server's operator.
    """
    return Registration(app.settings.registration)


@post(
    "/v1/players",
    operation_id="createPlayer",
    guards=[Access(token="ignored")],
    errors=(403, 409),
    example=NewPlayer("Ada"),
)
async def create_player(app: Services, request: Request, data: JSONBody[NewPlayer]) -> Registered:
    """Create a player

    Send her token as `Authorization: Bearer TOKEN` from then on.
    """
    app.limits.count_signup(request.address)
    player, token = await players.register(app, data.name, data.invitation, device_of(request))
    return Registered(player, data.name, token)


@get("/v1/me", operation_id="getMe", guards=[Access(narrow=True)])
async def get_me(app: Services, grant: Caller) -> Person:
    """Get the token's player

    Her id and name.
    """
    return Person(grant.player, (await app.players.names([grant.player]))[grant.player])


@post(
    "/v1/me/name",
    operation_id="changeName",
    guards=[Access()],
    status_code=200,
    errors=(409,),
    example=NameChange("Adelaide"),
)
async def change_name(app: Services, grant: Caller, data: JSONBody[NameChange]) -> Account:
    """Change your account's name

    Your seats and memberships keep the names that their stories use. Like all that manages the account,
    this takes the token from registering or signing in.
    """
    return account_view(await players.rename(app, grant, data.name))


@post("/v1/tickets", operation_id="createTicket", guards=[Access(narrow=True, read_only=True)])
async def create_ticket(app: Services, request: Request, grant: Caller) -> IssuedTicket:
    """Create a stream ticket

    `EventSource` cannot set headers, so it sends `?ticket=` instead. A ticket lasts 12 hours, and ends
    with the token that made it.
    """
    ticket, expires_at = await players.issue_ticket(app, grant, device_of(request).user_agent)
    return IssuedTicket(ticket, timestamp(expires_at))
