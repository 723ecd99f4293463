import pytest

from domain.kernel.dice import commitment
from domain.table import commands as c
from domain.table.decision import Decision
from domain.testing.local_table import HOST, plain, refused, types
from tests.domain.table.given import ROLL, lobby, playing


def test_a_game_needs_its_fewest_players_to_start():
    with refused("too-few-players"):
        lobby(0).start()


def test_the_game_moves_only_while_it_is_being_played():
    table = lobby()
    with refused("table-lobby"):
        table.send(1, ROLL)
    table.start()
    for command, code in ((c.Pause(), "table-paused"), (c.Abandon(), "table-abandoned")):
        table.send(HOST, command)
        assert table.actions(1) == []
        with refused(code):
            table.send(1, ROLL)


@pytest.mark.parametrize("command", [ROLL, c.Pause(), c.Abandon(), c.Say("Boo")])
def test_a_stranger_can_do_nothing(command):
    with refused("not-seated"):
        playing().send(None, command)


@pytest.mark.parametrize("command", [c.Expire(), c.Extend(0, 1), c.Evict("p2")])
def test_a_player_cannot_send_the_servers_commands(command):
    with refused("wrong-game"):
        playing().send(1, command)


def test_all_the_other_players_together_can_do_what_the_host_can():
    table = lobby(host="p1")
    motions = {c.Start(): "playing", c.Pause(): "paused", c.Resume(): "playing", c.Abandon(): "abandoned"}
    for command, status in motions.items():
        assert types(table.send(2, command)) == ["table.voted"]
        table.send(3, command)
        assert (table.status, table.view().votes) == (status, [])


def test_a_vote_counts_once_and_can_be_taken_back():
    table = playing(2)
    table.send(1, c.Pause())
    with refused("already-voted"):
        table.send(1, c.Pause())
    table.send(1, c.Withdraw())
    table.send(2, c.Pause())
    assert table.status == "playing"


def test_a_departure_can_leave_the_rest_unanimous():
    table = playing(2)
    table.send(1, c.Pause())
    table.send(2, c.Leave())
    assert table.status == "paused"


def test_the_seed_is_hidden_until_the_end_and_then_matches_its_commitment():
    table = playing()
    before = str(plain([table.view(HOST), table.view(1), table.feed(1)]))
    table.send(HOST, c.Abandon())
    view = table.view()
    assert commitment(bytes.fromhex(view.seed)) == view.commitment
    assert view.seed not in before


def first_dice(entropy=None, **settings):
    table = lobby(0, **settings)
    table.sit("nun", entropy=entropy)
    table.start()
    return table.send(1, {**ROLL, "pact": 10})[0].dice


def test_a_practice_seed_fixes_the_dice_and_entropy_changes_them():
    assert first_dice(seed=1, practice_seed="x") == first_dice(seed=2, practice_seed="x")
    assert first_dice(seed=1) != first_dice(seed=2)
    assert first_dice(seed=1) != first_dice("salt", seed=1)


def test_a_whisper_reaches_two_seats_and_leaves_no_trace_for_others():
    table = playing()
    others = (3, HOST, None)
    before = [plain([table.view(who), table.feed(who)]) for who in others]
    table.send(1, c.Say("Psst", to=2))
    assert [table.feed(seat)[-1].type for seat in (1, 2)] == ["table.said"] * 2
    assert [plain([table.view(who), table.feed(who)]) for who in others] == before


def test_the_chat_limit_is_per_seat_and_does_not_stop_play():
    table = playing(chat_limit=2)
    table.send(1, c.Say("One"))
    table.send(1, c.Say("Two", to=2))
    with refused("chat-limit"):
        table.send(1, c.Say("Three"))
    assert not table.actions(1, "table.say")
    assert table.send(2, c.Say("One")) and table.send(1, ROLL)


def test_a_rule_that_hides_a_die_is_a_fault():
    with pytest.raises(RuntimeError, match="exactly one event"):
        Decision(playing().table, 0).play(lambda play: play.dice.roll("heat"))
