import pytest
from msgspec import ValidationError
from msgspec.structs import replace

from domain.games.run_nun_run.commands import Accept, Attempt, Grace, LastStand, Memory, Pact
from domain.games.run_nun_run.terms import MEMORIES_PER_NUN
from domain.testing.local_table import plain, refused, types
from tests.domain.games.run_nun_run.given import MEMORY, PRAY, ROLL, given, nun, offer, rolled

REMEMBER = replace(ROLL, memory=MEMORY)
PRAY_AND_REMEMBER = replace(PRAY, memory=MEMORY)


def test_a_nun_starts_at_heat_6_and_damnation_1_of_12():
    start = {"seat": 1, "heat": 6, "damnation": 1, "max_damnation": 12, "fate": "running"}
    assert plain(nun(given({}))).items() >= start.items()


@pytest.mark.parametrize(
    ("heat", "dice", "success", "heat_after"),
    [
        pytest.param(6, (3, 4), True, 6, id="above HEAT succeeds"),
        pytest.param(6, (3, 3), False, 7, id="equal to HEAT fails and adds 1"),
        pytest.param(6, (1, 1), False, 7, id="below HEAT fails and adds 1"),
        pytest.param(6, (4, 5), True, 6, id="9 removes nothing"),
        pytest.param(6, (4, 6), True, 5, id="a success of 10 removes 1"),
        pytest.param(10, (4, 6), False, 11, id="a 10 that does not beat HEAT adds 1"),
        pytest.param(11, (5, 6), False, 12, id="an 11 that does not beat HEAT adds 1"),
        pytest.param(9, (3, 4), False, 10, id="7 is nothing without a Prayer"),
    ],
)
def test_a_roll_against_heat(heat, dice, success, heat_after):
    table = given({"heat": heat})
    _, resolved, *_ = rolled(table, 1, dice)
    assert (resolved.success, nun(table).heat) == (success, heat_after)


def test_the_contracts_names_hold_on_the_wire():
    table = given({})
    memory = {"kind": "location", "text": "Le caveau 🕯"}
    table.send(1, {"type": "rnr.roll", "attempt": "Fuir", "pact": 1, "memory": memory}, dice=(1, 2, 3))
    event = table.feed()[-1]
    assert (event.type, event.seat) == ("rnr.rolled", 1)
    assert [(roll.label, roll.sides, roll.dice) for roll in event.rolls] == [("heat", 6, (1, 2, 3))]
    table.send(1, {"type": "rnr.pact", "dice": 1}, dice=(1,))
    table.send(1, {"type": "rnr.roll", "attempt": "Prier", "prayer": True}, dice=(3, 4))
    table.send(1, {"type": "rnr.grace", "remove": "damnation"})
    assert (nun(table).heat, nun(table).damnation) == (5, 3)


@pytest.mark.parametrize(
    "fields",
    [{"attempt": ""}, {"attempt": "x" * 501}, {"attempt": "\0"}, {"pact": -1}, {"pact": 12}, {"x": 1}],
)
def test_a_malformed_roll_never_reaches_the_rules(fields):
    with pytest.raises(ValidationError):
        given({}).send(1, {"type": "rnr.roll", "attempt": "Run", **fields})


def test_a_roll_changes_nothing_until_it_is_closed():
    table = given({})
    table.send(1, ROLL, dice=(1, 1))
    assert (nun(table).heat, nun(table).roll.total) == (6, 2)
    with refused("not-your-turn"):
        table.send(1, ROLL)


@pytest.mark.parametrize(
    ("remove", "stats"), [("heat", (10, 4)), ("damnation", (11, 3)), ("nothing", (11, 4))]
)
def test_a_prayer_7_always_works_and_brings_a_choice_of_reward(remove, stats):
    table = given({"heat": 11, "damnation": 4})
    assert table.send(1, PRAY, dice=(3, 4))[-1].success
    table.send(1, Grace(remove))
    assert (nun(table).heat, nun(table).damnation) == stats


def test_any_other_prayer_is_an_ordinary_roll_that_closes_at_once():
    table = given({}, {})
    table.send(1, PRAY, dice=(1, 2))
    assert nun(table).heat == 7
    with refused("no-open-roll"):
        table.send(1, Pact(1))
    with refused("no-grace"):
        table.send(1, Grace("heat"))


def test_4_plus_a_memory_is_no_prayer_7():
    table = given({"heat": 9})
    table.send(1, PRAY_AND_REMEMBER, dice=(2, 2))
    assert (nun(table).heat, nun(table).deciding) == (10, "roll")


@pytest.mark.parametrize(("heat", "heat_after"), [(9, 7), (10, 9), (2, 1)])
def test_a_prayer_7_with_a_memory_also_cools_if_10_beats_her_heat(heat, heat_after):
    table = given({"heat": heat})
    table.send(1, PRAY_AND_REMEMBER, dice=(3, 4))
    table.send(1, Grace("heat"))
    assert nun(table).heat == heat_after


