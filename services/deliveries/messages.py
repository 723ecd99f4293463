"""One request to a receiver, and what its answer means."""

import math
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from msgspec import Struct

from infra.outgoing.sender import Answer

LONGEST_ASKED_WAIT_MS = 24 * 3600 * 1000


class Request(Struct, frozen=True):
    url: str
    headers: Mapping[str, str]
    body: bytes


class Message(Struct, frozen=True, kw_only=True):
    """Once it is delivered, the receiver has all events up to `done_n`, and `lines_sent` of the next."""

    request: Request
    first_n: int
    last_n: int
    done_n: int
    lines_sent: int = 0
    awaited: int = 0
    questions: dict[int, list[str]] = {}


class Verdict(Struct, frozen=True, kw_only=True):
    """`move_on` if the message is not to be sent again; `final` if nothing more is to be sent.

    `filtered` if it was refused for its words.
    """

    error: str | None = None
    move_on: bool = False
    final: bool = False
    filtered: bool = False
    wait_ms: int = 0


def wait_ms(seconds: str | float | None) -> int:
    """A wait that a receiver asks for. Nonsense asks for none."""
    with suppress(ValueError):
        if (milliseconds := float(seconds or 0) * 1000) > 0:
            return math.ceil(min(milliseconds, LONGEST_ASKED_WAIT_MS))
    return 0


def _retry_after(answer: Answer, now: int) -> int:
    asked = answer.headers.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        return wait_ms(parsedate_to_datetime(asked).timestamp() - now / 1000)
    return wait_ms(asked)


def judge(answer: Answer, now: int) -> Verdict:
    status = answer.status
    if status is None:
        return Verdict(error=answer.failure)
    if 200 <= status < 300:
        return Verdict(move_on=True)
    if status == 410:
        return Verdict(error="The receiver answered 410: it wants no more.", final=True)
    advice = " Redirects are not followed." if 300 <= status < 400 else ""
    return Verdict(error=f"The receiver answered {status}.{advice}", wait_ms=_retry_after(answer, now))
