import pytest

from domain.kernel.refusal import Refused
from domain.testing.local_table import refused, types
from tests.domain.games.nuns_on_the_run.given import LOUD, QUIET, Night, placed
from tests.support.drawn_map import drawn


def test_the_guards_move_in_either_order_and_share_one_deck():
    night = Night().all_stand()
    night.guard("prioress", 20, card=1)
    with refused("already-moved"):
        night.guard("prioress", 19)
    with refused("bad-card"):
        night.guard("abbess", 20, card=1)
    night.guard("abbess", 20, 40)
    assert [guard.card for guard in night.state.guards] == [2, 1]


def test_two_players_take_one_guard_each():
    night = Night(guards=2).all_stand()
    with refused("not-your-guard"):
        night.send(2, {"type": "notr.guard", "guard": "prioress", "path": [20]})
    with refused("wrong-role"):
        night.move(2)
    night.guard("abbess", 20)
    assert night.awaited == [3]


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ((17, 18), "Step 2, from 17 to 18, leaves her patrol"),
        ((17, 16, 6), "Step 3, from 16 to 6, enters a novice's cell"),
        ((17, 16, 15, 14), "step 4 is one too many"),
        ((), "Step 1 is missing"),
        ((16,), "Step 1, from 18 to 16, skips a space"),
    ],
)
def test_a_calm_guard_keeps_to_her_card(path, words):
    with pytest.raises(Refused, match=words):
        Night().given_abbess(18).all_stand().guard("abbess", *path)


def test_at_a_cards_end_she_takes_an_unused_one_and_they_come_back_when_all_are_used():
    night = Night().given_abbess(17).given(used_cards=(1, 3)).all_stand()
    with refused("off-patrol"):
        night.guard("abbess", 16, 15)
    night.abbess_goes(16, 17, 18, card=4)
    assert night.state.used_cards == (1, 3, 4)
    night.all_stand().abbess_goes(17, 16, 15, card=3)
    assert night.state.used_cards == (1, 3)


def test_an_alerted_guard_may_end_no_further_from_the_alert_and_then_returns_by_a_shortest_way():
    night = Night().given_abbess(18, alerts=(39,)).all_stand()
    with refused("off-patrol"):
        night.fork().guard("abbess", 19, 18, 17)
    night.abbess_goes(19, 20, 40)
    night.all_stand()
    with refused("off-patrol"):
        night.guard("abbess", 39)
    night.abbess_goes(20, 19)
    night.all_stand().abbess_goes(18, 17)
    assert (night.abbess.space, night.abbess.post) == (17, 17)


def test_out_of_time_they_walk_their_patrols_taking_the_lowest_card():
    night = Night(turn_seconds=30).all_stand()
    night.advance(30)
    assert [(guard.card, guard.path) for guard in night.state.guards] == [(1, (20, 19)), (2, (20, 40))]


@pytest.mark.parametrize(
    ("path", "die", "alerts"),
    [((19,), 5, (14,)), ((19,), 4, ()), ((19, 18, 17), 6, (14,)), ((19, 18, 17), 5, ())],
)
def test_she_hears_as_many_steps_as_her_die_and_half_after_a_run(path, die, alerts):
    night = Night().given_abbess(20).given_novice(1, 13)
    night.move(1, 14, dice=[LOUD])
    night.abbess_goes(*path, listen=die)
    assert night.abbess.alerts == alerts


def test_old_tokens_are_removed_before_she_listens():
    night = Night().given_abbess(20).given_novice(1, 13)
    night.move(1, 14, dice=[LOUD])
    night.abbess_goes(19)
    assert len(night.all_stand().state.tokens) == 1
    night.abbess_goes(18, listen=6)
    assert (night.state.tokens, night.abbess.alerts) == ((), ())


@pytest.mark.parametrize(
    ("space", "path", "caught"),
    [
        (16, (19, 18), True),
        (15, (19, 18), False),
        (16, (19, 18, 17), True),
        (15, (19, 18, 17), False),
        (19, (19, 18, 17), True),
        (38, (19, 18), False),
    ],
)
def test_she_catches_whom_she_sees_or_walks_through_and_sees_less_after_a_run(space, path, caught):
    night = Night().given_abbess(20).given_novice(1, space).all_stand()
    assert placed(night.abbess_goes(*path)) == ([("caught", space)] if caught else [])


