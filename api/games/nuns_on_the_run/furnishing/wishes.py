"""Places for keys and the things wished for, chosen by the length of a novice's round trip."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from itertools import chain, count
from random import Random
from typing import TypeAlias

from api.games.nuns_on_the_run.furnishing.floor import INDOORS, steps_of
from domain.games.nuns_on_the_run.maps.board import distances
from domain.games.nuns_on_the_run.maps.format import Map, Wish

# The spaces of a key and of its item.
Errand: TypeAlias = tuple[int, int]

_NAMES = (
    "a jar of quince jelly",
    "a letter from home",
    "a pair of dry stockings",
    "a book of riddles",
    "the gardener's kitten",
    "a flask of pear brandy",
)
_PAIRS_TRIED = 4000


def named(errands: Sequence[Errand]) -> tuple[Wish, ...]:
    """Candidates may outnumber the names. The few that are kept do not."""
    names = chain(_NAMES, map(str, count()))
    return tuple(Wish(name, *errand) for name, errand in zip(names, errands, strict=False))


class Errands:
    def __init__(self, map: Map, sheltered: Mapping[int, float], chance: Random) -> None:
        steps = steps_of(map.spaces)
        self._far = cache(partial(distances, steps))
        self._chance = chance
        self._outdoors = {space for space in steps if sheltered[space] < INDOORS}
        self._places = [space for space in steps if space not in (*map.cells, map.guard_start)]
        self._cells = [self._far(cell) for cell in map.cells]
        self._home = {s: sum(self._far(cell)[s] for cell in map.cells) / len(map.cells) for s in steps}

    def trip(self, errand: Errand) -> float:
        key, item = errand
        return self._home[key] + self._far(key)[item] + self._home[item]

    def _by_cell(self, errand: Errand) -> list[int]:
        key, item = errand
        return [far[key] + self._far(key)[item] + far[item] for far in self._cells]

    def _flaws(self, errand: Errand, others: Collection[Errand]) -> float:
        """In steps. The best is as long from every cell, indoors, and away from the other errands."""
        key, item = errand
        legs, trips = (self._home[key], self._far(key)[item], self._home[item]), self._by_cell(errand)
        taken = [space for other in others for space in other]
        apart = [min((self._far(space)[other] for other in taken), default=3) for space in errand]
        return (
            2 * sum(abs(steps - sum(legs)) for steps in trips) / len(trips)
            + sum(max(0, 4 - leg) for leg in legs)
            + sum(max(0, 3 - far) ** 2 / 4 for far in apart)
            + len(self._outdoors.intersection(errand))
        )

    def choose(self, wanted: int, steps: float) -> list[Errand]:
        chosen: list[Errand] = []

        def cost(pair: Errand) -> float:
            return 3 * abs(self.trip(pair) - steps) + self._flaws(pair, chosen)

        drawn = (self._chance.sample(self._places, 2) for _ in range(_PAIRS_TRIED))
        pairs = sorted(sorted({(key, item) for key, item in drawn}), key=cost)[:200]
        for _ in range(wanted):
            chosen.append(min(pairs, key=cost))
            pairs.remove(chosen[-1])
        return chosen

    def like(self, errand: Errand, others: Collection[Errand], longer: int = 0) -> Errand:
        """Another that passes the same guards, and from every cell is about `longer` steps longer."""
        key, item = errand
        keys, items = ([space for space in self._places if self._far(end)[space] <= 3] for end in errand)
        wanted = [steps + longer for steps in self._by_cell(errand)]
        rest = [other for other in others if not longer or other != errand]

        def cost(pair: Errand) -> float:
            off = sum(abs(a - b) for a, b in zip(self._by_cell(pair), wanted, strict=True))
            return off + self._far(key)[pair[0]] + self._far(item)[pair[1]] + self._flaws(pair, rest) / 2

        pairs = ((a, b) for a in keys for b in items if a != b and (a, b) not in others)
        return min(pairs, key=cost, default=errand)
