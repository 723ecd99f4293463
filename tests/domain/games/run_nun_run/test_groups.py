import pytest

from domain.games.run_nun_run.commands import Accept, GetOut, Grace, Join, Split
from domain.testing.local_table import refused, types
from tests.domain.games.run_nun_run.given import PRAY, ROLL, fates, given, nun, offer, rolled

NEARLY_FREE = {"heat": 2}
FOLLOW, STAY = GetOut(follow=True), GetOut(follow=False)


def escape(table, seat=1):
    return rolled(table, seat, (5, 5))


def groups(table):
    return [nun.group for nun in table.view().state.nuns]


def test_all_start_together_and_may_split_and_join_at_no_cost():
    table = given({}, {}, {})
    assert groups(table) == [1, 1, 1]
    table.send(2, Split())
    table.send(3, Join(2))
    assert groups(table) == [1, 2, 2]
    assert (nun(table, 3).heat, nun(table, 3).damnation, table.awaited) == (6, 1, [1, 2, 3])


@pytest.mark.parametrize(
    ("command", "code"), [(Split(), "already-alone"), (Join(1), "same-group"), (Join(2), "no-such-group")]
)
def test_a_change_of_group_must_change_something(command, code):
    with refused(code):
        given({}).send(1, command)


@pytest.mark.parametrize(("attempt", "dice"), [(ROLL, (1, 1)), (PRAY, (3, 4))])
def test_nobody_leaves_or_joins_a_group_with_a_roll_open(attempt, dice):
    table = given({}, {}, {})
    table.send(3, Split())
    table.send(1, attempt, dice)
    for seat, command in ((2, Split()), (2, Join(2)), (3, Join(1))):
        assert not table.actions(seat, "rnr.split") + table.actions(seat, "rnr.join")
        with refused("group-busy"):
            table.send(seat, command)


def test_nobody_leaves_or_joins_a_group_with_a_get_out_open():
    table = given(NEARLY_FREE, {}, {})
    table.send(3, Split())
    escape(table)
    for seat, command in ((2, Join(2)), (3, Join(1))):
        with refused("group-busy"):
            table.send(seat, command)


def test_a_nun_changes_groups_three_times_a_round_at_most():
    table = given({}, {})
    for command in (Split(), Join(1), Split()):
        table.send(2, command)
    with refused("regroup-limit"):
        table.send(2, Join(1))
    rolled(table, 1, (4, 4))
    rolled(table, 2, (4, 4))
    table.send(2, Join(1))
    assert groups(table) == [1, 1]


@pytest.mark.parametrize(("dice", "fate"), [((3, 3, 3, 4), "escaped"), ((3, 3, 3, 3), "running")])
def test_those_who_follow_must_together_beat_their_summed_heat(dice, fate):
    table = given(NEARLY_FREE, {"heat": 4}, {"heat": 8}, {})
    escape(table)
    table.send(2, FOLLOW)
    table.send(4, STAY)
    assert offer(table, 3, "Try to get out too").odds.fraction == "287/432"
    table.send(3, FOLLOW, dice)
    assert fates(table) == ["escaped", fate, fate, "running"]
    assert [nun(table, seat).heat for seat in (2, 3)] == [4, 8]


def test_a_get_out_leads_to_no_second_get_out():
    table = given(NEARLY_FREE, {}, {})
    escape(table)
    table.send(3, STAY)
    assert types(table.send(2, FOLLOW, (6, 6)))[-1] == "rnr.escaped"
    assert (table.view().state.get_outs, nun(table, 3).deciding) == ([], "roll")


def test_only_her_own_group_may_follow():
    table = given(NEARLY_FREE, {})
    table.send(2, Split())
    assert types(escape(table))[-1] == "rnr.escaped"
    with refused("no-get-out"):
        table.send(2, FOLLOW)


def test_open_rolls_close_before_the_get_out():
    table = given(NEARLY_FREE, {})
    table.send(2, ROLL, (1, 1))
    escape(table)
    with refused("no-get-out"):
        table.send(2, FOLLOW)
    table.send(2, Accept())
    _, closed, *_ = table.send(2, FOLLOW, (3, 4))
    assert (closed.heat, closed.success) == (7, False)


def test_a_roll_sent_just_as_a_get_out_opens_still_lands():
    table = given(NEARLY_FREE, {})
    on_her_screen = table.actions(2)[0].command
    escape(table)
    rolled(table, 2, (4, 4), on_her_screen)
    assert [action.type for action in table.actions(2)] == ["rnr.get_out"] * 2


def test_a_follower_waits_for_the_get_out_and_keeps_her_roll():
    table = given(NEARLY_FREE, {}, {})
    escape(table)
    table.send(2, FOLLOW)
    with refused("not-your-turn"):
        table.send(2, ROLL)
    table.send(3, STAY, (1, 1))
    assert (table.awaited, table.view().state.round) == ([2, 3], 1)


def test_a_get_out_does_not_wait_for_a_nun_who_is_caught():
    table = given(NEARLY_FREE, {"heat": 11}, {})
    table.send(2, ROLL, (1, 1))
    escape(table)
    table.send(3, FOLLOW)
    table.send(2, Accept(), (6, 6))
    assert fates(table) == ["escaped", "caught", "escaped"]


def test_a_second_get_out_queues_behind_the_first_and_a_late_answer_misses_it():
    table = given(NEARLY_FREE, NEARLY_FREE, {})
    table.send(2, PRAY, (3, 4))
    escape(table)
    table.send(2, Grace("heat"))
    assert [get_out.leader for get_out in table.view().state.get_outs] == [1]
    first_answer = offer(table, 3, "Try to get out too").command
    table.send(3, first_answer, (1, 1))
    assert [get_out.leader for get_out in table.view().state.get_outs] == [2]
    with refused("stale-ask"):
        table.send(3, first_answer)
