"""Sheets that change during a hunt, and what else a player has of her own."""

import pytest
from msgspec import json

from domain.audit.recording import is_whisper
from domain.games.cain.papers import papers
from domain.table import commands as c
from domain.testing.local_table import HOST, plain, refused
from domain.testing.records import record_checks
from tests.domain.games.cain.given import ADMIN, Hunt, given

SKILLS = {"force": 2, "covert": 2, "authority": 0, "connection": 0, "interfacing": 0}
LONG = "The tide obeys. " * 250


def described(hunt, seat=2):
    return next(one.descriptions for one in papers(hunt.state, 0).sheets if one.seat == seat)


@pytest.mark.parametrize("version", [1, 2])
def test_a_described_power_reads_back_as_its_name_and_stays_out_of_views(version):
    hunt = Hunt("cain", "admin", rules_version=version)
    hunt.sit(
        "executioner", sheet={"skills": SKILLS, "powers": [{"name": "Brine", "description": LONG}, "Ebb"]}
    )
    hunt.start()
    assert plain(hunt.seen().executioners[0].powers) == ["Brine", "Ebb"]
    assert (described(hunt), len(LONG)) == ({"Brine": LONG}, 4000)
    assert all(b"The tide obeys" not in json.encode(hunt.view(seat)) for seat in (1, 2))


@pytest.mark.parametrize(
    ("sheet", "code"),
    [
        ({"powers": [{"name": "Brine", "description": LONG + "!"}]}, "illegal-sheet"),
        ({"powers": [{"name": "Brine", "description": text} for text in "ab"]}, "illegal-sheet"),
        ({"descriptions": {"Brine": "Not among her powers"}}, "illegal-sheet"),
        ({"powers": [{"name": str(n), "description": LONG} for n in range(16)]}, "sheet-full"),
    ],
)
def test_descriptions_that_do_not_fit_are_refused(sheet, code):
    with refused(code):
        Hunt("cain").sit("executioner", sheet={"skills": SKILLS, **sheet})


def test_she_edits_her_words_in_the_middle_of_a_roll():
    hunt = given()
    hunt.declare()
    hunt.do(
        2,
        "edit_sheet",
        powers=[{"name": "Brine", "description": LONG}, {"name": "Ebb", "description": "Out"}],
    )
    hunt.do(2, "edit_sheet", agenda=None, powers=["Brine"], gear=[])
    assert hunt.feed()[-1].text == (
        "Wren changes her sheet: no agenda; “Ebb” taken from her powers; "
        "“Service weapon” taken from her gear."
    )
    assert (described(hunt), hunt.sheet().agenda, len(hunt.state.attempts)) == ({"Brine": LONG}, None, 1)


def test_an_advance_can_be_described_and_keeps_the_other_descriptions():
    hunt = given()
    hunt.do(2, "edit_sheet", powers=[{"name": "Brine", "description": "Salt"}])
    hunt.set(xp=4)
    hunt.rule("end_session")
    hunt.do(2, "advance", advance={"kind": "ability", "text": "Swim", "description": "Well"})
    assert described(hunt) == {"Swim": "Well", "Brine": "Salt"}


def test_scrip_buys_gear():
    hunt = given()
    hunt.set(scrip=5)
    hunt.do(2, "buy_gear", item="Lantern", scrip=3, description="Burns blue")
    with refused("not-enough-scrip"):
        hunt.do(2, "buy_gear", item="Boat", scrip=3)
    assert (hunt.sheet().scrip, hunt.sheet().gear[-1], described(hunt)) == (
        2,
        "Lantern",
        {"Lantern": "Burns blue"},
    )


