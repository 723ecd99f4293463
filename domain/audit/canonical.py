"""The one spelling of a JSON value that is signed: RFC 8785."""

import json as strict_json
import math
from decimal import Decimal
from typing import Any

from msgspec import Raw, json

from domain.kernel.numbers import read_number


class _Tiny(float):
    """A fraction so small that encoders disagree on when to use an exponent."""


def _spelled(number: _Tiny) -> Raw:
    return Raw(format(Decimal(repr(number)), "f" if abs(number) >= 1e-6 else "e").encode())


def _number(text: str) -> float:
    number = read_number(text)
    if type(number) is int:
        return number
    if not math.isfinite(number):
        raise ValueError(f"{text[:40]} is not a number that JSON can hold")
    return _Tiny(number) if abs(number) < 1e-4 else number


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {key[:40]!r} appears twice in one object")
            seen.add(key)
    plain = "".join(members).isascii()
    return {key: members[key] for key in sorted(members, key=None if plain else _code_units)}


def _code_units(key: str) -> bytes:
    return key.encode("utf-16-be")


_decode = strict_json.JSONDecoder(
    object_pairs_hook=_object, parse_float=_number, parse_constant=_number
).decode
_encode_sorted = json.Encoder(enc_hook=_spelled, order="sorted").encode

# Writes what `parse` returns, or any part of it, in canonical form.
write = json.Encoder(enc_hook=_spelled).encode


def parse(text: str) -> Any:
    """Raises `ValueError` for whatever two readers might take differently, such as a repeated key."""
    return _decode(text)


def canonical(value: object) -> bytes:
    return write(parse(write(value).decode()))


def same(value: object, written: bytes) -> bool:
    """Whether `written` is the canonical form of `value`. Sorting the keys is nearly always enough."""
    return _encode_sorted(value) == written or canonical(value) == written
