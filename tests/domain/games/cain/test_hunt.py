import pytest

from domain.table import commands as c
from domain.testing.local_table import refused, types
from tests.domain.games.cain.given import ADMIN, execution, given


def test_a_risk_of_one_sets_off_the_whole_chain_in_one_command():
    hunt = given()
    hunt.rule("reveal", secret="cat")
    hunt.set_clock("tension", 2)
    for _ in range(3):
        hunt.impose("hook", 3, name="Debt")
    hunt.roll([4, 4, 1], judge={"risky": True})
    seen = hunt.seen()
    assert (seen.tension.slashes, seen.pressure.slashes, seen.anomaly.execution.length) == (0, 1, 10)
    assert (hunt.sheet(3).hooks[0].slashes, hunt.sheet(3).pathos) == (3, 1)
    assert "tension_move" in [wait.question for wait in seen.waiting]
    hunt.roll([4, 4, 1], judge={"risky": True})
    assert hunt.state.tension == 0, "A risk die raises tension once a scene."


@pytest.mark.parametrize(
    ("scene", "short", "tension"),
    [("briefing", False, 0), ("conflict", False, 0), ("investigation", False, 1), ("investigation", True, 0)],
)
def test_tension_rises_when_a_scene_ends(scene, short, tension):
    hunt = given(scene=scene)
    hunt.rule("scene", short=short)
    assert hunt.state.tension == tension


def test_full_pressure_raises_the_cat_once():
    hunt = execution(cat=2)
    hunt.rule("slash", tag="pressure", count=9)
    hunt.set_clock("pressure", 5)
    hunt.rule("slash", tag="pressure")
    assert (hunt.seen().anomaly.cat, hunt.seen().anomaly.execution.length) == (3, 8 + 6 + 3)


def test_each_acts_once_a_round_and_the_round_waits_for_reactions():
    hunt = given(scene="conflict")
    hunt.do(3, "pass")
    with refused("already-acted"):
        hunt.declare(3)
    hunt.roll([4, 4, 5])
    assert (hunt.state.scene.round, hunt.awaited) == (1, [ADMIN])
    hunt.rule("settle")
    assert (hunt.state.scene.round, hunt.awaited) == (2, [2, 3])


