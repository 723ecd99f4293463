from types import SimpleNamespace

import pytest
from msgspec import json

from domain.campaign import commands as c
from domain.campaign.careers import find_careers
from domain.campaign.characters import MAX_CHARACTERS_EACH
from domain.campaign.decide import decide
from domain.games import GAMES
from domain.games.cain.career import Sheet, as_sheet
from domain.table import commands as at_table
from domain.table.replay import union
from domain.testing.local_table import refused
from tests.support.campaigns import EXECUTION
from tests.support.local_campaign import LocalCampaign

VESNA = "chr_Vesna"


@pytest.fixture
def campaign():
    campaign = LocalCampaign()
    campaign.send("ada", c.AddCharacter("Vesna"))
    return campaign


def vesna(campaign):
    return campaign.state.characters[VESNA]


def lobby(campaign, player="ada", **settings):
    table = campaign.table("cain", **settings)
    table.sit("admin", "master")
    table.sit("executioner", player, character=VESNA, sheet=as_sheet(vesna(campaign).career))
    return table


def hunt(campaign, *commands, **settings):
    table = lobby(campaign, **settings)
    table.start()
    for command in commands:
        table.send("master", command)
    return table


def correct(track, value):
    return {"type": "cain.correct", "seat": 2, "track": track, "value": value, "reason": "A test."}


@pytest.mark.parametrize(
    "let_go",
    [
        lambda table: table.send("ada", at_table.Leave()),
        lambda table: table.send("master", at_table.ClearSeat(2)),
        lambda table: table.send("master", at_table.Abandon()),
        lambda table: table.serve(at_table.Evict("ada")),
        lambda table: table.expire(),
    ],
    ids=["leaving", "cleared", "abandoned", "evicted", "expired"],
)
def test_she_comes_back_unchanged_from_a_lobby(campaign, let_go):
    before, table = vesna(campaign), lobby(campaign)
    assert vesna(campaign).table == table.id
    let_go(table)
    assert vesna(campaign) == before


def test_while_she_is_out_nothing_else_can_touch_her_even_if_her_player_walks_away(campaign):
    hunt(campaign).send("ada", at_table.Leave())
    for command in (c.BuyAdvance(VESNA, "scrip"), c.GiveCharacter(VESNA, "bea"), c.RetireCharacter(VESNA)):
        with refused("character-checked-out"):
            campaign.send("ada", command)
    with refused("character-checked-out"):
        lobby(campaign)


def test_only_her_own_player_seats_her_and_a_game_master_can_hand_her_on(campaign):
    with refused("not-your-character"):
        lobby(campaign, "bea")
    with refused("not-your-character"):
        campaign.send("bea", c.GiveCharacter(VESNA, "bea"))
    campaign.send("master", c.RemoveMember("ada"))
    campaign.send("master", c.GiveCharacter(VESNA, "bea"))
    assert lobby(campaign, "bea").id == vesna(campaign).table


def test_an_abandoned_hunt_leaves_its_scars_but_pays_nothing_and_slashes_no_clock(campaign):
    campaign.send("master", c.AddClock("Doom", 6, on_failed=1))
    hunt(campaign, correct("strain", 7), correct("marks", 1), at_table.Abandon())
    career = vesna(campaign).career
    assert (career.strain, career.marks, career.scrip, career.hunts_survived) == (7, 1, 0, 0)
    assert (vesna(campaign).table, campaign.state.clocks["clk_Doom"].slashes) == (None, 0)
    assert campaign.state.standings == {}


def test_the_dead_stay_dead_and_a_failure_slashes_the_clocks_that_wait_for_one(campaign):
    campaign.send("master", c.AddClock("Doom", 6, hidden=True, on_failed=2, on_executed=-1))
    campaign.send("master", c.AddClock("Renown", 6, on_executed=1))
    death = {"type": "cain.correct_fate", "seat": 2, "fate": "dead", "reason": "A test."}
    hunt(campaign, death, {"type": "cain.end_hunt", "ending": "failed"})
    assert [clock.slashes for clock in campaign.state.clocks.values()] == [2, 0]
    assert "Doom" not in str(campaign.all_seen_by("ada"))
    assert vesna(campaign).career.fate == "dead"
    with refused("out-of-play"):
        lobby(campaign)


def test_a_practice_hunt_changes_no_character_clock_or_standing(campaign):
    campaign.send("master", c.AddClock("Renown", 6, on_executed=1))
    before = campaign.state
    assert hunt(campaign, *EXECUTION, practice_seed="x").status == "finished"
    assert campaign.state == before


def test_opening_secrets_after_the_end_pays_nothing_again(campaign):
    table = hunt(campaign, *EXECUTION)
    paid = campaign.state
    table.send("master", at_table.OpenSecrets())
    table.serve(at_table.Evict("ada"))
    assert campaign.state is paid
    assert list(paid.standings["cain"]) == ["ada"]


def test_every_advance_on_offer_can_be_bought_until_her_xp_runs_out(campaign):
    with refused("not-enough-xp"):
        campaign.send("ada", c.BuyAdvance(VESNA, "scrip"))
    hunt(campaign, correct("xp", 40), at_table.Abandon())
    decode, kinds = json.Decoder(union(c.CAMPAIGN_COMMANDS)).decode, []
    while offers := [a.command for a in campaign.view("ada").actions if a.type == "campaign.buy_advance"]:
        for command in offers:
            assert decide(campaign.state, "ada", decode(json.encode(command)), campaign.now, "x").facts
        campaign.send("ada", offers[0])
        kinds.append(offers[0].kind)
    assert kinds == ["skill"] * 6 + ["ability"] * 4


def test_a_hunt_that_counts_is_laid_by_a_game_master(campaign):
    with refused("not-a-game-master"):
        campaign.table("cain", host="ada")
    assert campaign.table("cain", host="ada", practice_seed="x").id in campaign.state.tables


def test_a_new_character_needs_a_legal_sheet_and_room_on_the_roster(campaign):
    with refused("illegal-sheet"):
        campaign.send("ada", c.AddCharacter("Titan", Sheet({"force": 3})))
    for number in range(MAX_CHARACTERS_EACH - 1):
        campaign.send("ada", c.AddCharacter(f"Spare {number}"))
    with refused("roster-full"):
        campaign.send("ada", c.AddCharacter("One more"))
    campaign.send("bea", c.AddCharacter("Her first"))


def test_a_second_game_with_careers_is_refused_by_name():
    rival = SimpleNamespace(id="rival", careers=GAMES["cain"].careers)
    with pytest.raises(LookupError, match=r"'cain', 'rival'"):
        find_careers([*GAMES.values(), rival])
