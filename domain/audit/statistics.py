"""How the dice fell, beside what fair dice would give."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from domain.kernel.dice import Roll

# By number of sides, how often each face came up.
Faces: TypeAlias = dict[int, list[int]]

# Below this many of each face, the chi-square distribution is a poor guide.
FEWEST_EXPECTED = 5


class DiceTally(Struct, frozen=True):
    """The dice of one size."""

    sides: int
    rolled: int
    faces: Annotated[list[int], Meta(description="How often each face came up, from 1.")]
    expected: Annotated[float, Meta(description="How often fair dice would show each face, on average.")]
    mean: float
    expected_mean: float
    chi_square: float
    p_value: Annotated[
        float | None,
        Meta(description="The chance that fair dice fall at least this unevenly; null for too few dice."),
    ]


def count(faces: Faces, rolls: Iterable[Roll]) -> None:
    for roll in rolls:
        if roll.dice and roll.sides not in faces:
            faces[roll.sides] = [0] * roll.sides
        for die in roll.dice:
            faces[roll.sides][die - 1] += 1


def tallies(faces: Mapping[int, Sequence[int]]) -> list[DiceTally]:
    return [_tally(sides, list(faces[sides])) for sides in sorted(faces)]


def _tally(sides: int, faces: list[int]) -> DiceTally:
    rolled = sum(faces)
    expected = rolled / sides
    chi_square = sum((seen - expected) ** 2 for seen in faces) / expected
    return DiceTally(
        sides=sides,
        rolled=rolled,
        faces=faces,
        expected=round(expected, 4),
        mean=round(sum(face * seen for face, seen in enumerate(faces, 1)) / rolled, 4),
        expected_mean=(sides + 1) / 2,
        chi_square=round(chi_square, 4),
        p_value=round(chi_square_tail(chi_square, sides - 1), 6) if expected >= FEWEST_EXPECTED else None,
    )


def chi_square_tail(value: float, freedom: int) -> float:
    """The upper incomplete gamma function, which for whole degrees of freedom is a finite sum."""
    half = value / 2
    if half == 0:
        return 1.0
    first = freedom % 2 / 2
    powers = (first + step for step in range(freedom // 2))
    terms = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, terms + (math.erfc(math.sqrt(half)) if first else 0))