@pytest.mark.parametrize(
    ("risk", "attack", "length", "threat"),
    [(1, 5, 6, (0, 1)), (3, 3, 4, (5, 0)), (4, 2, 4, (3, 0)), (5, 2, 2, (3, 0))],
)
def test_the_risk_die_sets_the_reaction(risk, attack, length, threat):
    hunt = given(scene="conflict")
    hunt.roll([4, 4, risk])
    attacked, split, complicated = hunt.fork(), hunt.fork(), hunt.fork()
    attacked.rule("react", kind="attack")
    split.rule("react", kind="attack", targets=[2, 3])
    complicated.rule("react", kind="complication")
    assert (attacked.sheet().stress, complicated.state.tags[0].length) == (attack, length)
    assert (split.sheet(2).stress, split.sheet(3).stress) == (attack - attack // 2, attack // 2)
    hunt.rule("react", kind="threat")
    hunt.do(3, "pass"), hunt.do(3, "pass")
    stopped = hunt.fork()
    stopped.roll([4, 4, 5], threat=1)
    hunt.do(2, "pass")
    assert (hunt.sheet().stress, hunt.sheet().injuries) == threat
    assert stopped.state.threats == ()


@pytest.mark.parametrize(("die", "stress"), [(3, [2, 1, 0]), (5, [2, 0, 0]), (6, [1, 0, 0])])
def test_a_defender_spares_her_ally_and_defenders_do_not_stack(die, stress):
    hunt = given(3, "conflict")
    hunt.do(3, "defend", ally=2)
    with refused("already-defended"):
        hunt.do(4, "defend", ally=2)
    hunt.roll([4, 4, 2])
    hunt.rule("react", [die], kind="attack")
    assert [one.stress for one in hunt.state.executioners] == stress


def test_a_helper_draws_no_risk_die_and_one_who_flees_is_out():
    hunt = given(scene="conflict")
    assert not hunt.declare(3, move="setup", ally=2).proposal.risky
    hunt.do(3, "back_out"), hunt.do(3, "pass")
    hunt.roll([4, 4, 5], move="flee")
    hunt.rule("settle")
    assert hunt.awaited == [3]


def test_outside_its_palace_it_retreats_after_four_and_heals_once():
    hunt = execution(palace=False)
    hunt.rule("slash", tag="execution", count=3)
    assert "cain.anomaly_retreated" in types(hunt.strike([6, 6, 5]))
    assert hunt.state.anomaly.slashes == 4
    hunt.rule("slash", [3], tag="pressure")
    hunt.rule("scene", kind="execution")
    assert hunt.state.anomaly.slashes == 1


def test_a_full_tag_outside_the_palace_does_not_kill_and_heals_two_dice():
    hunt = execution(palace=False)
    hunt.set_clock("execution", 8)
    hunt.strike([6, 6, 5])
    hunt.rule("scene", [2, 3], kind="execution", palace=True)
    assert (hunt.state.anomaly.presence, hunt.state.anomaly.slashes) == ("confronted", 4)


def test_a_trauma_counters_once_and_never_gives_the_last_slash():
    hunt = execution()
    hunt.set_clock("execution", 7)
    hunt.strike([1, 1, 1])
    with refused("trauma-unknown"):
        hunt.do(3, "counter", trauma=1)
    hunt.rule("reveal", secret="answer-1")
    hunt.do(3, "counter", [3], trauma=1)
    hunt.rule("react", kind="attack")
    assert (hunt.sheet().stress, hunt.state.anomaly.slashes) == (2, 8)
    hunt.strike([1, 1, 4], 3)
    with refused("trauma-used"):
        hunt.do(3, "counter", trauma=1)


@pytest.mark.parametrize(("ending", "scrip"), [("executed", 6), ("spared", 4), ("failed", 0)])
def test_the_three_endings_pay_the_survivors(ending, scrip):
    hunt = execution()
    hunt.rule("set_tag", name="Fuse", length=9, every_seconds=5, between_sessions=True, hidden=True)
    hunt.rule("correct_fate", seat=3, fate="dead", reason="Given")
    hunt.set(strain=5)
    hunt.rule("slash", tag="execution", count=9)
    hunt.rule("reveal", secret="answer-3")
    hunt.do(2, "tell_trauma", trauma=3)
    hunt.rule("scene", kind="exfiltration")
    hunt.rule("end_hunt", ending=ending, bodies=1)
    one, outcome = hunt.sheet(), hunt.view().outcome
    assert (one.scrip, one.xp, one.strain, one.cat, hunt.sheet(3).cat) == (scrip, 2, 3, 2, 1)
    assert (outcome.result, outcome.winners) == (ending, () if ending == "failed" else (2,))
    assert hunt.due is None and hunt.seen(ADMIN).tags[0].timer is None


def test_an_ending_must_be_earned_and_pay_waits_for_an_overflow():
    hunt = given(scene="exfiltration")
    with refused("not-defeated"):
        hunt.rule("end_hunt", ending="executed")
    with refused("no-trauma-told"):
        hunt.rule("end_hunt", ending="spared")
    hunt.set(strain=10)
    hunt.rule("end_hunt", ending="failed")
    assert (hunt.status, hunt.awaited) == ("playing", [2])
    hunt.do(2, "face_overflow", resist=False)
    assert (hunt.status, hunt.sheet(2).cat, hunt.sheet(3).scrip) == ("finished", 1, 0)


def test_timers_run_side_by_side_and_a_late_tick_does_not_drift():
    hunt = given()
    began = hunt.now
    hunt.rule("set_tag", name="Bomb", length=3, every_seconds=10)
    hunt.rule("set_timer", tag="pressure", every_seconds=25)
    hunt.now += 13_000
    hunt.expire()
    assert hunt.due == began + 20_000
    assert types(hunt.advance(3600)).count("cain.tag_filled") == 1
    assert (hunt.state.out_of_control, hunt.due, hunt.status) == (True, None, "playing")


def test_a_timer_keeps_its_remaining_time_through_a_pause_a_conflict_and_a_break():
    hunt = given()
    hunt.rule("set_timer", tag="tension", every_seconds=10)
    for hold, release in [
        (("timer", {"tag": "tension", "do": "pause"}), ("timer", {"tag": "tension", "do": "resume"})),
        (("scene", {"kind": "conflict", "short": True}), ("scene", {})),
        (("end_session", {}), ("begin_session", {})),
    ]:
        hunt.advance(2)
        hunt.rule(hold[0], **hold[1])
        assert hunt.advance(99) == [] and hunt.seen().tension.next_tick is None
        hunt.rule(release[0], **release[1])
    assert hunt.due == hunt.now + 4000
    hunt.rule("timer", tag="tension", do="stop")
    assert hunt.due is None


def test_a_timer_for_play_by_post_ticks_between_sessions():
    hunt = given()
    hunt.rule("set_timer", tag="tension", every_seconds=86400, between_sessions=True)
    hunt.rule("end_session")
    hunt.advance(3 * 86400)
    assert hunt.state.pressure == 1


def test_an_outage_moves_a_hidden_timer_and_tells_only_the_admin():
    hunt = given()
    hunt.rule("set_tag", name="Fuse", length=9, every_seconds=1, hidden=True)
    before = hunt.all_that_reaches(2)
    hunt.now += 60_000
    hunt.serve(c.Extend(hunt.now, 60_000))
    assert hunt.due == hunt.now + 1000 and hunt.all_that_reaches(2) == before
