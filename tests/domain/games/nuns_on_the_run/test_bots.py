import random

import pytest

from domain.games.nuns_on_the_run.bots.simulation import POLICIES, simulate
from domain.games.nuns_on_the_run.commands import Options
from tests.support.drawn_map import as_map, drawn

GAMES = 40


def guard_wins(novices, guards, options=None):
    tally = simulate(options or Options(), 3, GAMES, POLICIES[novices], POLICIES[guards], random.Random(0))
    return tally.guard_wins / GAMES


def test_each_bot_clearly_beats_random_play_on_its_side():
    even = guard_wins("bot", "bot")
    assert guard_wins("random", "bot") > even + 0.25
    assert guard_wins("bot", "random") < even - 0.25


def test_a_host_can_ask_for_bots_that_are_gentle_on_either_side():
    def gentle(view, viewer, options, chance):
        return POLICIES["bot"](view, viewer, Options(bots="gentle"), chance)

    def wins(novices, guards):
        return simulate(Options(), 3, GAMES, novices, guards, random.Random(0)).guard_wins / GAMES

    assert wins(POLICIES["bot"], gentle) < wins(gentle, POLICIES["bot"]) - 0.3


@pytest.mark.long
@pytest.mark.parametrize("count", [1, 2, 6])
def test_the_sizes_furthest_from_the_middle_are_fair(count):
    """A coarse guard against a change that upsets the balance. `vespers balance` is the measure."""
    tally = simulate(Options(), count, 200, POLICIES["bot"], POLICIES["bot"], random.Random(0))
    assert 0.4 <= tally.guard_wins / tally.games <= 0.62


def test_the_bots_play_on_any_map():
    assert guard_wins("bot", "bot", Options(map=as_map(drawn()))) < 0.5
