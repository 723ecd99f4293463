import pytest

from domain.games import GAMES
from domain.kernel.dice import SECRET_PREFIX
from domain.table import commands as c
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.testing.local_table import HOST, LocalTable, refused, types
from domain.testing.playing import play_out, random_move, seatings
from tests.support.shares import pledge, share_of

ROLL = {"type": "rnr.roll", "attempt": "Run", "pact": 10}


def committed(*roles, game="run-nun-run", start=True, **settings):
    table = LocalTable(game, **settings)
    for seat, role in enumerate(roles or ("nun", "nun"), 1):
        table.sit(role, **pledge(seat))
    if start:
        table.start()
    return table


def reveal(table, seat):
    return table.send(seat, c.Reveal(share_of(seat)))


def shares(table):
    return [seat.share for seat in table.view().seats]


def next_dice(table, seat=1):
    return table.fork().send(seat, ROLL)[-1].dice


def test_a_reveal_is_one_public_event_that_draws_nothing_and_switches_the_dice():
    table = committed()
    before = next_dice(table)
    assert types(reveal(table, 2)) == ["table.share_revealed"]
    assert (table.feed()[-1].type, table.table.counters) == ("table.share_revealed", {})
    assert shares(table) == ["committed", "revealed"]
    assert next_dice(table) != before


def test_the_order_of_reveals_makes_no_difference():
    one, other = committed(), committed()
    for table, order in ((one, (1, 2)), (other, (2, 1))):
        for seat in order:
            reveal(table, seat)
    assert next_dice(one) == next_dice(other)


def test_an_early_wrong_or_repeated_share_changes_nothing():
    table = committed(start=False)
    table.sit("nun")
    with refused("table-lobby"):
        reveal(table, 1)
    table.start()
    with refused("wrong-share"):
        table.send(1, c.Reveal(share_of(2)))
    with refused("no-commitment"):
        reveal(table, 3)
    with refused("not-seated"):
        table.send(HOST, c.Reveal(share_of(1)))
    assert shares(table) == ["committed", "committed", None]
    reveal(table, 1)
    assert reveal(table, 1) == []
    with refused("wrong-share"):
        table.send(1, c.Reveal(share_of(2)))


def test_a_commitment_made_for_another_table_cannot_be_revealed_here():
    table = LocalTable("run-nun-run")
    table.sit("nun", **pledge(1, "another") | {"table": "table"})
    table.start()
    with refused("wrong-share"):
        reveal(table, 1)


def test_a_share_can_be_revealed_during_a_pause():
    table = committed()
    table.send(HOST, c.Pause())
    assert types(reveal(table, 1)) == ["table.share_revealed"]


def test_a_public_move_first_lapses_her_share_for_good():
    table = committed()
    assert types(table.send(1, ROLL)) == ["table.share_lapsed", "rnr.rolled"]
    assert "table.share_lapsed" not in types(table.send(1, {"type": "rnr.accept"}))
    with refused("share-lapsed"):
        reveal(table, 1)
    assert shares(table) == ["lapsed", "committed"]
    assert replay(GAMES, None, table.entries) == table.table == unpacked(GAMES, packed(table.table))


def test_chat_timeouts_bots_and_refused_moves_lapse_nothing():
    table = committed(turn_seconds=60)
    table.send(1, c.Say("Wait for me."))
    with refused("no-open-roll"):
        table.send(1, {"type": "rnr.accept"})
    table.expire()
    table.send(2, c.Leave())
    table.move_bot()
    assert shares(table) == ["committed", "committed"]
    table.send("p2", c.TakeSeat(2))
    assert types(reveal(table, 2)) == ["table.share_revealed"]


def test_a_wholly_secret_command_lapses_nothing():
    table = committed("admin", "executioner", game="cain")
    seen = table.feed()
    table.send(1, {"type": "cain.fate", "secret": True})
    assert (table.feed(), shares(table)) == (seen, ["committed", "committed"])


def test_a_reveal_switches_the_secret_dice_too():
    table = committed("admin", "executioner", game="cain")
    roll = {"type": "cain.d3", "count": 6, "secret": True}
    before = [table.fork().send(1, roll)[0].dice]
    reveal(table, 2)
    assert [table.send(1, roll)[0].dice] != before


def test_only_the_commitments_of_seats_held_at_the_start_count():
    table = committed(start=False)
    table.send(1, c.Leave())
    table.send(2, c.PassSeat("heir"))
    passed, taken = table.fork(), table.fork()
    passed.sit("nun", "heir", **pledge("heir"))
    taken.send("heir", c.TakeSeat(2))
    for each in (passed, taken):
        each.start()
    with refused("wrong-share"):
        reveal(passed, 2)
    assert types(passed.send(2, c.Reveal(share_of("heir")))) == ["table.share_revealed"]
    assert (shares(taken), taken.table.seeds.keys.by_seat) == ([None], False)


def test_no_commitment_is_taken_from_a_spectator_or_after_the_start():
    table = committed()
    table.send(2, c.PassSeat("heir"))
    for role in ("spectator", "nun"):
        with refused("commit-refused"):
            table.sit(role, "heir", **pledge("heir"))
    table.sit("nun", "heir")
    assert types(table.send(2, ROLL))[0] == "table.share_lapsed"


def test_nobody_can_take_the_faces_of_another_seat():
    def shifted(table):
        before = next_dice(table, 1)
        table.send(2, ROLL)
        return next_dice(table, 1) != before

    assert shifted(LocalTable.started("run-nun-run", "nun", "nun"))
    assert not shifted(committed())


def test_deals_and_seals_are_those_of_a_table_without_shares():
    roles = ("novice", "novice", "guard")
    plain, shared = LocalTable.started("nuns-on-the-run", *roles), committed(*roles, game="nuns-on-the-run")
    reveal(shared, 1)
    assert shared.table.seeds.keys.deals == plain.table.seeds.keys.deals != shared.table.seeds.keys.rolls
    assert shared.state == plain.state
    move = plain.actions(1)[0].command
    assert shared.send(1, move) == plain.send(1, move)


@pytest.mark.parametrize("game", GAMES)
def test_with_shares_every_roll_of_a_seat_is_from_her_own_counter(game):
    *_, table = play_out(committed(*seatings(GAMES[game])["most"], game=game), random_move, 0)
    rolls = [(entry.seat, roll) for entry in table.entries for roll in entry.rolls]
    assert rolls
    for seat, roll in rolls:
        label, _, owner = roll.counter.removeprefix(SECRET_PREFIX).partition("/")
        # The anomaly's healing is the one roll that is no seat's.
        assert owner == str(seat) if seat else bool(owner) == (label != "heal"), roll
