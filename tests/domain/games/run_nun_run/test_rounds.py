import pytest
from msgspec.structs import replace

from domain.games.run_nun_run.commands import Confess, Memory, Pact
from domain.table.commands import AddBot
from domain.testing.local_table import HOST, LocalTable, refused, types
from tests.domain.games.run_nun_run.given import MEMORY, PRAY, ROLL, fates, given, nun, rolled

NOTHING_MUCH = (4, 4)


def test_a_round_gives_every_nun_one_roll_whoever_goes_first():
    table = given({}, {})
    rolled(table, 2, NOTHING_MUCH)
    with refused("not-your-turn"):
        table.send(2, ROLL)
    rolled(table, 1, NOTHING_MUCH)
    assert (table.view().state.round, table.awaited) == (2, [1, 2])


def test_nuns_who_looked_at_the_same_moment_all_get_their_roll():
    table = given({}, {}, {})
    for _ in ("roll", "accept"):
        for seat, action in [(seat, table.actions(seat)[0]) for seat in (3, 1, 2)]:
            table.send(seat, action.command)
    assert table.view().state.round == 2


@pytest.mark.parametrize("step", [0, 1], ids=["roll", "accept"])
def test_a_late_click_does_not_land_on_the_next_round(step):
    table = given({})
    clicks = []
    for _ in range(2 + step):
        clicks.append(table.actions(1)[0].command)
        table.send(1, clicks[-1])
    with refused("stale-ask"):
        table.send(1, clicks[step])


def test_without_a_turn_limit_nobody_is_timed():
    table = given({}, options={"decision_seconds": 5})
    table.send(1, ROLL)
    assert (table.due, table.view(1).deadline) == (None, None)


@pytest.mark.parametrize(("option", "seconds"), [(None, 60), (10, 10), (600, 60)])
def test_a_short_decision_has_the_shorter_of_the_two_limits(option, seconds):
    table = given({}, turn_seconds=60, options={"decision_seconds": option})
    assert table.advance(59) == []
    table.send(1, ROLL)
    assert table.due == table.now + seconds * 1000


def test_out_of_time_an_open_roll_closes_as_it_lies():
    table = given({}, turn_seconds=60)
    table.send(1, ROLL, (1, 1))
    table.advance(60)
    assert nun(table).heat == 7
    with refused("no-open-roll"):
        table.send(1, Pact(1))


def test_out_of_time_a_prayer_removes_heat():
    table = given({"damnation": 5}, turn_seconds=60)
    table.send(1, PRAY, (3, 4))
    table.advance(60)
    assert (nun(table).heat, nun(table).damnation) == (5, 5)


def test_out_of_time_she_goes_quietly_and_confesses_nothing():
    table = given({"heat": 11}, turn_seconds=60)
    rolled(table, 1, (1, 1))
    table.advance(120)
    assert (nun(table).stand, nun(table).confession, table.status) == ("quiet", None, "finished")


def test_out_of_time_she_stays_out_of_a_get_out_and_has_her_whole_turn():
    table = given({"heat": 2}, {}, turn_seconds=60)
    rolled(table, 1, (5, 5))
    assert not table.advance(60)[0].follow
    assert (nun(table, 2).deciding, table.due) == ("roll", table.now + 60_000)


def miss_rounds(table, count):
    for _ in range(count):
        rolled(table, 1, NOTHING_MUCH)
        table.advance(60)


def test_three_passes_running_while_others_play_get_her_caught_quietly():
    table = given({}, {}, turn_seconds=60)
    miss_rounds(table, 2)
    assert (nun(table, 2).fate, nun(table, 2).heat) == ("running", 6)
    miss_rounds(table, 1)
    assert (nun(table, 2).fate, nun(table, 2).stand, table.awaited) == ("caught", "quiet", [1])


def test_a_roll_clears_her_passes():
    table = given({}, {}, turn_seconds=60)
    miss_rounds(table, 2)
    rolled(table, 2, NOTHING_MUCH)
    rolled(table, 1, NOTHING_MUCH)
    miss_rounds(table, 2)
    assert fates(table) == ["running", "running"]


def test_rounds_in_which_nobody_plays_catch_nobody():
    table = given({}, {}, turn_seconds=60)
    table.advance(3600)
    assert (fates(table), table.status) == (["running", "running"], "paused")


def test_the_end_shows_the_crime_in_order_and_waits_for_every_confession():
    table = given({"heat": 2}, {"damnation": 11})
    with refused("no-confession"):
        table.send(1, Confess("Too soon."))
    rolled(table, 2, NOTHING_MUCH, replace(ROLL, memory=MEMORY))
    *_, crime = rolled(table, 1, NOTHING_MUCH, replace(ROLL, memory=Memory("location", "The crypt")))
    assert [(fact.seat, fact.text) for fact in crime.facts] == [(2, "A bent crowbar"), (1, "The crypt")]
    table.send(2, Confess("We robbed the crypt."))
    assert table.status == "playing"
    assert types(table.send(1, Confess())) == ["rnr.confessed", "table.finished"]
    outcome = table.view().outcome
    assert (outcome.winners, outcome.result) == ((1,), "some-escaped")
    assert outcome.text == "Sister Agnes got away. Sister Brigid went to Hell."


def test_bots_mostly_get_away_and_always_build_a_crime():
    endings = []
    for seed in range(20):
        table = LocalTable("run-nun-run", seed=seed)
        for _ in range(3):
            table.send(HOST, AddBot("nun"))
        table.start()
        while table.status == "playing":
            table.move_bot()
        assert len(table.state.facts) >= 2
        endings += fates(table)
    assert endings.count("escaped") > 0.8 * len(endings)


@pytest.mark.parametrize(("version", "fate"), [(1, "running"), (2, "caught")])
def test_a_silent_last_nun_cannot_keep_the_others_from_the_confessions(version, fate):
    table = given({"fate": "escaped", "question": None}, {}, turn_seconds=60, rules_version=version)
    table.advance(3 * 60)
    assert nun(table, 2).fate == fate
