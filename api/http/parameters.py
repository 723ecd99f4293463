"""What several routes take: the dependencies that `api/application.py` provides, and parameters."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from litestar.di import NamedDependency
from litestar.params import SkipValidation
from msgspec import Meta

from api.http.request import Request
from domain.kernel.messages import Input, Token, matching
from domain.kernel.refusal import Refused
from services.access import Grant
from services.app import App
from services.streams.idempotency import RequestKey

Q = TypeVar("Q")

Services = NamedDependency[SkipValidation[App]]
Caller = NamedDependency[Grant]
MaybeCaller = NamedDependency[Grant | None]
Key = NamedDependency[RequestKey | None]
Query = NamedDependency[SkipValidation[Q]]

EventNumber = Annotated[int, Meta(ge=0, le=2**31 - 1)]
After = Annotated[EventNumber, Meta(description="The last `n` that you have.")]
Invite = Annotated[Token | None, Meta(description="Lets you look at a private table before joining it.")]
Spectate = Annotated[
    bool,
    Meta(description="Gives what a spectator sees, even if you have a seat. For a screen that others see."),
]
Ticket = Annotated[
    Token | None, Meta(description="From `POST /v1/tickets`, for clients that cannot set headers.")
]
Wait = Annotated[
    float, Meta(ge=0, le=60, description="If there is nothing new, wait this many seconds for it.")
]
EventLimit = Annotated[int, Meta(ge=1, le=1000)]
CloseAfter = Annotated[
    Annotated[float, Meta(ge=0, le=86400)] | None, Meta(description="End the stream after this many seconds.")
]
PageCursor = Annotated[str, matching(r"[0-9]{1,15}-[a-z0-9_]{1,40}", "that a page gave as `next`")]


class Paging(Input, frozen=True):
    """For lists that run from the newest, by a time and an id."""

    limit: Annotated[int, Meta(ge=1, le=200)] = 50
    cursor: Annotated[PageCursor | None, Meta(description="The previous page's `next`.")] = None

    @property
    def before(self) -> tuple[int, str] | None:
        if self.cursor is None:
            return None
        at, _, id_ = self.cursor.partition("-")
        return int(at), id_

    def next(self, keys: Sequence[tuple[int, str]]) -> str | None:
        """Given the keys of up to `limit + 1` rows."""
        return "{}-{}".format(*keys[self.limit - 1]) if len(keys) > self.limit else None


def resume_after(request: Request, after: int) -> int:
    last_id = request.header("Last-Event-ID")
    if not last_id:
        return after
    if not (last_id.isascii() and last_id.isdigit() and len(last_id) <= 10):
        raise Refused("unknown-resume-point", "Last-Event-ID must be the `n` of an event.")
    return int(last_id)
