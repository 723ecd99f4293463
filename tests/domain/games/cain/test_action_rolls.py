from fractions import Fraction
from itertools import product

import pytest
from msgspec.structs import replace

from domain.games.cain.pool import successes
from domain.testing.local_table import refused, types
from tests.domain.games.cain.given import ADMIN, given

RISKY = {"risky": True}


def test_the_shortest_commands_work_straight_after_the_start():
    hunt = given(scene="briefing")
    for _ in range(5):
        hunt.do(2, "declare", intent="Look", skill="force")
        hunt.rule("judge", difficulty="hard", risky=True, bonus=1)
        hunt.do(2, "roll")
    hunt.rule("fate")
    hunt.rule("set_tag", name="Fuse", length=3, hidden=True, every_seconds=1)
    assert [r.label for event in hunt.feed() for r in event.rolls] == ["action", "risk"] * 5 + ["fate"]


@pytest.mark.parametrize("difficulty", ["normal", "hard"])
@pytest.mark.parametrize("size", range(10))
def test_the_odds_shown_equal_exhaustive_enumeration(size, difficulty):
    hunt, agony = given(), max(0, size - 6)
    skills = hunt.sheet().skills | {"force": min(size, 3)}
    hunt.table = replace(hunt.table, state=hunt.state.with_sheet(2, skills=skills))
    hunt.set(pathos=agony)
    hunt.declare()
    hunt.judged(difficulty=difficulty, bonus=max(0, size - agony - 3))
    (offer,) = (action for action in hunt.actions(2, "cain.roll") if action.command.agony == bool(agony))
    # Faces 1-3 and 4-5 are alike to the rules, so each stands for its kind, with its weight.
    weights, wins = {2: 3, 4: 2, 6: 1}, 0
    for dice in product(weights, repeat=size or 2):
        ways = 3 ** dice.count(2) * 2 ** dice.count(4)
        wins += ways * bool(successes(dice, size, difficulty))
    assert Fraction(offer.odds.fraction) == Fraction(wins, 6 ** (size or 2))
    (rolled,) = (event for event in hunt.send(2, offer.command) if hasattr(event, "pool"))
    assert len(rolled.dice) == (size or 2)


@pytest.mark.parametrize("face", range(1, 7))
def test_four_or_more_succeeds_and_only_six_when_hard(face):
    assert (successes((face,), 1, "normal"), successes((face,), 1, "hard")) == (face >= 4, face == 6)


def test_each_success_slashes_the_tag_which_resolves_and_stays():
    hunt = given()
    hunt.rule("set_tag", name="Door", length=3)
    hunt.roll([4, 6], tag="tag-1")
    assert hunt.seen().tags[0].slashes == 2
    assert "cain.tag_filled" in types(hunt.roll([5, 5], tag="tag-1"))
    assert hunt.seen().tags[0].slashes == 3


def test_an_empty_pool_keeps_the_lower_die_and_failure_gives_pathos():
    hunt = given()
    hunt.roll([6, 3], skill="covert")
    assert (hunt.state.results[0].successes, hunt.sheet().pathos) == (0, 1)


def test_a_fourth_advantage_die_is_capped_and_costs_nothing():
    hunt = given()
    hunt.declare(abilities=2, burst="burst", bargain="die")
    pool = hunt.judged(bonus=1).pool
    assert (pool.dice, pool.costs, pool.bargain) == (5, (), None)
    assert "at most 3" in pool.notes[0]
    hunt.do(2, "roll", [1] * 5)
    assert (hunt.sheet().bursts, hunt.sheet().hooks) == (3, ())


def test_anyone_can_add_a_die_with_a_burst_or_strain_paid_only_on_rolling():
    hunt = given()
    hunt.declare(burst="strain")
    hunt.do(3, "aid")
    hunt.judged()
    backed_out = hunt.fork()
    backed_out.do(2, "back_out")
    assert backed_out.state.executioners == given().state.executioners
    hunt.do(2, "roll", [3, 4, 4, 4, 4])
    assert (hunt.sheet(2).strain, hunt.sheet(3).bursts) == (3, 2)


def test_a_burst_that_she_does_not_have_is_refused():
    hunt = given()
    hunt.set(bursts=1)
    with refused("no-burst"):
        hunt.declare(burst="burst", power="burst")
    hunt.declare(burst="burst")
    with refused("no-burst"):
        hunt.do(2, "use_power", power="Fly")


