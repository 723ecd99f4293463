"""Bringing a map to even odds with bot games: by the wishes, the sight range and a runner's noise."""

from bisect import bisect_left
from collections import defaultdict
from itertools import combinations, cycle
from math import log, sqrt
from statistics import NormalDist

from msgspec import UNSET
from msgspec.structs import replace

from api.games.nuns_on_the_run.furnishing.floor import pitch
from api.games.nuns_on_the_run.furnishing.trials import MapBalance, Trials, balance_of
from api.games.nuns_on_the_run.furnishing.wishes import Errand, Errands, named
from domain.games.nuns_on_the_run.bots.simulation import Tally
from domain.games.nuns_on_the_run.maps.faults import faults
from domain.games.nuns_on_the_run.maps.format import MAX_SIGHT, Map
from domain.games.nuns_on_the_run.numbers import DEFAULTS, MapNumbers
from domain.games.nuns_on_the_run.terms import MOST_NOVICES

NOVICES = 4
MOST_GAMES = 3000

# How many steps the guards see against four novices. Each brings new spaces of a square grid into view.
_SIGHTS = (1, 1.42, 2, 2.24, 2.83, 3.17, 4, 4.48, 5.1, 6)
_FIRST_SIGHT = 4
# How many steps a runner's noise may carry less or further than usual.
_MOST_CARRY = 3
FIRST_TRIP = 28
# Wishes of equal length can still be far from equal, so more are tried than are kept.
_CANDIDATES = 12
_ROUND = 120
_ENOUGH_GAMES = 480
# A little under half, which leaves each of four novices about 14% to win.
_GUARD_WINS = 0.47
# How many times as often as another a wish may win.
_UNEVEN = 2.2
# With enough games, the least that a wish may win, as a share of the average.
_WEAK = 0.68


def _error(tally: Tally) -> float:
    """Above zero, the guards win too often."""
    return tally.guard_wins / tally.games - _GUARD_WINS


def _errands(map: Map) -> list[Errand]:
    return [(wish.key, wish.item) for wish in map.wishes]


def _carried(rows: tuple[MapNumbers, ...], further: int) -> tuple[MapNumbers, ...]:
    """A map's numbers, with a runner's noise carrying `further` than usual at every count of novices."""
    given = {row.novices: replace(row, run_carry=UNSET) for row in rows}
    for count, usual in enumerate(DEFAULTS if further else (), 1):
        row = given.get(count, MapNumbers(novices=count))
        given[count] = replace(row, run_carry=max(0, usual.run_carry + further))
    return tuple(row for row in given.values() if row.given())


