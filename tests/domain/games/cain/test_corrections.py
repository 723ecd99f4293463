"""A correction clears what hung on its number, and every name can be corrected."""

import pytest

from domain.games.cain.papers import papers
from domain.testing.local_table import refused, types
from tests.domain.games.cain.given import ADMIN, execution, given


def on_screen(hunt, secret):
    return next(item for item in hunt.seen(ADMIN).secrets.items if item.id == secret)


def questions(hunt):
    return [wait.question for wait in hunt.seen().waiting]


@pytest.mark.parametrize(("version", "xp"), [(1, 2), (2, 1)])
def test_a_corrected_injury_pays_no_xp(version, xp):
    hunt = given(rules_version=version)
    hunt.impose("injury")
    hunt.set(injuries=0)
    hunt.rule("end_session")
    assert hunt.sheet().xp == xp


@pytest.mark.parametrize("other", [{"kind": "injury"}, {"kind": "affliction", "name": "Fever"}])
def test_other_harm_of_the_session_still_pays(other):
    hunt = given()
    hunt.impose(**other)
    hunt.impose("injury")
    hunt.set(injuries=hunt.sheet().injuries - 1)
    assert hunt.sheet().hurt


def test_an_injury_of_an_earlier_session_does_not_keep_the_xp():
    hunt = given()
    hunt.impose("injury")
    hunt.rule("end_session")
    hunt.rule("begin_session")
    hunt.impose("injury")
    hunt.set(injuries=1)
    assert not hunt.sheet().hurt


@pytest.mark.parametrize(("version", "waited_for"), [(1, ["death"]), (2, [])])
def test_corrected_stress_leaves_her_alive(version, waited_for):
    hunt = given(rules_version=version)
    hunt.impose("stress", amount=7)
    hunt.set(stress=1)
    assert questions(hunt) == waited_for


def test_correcting_another_track_leaves_her_dying():
    hunt = given()
    hunt.impose("stress", amount=7)
    hunt.set(kit=2, injuries=1)
    assert hunt.sheet().dying


def test_corrected_strain_takes_back_its_overflow_but_not_that_of_a_defied_death():
    hunt = given()
    hunt.set(strain=10)
    hunt.set(3, strain=4)
    hunt.rule("scene")
    hunt.impose("stress", 3, amount=7)
    hunt.do(3, "face_death", defy=True)
    hunt.set(strain=1)
    hunt.set(3, strain=1)
    assert [one.overflowing for one in hunt.state.executioners] == [False, True]


@pytest.mark.parametrize(("version", "after"), [(1, (True, 2, None)), (2, (False, 1, "running"))])
def test_a_wrong_sixth_pressure_is_taken_back_with_its_cat_and_its_timer(version, after):
    hunt = given(rules_version=version)
    hunt.rule("set_timer", tag="pressure", every_seconds=60)
    hunt.rule("slash", tag="pressure", count=6)
    hunt.set_clock("pressure", 5)
    seen = hunt.seen(ADMIN)
    assert (seen.out_of_control, seen.anomaly.cat, seen.pressure.timer) == after


@pytest.mark.parametrize(("version", "waited_for"), [(1, ["tension_move"]), (2, [])])
def test_corrected_tension_owes_no_move(version, waited_for):
    hunt = given(rules_version=version)
    hunt.rule("slash", tag="tension", count=3)
    hunt.set_clock("tension", 2)
    assert questions(hunt) == waited_for


@pytest.mark.parametrize(("version", "presence"), [(1, "retreated"), (2, "confronted")])
def test_a_wrong_slash_does_not_drive_the_anomaly_off(version, presence):
    hunt = execution(palace=False, rules_version=version)
    hunt.rule("slash", tag="execution", count=4)
    hunt.set_clock("execution", 3)
    assert hunt.state.anomaly.presence == presence


def test_the_anomaly_that_is_back_fights_on_and_does_not_heal():
    hunt = execution(palace=False, turn_seconds=60)
    hunt.rule("slash", tag="execution", count=4)
    hunt.set_clock("execution", 3)
    assert (questions(hunt), hunt.state.anomaly.healing_dice) == (["turn", "turn"], 0)
    assert "cain.anomaly_retreated" in types(hunt.rule("slash", tag="execution"))


