"""The game's words, and the numbers that no table changes."""

from typing import Final, Literal, TypeAlias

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


def title(guard: GuardName) -> str:
    return f"the {guard.capitalize()}"
