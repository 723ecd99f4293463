import re
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from api.cli import main
from domain.testing.simulation import Score
from tests.support.packages import EXAMPLE, liars_dice
from tests.support.servers import ROOT, VESPERS

BOTS = """
from domain.games.run_nun_run import GAME
from domain.games.run_nun_run.view import View

def first(view, viewer, options, chance):
    assert type(view) is View
    return GAME.actions(view, viewer, options)[0].command

def forgetful(view, viewer, options, chance):
    pass

def hasty(view, viewer, options, chance):
    return {"type": "rnr.accept"}
"""


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    (tmp_path / "own_bots.py").write_text(BOTS)
    monkeypatch.syspath_prepend(tmp_path)
    return lambda line: CliRunner().invoke(main, ["game", "simulate", "--games", "5", *shlex.split(line)])


def test_the_guides_match_gives_the_table_that_it_shows(tmp_path):
    guide = (ROOT / "docs/adding-a-game.md").read_text()
    line, shown = re.search(r"\$ vespers (game simulate .*?)\n(.*?)```", guide, re.DOTALL).groups()
    env = liars_dice(tmp_path)
    # Without -P, Python itself would make the folder's bots importable.
    argv = [VESPERS[0], "-P", *VESPERS[1:], *line.split()]
    assert subprocess.check_output(argv, env=env, cwd=EXAMPLE, text=True) == shown


def test_the_error_reaches_the_farther_end_of_the_wilson_interval():
    assert Score(100, 50).error == pytest.approx(0.5 - 0.4038, abs=1e-4)
    assert [Score(10, 0).error, Score(10, 10).error] == pytest.approx([0.2775] * 2, abs=1e-4)


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("run-nun-run --bot nun=own_bots:first --seats nun=3", "| nun | own_bots:first | 3 |"),
        ("nuns-on-the-run --seats guard=1", "| guard | built-in | 1 |"),
        ("cain", "| admin | built-in | 1 |"),
    ],
)
def test_every_game_can_be_simulated_and_the_same_seed_gives_the_same_rates(simulate, line, row):
    result = simulate(line)
    assert result.exit_code == 0 and row in result.output, result.output
    assert simulate(line).output == result.output


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ("--bot monk=own_bots:first", "It must be nun= and then a value"),
        ("--bot nun=own_bots:last", "own_bots:last cannot be loaded"),
        ("--bot nun=own_bots", "own_bots is not a function"),
        ("--bot nun=own_bots:forgetful", "returned None, which is not a command"),
        ("--bot nun=own_bots:hasty", "which was refused: You have no open roll"),
        ("--seats nun=9", "nun takes 1 to 8 seats"),
        ("--seats nun=1 --bot nun=own_bots:first --bot nun=built-in", "nun has 1 seat for 2 bots"),
        ("--options '{\"speed\": 1}'", "unknown field `speed`"),
    ],
)
def test_a_mistake_is_named(simulate, options, says):
    result = simulate(f"run-nun-run {options}")
    assert result.exit_code in (1, 2) and says in result.output, result.output
