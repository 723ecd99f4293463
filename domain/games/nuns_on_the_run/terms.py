"""The game's numbers and words."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta

from domain.kernel.messages import Input

Pace: TypeAlias = Literal["stand", "sneak", "walk", "run"]
BlessingKind: TypeAlias = Literal["swiftness", "silence", "veil", "echo"]
GuardName: TypeAlias = Literal["abbess", "prioress"]
Phase: TypeAlias = Literal["lobby", "novices", "guards", "over"]
Victory: TypeAlias = Literal["all_caught", "catch_total"]
Goal: TypeAlias = Literal["key", "item", "cell"]
Path: TypeAlias = tuple[int, ...]

MOST_NOVICES: Final = 6
LAST_TURN: Final = 15
STEPS: Final[dict[Pace, int]] = {"stand": 0, "sneak": 1, "walk": 2, "run": 3}
GUARDS: Final[tuple[GuardName, ...]] = ("abbess", "prioress")
BLESSING_DECK: Final[tuple[BlessingKind, ...]] = ("swiftness", "silence", "veil", "echo") * 2
ECHO_STEPS: Final = 3
LONGEST_DETENTION: Final = 3

# Not in the game's text: this keeps a table's state and log bounded.
SUBMISSIONS_PER_PHASE: Final = 10

_Noise = Annotated[int, Meta(ge=1, le=7, description="The lowest face that makes noise; 7 is never.")]


class Numbers(Input, frozen=True, omit_defaults=False):
    """The numbers that set the game's balance. The sight range is the map's."""

    sneak_noise: _Noise = 6
    walk_noise: _Noise = 5
    run_noise: _Noise = 1
    guard_walk: Annotated[int, Meta(ge=1, le=3, description="The most steps of a guard's walk.")] = 2
    guard_run: Annotated[int, Meta(ge=3, le=4, description="The most steps of a guard's run.")] = 3
    run_hearing_divisor: Annotated[
        int, Meta(ge=1, le=7, description="After a run, a guard's die is divided by this, rounding down.")
    ] = 1
    run_sight_percent: Annotated[
        int, Meta(ge=0, le=100, description="How much of the sight range a guard keeps after a run.")
    ] = 80

    def noisy_from(self, pace: Pace) -> int:
        if pace == "stand":
            return 7
        return self.run_noise if pace == "run" else self.walk_noise if pace == "walk" else self.sneak_noise


def title(guard: GuardName) -> str:
    return f"the {guard.capitalize()}"
