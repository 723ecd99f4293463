"""Veterans, and changes to a character on the roster or at a hunt."""

import pytest
from msgspec import convert

from domain.campaign import commands as c
from domain.games.cain.career import as_sheet
from domain.table import commands as at_table
from domain.testing.local_table import refused
from domain.testing.records import record_checks
from tests.support.campaigns import EXECUTION
from tests.support.local_campaign import LocalCampaign

VESNA = "chr_Vesna"
SKILLS = {"force": 3, "covert": 2, "authority": 0, "connection": 0, "interfacing": 2}


def admit(campaign, by="master", **fields):
    sheet = {"skills": SKILLS, "powers": [{"name": "Brine", "description": "Salt water obeys."}]}
    command = {"name": "Vesna", "player": "ada", "sheet": sheet, "cat": 4, "xp": 3, "scrip": 9} | fields
    return campaign.send(by, convert(command, c.AdmitVeteran))


@pytest.fixture
def campaign():
    campaign = LocalCampaign()
    admit(campaign)
    return campaign


def vesna(campaign):
    return campaign.state.characters[VESNA]


def lobby(campaign, **settings):
    table = campaign.table("cain", **settings)
    table.sit("admin", "master")
    table.sit("executioner", "ada", name="Vesna", character=VESNA, sheet=as_sheet(vesna(campaign).career))
    return table


def test_a_veterans_hunts_and_advances_follow_from_her_cat_and_skills(campaign):
    career = vesna(campaign).career
    assert (vesna(campaign).player, career.hunts_survived, career.skill_advances) == ("ada", 4, 3)
    assert (career.sheet.powers, career.sheet.descriptions) == (("Brine",), {"Brine": "Salt water obeys."})
    assert campaign.entries[-1].text == "Master admits the veteran Vesna to the roster, played by Ada."


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"by": "ada"}, "not-a-game-master"),
        ({"player": "stranger"}, "no-such-member"),
        ({"hunts_survived": 1}, "illegal-sheet"),
        ({"sheet": {"skills": SKILLS | {"covert": 3, "interfacing": 3}}}, "illegal-sheet"),
        ({"sheet": {"skills": SKILLS | {"authority": 2, "connection": 2}}}, "illegal-sheet"),
        ({"sheet": {"skills": {"force": 3}}}, "illegal-sheet"),
    ],
    ids=[
        "by a member",
        "for a stranger",
        "CAT against hunts",
        "three at 3",
        "seven advances",
        "one skill over 1",
    ],
)
def test_a_veteran_that_no_career_leads_to_is_refused(fields, code):
    with refused(code):
        admit(LocalCampaign(), **fields)


@pytest.mark.parametrize("version", [1, 2])
def test_a_veteran_comes_home_with_her_cat_and_her_descriptions(campaign, version):
    table = lobby(campaign, rules_version=version)
    table.start()
    for command in EXECUTION:
        table.send("master", command)
    career = vesna(campaign).career
    assert (career.cat, career.hunts_survived, career.scrip, list(career.sheet.descriptions)) == (
        4,
        5,
        14,
        ["Brine"],
    )


def test_her_player_edits_and_buys_and_only_a_game_master_corrects(campaign):
    campaign.send("ada", c.EditCharacter(VESNA, "Vesna K.", agenda="Keep the light"))
    campaign.send("ada", c.BuyGear(VESNA, "Lantern", 4))
    for player, command, code in (
        ("bea", c.EditCharacter(VESNA, "Mine"), "not-your-character"),
        ("master", c.BuyGear(VESNA, "Boat", 1), "not-your-character"),
        ("ada", c.CorrectCharacter(VESNA, "I want it", xp=99), "not-a-game-master"),
        ("ada", c.BuyGear(VESNA, "Boat", 6), "not-enough-scrip"),
    ):
        with refused(code):
            campaign.send(player, command)
    career = vesna(campaign).career
    assert (vesna(campaign).name, career.sheet.agenda, career.sheet.gear, career.scrip) == (
        "Vesna K.",
        "Keep the light",
        ("Lantern",),
        5,
    )


