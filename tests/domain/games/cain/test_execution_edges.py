"""Counters at the edges of a fight, and putting right a slip on the execution tag."""

import pytest

from domain.testing.local_table import refused
from tests.domain.games.cain.given import ADMIN, execution, given


def test_a_parting_blow_can_be_countered():
    hunt = execution(palace=False)
    hunt.rule("reveal", secret="answer-1")
    hunt.rule("slash", tag="execution", count=3)
    hunt.strike([6, 6, 1])
    assert hunt.state.anomaly.presence == "retreated"
    assert "counter" in hunt.actions(ADMIN, "cain.react")[0].warning
    hunt.send(3, hunt.actions(3, "cain.counter")[0].command, [2])
    hunt.rule("react", kind="attack")
    assert (hunt.sheet().stress, hunt.state.anomaly.slashes) == (3, 4)


def test_a_trauma_counters_nothing_in_a_lesser_conflict():
    hunt = given(scene="conflict")
    hunt.rule("reveal", secret="answer-1")
    hunt.roll([4, 4, 1])
    assert hunt.actions(ADMIN, "cain.react")[0].warning is None
    with refused("not-confronted"):
        hunt.do(3, "counter", trauma=1)


def test_a_counter_softens_the_reaction_and_no_other_threat():
    hunt = execution()
    hunt.rule("reveal", secret="answer-1")
    hunt.strike([4, 4, 2])
    hunt.do(3, "counter", [3], trauma=1)
    hunt.rule("consequence", kind="threat", amount=3)
    hunt.rule("react", kind="threat")
    hunt.rule("resolve_threat", threat=1)
    assert hunt.sheet().stress == 3
    hunt.rule("resolve_threat", threat=2)
    assert hunt.sheet().stress == 5


@pytest.mark.parametrize("cat_public", [False, True])
def test_correcting_the_tag_takes_back_a_defeat_and_the_fight_goes_on(cat_public):
    hunt = given(scene="execution", palace=True, turn_seconds=60)
    if cat_public:
        hunt.rule("reveal", secret="cat")
    hunt.rule("fill_execution")
    hunt.advance(600)
    hunt.set_clock("execution", 2)
    assert (hunt.seen().anomaly.presence, hunt.awaited) == ("confronted", [2, 3])
    assert hunt.due == hunt.now + 60_000
    hunt.strike([6, 6, 5])
    assert hunt.seen().anomaly.execution.slashes == 4


def test_a_defeat_taken_back_in_a_later_scene_leaves_the_anomaly_at_large():
    hunt = execution()
    hunt.rule("slash", tag="execution", count=9)
    hunt.rule("scene", kind="exfiltration")
    hunt.set_clock("execution", 9)
    assert hunt.seen().endings == ["executed", "failed"]
    hunt.set_clock("execution", 8)
    assert (hunt.seen().anomaly.presence, hunt.seen().endings) == ("at_large", ["failed"])


def test_slashes_taken_back_do_not_count_toward_a_retreat():
    hunt = execution(palace=False)
    hunt.rule("slash", tag="execution", count=3)
    hunt.set_clock("execution", 1)
    hunt.rule("slash", tag="execution", count=2)
    assert hunt.state.anomaly.presence == "confronted"
    hunt.rule("slash", tag="execution")
    assert (hunt.state.anomaly.presence, hunt.state.anomaly.slashes) == ("retreated", 4)