@pytest.mark.parametrize("hidden", [False, True])
def test_a_tag_that_filled_by_mistake_gets_its_timer_back(hidden):
    hunt = given()
    tag = hunt.rule("set_tag", name="Tide", length=2, every_seconds=60, hidden=hidden)[0].tag
    hunt.rule("slash", tag=tag, count=2)
    before = hunt.all_that_reaches(2)
    hunt.set_clock(tag, 1)
    assert (hunt.all_that_reaches(2) == before) == hidden
    assert types(hunt.advance(60)) == ["cain.slashed", "cain.tag_filled"]


def test_a_timer_that_she_stopped_stays_stopped():
    hunt = given()
    hunt.rule("set_tag", name="Tide", length=2, every_seconds=60)
    hunt.rule("timer", tag="tag-1", do="stop")
    hunt.rule("slash", tag="tag-1", count=2)
    hunt.set_clock("tag-1", 0)
    assert hunt.due is None


def test_a_corrected_cat_takes_back_a_defeat_and_restarts_the_timer():
    hunt = execution()
    hunt.rule("set_timer", tag="execution", every_seconds=60)
    hunt.rule("slash", tag="execution", count=9)
    hunt.rule("correct_cat", cat=3, reason="I misread it")
    anomaly = hunt.seen().anomaly
    assert (anomaly.presence, anomaly.execution.timer) == ("confronted", "running")


def test_a_tag_and_a_scene_are_renamed_and_a_hidden_tag_in_secret():
    hunt = given()
    hunt.rule("set_tag", name="Tdie", length=4)
    hunt.rule("set_tag", name="Dwan", length=4, hidden=True)
    hunt.rule("correct_name", of="tag-1", text="Tide")
    hunt.rule("correct_name", of="scene", text="The docks")
    before = hunt.all_that_reaches(2)
    hunt.rule("correct_name", of="hidden-1", text="Dawn")
    seen = hunt.seen(ADMIN)
    assert ([tag.name for tag in seen.tags], seen.scene.title) == (["Tide", "Dawn"], "The docks")
    assert hunt.all_that_reaches(2) == before
    for of, text, code in (
        ("tag-1", "x" * 61, "too-long"),
        ("tension", "x", "lasting-clock"),
        ("x", "x", "no-such-name"),
    ):
        with refused(code):
            hunt.rule("correct_name", of=of, text=text)


def test_a_hidden_tag_is_renamed_for_whoever_was_told_of_it():
    hunt = given()
    hunt.rule("set_tag", name="Dwan", length=4, hidden=True)
    hunt.rule("reveal", secret="hidden-1", to=[2])
    hunt.rule("slash", tag="hidden-1")
    before = hunt.all_that_reaches(3)
    hunt.rule("correct_name", of="hidden-1", text="Dawn")
    assert [one.text for one in hunt.seen(2).my_findings] == ["“Dawn”, at 0 of 4."]
    assert hunt.all_that_reaches(3) == before


def test_an_injury_corrected_after_its_session_gives_its_xp_back():
    hunt = given()
    hunt.impose("injury")
    hunt.impose("injury")
    hunt.rule("end_session")
    hunt.set(injuries=1)
    assert hunt.sheet().xp == 2
    hunt.set(injuries=0)
    assert (hunt.sheet().xp, hunt.sheet().earned) == (1, ("surviving",))


def test_a_revealed_answer_and_palace_are_corrected_for_all_who_know_them():
    hunt = given()
    hunt.rule("prepare", answers=["Elais", "Drwoned"], palace="The bahts")
    hunt.rule("reveal", secret="answer-1")
    hunt.rule("reveal", secret="answer-2", to=[2])
    hunt.rule("reveal", secret="palace", to=[2])
    hunt.rule("correct_name", of="answer-1", text="Elias")
    before = hunt.all_that_reaches(3)
    hunt.rule("correct_name", of="answer-2", text="Drowned")
    hunt.rule("correct_name", of="palace", text="The baths")
    assert hunt.seen().anomaly.traumas[0].answer == "Elias" and on_screen(hunt, "answer-1").public
    assert [one.text for one in hunt.seen(2).my_findings] == ["“What was done to it?” Drowned", "The baths"]
    assert on_screen(hunt, "palace").known_to == (2,)
    assert hunt.all_that_reaches(3) == before


