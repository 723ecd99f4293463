"""A game's secrets, as ways in which two otherwise equal tables can differ.

Every game has whispers. One that stores any other event that is not public lists its secrets as
`VARIATIONS`, in a module `variations` of its package.
"""

from collections.abc import Collection, Sequence
from importlib import import_module
from importlib.util import find_spec
from random import Random
from typing import TypeAlias

from msgspec.structs import replace

from domain.games import PACKAGES
from domain.kernel.dice import SECRET_PREFIX, FaceSource, face
from domain.kernel.game import AnyGame
from domain.kernel.messages import Command
from domain.table.commands import Say
from domain.testing.local_table import LocalTable, Move

# What one seat sends in each twin. With None, she does nothing there.
Pair: TypeAlias = tuple[Move | None, Move | None]


def offered(table: LocalTable, seat: int) -> list[Command]:
    return [action.command for action in table.actions(seat)]


class Variation:
    """One secret of one seat. Override `faces` if it comes from the dice, or a step if she chooses it."""

    # Events that the rules allow to tell others of the secret. After one, the twins may differ.
    reveals: Collection[str] = ()
    # The first version of the rules that has this secret.
    since_version = 1

    @property
    def name(self) -> str:
        return type(self).__name__

    def holder(self, table: LocalTable) -> int:
        return max(table.roster.by_number)

    def knowers(self, table: LocalTable) -> set[int]:
        """The seats that may know the secret. Everyone else is compared."""
        return {self.holder(table)}

    def faces(self, table: LocalTable, twin: int) -> FaceSource:
        """The dice and deals of twin 0 or 1, asked for in the full lobby."""
        return face

    def secret_step(self, a: LocalTable, b: LocalTable, chance: Random) -> Pair:
        """What the holder does in each twin, which nobody else should notice."""
        return None, None

    def same_step(self, a: LocalTable, b: LocalTable, seat: int, chance: Random) -> Pair | None:
        """A command for each twin that looks the same to others, or None."""
        in_b = offered(b, seat)
        both = [command for command in offered(a, seat) if command in in_b]
        if not both:
            return None
        kind = chance.choice([*dict.fromkeys(map(type, both))])
        chosen = chance.choice([command for command in both if type(command) is kind])
        return chosen, chosen

    def probes(self, table: LocalTable) -> Sequence[Move]:
        """Commands worth trying as someone else, besides those on offer."""
        return []


class OwnDice(Variation):
    """The dice that a seat rolls with this `label`, and with herself as their `owner`."""

    def __init__(self, label: str, *, reveals: Collection[str]) -> None:
        self.label = label
        self.reveals = reveals

    @property
    def name(self) -> str:
        return self.label

    def faces(self, table: LocalTable, twin: int) -> FaceSource:
        own = f"{self.label}/{self.holder(table)}"
        return other_faces({own, SECRET_PREFIX + own}) if twin else face


def other_faces(counters: Collection[str]) -> FaceSource:
    """The true dice, except that each one from `counters` shows another face, if it has one."""

    def drawn(key: bytes, counter: str, index: int, sides: int) -> int:
        true = face(key, counter, index, sides)
        if counter not in counters or sides == 1:
            return true
        # Not one step for all, which would keep a pair a pair.
        return (true + face(key, f"other/{counter}", index, sides - 1) - 1) % sides + 1

    return drawn


class Whisper(Variation):
    def knowers(self, table: LocalTable) -> set[int]:
        return {self.holder(table), self.holder(table) - 1} - {0}

    def secret_step(self, a: LocalTable, b: LocalTable, chance: Random) -> Pair:
        whisper = Say("The key is under the font.", min(self.knowers(a)))
        pairs: list[Pair] = [(whisper, None), (None, whisper), (whisper, replace(whisper, text="Hush."))]
        return chance.choice(pairs)


def own_variations(game: AnyGame) -> Sequence[Variation]:
    package = import_module(PACKAGES[game.id])
    name = f"{package.__name__}.variations"
    return import_module(name).VARIATIONS if hasattr(package, "__path__") and find_spec(name) else ()


def variations(game: AnyGame) -> list[Variation]:
    return [Whisper(), *(one for one in own_variations(game) if one.since_version <= game.rules_version)]
