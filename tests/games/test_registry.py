"""Games are found through entry points, and a bad package costs only its own game."""

import json
import subprocess
import sys

import pytest

from tests.support.packages import declare, liars_dice
from tests.support.servers import ROOT, clean_env, vespers

OWN = ["run-nun-run", "nuns-on-the-run", "cain"]
ID = 'id = "liars-dice"'


def listed(env):
    result = vespers("game", "list", env=env)
    assert result.returncode == 0, result.stderr
    return [line.split()[0] for line in result.stdout.splitlines()], result.stderr.splitlines()


def test_an_installed_game_follows_our_own_and_its_schemas_have_its_prefix(tmp_path):
    env = liars_dice(tmp_path)
    assert listed(env) == ([*OWN, "liars-dice"], [])
    schemas = json.loads(vespers("openapi", env=env).stdout)["components"]["schemas"]
    assert {"LiarsDiceView", "LiarsDiceOptions", "LiarsDiceNewTable", "LiarsBidCommand"} <= schemas.keys()


@pytest.mark.parametrize(
    ("edit", "name", "why"),
    [
        (("game.py", "from liars_dice.state", "from gone"), "liars-dice", "No module named 'gone'"),
        (("__init__.py", "LiarsDice()", "exit('two\\nlines')"), "liars-dice", "SystemExit: two lines"),
        (("__init__.py", "LiarsDice()", "LiarsDice"), "liars-dice", "is not an instance of Game"),
        (("game.py", "def awaited", "def waiting"), "liars-dice", "abstract method"),
        (("game.py", "title =", "name ="), "liars-dice", "its Game has no title"),
        (("game.py", ID, ID), "dice", "named after its id, liars-dice"),
        (("game.py", ID, 'id = "Liars/Dice"'), "dice", "its id must be"),
        (("messages.py", ', tag="liars.call")', ")"), "liars-dice", "Call needs a tag"),
        (("messages.py", '"liars.call"', '"liars.bid"'), "liars-dice", "unique `tag`"),
        (("game.py", ID, 'id = "cain"'), "cain", "shares the id cain with CAIN"),
        (("messages.py", "liars.bid", "rnr.bid"), "liars-dice", "shares the tags rnr.* with Run, Nun, Run!"),
        (("messages.py", "liars.bid", "table.bid"), "liars-dice", "shares the tags table.* with Vespers"),
        (("game.py", ID, f'{ID}; schema_prefix = "Notr"'), "liars-dice", "shares the schema prefix Notr"),
    ],
)
def test_a_broken_or_clashing_package_gets_one_line(tmp_path, edit, name, why):
    games, (line,) = listed(liars_dice(tmp_path, edit, name=name))
    assert games == OWN
    assert line.startswith(f"The game {name} of the package liars-dice is left out: ") and why in line


def test_checking_a_broken_or_unknown_game_says_why(tmp_path):
    env = declare(tmp_path, "chess", "chess = nowhere:GAME")
    broken, unknown = vespers("game", "check", "chess", env=env), vespers("game", "check", "go", env=env)
    assert (broken.returncode, broken.stderr.count("No module named 'nowhere'")) == (1, 1)
    assert unknown.returncode == 2 and "No game go is installed. There are run-nun-run, " in unknown.stderr


def test_a_change_to_an_installed_game_voids_the_snapshots(tmp_path):
    def digest(env):
        code = "from services.streams.snapshots import code_digest; print(code_digest())"
        return subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT)

    first, again = digest(liars_dice(tmp_path / "a")), digest(liars_dice(tmp_path / "b"))
    changed = digest(liars_dice(tmp_path / "c", ("state.py", "[1:]", "[2:]")))
    assert first == again
    assert len({first, changed, digest(clean_env())}) == 3