def test_the_admin_corrects_a_name_skills_and_a_death_and_says_why():
    hunt = given()
    hunt.impose("stress", amount=7)
    hunt.do(2, "face_death", defy=False)
    hunt.rule(
        "correct_sheet", seat=2, reason="Wrong sheet", name="Vesna", skills={"force": 3}, cat=3, fate="alive"
    )
    assert hunt.feed()[-3].text == (
        "The Admin corrects Wren's sheet: the name “Vesna”; fate from dead to alive; CAT from 1 to 3; "
        "hunts survived from 0 to 2; advances from 0 to 1; force from 2 to 3. “Wrong sheet”"
    )
    assert (hunt.sheet().name, hunt.view().seats[1].name, hunt.sheet().mental) == ("Vesna", "Vesna", 2)
    hunt.declare()
    assert hunt.feed()[-1].text.startswith("Vesna tries")
    with refused("name-taken"):
        hunt.do(3, "edit_sheet", name="vesna")
    with refused("not-the-admin"):
        hunt.do(3, "correct_sheet", seat=3, reason="Mine", xp=9)


def test_a_sheet_that_was_being_written_can_be_saved_after_the_start():
    hunt = Hunt("cain", "admin", "executioner")
    hunt.do(2, "writing")
    assert hunt.seen(ADMIN).executioners[0].writing
    hunt.start()
    hunt.set(xp=2)
    hunt.do(2, "set_sheet", sheet={"skills": SKILLS})
    assert (hunt.sheet().skills["covert"], hunt.sheet().xp, hunt.sheet().writing) == (2, 2, False)
    assert hunt.actions(2, "cain.set_sheet")[0].warning == "It replaces the sheet that you wrote."
    hunt.declare()
    with refused("hunt-begun"):
        hunt.do(2, "set_sheet")


def test_a_sheet_saved_in_the_lobby_keeps_the_past_that_the_admin_gave_her():
    hunt = Hunt("cain", "admin", "executioner")
    hunt.rule("correct_sheet", seat=2, reason="A veteran", cat=3, marks=2)
    hunt.do(2, "set_sheet", sheet={"skills": SKILLS})
    assert (hunt.sheet().skills["covert"], hunt.sheet().cat, hunt.sheet().marks) == (2, 3, 2)


def test_opening_the_secrets_opens_the_older_notes_too():
    hunt = given(scene="exfiltration")
    for number in range(13):
        hunt.rule("note", text=f"Note {number}")
    hunt.rule("end_hunt", ending="failed")
    assert papers(hunt.state, 2).older_notes == []
    hunt.send(ADMIN, c.OpenSecrets())
    assert [note.text for note in papers(hunt.state, 2).older_notes] == ["Note 0"]


def test_plain_dice_change_nothing():
    hunt = given()
    before = hunt.state
    hunt.do(2, "dice", [2, 3], count=2, die="d3", question="How many rats?")
    assert (hunt.feed()[-1].text, hunt.state) == (
        "Wren rolls 2d3: 2 and 3, 5 in all. “How many rats?”",
        before,
    )


def test_her_notes_reach_nobody_else_even_when_secrets_are_open():
    hunt = given()
    before = [hunt.all_that_reaches(who) for who in (ADMIN, 3, None)]
    hunt.do(2, "note", text="I distrust Marlow")
    assert [hunt.all_that_reaches(who) for who in (ADMIN, 3, None)] == before
    assert is_whisper(hunt.entries[-1])
    hunt.do(2, "dice")
    hunt.do(2, "edit_sheet", name="Vesna")
    hunt.send(HOST, c.Abandon())
    assert [check for check in record_checks(hunt) if check.status == "failed"] == []
    hunt.send(ADMIN, c.OpenSecrets())
    assert [check for check in record_checks(hunt) if check.status != "passed"] == []
    assert [papers(hunt.state, seat).my_notes for seat in range(4)] == [(), (), ("I distrust Marlow",), ()]


def test_a_hunt_under_the_first_rules_says_why_it_has_none_of_this():
    hunt = given(rules_version=1)
    with refused("later-rules"):
        hunt.do(2, "edit_sheet", agenda="New")
    with refused("later-rules"):
        hunt.rule("open_door")
    with refused("not-the-admin"):
        hunt.do(2, "note", text="Mine")
    assert {action.type for action in hunt.actions(2)} == {
        "cain.declare",
        "cain.use_power",
        "cain.use_kit",
        "cain.rest",
    }