class Tuner:
    def __init__(self, map: Map, errands: Errands, trials: Trials, *, new_wishes: bool) -> None:
        """Without `new_wishes`, the map keeps its own, and each moves only a few steps."""
        self._new_wishes = new_wishes
        self._map, self._errands, self._trials = map, errands, trials
        step = pitch(map) * 100 / DEFAULTS[NOVICES - 1].sight_percent
        self._sights = sorted({min(MAX_SIGHT, round(step * sight + 0.02, 2)) for sight in _SIGHTS})
        while len(self._sights) > 1 and faults(replace(map, sight_range=self._sights[-1])):
            del self._sights[max(1, len(self._sights) - 3) :]
        first = _FIRST_SIGHT if new_wishes else bisect_left(self._sights, map.sight_range)
        self._rung = min(first, len(self._sights) - 1)
        self._carry = self._last_way = 0
        self._sight_found = False
        self._tallies: dict[Map, Tally] = {}
        # An errand's wins, and those that an average one would have had in the same games.
        self._won: defaultdict[Errand, float] = defaultdict(float)
        self._due: defaultdict[Errand, float] = defaultdict(float)

    def _play(self, games: int, stage: str, until: float = 1) -> Tally:
        """Returns all the games so far on the map as it stands."""
        numbers = _carried(self._map.numbers or (), self._carry) or UNSET
        map = self._map = replace(self._map, sight_range=self._sights[self._rung], numbers=numbers)
        tally = self._tallies.setdefault(map, Tally())
        dealt, won = tally.dealt.copy(), tally.won.copy()
        self._trials.play(map, NOVICES, games, stage, tally, until)
        dealt, won = tally.dealt - dealt, tally.won - won
        for wish in map.wishes:
            errand = wish.key, wish.item
            self._won[errand] += won[wish.name]
            self._due[errand] += dealt[wish.name] * won.total() / dealt.total()
        return tally

    def _strength(self, errand: Errand) -> float:
        """1 for an average errand, and for one of which little is known."""
        return (self._won[errand] + 2) / (self._due[errand] + 2)

    def _climb(self, rungs: int) -> bool:
        before, self._rung = self._rung, max(0, min(len(self._sights) - 1, self._rung + rungs))
        return self._rung != before

    def _ranked(self) -> list[Errand]:
        return sorted(_errands(self._map), key=self._strength)

    def _fade(self) -> None:
        """Wishes race each other, so what one won against other rivals counts for less."""
        for record in (self._won, self._due):
            for errand in record:
                record[errand] /= 2

    def _swap(self, old: Errand, model: Errand, longer: int = 0) -> None:
        new = self._errands.like(model, _errands(self._map), longer)
        self._won[new], self._due[new] = self._won[model] / 2, self._due[model] / 2
        wishes = (
            replace(wish, key=new[0], item=new[1]) if (wish.key, wish.item) == old else wish
            for wish in self._map.wishes
        )
        self._map = replace(self._map, wishes=tuple(wishes))

    def _correct(self, error: float) -> None:
        """A rung of sight is worth up to 25 points, and a step of noise about 10. Trips come last."""
        way = -1 if error > 0 else 1
        self._sight_found |= way == -self._last_way
        again, self._last_way = way == self._last_way, way
        if abs(error) > (0.17 if self._sight_found else 0.11) and self._climb(way):
            # Among small rooms, sight does little.
            if not again or abs(error) < 0.15:
                return
        else:
            before, self._carry = self._carry, self._carry + way * max(1, round(abs(error) * 11))
            self._carry = max(-_MOST_CARRY, min(_MOST_CARRY, self._carry))
            if self._carry != before:
                return
        for errand in _errands(self._map):
            self._swap(errand, errand, 2 * way)

    def _find_trip(self) -> None:
        """Leaves the sight range room to move both ways."""
        trip: float = FIRST_TRIP
        for gain in (1, 0.8, 0.6, 0.5):
            self._map = replace(self._map, wishes=named(self._errands.choose(_CANDIDATES, trip)))
            error = _error(self._play(40, "Measuring the novices' trips", 0.22))
            self._climb(-round(error * gain * 4))
            if self._trials.spent > 0.16 or (abs(error) < 0.08 and gain < 1):
                return
            trip = max(8, min(38, round(trip - error * gain * 14)))

    def _alike(self, most: int) -> list[Errand]:
        """The most errands that win about equally often, and are not hopeless together."""
        ranked = self._ranked()

        def worth(group: list[Errand]) -> float:
            low, high = self._strength(group[0]), self._strength(group[-1])
            return min(len(group), 5) - 9 * max(0, log(high / low) - 0.35) + 2 * min(0, log(low))

        ends = combinations(range(len(ranked) + 1), 2)
        return max((ranked[a:b] for a, b in ends if 1 < b - a <= most), key=lambda g: (worth(g), len(g)))

    def _thin_wishes(self) -> None:
        for until in (0.36, 0.5):
            error = _error(self._play(160, "Trying out wishes", until))
            ranked = self._ranked()
            if len(ranked) == _CANDIDATES:
                # One that outruns all the rest hides how they compare.
                kept = [errand for errand in ranked if self._strength(errand) < 2.5][-9:]
                self._map = replace(self._map, wishes=named(kept))
                self._fade()
            self._climb(-round(error * 4))
        kept = self._alike(MOST_NOVICES)
        others = [errand for errand in self._ranked() if errand not in kept]
        self._map = replace(self._map, wishes=named([*kept, *others][:MOST_NOVICES]))
        self._copy(kept)

    def _copy(self, kept: list[Errand]) -> None:
        """Replaces each other wish by one that is like a kept one."""
        for odd, model in zip([e for e in _errands(self._map) if e not in kept], cycle(kept[::-1])):
            self._swap(odd, model)
        self._fade()

    def _even_wishes(self) -> None:
        kept = self._alike(len(self._map.wishes) - 1)
        if self._new_wishes:
            self._copy(kept)
            return
        for odd in [errand for errand in _errands(self._map) if errand not in kept]:
            self._swap(odd, odd, 2 if self._strength(odd) > self._strength(kept[0]) else -2)
        self._fade()

    def tuned(self) -> tuple[Map, MapBalance]:
        if self._new_wishes:
            self._find_trip()
            self._thin_wishes()
        tried: dict[Map, Tally] = {}
        while not tried or self._trials.spent < 1:
            tally = self._play(_ROUND, "Evening the odds")
            tried[self._map] = tally
            error, ranked = _error(tally), self._ranked()
            low, high = self._strength(ranked[0]), self._strength(ranked[-1])
            lopsided = abs(error) > 0.04 + 0.5 / sqrt(tally.games)
            uneven = high / low > _UNEVEN or (low < _WEAK and tally.games > 2 * _ROUND)
            if not lopsided and not uneven and tally.games >= _ENOUGH_GAMES:
                return self._map, balance_of(self._map, NOVICES, tally)
            # At the very end, too few games are left to judge a change by.
            if uneven and self._trials.spent < 0.9:
                self._even_wishes()
            if lopsided and self._trials.spent < 0.9:
                self._correct(error)
        best = min(tried, key=lambda map: _risk(tried[map]))
        return best, balance_of(best, NOVICES, tried[best])


def _risk(tally: Tally) -> float:
    """Roughly, the chance that more games would show the map to be lopsided, or a wish to be hopeless."""
    guards = NormalDist(tally.guard_wins / tally.games, 0.6 / sqrt(tally.games))
    wishes = [
        NormalDist((tally.won[name] + 3) / (tally.dealt[name] + 22), 0.3 / sqrt(tally.dealt[name] + 22))
        for name in tally.win_rates(str)
    ]
    return 1 - guards.cdf(0.63) + guards.cdf(0.37) + sum(wish.cdf(0.06) for wish in wishes)