def test_only_her_own_cell_shelters_a_novice_from_sight():
    night = Night(6, options={"map": drawn(doors=[])}).given_abbess(16).given_novice(6, 5).given_novice(5, 15)
    night.move(5, 5)
    night.all_stand()
    assert placed(night.abbess_goes(15)) == [("caught", 5)]
    assert [(novice.status, novice.space) for novice in night.state.novices.values()][4:] == [
        ("on_the_run", None),
        ("caught", 5),
    ]


def test_a_shown_novice_whom_the_guard_leaves_behind_vanishes():
    night = Night().given_abbess(17).given_novice(1, 20)
    night.move(1, 19, dice=[QUIET])
    assert placed(night.abbess_goes(16)) == [("vanished", 19)]


def caught_on_14(novices=2, **settings):
    night = Night(novices, **settings).given_abbess(17).given_novice(1, 14, has_key=True, has_item=True)
    night.all_stand().abbess_goes(16)
    return night


def test_a_catch_costs_only_the_item_and_her_next_steps_are_public_but_alert_nobody():
    night = caught_on_14()
    assert (night.me().has_key, night.me().has_item, night.state.catches) == (True, False, 1)
    night.move(2)
    assert placed(night.move(1, 13, 14, 15)) == [("seen", 13), ("seen", 14), ("seen", 15)]
    assert night.abbess.alerts == ()
    assert placed(night.abbess_goes(15)) == []


def test_a_caught_novice_takes_nothing():
    night = caught_on_14().given_novice(1, 34)
    night.move(1, 33)
    assert night.all_stand().me().has_item is False


def test_out_of_sight_she_is_put_back_and_that_is_her_move():
    night = caught_on_14()
    assert "notr.returned" in types(night.all_stand().abbess_goes(17))
    assert (night.me().space, night.awaited, night.actions(1)) == (1, [2], [])
    with refused("no-move"):
        night.move(1, 11)


def test_in_the_third_turn_she_is_put_back_regardless_and_a_phase_with_no_choice_resolves_at_once():
    night = caught_on_14(novices=1)
    assert "notr.returned" not in types(night.all_stand().abbess_goes(15))
    assert "notr.returned" in types(night.all_stand().abbess_goes(14))
    assert (night.state.turn, night.state.phase) == (5, "guards")


def test_the_guards_win_when_all_are_caught_at_once():
    assert caught_on_14(novices=1, options={"guards_win": "all_caught"}).view().outcome.result == "all-caught"
    night = Night(2, guards=2).given_abbess(17).given_novice(1, 14).given_novice(2, 15)
    night.all_stand().abbess_goes(16)
    assert night.view().outcome.winners == (3, 4)


def test_with_one_novice_it_takes_a_second_catch():
    night = caught_on_14(novices=1)
    night.all_stand().abbess_goes(17)
    night.given_novice(1, 19).abbess_goes(18)
    assert night.view().outcome.result == "catch-total"


def test_turn_fifteen_is_played_in_full_and_then_the_guards_win():
    night = Night().given(turn=15).all_stand()
    assert night.status == "playing"
    night.abbess_goes(20)
    assert (night.view().outcome.winners, night.view().outcome.result) == ((2,), "dawn")


def test_every_route_that_a_guard_is_offered_is_accepted():
    night = Night().given_abbess(17, alerts=(36,)).all_stand()
    labels = [action.label for action in night.actions(2) if action.command.guard == "abbess"]
    assert sorted(labels) == [
        "Abbess: go on with her patrol",
        "Abbess: investigate 36",
        "Abbess: take patrol card 3",
        "Abbess: take patrol card 4",
    ]
    for action in night.actions(2):
        for route in action.help.routes:
            twin, name = night.fork(), action.command.guard
            twin.guard(name, *route.path, card=action.command.card)
            assert twin.state.guard(name).space == route.space
