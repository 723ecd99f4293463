"""Plays any game through its offered actions alone."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from typing import TypeAlias, TypeVar

from domain.kernel.actions import Action
from domain.kernel.game import AnyGame, Role
from domain.table import commands as c
from domain.testing.local_table import HOST, LocalTable

T = TypeVar("T")
Step: TypeAlias = Callable[[LocalTable, Random], None]

MOST_STEPS = 5000
TURN_SECONDS = 60
SIZES = ("fewest", "some", "most")


def seatings(game: AnyGame) -> dict[str, tuple[str, ...]]:
    """The smallest table, one with two of every role that allows it, and the largest."""

    def seated(count: Callable[[Role], int]) -> tuple[str, ...]:
        return tuple(role.id for role in game.roles for _ in range(count(role)))

    return {
        "fewest": seated(lambda role: role.fewest),
        "some": seated(lambda role: nearest(role, 2)),
        "most": seated(lambda role: role.most),
    }


def nearest(role: Role, wanted: int) -> int:
    """As near to `wanted` seats as the role allows."""
    return min(role.most, max(role.fewest, wanted))


def seats(table: LocalTable) -> list[int]:
    return list(table.roster.by_number)


def viewers(table: LocalTable) -> list[int | None]:
    return [None, *seats(table)]


def random_move(table: LocalTable, chance: Random) -> None:
    """Any offered action of any seat, a whisper, or a deadline."""
    luck = chance.random()
    if table.status == "paused":
        table.send(HOST, c.Resume())
    elif luck < 0.05 and table.due is not None:
        table.expire()
    elif luck > 0.98:
        table.send(chance.choice(seats(table)), c.Say("Psst.", chance.choice(seats(table))))
    else:
        table.advance(0.25)
        if table.status == "playing":
            _act(table, chance, seats(table), chance.choice)


def first_move(table: LocalTable, chance: Random) -> None:
    _act(table, chance, table.awaited or seats(table), lambda actions: actions[0])


def _act(table: LocalTable, chance: Random, among: list[int], pick: Callable[[list[Action]], Action]) -> None:
    for seat in chance.sample(among, len(among)):
        if actions := table.actions(seat):
            table.send(seat, pick(actions).command)
            return
    assert table.due is not None, "Nobody can act and no deadline is pending."
    table.expire()


def play_out(table: LocalTable, move: Step, seed: int | str) -> Iterator[LocalTable]:
    """Yields the table after each step, until the game has finished."""
    chance = Random(seed)
    for _ in range(MOST_STEPS):
        if table.status == "finished":
            return
        move(table, chance)
        yield table
    raise AssertionError(f"The game has not ended after {MOST_STEPS} steps.")


@cache
def playthrough(game: AnyGame, size: str, seed: int = 0) -> list[LocalTable]:
    """Every moment of one random, timed game, from the full lobby to the end. Fork one before acting."""
    table = LocalTable(game, *seatings(game)[size], seed=seed, turn_seconds=TURN_SECONDS)
    moments = [table.fork()]
    table.start()
    return [*moments, table.fork(), *(step.fork() for step in play_out(table, random_move, seed))]


def spread(moments: Sequence[T], count: int) -> list[T]:
    """About `count` of them, the first two and the last included."""
    return [*moments[:2], *moments[2 : -1 : 1 + len(moments) // count], *moments[2:][-1:]]
