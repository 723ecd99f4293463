"""What checking a record comes to."""

from functools import partial
from typing import Literal

from msgspec import Struct

from domain.audit.canonical import canonical
from domain.kernel import numbers

_ABSENT = "(absent)"


class Unreadable(Exception):
    """The file is not what it should be at all. The message names the cause."""


class Wrong(Exception):
    """A check fails. `event` is the `n` of the first event that it finds wrong."""

    def __init__(self, detail: str, event: int | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.event = event


class Check(Struct, frozen=True):
    """`covers` is for a player's evidence: the runs of `public_n` that it bears out, first and last."""

    name: str
    status: Literal["passed", "failed", "unchecked"]
    detail: str
    event: int | None = None
    covers: tuple[tuple[int, int], ...] = ()


def quoted(value: object) -> str:
    text = canonical(value).decode()
    return text if len(text) <= 160 else f"{text[:159]}…"


counted = partial(numbers.counted, separator=",")


def first_difference(found: object, expected: object, path: str = "") -> tuple[str, object, object]:
    """The path to the first place where two unequal JSON values differ, and what each has there."""
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in {**expected, **found}:
            has, wanted = found.get(key, _ABSENT), expected.get(key, _ABSENT)
            if canonical(has) != canonical(wanted):
                return first_difference(has, wanted, f"{path}.{key}".lstrip("."))
    return path, found, expected