def test_a_wrong_death_is_corrected_afterwards_with_who_and_why(campaign):
    table = lobby(campaign)
    table.start()
    table.send("master", {"type": "cain.correct_fate", "seat": 2, "fate": "dead", "reason": "A fall"})
    table.send("master", {"type": "cain.end_hunt", "ending": "failed"})
    [event] = campaign.send("owner", c.CorrectCharacter(VESNA, "She had a rope", fate="alive"))
    assert (event.by, event.reason, event.changes) == (
        "owner",
        "She had a rope",
        ("fate from dead to alive",),
    )
    assert lobby(campaign).state.at(2).fate == "alive"


def test_a_change_reaches_her_at_her_hunt_and_starts_from_how_she_stands_there(campaign):
    table = lobby(campaign)
    table.start()
    table.send("master", {"type": "cain.correct", "seat": 2, "track": "strain", "value": 5, "reason": "So"})
    campaign.send("owner", c.CorrectCharacter(VESNA, "Miscounted", "Vesna K.", xp=7))
    one = table.state.at(2)
    assert (one.name, one.xp, one.strain, table.roster.names[2]) == ("Vesna K.", 7, 5, "Vesna K.")
    assert table.feed()[-2].text == (
        "From the campaign, Member 1 corrects Vesna's sheet: the name “Vesna K.”; "
        "XP from 3 to 7. “Miscounted”"
    )
    table.send("master", at_table.Abandon())
    assert (vesna(campaign).name, vesna(campaign).career.xp) == ("Vesna K.", 7)
    assert [check for check in record_checks(table) if check.status == "failed"] == []
    table.send("master", at_table.OpenSecrets())
    assert [check for check in record_checks(table) if check.status != "passed"] == []


def test_a_hunt_under_the_first_rules_refuses_a_change_whole(campaign):
    lobby(campaign, rules_version=1).start()
    with refused("later-rules"):
        campaign.send("owner", c.CorrectCharacter(VESNA, "Miscounted", xp=7))
    assert vesna(campaign).career.xp == 3


def test_what_she_changes_in_a_lobby_comes_home_with_her(campaign):
    table = lobby(campaign)
    table.send("ada", {"type": "cain.edit_sheet", "name": "Vesna K.", "agenda": "Keep the light"})
    assert vesna(campaign).name == "Vesna K."
    table.send("ada", at_table.Leave())
    assert (vesna(campaign).table, vesna(campaign).career.sheet.agenda) == (None, "Keep the light")


def test_an_undo_reaches_the_roster_but_not_past_the_campaigns_own_change(campaign):
    table = lobby(campaign)
    table.start()
    table.send("ada", {"type": "cain.edit_sheet", "name": "Vesna K."})
    table.send("master", at_table.Undo())
    assert vesna(campaign).name == "Vesna"
    table.send("master", {"type": "cain.fate"})
    campaign.send("owner", c.CorrectCharacter(VESNA, "Miscounted", xp=7))
    with refused("nothing-to-undo"):
        table.send("master", at_table.Undo())


def test_she_withdraws_with_her_xp_and_no_pay_and_can_join_another_hunt(campaign):
    first, second = lobby(campaign), campaign.table("cain")
    second.sit("admin", "owner")
    second.sit("executioner", "bea")
    for table, admin in ((first, "master"), (second, "owner")):
        table.start()
        table.send(admin, {"type": "cain.end_session"})
    first.send("ada", at_table.ReleaseSeat())
    career = vesna(campaign).career
    assert (vesna(campaign).table, career.xp, career.scrip, career.hunts_survived) == (None, 4, 9, 4)
    second.sit("executioner", "ada", character=VESNA, sheet=as_sheet(career), invited=True)
    assert (vesna(campaign).table, second.state.at(3).xp) == (second.id, 4)
