from unicodedata import normalize

import pytest
from msgspec.structs import replace

from domain.campaign import commands as c
from domain.campaign.decide import decide
from domain.campaign.library import visible
from domain.games.cain.career import Career, ready_made
from domain.games.cain.library import LibraryEntry
from domain.kernel.refusal import Refused
from tests.support.local_campaign import LocalCampaign

ROPE = LibraryEntry("gear", "Câble", "Tarred.")


@pytest.fixture
def campaign():
    return LocalCampaign()


def bring(campaign, *arrivals, player="master", **fields):
    command, new_id = c.Import(arrivals, **fields), str(len(campaign.entries))
    return campaign.store(decide(campaign.state, player, command, campaign.now, new_id, {}))[-1].report


def held(campaign):
    return [one.entry for one in visible(campaign.state, "master")]


def test_a_newer_file_updates_by_origin_and_namesakes_of_two_origins_stay_two(campaign):
    assert bring(campaign, c.Arrival(ROPE, ("a",)), c.Arrival(ROPE, ("b",))).added == 1
    assert bring(campaign, c.Arrival(replace(ROPE, description="Silk."), ("c",))).added == 1
    assert bring(campaign, c.Arrival(replace(ROPE, name="Line"), ("b",))).changed == 1
    assert [(one.name, one.description) for one in held(campaign)] == [
        ("Câble", "Silk."),
        ("Line", "Tarred."),
    ]


@pytest.mark.parametrize("name", ["CÂBLE", " Câble\xa0", normalize("NFD", "Câble")])
def test_a_name_spelled_by_another_program_doubles_nothing(campaign, name):
    bring(campaign, c.Arrival(ROPE))
    assert bring(campaign, c.Arrival(replace(ROPE, name=name))).added == 0


def test_what_was_edited_here_is_replaced_only_on_request(campaign):
    bring(campaign, arrival := c.Arrival(ROPE, ("a",)))
    (entry_id,) = campaign.state.library
    campaign.send("master", c.EditEntry(entry=entry_id, kind="gear", name="My rope"))
    report = bring(campaign, arrival)
    assert (report.kept, held(campaign)[0].name) == (1, "My rope") and "My rope" in report.warnings[0]
    assert bring(campaign, arrival, replace=True).changed == 1
    assert held(campaign) == [ROPE]


def test_an_edit_cannot_turn_a_secret_into_a_shared_entry(campaign):
    campaign.send("master", c.AddEntry(kind="anomaly", name="Hush"))
    (entry_id,) = campaign.state.library
    with pytest.raises(Refused, match="keeps its kind"):
        campaign.send("master", c.EditEntry(entry=entry_id, kind="gear", name="Hush"))


def test_members_cannot_tell_a_mixed_import_from_one_without_its_secrets():
    twins = LocalCampaign(), LocalCampaign()
    bring(twins[0], c.Arrival(ROPE))
    bring(twins[1], c.Arrival(ROPE), c.Arrival(LibraryEntry("anomaly", "Hush")))
    assert twins[0].all_seen_by("ada") == twins[1].all_seen_by("ada")
    assert visible(twins[0].state, "ada") == visible(twins[1].state, "ada")
    assert twins[0].all_seen_by("master") != twins[1].all_seen_by("master")


def test_only_a_veteran_awaits_approval(campaign):
    fresh = Career(ready_made())
    for name, career, pending in (("New", fresh, False), ("Rich", replace(fresh, scrip=9), True)):
        assert bring(campaign, player="ada", character=c.Newcomer(name, career)).pending == pending
