"""The game's numbers and words."""

from typing import Final, Literal, TypeAlias

from msgspec import Struct

MOST_NUNS: Final = 8

LOWEST: Final = 1
START_HEAT: Final = 6
CAUGHT_AT: Final = 12
START_MAX_DAMNATION: Final = 12
MOST_PACT_DICE: Final = START_MAX_DAMNATION - LOWEST

MEMORY_BONUS: Final = 3
COOLING_TOTAL: Final = 10
HEARD_ON: Final = 7
HELLISH_SIXES: Final = 3
MISSES_BEFORE_CAUGHT: Final = 3

# Not in the game's text: these two keep a table's state and log bounded.
MEMORIES_PER_NUN: Final = 30
REGROUPS_PER_ROUND: Final = 3

Fate: TypeAlias = Literal["running", "escaped", "caught", "damned"]
Kind: TypeAlias = Literal["location", "object", "information"]
Reward: TypeAlias = Literal["heat", "damnation", "nothing"]
Stand: TypeAlias = Literal["fighting", "quiet"]
Question: TypeAlias = Literal["roll", "pact", "grace", "last_stand", "get_out", "confession"]
Phase: TypeAlias = Literal["lobby", "flight", "confession"]


class Rules(Struct, frozen=True):
    """What differs between the versions of the rules. The defaults are the newest version's."""

    # A missed roll also counts while a nun whose running is over waits for the confessions.
    misses_count_when_waited_for: bool = True
