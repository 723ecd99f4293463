import pytest

from domain.games.nuns_on_the_run.terms import SUBMISSIONS_PER_PHASE
from domain.kernel.refusal import Refused
from domain.testing.local_table import refused, types
from tests.domain.games.nuns_on_the_run.given import LOUD, QUIET, Night, placed


def test_novices_move_and_roll_twice_in_the_first_turn_only():
    night = Night()
    assert placed(night.move(1, 11, 12, dice=[LOUD])) == [("noise", 12)]
    assert (night.state.turn, night.state.phase) == (1, "novices")
    assert placed(night.move(1, 13, 14, dice=[LOUD])) == [("noise", 14)]
    assert (night.state.turn, night.state.phase) == (1, "guards")
    night.abbess_goes(20)
    night.move(1)
    assert (night.state.turn, night.state.phase) == (2, "guards")


@pytest.mark.parametrize(("path", "lowest"), [((11,), 6), ((11, 12), 5), ((11, 12, 11), 3)])
def test_a_faster_pace_is_noisier(path, lowest):
    assert placed(Night().move(1, *path, dice=[lowest])) == [("noise", path[-1])]
    assert placed(Night().move(1, *path, dice=[lowest - 1])) == []


def test_standing_rolls_no_die():
    night = Night()
    night.move(1)
    assert not any(event.rolls for event in night.feed(1))


@pytest.mark.parametrize(
    ("pace", "path", "code", "words"),
    [
        ("walk", (11, 13), "bad-step", "Step 2, from 11 to 13, skips a space"),
        ("run", (11, 12, 32), "bad-step", "Step 3, from 12 to 32, crosses a wall"),
        ("sneak", (500,), "bad-step", "Step 1, from 1 to 500, leads to a space that is not on the map"),
        ("walk", (1, 11), "bad-step", "Step 1, from 1 to 1, goes nowhere"),
        ("run", (11, 12), "wrong-length", "step 3 is missing"),
        ("sneak", (11, 12), "wrong-length", "step 2 is one too many"),
        ("stand", (11,), "wrong-length", "step 1 is one too many"),
    ],
)
def test_a_bad_path_is_refused_by_its_step_and_she_may_try_again(pace, path, code, words):
    night = Night()
    with pytest.raises(Refused, match=words) as refusal:
        night.move(1, *path, pace=pace)
    assert refusal.value.code == code
    night.move(1, 11)
    assert night.me().space == 11


def test_she_cannot_step_on_a_guard_but_shares_a_space_with_a_novice():
    night = Night(2).given_abbess(17).given_novice(1, 15).given_novice(2, 13)
    with refused("step-on-guard"):
        night.move(1, 16, 17, 18)
    night.move(1, 14)
    night.move(2, 14, dice=[QUIET, QUIET])
    assert night.me(1).space == night.me(2).space == 14
    assert [novice.space for novice in night.view(1).state.novices] == [None, None]


def test_the_last_submission_stands_and_their_number_is_limited():
    night = Night(2)
    for _ in range(SUBMISSIONS_PER_PHASE - 1):
        night.move(1, 11)
    night.move(1, 11, 12)
    assert night.actions(1) == []
    with refused("submission-limit"):
        night.move(1, 11)
    night.move(2)
    assert night.me().space == 12


def test_only_those_out_of_time_stand_still():
    night = Night(3, turn_seconds=30)
    night.move(2, 12)
    paced = [event for event in night.advance(30) if types([event]) == ["notr.paced"]]
    assert [(p.pace, p.timed_out) for p in paced] == [("stand", True), ("sneak", False), ("stand", True)]


def test_stepping_through_sight_shows_her_and_leaves_a_token_and_alerts_that_guard():
    night = Night().given_abbess(18).given_novice(1, 36)
    assert placed(night.move(1, 16, 15, dice=[QUIET])) == [("seen", 16), ("vanished", 16)]
    assert [guard.alerts for guard in night.state.guards] == [(16,), ()]
    assert [(token.kind, token.space) for token in night.view().state.tokens] == [("vanished", 16)]