@pytest.mark.parametrize(
    ("declared", "difficulty", "risky"),
    [
        ({"target_cat": 3}, "impossible", False),
        ({"target_cat": 2}, "hard", True),
        ({"target_cat": 1, "power": "burst"}, "normal", True),
        ({"target_cat": 2, "force_cat": 4}, "normal", False),
        ({"target_cat": 1, "force_cat": 4}, "automatic", False),
        ({"target_cat": 1, "force_cat": 4, "supernatural": True}, "hard", True),
    ],
)
def test_category_shapes_the_proposal(declared, difficulty, risky):
    proposal = given().declare(risky=True, **declared).proposal
    assert (proposal.difficulty, proposal.risky) == (difficulty, risky)


def test_nothing_makes_mundane_harm_to_the_supernatural_easier_than_hard():
    hunt = given()
    hunt.roll([4, 4], move="setup", benefit="less_hard")
    hunt.declare(supernatural=True, bargain="less_hard")
    pool = hunt.judged(difficulty="normal").pool
    assert (pool.difficulty, pool.bargain) == ("hard", None)


def test_an_impossible_roll_cannot_be_made_and_a_needless_one_rolls_no_dice():
    hunt = given()
    hunt.declare()
    hunt.rule("judge", difficulty="impossible")
    with refused("impossible"):
        hunt.do(2, "roll")
    hunt.declare()
    judged, rolled = hunt.rule("judge", difficulty="automatic")
    assert (judged.overruled, rolled.dice, rolled.result.successes) == (True, (), 1)


@pytest.mark.parametrize(
    ("benefit", "made"),
    [("die", (3, "hard", True)), ("less_hard", (2, "normal", True)), ("less_risky", (2, "hard", False))],
)
@pytest.mark.parametrize("through", ["setup", "bargain", "upside"])
def test_a_benefit_eases_one_roll(through, benefit, made):
    hunt = given()
    if through == "setup":
        hunt.roll([4], 3, skill="coordination", move="setup", ally=2, benefit=benefit)
    elif through == "upside":
        hunt.roll([4, 4, 6], judge=RISKY)
        hunt.rule("upside", kind=benefit)
    hunt.declare(bargain=benefit if through == "bargain" else None)
    pool = hunt.judged(difficulty="hard", risky=True).pool
    assert (pool.dice, pool.difficulty, pool.risky) == made
    hunt.do(2, "roll", [4] * (pool.dice + pool.risky))
    assert (hunt.sheet().setup, hunt.sheet().opening) == (None, None)
    assert len(hunt.sheet().hooks) == (through == "bargain")


def test_a_second_setup_on_one_action_is_refused():
    hunt = given(3)
    hunt.declare(3, move="setup", ally=2)
    with refused("one-setup"):
        hunt.declare(4, move="setup", ally=2)


def test_a_bargain_can_buy_a_burst_or_a_slash_and_be_declined():
    hunt = given()
    hunt.rule("set_tag", name="Door", length=9)
    hunt.roll([4, 1], power="burst", bargain="free_burst")
    hunt.roll([4, 1], tag="tag-1", bargain="extra_slash")
    hunt.declare(bargain="die")
    hunt.judged()
    hunt.do(2, "roll", [4, 1], bargain=False)
    assert (hunt.sheet().bursts, hunt.seen().tags[0].slashes, hunt.sheet().hooks[0].slashes) == (3, 2, 1)


def test_teamwork_takes_consent_uses_the_best_and_lands_on_all():
    hunt = given(3)
    hunt.declare(3, team=[2, 4])
    assert hunt.awaited == [2, 4]
    hunt.do(2, "join", abilities=1)
    hunt.do(4, "join", agree=False)
    assert hunt.judged(risky=True).pool.dice == 3
    hunt.do(3, "roll", [1, 1, 1, 3])
    hunt.rule("consequence", kind="stress", amount=2)
    assert [(one.stress, one.pathos) for one in hunt.state.executioners] == [(2, 1), (2, 1), (0, 0)]


def test_extreme_agony_is_once_a_scene_for_the_group_and_once_a_session_for_each():
    hunt = given()

    def agonize(seat):
        fork = hunt.fork()
        fork.set(seat, pathos=2)
        fork.declare(seat, "covert")
        fork.judged(bonus=3)
        fork.do(seat, "roll", [4] * 5, agony=True)
        assert fork.sheet(seat).pathos == 0
        return fork

    hunt = agonize(2)
    with refused("no-agony"):
        agonize(3)
    hunt.rule("scene")
    with refused("no-agony"):
        agonize(2)
    hunt.rule("end_session")
    hunt.rule("begin_session")
    agonize(2)


def test_the_proposal_stands_with_auto_judge_or_when_the_admin_is_late():
    hunt = given(options={"auto_judge": True})
    hunt.declare()
    assert "cain.rolled" in types(hunt.do(2, "roll"))
    hunt = given(turn_seconds=10)
    hunt.declare(target_cat=1)
    hunt.advance(10)
    assert hunt.seen().rolls[0].judgement.difficulty == "hard"


