import pytest
from msgspec.structs import replace

from domain.games.cain.career import Advance, as_sheet, buy_advance, career_after, cat_after, new_career
from domain.table import commands as c
from domain.testing.local_table import HOST, refused
from tests.domain.games.cain.given import Hunt, given

SKILLS = {"force": 2, "covert": 2, "authority": 0, "connection": 0, "interfacing": 0}


@pytest.mark.parametrize(
    "sheet", [{"skills": SKILLS | {"force": 3}}, {"skills": {}}, {"skills": SKILLS | {"luck": 1}}, {"xp": 9}]
)
def test_an_illegal_sheet_is_refused(sheet):
    with refused("illegal-sheet"):
        Hunt("cain").sit("executioner", sheet=sheet)


def test_a_sheet_is_brought_or_replaced_in_the_lobby_unless_it_is_a_campaigns():
    hunt, veteran = Hunt("cain", "admin"), as_sheet(replace(new_career(), cat=3))
    hunt.sit("executioner", sheet={"skills": SKILLS, "agenda": "Mine"})
    assert (hunt.sheet().skills["surveillance"], hunt.sheet().agenda) == (1, "Mine")
    hunt.do(2, "set_sheet", ready_made=5)
    assert hunt.sheet().skills["surveillance"] == 2
    with refused("illegal-sheet"):
        hunt.sit("executioner", sheet=veteran)
    hunt.sit("executioner", sheet=veteran, character="hers")
    assert hunt.sheet(3).mental == 2
    with refused("campaign-character"):
        hunt.do(3, "set_sheet")


@pytest.mark.parametrize(
    ("injuries", "stress", "hit", "after"),
    [
        (0, 0, {"amount": 5}, (0, 5, False)),
        (0, 4, {"amount": 5}, (1, 3, False)),
        (0, 5, {"amount": 6}, (2, 0, False)),
        (2, 3, {"amount": 4}, (3, 0, False)),
        (3, 0, {"amount": 1}, (3, 0, True)),
        (0, 0, {"amount": 7}, (0, 0, True)),
        (1, 2, {"amount": 9, "nonlethal": True}, (1, 4, False)),
    ],
)
def test_stress_becomes_injuries_and_then_death(injuries, stress, hit, after):
    hunt = given()
    hunt.set(injuries=injuries, stress=stress)
    hunt.impose("stress", **hit)
    one = hunt.sheet()
    assert (one.injuries, one.stress, one.dying) == after
    assert one.pathos == one.injuries - injuries


def test_a_death_gives_the_others_pathos():
    hunt = given()
    hunt.impose("stress", amount=7)
    hunt.do(2, "face_death", defy=False)
    assert (hunt.sheet().fate, hunt.sheet(3).pathos) == ("dead", 1)
    assert [action.type for action in hunt.actions(2)] == ["cain.note", "cain.edit_sheet", "cain.dice"]


def test_defying_death_heals_an_injury_and_overflows():
    hunt = given()
    hunt.set(injuries=3)
    hunt.impose("stress")
    hunt.do(2, "face_death", defy=True)
    assert (hunt.sheet().injuries, hunt.sheet().overflowing, hunt.sheet(3).pathos) == (2, True, 1)


@pytest.mark.parametrize(
    ("marks", "cap", "die", "passes"),
    [(0, 10, 6, True), (2, 6, 4, True), (2, 6, 5, False), (6, 2, 1, True), (5, 0, 1, False)],
)
def test_strain_overflows_when_the_scene_ends(marks, cap, die, passes):
    hunt = given()
    hunt.set(marks=marks, strain_cap=cap, strain=cap)
    assert not hunt.sheet().overflowing
    hunt.rule("scene")
    hunt.do(2, "face_overflow", [die], resist=True)
    one = hunt.sheet()
    assert one.fate == ("alive" if passes else "lost")
    assert not passes or (one.strain, one.strain_cap, one.marks) == (0, cap - 2, marks + 1)


def test_a_hook_gained_again_is_slashed_and_only_a_full_one_is_cashed():
    hunt = given()
    for _ in range(3):
        hunt.impose("hook", name="Debt")
    with refused("hook-not-full"):
        hunt.rule("cash_hook", seat=2, hook="Debt")
    hunt.impose("hook", name="debt")
    hunt.rule("cash_hook", seat=2, hook="Debt")
    assert (hunt.sheet().hooks, hunt.sheet().pathos) == ((), 1)


def test_kit_runs_out_and_arrival_makes_all_fresh():
    hunt = given(scene="briefing")
    hunt.do(2, "use_kit", item="Rope", points=4)
    with refused("no-kit"):
        hunt.do(2, "use_kit", item="Van", points=2)
    hunt.set(stress=2, injuries=1, bursts=0)
    hunt.rule("scene")
    assert hunt.sheet() == given().sheet()


def test_a_rest_takes_everyone_and_adds_pressure():
    hunt = given()
    hunt.set(stress=4, bursts=2)
    hunt.do(2, "rest")
    assert (hunt.awaited, hunt.state.pressure) == ([3], 0)
    hunt.do(3, "rest", [3, 2, 1, 1])
    hunt.do(2, "recover", on="stress")
    hunt.do(2, "recover", on="bursts")
    assert (hunt.sheet().stress, hunt.sheet().bursts, hunt.state.pressure) == (1, 3, 1)


def test_a_correction_says_who_and_why_in_public():
    hunt = given()
    hunt.set(kit=1)
    assert hunt.feed()[-1].text == "The Admin corrects Wren's kit from 5 to 1. “Given”"


def test_a_session_gives_xp_which_buys_an_advance():
    hunt = given()
    hunt.impose("injury")
    hunt.rule("end_session", agenda=[2], bold=[2])
    assert [(one.xp, one.pathos) for one in hunt.state.executioners] == [(4, 0), (1, 0)]
    hunt.do(2, "advance", advance={"kind": "skill", "skill": "force"})
    assert (hunt.sheet().xp, hunt.sheet().skills["force"]) == (0, 3)
    with refused("not-enough-xp"):
        hunt.do(3, "advance", advance={"kind": "scrip"})


def test_skills_rise_six_times_and_two_reach_three():
    career = replace(new_career(), xp=99)
    for skill in ("force", "conditioning", "covert", "covert"):
        career = buy_advance(career, Advance("skill", skill=skill))
    with refused("skill-limit"):
        buy_advance(career, Advance("skill", skill="covert"))
    for skill in ("authority", "connection"):
        career = buy_advance(career, Advance("skill", skill=skill))
    with refused("skill-limit"):
        buy_advance(career, Advance("skill", skill="negotiation"))


def test_cat_comes_with_hunts_survived():
    assert [cat_after(hunts) for hunts in range(9)] == [1, 2, 3, 3, 4, 4, 4, 5, 5]


def test_an_abandoned_hunt_pays_nothing_and_keeps_its_scars():
    hunt = given()
    hunt.set(strain=5)
    hunt.send(HOST, c.Abandon())
    assert career_after(hunt.state, 2) == replace(new_career(), strain=5)
    assert career_after(hunt.state, 1) is None


def test_rest_dice_cannot_be_saved_for_the_next_scene():
    hunt = given()
    hunt.set(stress=2, bursts=0)
    hunt.do(2, "rest")
    hunt.do(3, "rest", [3, 2, 1, 1])
    hunt.rule("scene", kind="conflict")
    assert (hunt.sheet().stress, hunt.sheet().bursts) == (0, 2)
    with refused("no-rest-dice"):
        hunt.do(2, "recover", on="bursts")
