"""What checking a record comes to."""

from functools import partial
from typing import Literal

from msgspec import Struct

from domain.audit.canonical import canonical
from domain.kernel import numbers


class Unreadable(Exception):
    """The file is not what it should be at all. The message names the cause."""


class Wrong(Exception):
    """A check fails. `event` is the `n` of the first event that it finds wrong."""

    def __init__(self, detail: str, event: int | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.event = event


class Check(Struct, frozen=True):
    name: str
    status: Literal["passed", "failed", "unchecked"]
    detail: str
    event: int | None = None


def quoted(value: object) -> str:
    text = canonical(value).decode()
    return text if len(text) <= 160 else f"{text[:159]}…"


counted = partial(numbers.counted, separator=",")


def first_difference(found: object, expected: object, path: str = "") -> tuple[str, object, object]:
    """The path to the first place where two unequal JSON values differ, and what each has there."""
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in {**expected, **found}:
            if canonical(found.get(key)) != canonical(expected.get(key)):
                return first_difference(found.get(key), expected.get(key), f"{path}.{key}".lstrip("."))
    return path, found, expected