def test_damnation_never_goes_below_1():
    table = given({})
    table.send(1, PRAY, dice=(3, 4))
    table.send(1, Grace("damnation"))
    assert nun(table).damnation == 1


def test_a_prayer_cannot_be_a_pact():
    with refused("prayer-or-pact"):
        given({}).send(1, replace(PRAY, pact=1))


def test_pact_dice_cost_a_point_each_and_add_to_those_rolled():
    table = given({"heat": 9}, {})
    table.send(1, replace(ROLL, pact=2), dice=(1, 1, 2, 2))
    _, resolved = table.send(1, Pact(1), dice=(4,))
    assert (resolved.total, nun(table).heat, nun(table).damnation) == (10, 8, 4)
    with refused("no-open-roll"):
        table.send(1, Pact(1))


def test_she_may_take_damnation_up_to_her_maximum_and_no_more():
    table = given({"damnation": 10})
    for too_much in (replace(ROLL, pact=3), replace(REMEMBER, pact=2)):
        with refused("too-much-damnation"):
            table.send(1, too_much)
    table.send(1, replace(REMEMBER, pact=1))
    with refused("too-much-damnation"):
        table.send(1, Pact(1))
    assert "damns you" in table.actions(1)[0].warning
    table.send(1, Accept())
    assert nun(table).fate == "damned"


@pytest.mark.parametrize(
    ("first", "later", "maximum"),
    [((6, 6), (5,), 12), ((6, 6), (6,), 11), ((6, 6, 6), (6, 6, 6), 11), ((1, 1), (6, 6, 6), 11)],
)
def test_three_6s_among_all_dice_lower_her_maximum_once(first, later, maximum):
    table = given({})
    table.send(1, replace(ROLL, pact=len(first) - 2), dice=first)
    table.send(1, Pact(len(later)), dice=later)
    assert nun(table).max_damnation == maximum


def test_a_lowered_maximum_can_damn_her():
    table = given({"damnation": 10})
    assert "three 6s" in offer(table, 1, "Make a Pact").warning
    rolled(table, 1, (6, 6, 6), replace(ROLL, pact=1))
    assert nun(table).fate == "damned"


def test_a_memory_costs_a_point_and_adds_3():
    table = given({})
    _, _, resolved, _ = rolled(table, 1, (3, 4), REMEMBER)
    assert (resolved.total, nun(table).heat, nun(table).damnation) == (10, 5, 2)
    assert plain(table.view().state.facts) == [{"seat": 1, "kind": "object", "text": "A bent crowbar"}]


@pytest.mark.parametrize("again", ["Straße café", " STRASSE\u00a0 CAFÉ\n", "straßecafe\u0301"])
def test_a_fact_serves_once_for_the_table_whatever_its_case_or_spacing(again):
    table = given({}, {})
    table.send(1, Attempt("Run", memory=Memory("object", "Straße café")))
    with refused("memory-used"):
        table.send(2, Attempt("Run", memory=Memory("location", again)))


def test_a_memory_needs_words():
    with refused("blank-memory"):
        given({}).send(1, Attempt("Run", memory=Memory("object", " \n")))


def test_offered_memories_never_clash_and_stop_at_the_limit():
    table = given(*[{}] * 8)
    for _ in range(MEMORIES_PER_NUN):
        fetched_together = {seat: offer(table, seat, "Pray, with a memory") for seat in table.awaited}
        for seat, action in fetched_together.items():
            table.send(seat, action.command, dice=(3, 4))
            table.send(seat, Grace("damnation"))
        nuns = tuple(replace(nun, heat=6) for nun in table.state.nuns)
        table.table = replace(table.table, state=replace(table.state, nuns=nuns))
    assert len(table.state.facts) == 8 * MEMORIES_PER_NUN
    assert not any("memory" in action.choices for action in table.actions(1))
    with refused("memory-limit"):
        table.send(1, REMEMBER)


def test_a_heard_prayer_does_not_save_a_damned_nun():
    table = given({"damnation": 11}, {})
    events = table.send(1, PRAY_AND_REMEMBER, dice=(3, 4))
    assert types(events) == ["rnr.remembered", "rnr.rolled", "rnr.resolved", "rnr.damned"]


@pytest.mark.parametrize(("heat", "dice"), [(11, (1, 1)), (2, (6, 6))])
def test_hell_comes_before_capture_and_escape(heat, dice):
    table = given({"heat": heat, "damnation": 11})
    rolled(table, 1, dice, REMEMBER)
    assert nun(table).fate == "damned"


def test_at_heat_12_she_is_caught_and_picks_her_last_stand():
    table = given({"heat": 11})
    rolled(table, 1, (1, 1))
    assert (nun(table).fate, nun(table).deciding) == ("caught", "last_stand")
    table.send(1, LastStand("fighting", "Not today."))
    assert table.feed()[-2].text == "Sister Agnes goes down fighting: “Not today.”"


def test_at_heat_1_she_has_escaped():
    table = given({"heat": 2})
    rolled(table, 1, (5, 5))
    assert nun(table).fate == "escaped"
