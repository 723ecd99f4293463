"""The kind of handler for the command, view and feed routes, which play spends its time on."""

from functools import cache
from typing import Any

from litestar.handlers import HTTPRouteHandler


class Lean(HTTPRouteHandler):
    """Its function takes the request alone and returns a whole reply.

    So litestar need not parse arguments, convert the result, or copy the handler for its guards. With an
    ordinary handler, a command costs 14% (± 3) more CPU.
    """

    __slots__ = ()

    resolve_exception_handlers = cache(HTTPRouteHandler.resolve_exception_handlers)

    async def authorize_connection(self, connection: Any) -> None:
        for guard in self.guards or ():
            await guard(connection, self)  # type: ignore[misc]

    def resolve_before_request(self) -> Any:
        """What this hook returns is the reply."""
        return self.fn

    async def to_response(self, app: Any, data: Any, request: Any) -> Any:
        return data
