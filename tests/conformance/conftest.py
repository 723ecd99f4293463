"""Every test here runs for every registered game, with no exemptions."""

import pytest

from domain.games import GAMES
from domain.testing.playing import SIZES, playthrough


@pytest.fixture(params=GAMES)
def game(request):
    return GAMES[request.param]


@pytest.fixture(params=SIZES)
def size(request):
    return request.param


@pytest.fixture
def moments(game, size):
    return playthrough(game, size)
