"""Matches between bots, offline. A bot is handed its seat's view and nothing more, as on a server."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import Any, TypeAlias

from msgspec import ValidationError

from domain.kernel.game import AnyGame, Chance, Viewer
from domain.kernel.refusal import Refused
from domain.testing.local_table import LocalTable, Move, plain
from domain.testing.playing import MOST_STEPS, seats

# Like `Game.bot`: from the view, the viewer, the options and a source of chance to a command.
Bot: TypeAlias = Callable[[Any, Viewer, Any, Chance], Move]

_Z = NormalDist().inv_cdf(0.975)


class Stuck(Exception):
    """A game could not be played to its end."""


@dataclass(frozen=True)
class Entrant:
    role: str
    name: str
    bot: Bot


@dataclass
class Score:
    """In each game an entrant wins the share of her seats that won."""

    games: int = 0
    wins: float = 0

    @property
    def rate(self) -> float:
        return self.wins / self.games

    @property
    def error(self) -> float:
        """The way to the farther end of the 95% Wilson interval.

        It counts games, since the seats of one game are not independent.
        """
        n, rate = self.games, self.rate
        centre = (rate + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
        half = _Z * sqrt(rate * (1 - rate) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
        return abs(centre - rate) + half


@dataclass
class Tally:
    scores: defaultdict[Entrant, Score] = field(default_factory=lambda: defaultdict(Score))
    results: Counter[str] = field(default_factory=Counter)

    def add(self, table: LocalTable, seated: Mapping[int, Entrant]) -> None:
        outcome = table.table.outcome
        assert outcome is not None
        self.results[outcome.result] += 1
        for entrant, held in Counter(seated.values()).items():
            won = sum(seated[seat] == entrant for seat in set(outcome.winners))
            self.scores[entrant].games += 1
            self.scores[entrant].wins += won / held


def simulate(
    game: AnyGame, lineup: Sequence[Entrant], games: int, seed: str, options: object = None
) -> Tally:
    """`lineup` has an entrant for each seat. Those of a role move on one seat after every game."""
    tally = Tally()
    for number in range(games):
        entrants = [*_rotated(lineup, number)]
        table = LocalTable.started(
            game, *(e.role for e in entrants), seed=f"{seed}/{number}", options=options
        )
        seated = dict(zip(seats(table), entrants, strict=True))
        try:
            _play(table, seated, f"{seed}/{number}")
        except Stuck as stuck:
            raise Stuck(f"In game {number + 1}, {stuck}") from stuck
        tally.add(table, seated)
    return tally


def _rotated(lineup: Sequence[Entrant], by: int) -> Iterator[Entrant]:
    for role in dict.fromkeys(entrant.role for entrant in lineup):
        own = [entrant for entrant in lineup if entrant.role == role]
        yield from (own[(place + by) % len(own)] for place in range(len(own)))


def _play(table: LocalTable, seated: Mapping[int, Entrant], seed: str) -> None:
    chances = {seat: Random(f"{seed}/{seat}") for seat in seated}
    order = Random(seed)
    for _ in range(MOST_STEPS):
        if table.status == "finished":
            return
        if able := table.awaited or [seat for seat in seated if table.actions(seat)]:
            seat = order.choice(able)
            _move(table, seat, seated[seat], chances[seat])
        elif table.due is not None:
            table.expire()
        else:
            raise Stuck("nobody can act and no deadline is pending.")
    raise Stuck(f"there is no end after {MOST_STEPS:,} moves.")


def _move(table: LocalTable, seat: int, entrant: Entrant, chance: Chance) -> None:
    viewer = Viewer(seat, entrant.role)
    view = table.game.view(table.state, viewer, table.table.clock)
    move = entrant.bot(view, viewer, table.table.options, chance)
    fault = f"{entrant.name} in seat {seat} returned {move!r}"
    if not isinstance(move, (dict, *table.game.commands)):
        raise Stuck(f"{fault}, which is not a command of {table.game.title}.")
    try:
        # Through the wire's decoder, which holds the limits on a command's fields.
        table.send(seat, plain(move))
    except (Refused, ValidationError) as error:
        raise Stuck(f"{fault}, which was refused: {error}") from error
