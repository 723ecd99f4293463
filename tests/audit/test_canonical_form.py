"""A record sorts keys and respells numbers. Nothing in the rules may depend on what that loses."""

from random import Random

import pytest
from msgspec import json

from domain.audit.canonical import canonical
from domain.campaign import commands as in_campaign
from domain.games import GAMES
from domain.games.cain.career import SKILLS, as_sheet, ready_made
from domain.games.cain.events.hunt import Enlisted
from domain.games.nuns_on_the_run.maps.format import abbey
from domain.table import commands as c
from domain.table.replay import event_decoder
from domain.testing.local_table import plain
from domain.testing.playing import play_out, random_move, seatings
from domain.testing.records import record_checks
from tests.support.local_campaign import LocalCampaign


def hunt_of_characters(campaign, table, chance):
    table.sit("admin", "master")
    for number, player in enumerate(chance.sample(["ada", "bea", "owner"], 2), chance.randrange(6)):
        sheet = ready_made(number)
        campaign.send(player, in_campaign.AddCharacter(player.title(), sheet))
        character = campaign.state.characters[f"chr_{player.title()}"]
        table.sit("executioner", player, character=character.id, sheet=as_sheet(character.career))
    levels = dict(zip(chance.sample(SKILLS, 5), (2, 0, 2, 0, 0), strict=True))
    table.sit("executioner", "guest", sheet={"skills": levels})


def played_in_a_campaign(game, seed):
    campaign, chance, options = LocalCampaign(), Random(seed), None
    if game == "nuns-on-the-run" and seed % 2:
        options = {"map": plain(abbey()) | {"name": "Ōur own"}}
    table = campaign.table(game, seed=seed, turn_seconds=60, options=options)
    if game == "cain":
        hunt_of_characters(campaign, table, chance)
    else:
        for role, player in zip(seatings(GAMES[game])["some"], campaign.state.members, strict=False):
            table.sit(role, player)
    table.start()
    names = table.roster.names
    for _, _ in zip(range(150), play_out(table, move_or_resume, seed), strict=False):
        pass
    if not table.roster.ended:
        table.send("master", c.Abandon())
    if table.game.keeper:
        table.send("master", c.OpenSecrets())
    return table, names


def move_or_resume(table, chance):
    if table.status == "paused":
        table.send("master", c.Resume())
    else:
        random_move(table, chance)


def require_the_same_game_from_its_record(game, seed):
    table, names = played_in_a_campaign(game, seed)
    for entry in table.entries:
        stored = event_decoder(table.game).decode(entry.data)
        recorded = event_decoder(table.game).decode(canonical(json.decode(entry.data)))
        assert (recorded, recorded.narrate(names)) == (stored, entry.text)
    assert [check for check in record_checks(table) if check.status != "passed"] == []


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(6))
def test_every_command_and_event_means_the_same_in_canonical_form(game, seed):
    require_the_same_game_from_its_record(game, seed)


def test_it_catches_a_sentence_that_follows_a_dictionarys_order(monkeypatch):
    monkeypatch.setattr(Enlisted, "narrate", lambda event, _: " ".join(event.career.sheet.skills))
    with pytest.raises(AssertionError):
        require_the_same_game_from_its_record("cain", 0)