def test_the_item_needs_the_key_first():
    night = Night().given_novice(1, 34)
    night.move(1, 33, 32)
    assert (night.me().has_key, night.me().has_item, night.me().goal.kind) == (True, False, "item")
    night.move(1, 33, 34)
    assert (night.me().has_item, night.me().goal.space, night.me().goal.steps) == (True, 1, 5)


@pytest.mark.parametrize("path", [(1, 11, 12), (1,)])
def test_she_stops_and_wins_as_soon_as_she_brings_the_item_home(path):
    night = Night().given_novice(1, 11, has_key=True, has_item=True)
    night.move(1, *path, pace="run")
    assert (night.me().space, night.view().outcome.winners) == (1, (1,))


def test_of_two_who_come_home_together_the_one_caught_less_wins_or_they_share():
    def race(night):
        for seat in (1, 2):
            night.given_novice(seat, 10 + seat, has_key=True, has_item=True).move(seat, seat)
        return night.view().outcome.winners

    assert race(Night(2)) == (1, 2)
    night = Night(2).given_abbess(16).given_novice(1, 14).all_stand()
    night.abbess_goes(15)
    night.all_stand().abbess_goes(14, 15, 16)
    night.all_stand().abbess_goes(17)
    assert race(night) == (2,)


def test_swiftness_adds_a_step_once():
    night, swift = Night(blessing="swiftness"), {"kind": "swiftness"}
    with refused("bad-blessing"):
        night.move(1, 11, pace="stand", blessing=swift)
    with refused("not-your-blessing"):
        night.move(1, 11, blessing={"kind": "veil"})
    assert placed(night.move(1, 11, 12, pace="sneak", blessing=swift, dice=[5])) == []
    assert (night.me().space, night.view().state.novices[0].pace) == (12, "sneak")
    with refused("blessing-used"):
        night.move(1, 13, 14, pace="sneak", blessing=swift)


def test_silence_lasts_for_the_turn():
    night = Night(blessing="silence")
    night.move(1, 11, 31, 32, blessing={"kind": "silence"})
    night.move(1, 33, 34, 35)
    assert not any(event.rolls for event in night.feed(1))
    night.abbess_goes(20)
    assert placed(night.move(1, 34, dice=[LOUD])) == [("noise", 34)]


def test_a_veil_hides_her_from_sight_and_touch_for_one_turn():
    night = Night(2, blessing="veil").given_abbess(18).given_novice(1, 15)
    night.move(2)
    assert placed(night.move(1, 16, 17, blessing={"kind": "veil"}, dice=[QUIET])) == []
    assert placed(night.abbess_goes(17, 16)) == []
    assert placed(night.all_stand().abbess_goes(15)) == [("caught", 17)]


def test_an_echo_lands_up_to_three_steps_from_where_she_stops():
    night = Night(blessing="echo")
    for space in (15, None):
        with refused("bad-echo"):
            night.move(1, 11, blessing={"kind": "echo", "space": space})
    assert placed(night.move(1, 11, blessing={"kind": "echo", "space": 14})) == [("noise", 14)]


def test_her_actions_give_every_space_at_each_pace_and_what_the_guards_see():
    night = Night(blessing="veil").given_abbess(17).given_novice(1, 14)
    offered = {action.label: action.help for action in night.actions(1)}
    assert {route.space for route in offered["Run"].routes} == {2, 4, 6, 11, 13, 15, 36}
    assert [(route.space, route.seen) for route in offered["Sneak"].routes] == [
        (4, False),
        (13, False),
        (15, True),
    ]
    assert (offered["Walk"].noise, offered["Walk"].watched) == (0.333, (15, 16, 17, 18, 19, 26))
    for action in night.actions(1):
        for route in action.help.routes:
            twin = night.fork()
            twin.move(1, *route.path, pace=action.command.pace)
            assert twin.me().space == route.space
