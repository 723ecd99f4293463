"""`vespers game check` passes the honest example, and fails the same game with a fault planted in it."""

import re

import pytest

from tests.support.packages import liars_dice
from tests.support.servers import vespers

DICE_FOR_NOBODY = [("game.py", "PUBLIC, only", "NOBODY, PUBLIC"), ("game.py", "only(seat)", "NOBODY")]
EVERY_CUP_SHOWN = ("game.py", "state.cups.get(viewer.seat, ())", "sum(state.cups.values(), ())")
NO_VARIATION = ("variations.py", '[OwnDice("cup", reveals={"liars.called"})]', "[]")

HIDDEN_DICE = "test_a_view_shows_no_hidden_die_or_card"
DECLARED = "test_a_game_with_secrets_says_how_to_vary_them"
TWINS = "test_twins_look_the_same_to_everyone_else"
RECORD = "test_the_record_of_a_played_game_verifies"


def failures(env, *tests):
    result = vespers("game", "check", "liars-dice", "-k", " or ".join(tests), env=env)
    assert result.returncode == 1, result.stdout + result.stderr
    return set(re.findall(r"^FAILED \S*::(\w+)", result.stdout, re.MULTILINE))


def test_an_honest_game_with_short_lived_secrets_passes(tmp_path):
    result = vespers("game", "check", "liars-dice", "-W", "error", env=liars_dice(tmp_path))
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_leaking_game_fails(tmp_path):
    """It keeps its dice in events for nobody, shows every cup to everyone and declares no variation."""
    env = liars_dice(tmp_path, *DICE_FOR_NOBODY, EVERY_CUP_SHOWN, NO_VARIATION)
    assert failures(env, HIDDEN_DICE, DECLARED) == {HIDDEN_DICE, DECLARED}


def test_a_schema_name_that_vespers_uses_is_named(tmp_path):
    env = liars_dice(tmp_path, ("game.py", "    title =", '    schema_prefix = "Table"\n    title ='))
    result = vespers("game", "check", "liars-dice", env=env)
    assert result.returncode == 1 and "would both be published as TableView" in result.stderr


@pytest.mark.long
@pytest.mark.parametrize(
    ("edit", "test"),
    [
        # The twins part at the first call, so only going back to later rolls finds this.
        ((*EVERY_CUP_SHOWN[:2], f"{EVERY_CUP_SHOWN[2]} if state.round > 2 else ()"), HIDDEN_DICE),
        (("game.py", "only(seat)", "PUBLIC"), TWINS),
        (("variations.py", '"cup"', '"mug"'), TWINS),
        (("game.py", "RoundBegan(play.state.round + 1,", "RoundBegan(__import__('time').time_ns(),"), RECORD),
    ],
    ids=["a leak in later rounds", "a secret told to all", "a variation that varies nothing", "impure rules"],
)
def test_a_planted_fault_fails(tmp_path, edit, test):
    assert failures(liars_dice(tmp_path, edit), test) == {test}
