"""Bot games on a map, within a budget of processor time."""

from collections.abc import Callable
from random import Random
from time import process_time
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.bots.simulation import POLICIES, Tally, play_game
from domain.games.nuns_on_the_run.commands import Options
from domain.games.nuns_on_the_run.maps.board import board_of
from domain.games.nuns_on_the_run.maps.format import Map

# Told what is being done, and how much of the whole is done, from 0 to 1.
Report: TypeAlias = Callable[[str, float], None]

# Starting the process and checking the result take a little more, and the whole stays under 30.
CPU_SECONDS = 25


class WishBalance(Struct, frozen=True):
    name: str
    wins: Annotated[float, Meta(description="The share of its holders who won, from 0 to 1.")]


class MapBalance(Struct, frozen=True):
    """How games between bots went."""

    novices: int
    games: int
    guard_wins: Annotated[float, Meta(description="The share of the games, from 0 to 1.")]
    wishes: list[WishBalance]


def balance_of(map: Map, novices: int, tally: Tally) -> MapBalance:
    rates = tally.win_rates(str)
    wishes = [WishBalance(wish.name, round(rates[wish.name], 3)) for wish in map.wishes if wish.name in rates]
    return MapBalance(novices, tally.games, round(tally.guard_wins / tally.games, 3), wishes)


class Trials:
    def __init__(self, most_games: int, chance: Random, report: Report) -> None:
        self._began, self._played, self._most_games = process_time(), 0, most_games
        self._chance, self._report = chance, report
        self._map: Map | None = None

    @property
    def spent(self) -> float:
        """The share of the budget, in games or in time, whichever runs out first."""
        return max(self._played / self._most_games, (process_time() - self._began) / CPU_SECONDS)

    def play(self, map: Map, novices: int, games: int, stage: str, tally: Tally, until: float = 1) -> Tally:
        """Adds to `tally`. Stops early, after one game at least, if `until` of the budget is spent."""
        if map != self._map:
            # What the bots worked out for earlier versions would come to hundreds of megabytes.
            board_of.cache_clear()
        self._map, options, bot = map, Options(map=map), POLICIES["bot"]
        for _ in range(games):
            tally.add(play_game(options, novices, bot, bot, self._chance))
            self._played += 1
            self._report(stage, min(1, self.spent))
            if self.spent >= until:
                break
        return tally
