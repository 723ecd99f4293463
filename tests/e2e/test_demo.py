import subprocess
import sys

import pytest
from click.testing import CliRunner

from api.cli import main
from api.cli.terminal import heading, say
from domain.games import GAMES
from tests.support.servers import clean_env


def demo(*arguments):
    return CliRunner().invoke(main, ["demo", *arguments], catch_exceptions=False)


@pytest.mark.long
def test_the_demo_starts_its_own_server_and_ends_with_the_crime():
    run = subprocess.run(
        [sys.executable, "-m", "api.cli", "demo"],
        env=clean_env(),
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert run.returncode == 0, run.stderr
    chase, crime = run.stdout.split("The crime: what have they done?")
    assert "Round 1" in chase and "against HEAT 6" in " ".join(chase.split())
    assert "1. " in crime and "confesses" in crime


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_a_demo(server, game):
    run = demo(game, "--url", server.url, "--seed", "vespers")
    assert run.exit_code == 0, run.output
    assert GAMES[game].title in run.output
    assert len(run.output.splitlines()) > 15


def test_the_same_seed_tells_the_same_story(server):
    first, again, other = (demo("--url", server.url, "--seed", seed).output for seed in ("a", "a", "b"))
    assert first == again != other


def test_a_refusal_is_one_line(server):
    run = demo("--url", f"{server.url}/elsewhere")
    assert run.exit_code == 1
    assert "404" in run.output and len(run.output.splitlines()) == 1


def test_an_address_that_is_no_url_is_one_line():
    run = demo("--url", "vespers")
    assert run.exit_code == 1
    assert run.output.startswith("Error: Cannot reach vespers") and len(run.output.splitlines()) == 1


def test_an_unknown_game_is_told_the_known_ones():
    run = demo("chess")
    assert run.exit_code == 2 and "run-nun-run" in run.output


@pytest.mark.parametrize("write", [say, heading])
def test_control_characters_do_not_reach_the_terminal(capsys, write):
    write("Sœur\x1b]0;title\x07\r\x9b2J\u202e\x08 修道女 👩‍🦳")
    assert capsys.readouterr().out.split() == ["Sœur", "]0;title", "2J", "修道女", "👩‍🦳"]
