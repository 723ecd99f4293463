"""Players and their tickets."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from api.http.endpoint import endpoint
from api.http.request import Request
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input, Name, Token
from domain.table.view import Person
from services.access import Grant
from services.accounts import players
from services.app import App


class NewPlayer(Input, frozen=True):
    """Names need not be unique."""

    name: Name
    invitation: Annotated[
        Token | None, Meta(description="The operator's code, where registration is by invitation.")
    ] = None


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


@endpoint("GET", "/v1/registration", "getRegistration")
async def get_registration(app: App) -> Registration:
    """Ask whether registration is open

    With `invite`, creating a player takes an `invitation` from the server's operator.
    """
    return Registration(app.settings.registration)


@endpoint("POST", "/v1/players", "createPlayer", status=201, errors=(403,), example=NewPlayer("Ada"))
async def create_player(app: App, request: Request, body: NewPlayer) -> Registered:
    """Create a player

    Send her token as `Authorization: Bearer TOKEN` from then on.
    """
    app.limits.count_signup(request.address)
    player, token = await players.register(app, body.name, body.invitation)
    return Registered(player, body.name, token)


@endpoint("GET", "/v1/me", "getMe", narrow_tokens=True)
async def get_me(app: App, grant: Grant) -> Person:
    """Get the token's player

    Her id and name.
    """
    return Person(grant.player, (await app.players.names([grant.player]))[grant.player])


@endpoint("POST", "/v1/tickets", "createTicket", status=201, narrow_tokens=True, read_only_tokens=True)
async def create_ticket(app: App, grant: Grant) -> IssuedTicket:
    """Create a stream ticket

    `EventSource` cannot set headers, so it sends `?ticket=` instead. A ticket lasts 12 hours, and ends
    with the token that made it.
    """
    ticket, expires_at = await players.issue_ticket(app, grant)
    return IssuedTicket(ticket, timestamp(expires_at))
