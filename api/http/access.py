"""The guard of every route of the API. The document reads each route's security from it."""

import re
from dataclasses import dataclass
from typing import Any, Literal

from api.http.request import Request
from domain.kernel.refusal import Forbidden
from services.access import Grant
from services.errors import NotFound, OverLimit, Unauthenticated

PATH_VALUE = re.compile(r"[A-Za-z0-9_-]{1,80}")


@dataclass(frozen=True, kw_only=True)
class Access:
    """Tokens with limits are refused unless a route opts in. With `narrow`, it checks their reach."""

    token: Literal["required", "optional", "ignored"] = "required"
    narrow: bool = False
    read_only: bool = False
    tickets: bool = False
    # The way to end a stolen session is counted for each token apart, so that the thief cannot use it up.
    rescue: bool = False
    path_value: re.Pattern[str] = PATH_VALUE

    async def __call__(self, request: Any, handler: object) -> None:
        scope = request.scope
        app = request.services = scope["services"]
        try:
            request.grant = None if self.token == "ignored" else await self._grant(request)
        finally:
            who = scope["holder"] = request.grant.id if self.rescue and request.grant else request.who
            try:
                app.limits.count_request(who, request.grant)
            except OverLimit:
                await app.limits.slow_down(who)
                raise
        scope["under_way"].enter(scope)
        for name, value in request.path_params.items():
            if not self.path_value.fullmatch(value):
                raise NotFound("not-found", f"The {name} in this path is not one that this server hands out.")

    async def _grant(self, request: Request) -> Grant | None:
        if (header := request.header("Authorization")) is not None:
            scheme, _, token = header.partition(" ")
            request.token = token.strip() if scheme.lower() == "bearer" else ""
        elif self.tickets:
            request.token = request.query_params.get("ticket")
        if request.token is None:
            if self.token == "optional":
                return None
            raise Unauthenticated(
                "no-token", "Send `Authorization: Bearer TOKEN`; POST /v1/players gives one."
            )
        if (grant := await request.services.players.grant(request.token)) is None:
            raise Unauthenticated("bad-token", "The bearer token or ticket is unknown, expired or revoked.")
        if grant.is_ticket != (header is None):
            raise Unauthenticated(
                "bad-token", "A ticket goes in a stream's query, and a token in the header."
            )
        if grant.read_only and not self.read_only and request.method not in ("GET", "HEAD"):
            raise Forbidden("read-only-token", "This token can only read.")
        if (grant.table_id or grant.campaign_id) and not self.narrow:
            raise Forbidden("narrow-token", "This token is for one table or campaign only.")
        return grant