def test_a_retried_task_is_pointed_out():
    hunt = given()
    hunt.roll([1, 1])
    assert hunt.declare(3).retry


def test_several_rolls_at_once_must_be_named():
    hunt = given()
    hunt.declare(2), hunt.declare(3)
    with refused("which-roll"):
        hunt.rule("judge")
    hunt.rule("judge", roll=2)
    hunt.rule("judge")
    assert hunt.awaited == [2, 3]


@pytest.mark.parametrize(
    ("fields", "holds"),
    [
        ({"kind": "gear", "amount": 2}, lambda hunt: hunt.sheet().kit == 3),
        ({"kind": "safety"}, lambda hunt: hunt.declare().proposal.risky),
        ({"kind": "hinder"}, lambda hunt: hunt.declare().proposal.difficulty == "hard"),
        ({"kind": "separate"}, lambda hunt: "team" not in hunt.actions(2)[0].choices),
        ({"kind": "hook", "name": "Debt"}, lambda hunt: hunt.sheet().hook("debt").slashes == 0),
        ({"kind": "affliction", "name": "Lame"}, lambda hunt: hunt.sheet().pathos == 1),
        ({"kind": "clock", "name": "Alarm", "amount": 6}, lambda hunt: hunt.state.tags[1].length == 6),
        ({"kind": "time", "tag": "tag-1"}, lambda hunt: hunt.state.tags[0].slashes == 3),
        ({"kind": "effectiveness"}, lambda hunt: hunt.state.tags[0].slashes == 1),
        ({"kind": "threat", "amount": 4}, lambda hunt: hunt.state.threats[0].stress == 4),
        ({"kind": "stress"}, lambda hunt: hunt.sheet().stress == 3),
        *(({"kind": k}, lambda hunt: True) for k in ("attention", "cut_off", "hard_choice", "other")),
    ],
)
def test_a_consequence_is_recorded_and_has_its_effect(fields, holds):
    hunt = given()
    hunt.rule("set_tag", name="Door", length=9)
    hunt.roll([4, 4, 2], judge=RISKY, tag="tag-1")
    assert hunt.rule("consequence", **fields)[0].kind == fields["kind"]
    assert hunt.state.waits == [] and holds(hunt)


def test_consequences_need_a_cause_and_never_undo_a_success():
    hunt = given()
    hunt.rule("set_tag", name="Door", length=9)
    hunt.roll([4, 1, 2], judge=RISKY, tag="tag-1")
    hunt.rule("consequence", kind="effectiveness")
    assert hunt.state.tags[0].slashes == 1
    hunt.roll([4, 1, 4], judge=RISKY)
    with refused("no-consequence"):
        hunt.rule("consequence", kind="gear")
    hunt.roll([1, 1])
    with refused("no-harm-at-stake"):
        hunt.rule("consequence", kind="stress")


def test_an_upside_can_slash_even_after_a_failure_but_only_once():
    hunt = given()
    hunt.rule("set_tag", name="Door", length=9)
    hunt.roll([1, 1, 6], judge=RISKY, tag="tag-1")
    hunt.rule("upside", kind="effective")
    assert (hunt.state.tags[0].slashes, hunt.state.waits[0].question) == (1, "consequences")
    with refused("no-upside"):
        hunt.rule("upside", kind="die")


def test_each_role_keeps_to_its_own_commands():
    with refused("not-the-admin"):
        given().do(2, "fate")
    with refused("not-an-executioner"):
        given().declare(ADMIN)


@pytest.mark.parametrize(("own", "dice"), [(0, 2), (1, 3)])
def test_a_member_who_backs_out_takes_her_ability_dice_with_her(own, dice):
    hunt = given()
    hunt.declare(team=[3], abilities=own)
    hunt.do(3, "join", abilities=3)
    assert hunt.judged().pool.dice == 5
    hunt.do(3, "back_out")
    assert hunt.seen().rolls[0].pool.dice == dice


@pytest.mark.parametrize("joined", [False, True])
def test_a_late_answer_to_one_call_for_teamwork_does_not_land_on_the_next(joined):
    hunt = given()

    def call():
        hunt.declare(team=[3])
        if joined:
            hunt.do(3, "join")
        return hunt.actions(3, "cain.back_out" if joined else "cain.join")[0].command

    late = call()
    hunt.do(2, "back_out")
    timely = call()
    with refused("stale-ask"):
        hunt.send(3, late)
    assert types(hunt.send(3, timely)) == ["cain.teamwork_answered"]
