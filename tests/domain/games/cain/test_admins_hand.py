"""What the Admin can rule by hand, and what the books refuse."""

import pytest

from domain.testing.local_table import refused, types
from tests.domain.games.cain.given import ADMIN, execution, given

LOOK = {"intent": "Look", "skill": "force"}
WHY = {"reason": "Because"}


@pytest.mark.parametrize(
    ("scene", "who", "command", "fields", "code"),
    [
        ("briefing", 2, "rest", {}, "no-rest"),
        ("conflict", 2, "rest", {}, "no-rest"),
        ("briefing", ADMIN, "slash", {"tag": "tension"}, "tension-holds"),
        ("conflict", ADMIN, "slash", {"tag": "tension"}, "tension-holds"),
        ("conflict", 2, "defend", {"ally": 2}, "no-ally"),
        ("conflict", 2, "declare", LOOK | {"tag": "execution"}, "not-confronted"),
        ("execution", 2, "declare", LOOK | {"tag": "execution", "move": "setup"}, "setup-only"),
        ("investigation", 2, "declare", LOOK | {"move": "flee"}, "no-conflict"),
        ("investigation", 2, "defend", {"ally": 3}, "no-conflict"),
        ("investigation", 2, "tell_trauma", {"trauma": 1}, "not-confronted"),
        ("investigation", 2, "writing", {}, "hunt-begun"),
        ("investigation", 2, "advance", {"advance": {"kind": "scrip"}}, "in-session"),
        ("investigation", ADMIN, "tension_move", {}, "no-tension-move"),
        ("investigation", ADMIN, "clear_tag", {"tag": "pressure"}, "lasting-clock"),
        ("investigation", ADMIN, "correct_cat", WHY | {"cat": 2}, "cat-secret"),
        ("investigation", ADMIN, "correct", WHY | {"seat": 2, "track": "pathos", "value": 4}, "out-of-range"),
        ("investigation", ADMIN, "end_hunt", {"ending": "failed"}, "not-exfiltrated"),
        ("exfiltration", ADMIN, "end_hunt", {"ending": "failed", "bodies": 1}, "too-many-bodies"),
    ],
)
def test_a_command_out_of_place_is_refused(scene, who, command, fields, code):
    hunt = given(scene=scene)
    with refused(code):
        hunt.send(who, {"type": f"cain.{command}", **fields})


def test_a_roll_waits_for_its_judgement_and_a_pool_never_falls_below_nothing():
    hunt = given()
    hunt.declare()
    with refused("not-judged"):
        hunt.do(2, "roll")
    assert [hunt.judged(penalty=penalty).pool.dice for penalty in (1, 5)] == [1, 0]


def test_a_separated_executioner_neither_helps_nor_is_helped_until_that_is_lifted():
    hunt = given()
    hunt.impose("separated", 3)
    with refused("separated"):
        hunt.declare(team=[3])
    hunt.declare()
    with refused("separated"):
        hunt.do(3, "aid")
    hunt.rule("lift", seat=3, name="separated", **WHY)
    hunt.do(3, "aid")
    assert hunt.seen().rolls[0].pool.dice == 3


def test_an_affliction_gives_pathos_and_xp_and_outlasts_the_session():
    hunt = given()
    hunt.impose("affliction", name="Ringing ears")
    assert hunt.sheet().pathos == 1
    hunt.rule("end_session")
    assert (hunt.sheet().xp, hunt.sheet().afflictions) == (2, ("Ringing ears",))


def test_a_rest_die_comes_off_one_hook():
    hunt = given(1)
    for name in ("Debt", "Debt", "Debt", "Debt", "Fire", "Fire"):
        hunt.impose("hook", name=name)
    hunt.do(2, "rest", [2, 1])
    hunt.do(2, "recover", on="hook", hook="Debt")
    assert [hook.slashes for hook in hunt.sheet().hooks] == [1, 1]


def test_an_injury_on_the_brink_kills_and_out_of_time_she_defies_and_resists():
    hunt = given(turn_seconds=60)
    hunt.set(injuries=3)
    hunt.impose("injury")
    assert hunt.sheet().dying
    hunt.advance(120)
    one = hunt.sheet()
    assert (one.fate, one.injuries, one.marks, one.strain_cap, hunt.sheet(3).pathos) == ("alive", 2, 1, 8, 1)


def test_a_roll_draws_one_reaction_and_its_threat_misses_whoever_has_fled():
    hunt = given(scene="conflict")
    hunt.roll([4, 4, 5], move="flee")
    hunt.rule("react", kind="threat", targets=[2, 3])
    with refused("no-reaction"):
        hunt.rule("react", kind="attack")
    hunt.rule("resolve_threat", threat=1)
    assert [one.stress for one in hunt.state.executioners] == [0, 3]


def test_a_lower_cat_shortens_the_tag_and_can_fill_it():
    hunt = execution(cat=3)
    hunt.rule("slash", tag="execution", count=10)
    hunt.rule("correct_cat", cat=1, **WHY)
    anomaly = hunt.seen().anomaly
    assert (anomaly.presence, anomaly.execution.slashes, anomaly.execution.length) == ("defeated", 9, 9)


def test_a_tag_corrected_to_full_resolves_and_loses_its_timer():
    hunt = given()
    hunt.rule("set_tag", name="Fuse", length=4, every_seconds=5)
    events = hunt.rule("correct_clock", tag="tag-1", slashes=2, length=2, **WHY)
    assert (types(events)[-1], hunt.due) == ("cain.tag_filled", None)


def test_a_forgotten_timer_on_a_secret_execution_tag_stops_where_any_cat_would_have_filled_it():
    hunt = given(scene="execution", palace=True)
    hunt.rule("set_timer", tag="execution", every_seconds=1)
    hunt.advance(100)
    assert (hunt.seen().anomaly.execution.slashes, hunt.due) == (8 + 7, None)


def test_tags_hooks_and_afflictions_stop_at_their_limits():
    hunt = given()
    for number in range(12):
        hunt.impose("hook", name=f"Hook {number}")
        hunt.impose("affliction", name=f"Ailment {number}")
    for kind in ("hook", "affliction"):
        with refused(f"too-many-{kind}s"):
            hunt.impose(kind, name="One more")
    for hidden in (True, False):
        for _ in range(40):
            hunt.rule("set_tag", name="Fuse", length=1, hidden=hidden)
        with refused("too-many-tags"):
            hunt.rule("set_tag", name="Fuse", length=1, hidden=hidden)