def test_what_she_rewrites_in_secret_is_not_shown_as_revealed_until_she_reveals_it_again():
    hunt = given()
    hunt.rule("prepare", answers=["Elais"], palace="The bahts")
    for secret in ("answer-1", "palace"):
        hunt.rule("reveal", secret=secret)
    hunt.rule("prepare", answers=["Elias"], palace="The baths")
    assert not (on_screen(hunt, "answer-1").public or on_screen(hunt, "palace").public)
    assert hunt.seen().anomaly.traumas[0].answer == "Elais"
    offered = hunt.actions(ADMIN, "cain.reveal")[0].choices["secret"]["oneOf"]
    assert {"answer-1", "palace"} <= {option["const"] for option in offered}
    for secret in ("answer-1", "palace"):
        hunt.rule("reveal", secret=secret)
    seen = hunt.seen()
    assert (seen.anomaly.traumas[0].answer, [one.text for one in seen.findings]) == ("Elias", ["The baths"])


def test_the_mark_of_a_revealed_power_follows_its_words():
    hunt = given()
    hunt.rule("prepare", powers=["Fog"])
    hunt.rule("reveal", secret="power-1")
    hunt.rule("prepare", powers=["Song", "Fog"])
    assert [(item.text, item.public) for item in hunt.seen(ADMIN).secrets.items] == [
        ("Song", False),
        ("Fog", True),
    ]


def test_a_cat_or_a_tag_told_to_one_player_is_marked():
    hunt = given()
    hunt.rule("set_tag", name="Dawn", length=4, hidden=True)
    hunt.rule("reveal", secret="cat", to=[2])
    hunt.rule("reveal", secret="hidden-1", to=[3])
    hunt.rule("prepare", powers=["Fog"])
    assert hunt.seen(ADMIN).secrets.told == {"cat": (2,), "hidden-1": (3,)}


def test_an_old_note_stays_in_her_papers_and_is_revealed_whole():
    hunt = given()
    long = "word " * 799 + "end"
    for text in (long, *map(str, range(12))):
        hunt.rule("note", text=text)
    hunt.rule("reveal", secret="note-1")
    assert len(hunt.seen(ADMIN).secrets.items) == 12
    assert [(note.text, note.public) for note in papers(hunt.state, ADMIN).older_notes] == [(long, True)]
    hers = papers(hunt.state, 2)
    assert (hers.older_notes, hers.findings[0].text, len(hunt.seen(2).findings[0].text)) == ([], long, 500)


def test_a_result_says_what_the_admin_imposed():
    hunt = given()
    hunt.roll([1, 1, 2], judge={"risky": True})
    hunt.rule("consequence", kind="stress", text="Glass")
    hunt.rule("consequence", kind="hook", name="Seen")
    assert hunt.seen().results[0].imposed == ("Stress: 3. “Glass”", "A hook: “Seen”.")


def test_ending_a_session_says_that_it_drops_an_owed_reaction():
    hunt = given(scene="conflict")
    hunt.roll([1, 1, 2])
    hunt.rule("consequence", kind="attention")
    assert hunt.actions(ADMIN, "cain.end_session")[0].warning == "The reaction owed to Wren is dropped."
    assert types(hunt.rule("end_session"))[0] == "cain.aftermath_dropped"


def test_a_helper_takes_her_die_back_and_pays_nothing():
    hunt = given()
    hunt.declare()
    hunt.do(3, "aid")
    assert hunt.judged().pool.dice == 3
    seen_with_three = hunt.actions(2, "cain.roll")[0].command
    hunt.send(3, hunt.actions(3, "cain.withdraw_aid")[0].command)
    with refused("no-such-roll"):
        hunt.do(3, "withdraw_aid")
    with refused("stale-ask"):
        hunt.send(2, seen_with_three)
    hunt.do(2, "roll", [4, 4])
    assert hunt.sheet(3).bursts == 3
