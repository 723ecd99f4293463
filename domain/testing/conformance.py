"""The conformance kit: what every game must pass. It needs the extra `vespers[testing]`.

`vespers game check ID` runs it. To run it among your own pytest tests, write:

    class TestConformance(Conformance):
        games = ("your-game",)
"""

from collections.abc import Iterable

import pytest

from domain.games import GAMES
from domain.kernel.game import AnyGame
from domain.testing.checks.absence import AbsenceChecks
from domain.testing.checks.play import PlayChecks
from domain.testing.checks.secrets import SecretChecks
from domain.testing.checks.storage import StorageChecks
from domain.testing.checks.types import TypeChecks
from domain.testing.checks.undo import UndoChecks
from domain.testing.local_table import LocalTable
from domain.testing.playing import SIZES, playthrough
from domain.testing.variation import variations


class Conformance(TypeChecks, PlayChecks, AbsenceChecks, StorageChecks, SecretChecks, UndoChecks):
    """Every version of the rules is checked, unless it has been withdrawn."""

    games: Iterable[str]

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        games = {
            id if game is GAMES[id] else f"{id}-v{version}": game
            for id in self.games
            for version, game in GAMES[id].versions.items()
            if game.replaced_by is None
        }
        if "variation" in metafunc.fixturenames:
            cases = [
                pytest.param(g, v, id=f"{name}-{v.name}") for name, g in games.items() for v in variations(g)
            ]
            metafunc.parametrize(("game", "variation"), cases)
        elif "game" in metafunc.fixturenames:
            metafunc.parametrize("game", games.values(), ids=games)
        if "size" in metafunc.fixturenames:
            metafunc.parametrize("size", SIZES)

    @pytest.fixture
    def moments(self, game: AnyGame, size: str) -> list[LocalTable]:
        return playthrough(game, size)
