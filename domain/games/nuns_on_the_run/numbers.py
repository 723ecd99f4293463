"""The numbers that set the game's balance, and who has the last word on each."""

from collections.abc import Sequence
from typing import Annotated, Any, Final

from msgspec import UNSET, Meta, Struct, UnsetType, to_builtins
from msgspec.structs import replace

from domain.games.nuns_on_the_run.terms import MOST_NOVICES, Pace
from domain.kernel.messages import Input

_Noise = Annotated[int, Meta(ge=1, le=7, description="The lowest face that makes noise; 7 is never.")]
_Walk = Annotated[int, Meta(ge=1, le=3, description="The most steps of a guard's walk.")]
_Run = Annotated[int, Meta(ge=3, le=4, description="The most steps of a guard's run.")]
_Divisor = Annotated[
    int, Meta(ge=1, le=7, description="After a run, a guard's die is divided by this, rounding down.")
]
_RunSight = Annotated[int, Meta(ge=0, le=100, description="How much of her sight a guard keeps after a run.")]
_Sight = Annotated[int, Meta(ge=0, le=100, description="How much of the map's sight range a guard has.")]
_Carry = Annotated[
    int, Meta(ge=0, le=20, description="How many steps further the noise of a running novice is heard.")
]


class TableNumbers(Struct, frozen=True):
    """Every number that a table plays by."""

    sneak_noise: _Noise
    walk_noise: _Noise
    run_noise: _Noise
    guard_walk: _Walk
    guard_run: _Run
    run_hearing_divisor: _Divisor
    run_sight_percent: _RunSight
    sight_percent: _Sight
    run_carry: _Carry

    def noisy_from(self, pace: Pace) -> int:
        if pace == "stand":
            return 7
        return self.run_noise if pace == "run" else self.walk_noise if pace == "walk" else self.sneak_noise

    def sight_after(self, ran: bool) -> int:
        """A guard's percent of the map's sight range."""
        return self.sight_percent * self.run_sight_percent // 100 if ran else self.sight_percent

    def carry(self, pace: Pace) -> int:
        return self.run_carry if pace == "run" else 0


def first_default(value: Any) -> Meta:
    """Publishes what rules version 1 takes for an option that is left out."""
    return Meta(extra_json_schema={"default": value})


class Numbers(Input, frozen=True):
    """Numbers to play by. One that is left out follows the count of novices.

    In rules version 1 it takes the `default` shown here instead, and the numbers without one do not exist.
    """

    sneak_noise: Annotated[_Noise, first_default(6)] | UnsetType = UNSET
    walk_noise: Annotated[_Noise, first_default(5)] | UnsetType = UNSET
    run_noise: Annotated[_Noise, first_default(1)] | UnsetType = UNSET
    guard_walk: Annotated[_Walk, first_default(2)] | UnsetType = UNSET
    guard_run: Annotated[_Run, first_default(3)] | UnsetType = UNSET
    run_hearing_divisor: Annotated[_Divisor, first_default(1)] | UnsetType = UNSET
    run_sight_percent: Annotated[_RunSight, first_default(80)] | UnsetType = UNSET
    sight_percent: _Sight | UnsetType = UNSET
    run_carry: _Carry | UnsetType = UNSET

    def given(self) -> dict[str, int]:
        return {name: value for name, value in to_builtins(self).items() if name != "novices"}


class MapNumbers(Numbers, frozen=True):
    """Numbers that suit a map, in place of the defaults. A host's own come before them."""

    novices: Annotated[
        Annotated[int, Meta(ge=1, le=MOST_NOVICES)] | UnsetType,
        Meta(description="The count of novices that they are for. If left out, every count."),
    ] = UNSET


# All the numbers that version 1 has, and what it plays like in terms of the later ones.
FIRST_NUMBERS: Final = Numbers(6, 5, 1, 2, 3, 1, 80)
FIRST_DEFAULTS: Final = (
    TableNumbers(**FIRST_NUMBERS.given(), sight_percent=100, run_carry=0),
) * MOST_NOVICES

# For one novice, two and so on. `vespers balance` measures them.
DEFAULTS: Final = tuple(
    TableNumbers(
        sneak_noise=6,
        walk_noise=5,
        run_noise=1,
        guard_walk=2,
        guard_run=4,
        run_hearing_divisor=2,
        run_sight_percent=50,
        sight_percent=sight,
        run_carry=carry,
    )
    for sight, carry in ((30, 1), (40, 1), (60, 2), (60, 3), (60, 4), (60, 4))
)


def by_novices(
    defaults: Sequence[TableNumbers], of_map: Sequence[MapNumbers], of_host: Numbers
) -> tuple[TableNumbers, ...]:
    """What a table would play by with one novice, two and so on."""
    found = []
    for count, numbers in enumerate(defaults, 1):
        rows = [row for wanted in (UNSET, count) for row in of_map if row.novices == wanted]
        for chosen in (*rows, of_host):
            numbers = replace(numbers, **chosen.given())
        found.append(numbers)
    return tuple(found)
