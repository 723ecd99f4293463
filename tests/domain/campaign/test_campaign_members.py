import random

import jsonschema_rs
import pytest
from msgspec import json

from domain.campaign import commands as c
from domain.campaign.decide import decide
from domain.campaign.members import admits, invite
from domain.campaign.standings import standings
from domain.table import commands as table_commands
from domain.table.replay import union
from domain.testing.local_table import plain, refused
from tests.support.local_campaign import LocalCampaign


@pytest.mark.parametrize(
    ("player", "command", "code"),
    [
        ("ada", c.RemoveMember("bea"), "not-a-game-master"),
        ("ada", c.NewInvite(), "not-a-game-master"),
        ("ada", c.Say("psst", hidden=True), "not-a-game-master"),
        ("ada", c.AddClock("Doom", 4), "not-a-game-master"),
        ("ada", c.SetMyName("BEA"), "name-taken"),
        ("ada", c.Join(), "already-a-member"),
        ("master", c.RemoveMember("owner"), "not-the-owner"),
        ("master", c.RemoveMember("nobody"), "no-such-member"),
        ("master", c.SetRole("ada", "game_master"), "not-the-owner"),
        ("master", c.Rename("Mine"), "not-the-owner"),
        ("owner", c.SetRole("owner", "member"), "owner-needed"),
        ("owner", c.RemoveMember("owner"), "not-yourself"),
    ],
)
def test_a_command_beyond_her_role_is_refused(player, command, code):
    with refused(code):
        LocalCampaign().send(player, command)


def test_naming_another_owner_makes_the_old_one_a_game_master():
    campaign = LocalCampaign()
    campaign.send("owner", c.SetRole("bea", "owner"))
    assert (campaign.state.owner, campaign.state.members["owner"]) == ("bea", "game_master")


def test_a_leaving_owner_hands_on_to_a_game_master_then_the_oldest_member_and_the_last_closes_it():
    campaign = LocalCampaign()
    campaign.send("owner", c.SetRole("master", "member"))
    campaign.send("owner", c.SetRole("bea", "game_master"))
    campaign.send("owner", c.AddClock("Doom", 4, every_seconds=5))
    owners = []
    while owner := campaign.state.owner:
        assert admits(campaign.state, invite(campaign.state))
        owners.append(owner)
        campaign.send(owner, c.Leave())
    assert owners == ["owner", "bea", "master", "ada"]
    assert not admits(campaign.state, invite(campaign.state))
    assert campaign.due_in_seconds is None


def test_a_removal_replaces_the_invite_and_shuts_her_out_of_tables_until_she_is_invited_again():
    campaign = LocalCampaign()
    known, table = invite(campaign.state), campaign.table()
    campaign.send("master", c.RemoveMember("ada"))
    assert not admits(campaign.state, known)
    with refused("removed-from-campaign"):
        table.sit("nun", "ada")
    table.sit("nun", "bea")
    with refused("removed-from-campaign"):
        table.send("bea", table_commands.PassSeat("ada"))
    campaign.send("ada", c.Join())
    table.sit("nun", "ada")
    assert campaign.view("ada").you.name == "Ada"


def test_the_campaign_knows_every_table_that_an_eviction_would_touch():
    campaign = LocalCampaign()
    hosted, away, offered, elsewhere = (campaign.table(host=host) for host in ("ada", "bea", "bea", "bea"))
    for table in (away, offered, elsewhere):
        table.sit("nun", "bea")
    away.sit("nun", "ada")
    away.start()
    away.send("ada", table_commands.Leave())
    offered.send("bea", table_commands.PassSeat("ada"))
    assert campaign.state.tables_attended("ada") == [hosted.id, away.id, offered.id]
    for table in (hosted, away, offered):
        assert table.serve(table_commands.Evict("ada"))
    assert campaign.state.tables_attended("ada") == []


def finish(table):
    while table.status == "playing":
        seat = table.awaited[0]
        table.move_bot() if seat in table.roster.bots else table.send(seat, table.actions(seat)[0].command)


def test_standings_count_members_finished_games_and_walking_out_wins_nothing():
    campaign, wins = LocalCampaign(), 0
    for seed in range(12):
        table = campaign.table(seed=seed)
        for player in ("ada", "bea", "guest"):
            table.sit("nun", player)
        table.start()
        table.send("bea", table_commands.Leave())
        finish(table)
        wins += 1 in table.table.outcome.winners
    practice, abandoned = campaign.table(practice_seed="x"), campaign.table()
    for table in (practice, abandoned):
        table.sit("nun", "ada")
        table.start()
    finish(practice)
    abandoned.send("master", table_commands.Abandon())
    campaign.send("master", c.RemoveMember("ada"))
    assert wins > 0
    rows = [(r.rank, r.name, r.member, r.played, r.won) for r in standings(campaign.state, {})]
    assert rows == [(1, "Ada", False, 12, wins), (2, "Bea", True, 12, 0)]
    assert campaign.state.tables == {}


@pytest.mark.parametrize("seed", range(4))
def test_every_offered_command_is_accepted_as_it_stands_and_fits_its_own_choices(seed):
    campaign, chance = LocalCampaign(), random.Random(seed)
    decode = json.Decoder(union(c.CAMPAIGN_COMMANDS)).decode
    campaign.send("master", c.AddClock("Hidden", 1, hidden=True))
    for step in range(60):
        player = chance.choice(list(campaign.state.members))
        actions = campaign.view(player).actions
        for action in actions:
            assert decide(
                campaign.state, player, decode(json.encode(action.command)), campaign.now, "x"
            ).facts
            jsonschema_rs.validate({"properties": action.choices}, plain(action.command))
            assert action.choices.keys() <= set(action.command.__struct_fields__)
        staying = [a for a in actions if a.type not in ("campaign.leave", "campaign.remove_member")]
        campaign.store(
            decide(campaign.state, player, chance.choice(staying).command, campaign.now, str(step))
        )
