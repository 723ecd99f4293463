from domain.games import GAMES
from domain.testing.conformance import Conformance
from domain.testing.twins import WANTED_MOMENTS


class TestOurGames(Conformance):
    games = tuple(GAMES)
    fewest_moments = WANTED_MOMENTS
