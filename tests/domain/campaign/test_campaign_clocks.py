import pytest

from domain.campaign import commands as c
from domain.campaign.decide import decide
from domain.kernel.refusal import Refused
from domain.testing.local_table import refused, types
from tests.support.local_campaign import LocalCampaign

DOOM = "clk_Doom"


def with_clock(length=100, **fields):
    campaign = LocalCampaign()
    campaign.send("master", c.AddClock("Doom", length, **fields))
    return campaign


def test_a_clock_stays_between_empty_and_full():
    campaign = with_clock(3)
    with refused("clock-unmoved"):
        campaign.send("master", c.SlashClock(DOOM, -1))
    events = campaign.send("master", c.SlashClock(DOOM, 5))
    assert types(events) == ["campaign.clock_slashed", "campaign.clock_filled"]
    assert campaign.view("ada").clocks[0].slashes == 3


def test_late_ticks_do_not_drift_and_an_early_one_does_nothing():
    campaign = with_clock(every_seconds=10)
    for tick in range(1, 8):
        assert campaign.tick_at(tick * 10 - 0.001) == []
        assert len(campaign.tick_at(tick * 10 + 0.7)) == 1
    assert campaign.due_in_seconds == 80


def test_after_an_outage_a_timer_slashes_once_and_then_waits_a_whole_interval():
    campaign = with_clock(every_seconds=10)
    campaign.tick_at(3599.9)
    assert (campaign.state.clocks[DOOM].slashes, campaign.due_in_seconds) == (1, 3609.9)


def test_a_timer_keeps_its_time_through_a_slash_by_hand_and_rests_while_the_clock_is_full():
    campaign = with_clock(2, every_seconds=10)
    campaign.tick_at(4)
    campaign.send("master", c.SlashClock(DOOM))
    assert campaign.due_in_seconds == 10
    campaign.tick_at(10)
    assert campaign.due_in_seconds is None
    campaign.tick_at(25)
    campaign.send("master", c.SlashClock(DOOM, -1))
    assert campaign.due_in_seconds == 35
    campaign.send("master", c.SetTimer(DOOM))
    assert campaign.due_in_seconds is None


def refusal(campaign, command):
    with pytest.raises(Refused) as caught:
        campaign.send("ada", command)
    return caught.value.code, caught.value.detail


def test_a_hidden_clock_leaves_no_trace_for_a_member_until_it_is_revealed():
    without, hiding = LocalCampaign(), with_clock(4, hidden=True, every_seconds=1)
    hiding.send("master", c.SlashClock(DOOM))
    hiding.send("master", c.SetTimer(DOOM, 2))
    hiding.send("master", c.Say("They must not know.", hidden=True))
    for twin in (without, hiding):
        twin.tick_at(2)
        twin.send("owner", c.AddClock("Lent ends", 6))
    assert hiding.all_seen_by("ada") == without.all_seen_by("ada")
    assert hiding.all_seen_by("owner") != without.all_seen_by("owner")
    for command in (c.SlashClock(DOOM), c.SetTimer(DOOM), c.RevealClock(DOOM), c.RemoveClock(DOOM)):
        assert refusal(hiding, command) == refusal(without, command)
    hiding.send("master", c.RevealClock(DOOM))
    assert [(clock.name, clock.slashes) for clock in hiding.view("ada").clocks] == [
        ("Lent ends", 0),
        ("Doom", 2),
    ]


@pytest.mark.parametrize(("seconds", "words"), [(604_800, "week"), (7200, "2 hours"), (90, "90 seconds")])
def test_a_timer_is_told_in_round_words(seconds, words):
    [fact] = decide(with_clock().state, "master", c.SetTimer(DOOM, seconds), 0, "new").facts
    assert fact.text == f"The clock “Doom” is slashed every {words}."
