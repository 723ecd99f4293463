"""Latecomers, absentees and those who leave for good."""

import random

import pytest

from domain.games import GAMES
from domain.games.cain.career import as_sheet, new_career
from domain.kernel.dice import share_commitment
from domain.kernel.refusal import Refused
from domain.table import commands as c
from domain.table.replay import replay
from domain.testing.local_table import HOST, TABLE_ID, refused, types
from domain.testing.playing import random_move
from domain.testing.records import record_checks
from tests.domain.games.cain.given import ADMIN, Hunt, given


def require_verified(hunt):
    assert replay(GAMES, None, hunt.entries) == hunt.table
    if not hunt.roster.ended:
        hunt.send(HOST, c.Abandon())
    assert [check for check in record_checks(hunt) if check.status == "failed"] == []
    hunt.send(ADMIN, c.OpenSecrets())
    assert [check for check in record_checks(hunt) if check.status != "passed"] == []


def kill(hunt, seat=2):
    hunt.rule("correct_fate", seat=seat, fate="dead", reason="A fall")


def test_between_sessions_the_invite_lets_a_latecomer_in():
    hunt = given()
    with refused("table-started"):
        hunt.sit("executioner", "late", invited=True)
    hunt.rule("end_session")
    with refused("table-started"):
        hunt.sit("executioner", "late")
    with refused("table-started"):
        hunt.sit("admin", "late", invited=True)
    hunt.sit("executioner", "late", invited=True, entropy="Too late for the dice")
    hunt.rule("begin_session")
    hunt.roll([], seat=4)
    require_verified(hunt)


def test_the_admin_opens_the_door_to_one_latecomer_who_gets_her_turn():
    hunt = given(scene="conflict", turn_seconds=60)
    hunt.rule("open_door")
    hunt.advance(30)
    hunt.sit("executioner", "late")
    with refused("table-started"):
        hunt.sit("executioner", "later")
    hunt.advance(31)
    assert hunt.awaited == [4]


def test_a_latecomer_reads_nothing_that_was_told_to_someone_who_left():
    hunt = given()
    hunt.rule("prepare", palace="The baths")
    hunt.rule("reveal", secret="palace", to=[3])
    hunt.send(ADMIN, c.ReleaseSeat(3))
    hunt.rule("open_door")
    hunt.sit("executioner", "late")
    assert hunt.view("late").you.seat == 4
    assert "The baths" not in str([hunt.all_that_reaches(who) for who in ("late", "p3")])


def test_a_full_hunt_takes_nobody_more():
    hunt = given(6)
    hunt.rule("open_door")
    with refused("table-full"):
        hunt.sit("executioner", "late")


def test_an_absentee_is_not_waited_for_blocks_no_rest_and_earns_no_xp():
    hunt = given()
    with refused("not-the-admin"):
        hunt.do(3, "sit_out")
    hunt.rule("end_session")
    hunt.do(3, "sit_out")
    hunt.rule("begin_session")
    with refused("sitting-out"):
        hunt.declare(3)
    with refused("sitting-out"):
        hunt.declare(team=[3])
    assert "cain.rested" in types(hunt.do(2, "rest"))
    hunt.rule("scene", kind="conflict")
    assert hunt.awaited == [2]
    assert "cain.round_began" in types(hunt.do(2, "pass"))
    with refused("sitting-out"):
        hunt.rule("end_session", agenda=[3])
    hunt.rule("end_session")
    assert [(one.xp, one.out) for one in hunt.state.executioners] == [(2, False), (1, False)]


def test_sending_someone_out_frees_whatever_waited_for_her():
    hunt = given()
    hunt.declare(3)
    hunt.do(2, "rest")
    assert "cain.rested" in types(hunt.rule("sit_out", seat=3))
    assert (hunt.state.attempts, hunt.sheet(3).rest_dice) == ((), ())
    with refused("not-the-admin"):  # Or she could look in at the end, for the XP.
        hunt.do(3, "sit_out", out=False)
    assert hunt.actions(3, "cain.sit_out") == []
    hunt.rule("sit_out", seat=3, out=False)
    assert hunt.declare(3)


def test_an_absentee_cannot_call_a_rest_off():
    hunt = given(3)
    hunt.rule("sit_out", seat=4)
    hunt.do(2, "rest")
    with refused("sitting-out"):
        hunt.do(4, "rest", agree=False)


def bring_vesna(hunt):
    hunt.sit("executioner", "ada", character="chr_vesna", sheet=as_sheet(new_career()), invited=True)


def with_vesna():
    """She is in seat 3."""
    hunt = Hunt("cain", "admin", "executioner")
    bring_vesna(hunt)
    hunt.start()
    hunt.rule("scene", kind="exfiltration")
    return hunt


def test_withdrawing_and_joining_again_heals_nothing():
    hunt, harm = with_vesna(), {"injuries": 2, "stress": 3, "bursts": 0, "kit": 1}
    hunt.set(3, **harm)
    for kind in ("hook", "affliction"):
        hunt.impose(kind, 3, name="Fever")
    hunt.rule("end_session")
    hunt.send(3, c.ReleaseSeat())
    bring_vesna(hunt)
    back = hunt.sheet(4)
    assert {track: getattr(back, track) for track in harm} == harm
    assert (back.stress_cap, back.hooks[0].name, back.afflictions) == (4, "Fever", ("Fever",))
    hunt.rule("end_hunt", ending="failed")
    assert hunt.sheet(4).hunts_survived == 1
    require_verified(hunt)


def test_someone_who_is_back_from_a_wrong_death_leaves_no_body():
    hunt = with_vesna()
    kill(hunt, 3)
    hunt.send(ADMIN, c.ReleaseSeat(3))
    hunt.rule("open_door")
    bring_vesna(hunt)
    with refused("too-many-bodies"):
        hunt.rule("end_hunt", ending="failed", bodies=1)


@pytest.mark.parametrize(("session", "cat"), [("none", 1), ("sat out", 1), ("came late", 2), ("played", 2)])
def test_a_latecomer_is_paid_only_if_she_took_part_in_a_session(session, cat):
    hunt = given(scene="exfiltration")
    hunt.rule("end_session")
    hunt.sit("executioner", "late", invited=True)
    if session in ("sat out", "came late"):
        hunt.do(4, "sit_out")
    if session != "none":
        hunt.rule("begin_session")
    if session == "came late":
        hunt.rule("sit_out", seat=4, out=False)
    hunt.rule("end_hunt", ending="failed")
    assert (hunt.status, hunt.sheet(2).cat, hunt.sheet(4).cat) == ("finished", 2, cat)


def test_whoever_joins_after_the_last_session_has_not_won():
    hunt = given(scene="execution", palace=True)
    hunt.rule("fill_execution")
    hunt.rule("scene", kind="exfiltration")
    hunt.rule("end_session")
    hunt.sit("executioner", "late", invited=True)
    hunt.rule("end_hunt", ending="executed")
    assert list(hunt.view(ADMIN).outcome.winners) == [2, 3]


def test_a_note_that_no_record_holds_changes_nothing_that_one_does():
    hunt = given(scene="conflict", turn_seconds=60)
    for _ in range(4):
        hunt.advance(60)
        if hunt.status == "playing":
            hunt.do(2, "note", text="Still here")
    require_verified(hunt)


def test_nobody_escapes_death_by_leaving():
    hunt = given()
    hunt.impose("stress", amount=7)
    with refused("fate-undecided"):
        hunt.rule("sit_out", seat=2)
    hunt.rule("end_session")
    for who in (2, ADMIN):
        with refused("not-releasable"):
            hunt.send(who, c.ReleaseSeat(2))


def test_the_end_does_not_wait_for_an_absentees_overflow():
    hunt = given(scene="exfiltration")
    hunt.set(3, strain=10)
    hunt.rule("sit_out", seat=3)
    hunt.rule("end_hunt", [1], ending="failed")
    assert (hunt.status, hunt.sheet(3).marks) == ("finished", 1)


def test_she_withdraws_between_sessions_and_stays_to_watch():
    hunt = given()
    with refused("not-releasable"):
        hunt.send(3, c.ReleaseSeat())
    hunt.rule("end_session")
    with refused("not-releasable"):
        hunt.send(2, c.ReleaseSeat(3))
    hunt.send(3, hunt.actions(3, "table.release_seat")[0].command)
    assert (list(hunt.roster.by_number), hunt.roster.spectators) == ([1, 2], ("p3",))


def test_a_seat_that_leaves_changes_nobodys_dice():
    hunt, shares = Hunt("cain", "admin"), {"ada": "a" * 64, "bea": "b" * 64}
    for player, share in shares.items():
        hunt.sit("executioner", player, commit=share_commitment(TABLE_ID, share), table=TABLE_ID)
    hunt.start()
    hunt.send("ada", c.Reveal(shares["ada"]))
    hunt.send(ADMIN, c.ReleaseSeat(2))
    hunt.send("bea", c.Reveal(shares["bea"]))
    hunt.do(3, "dice", count=12)
    require_verified(hunt)


def test_a_player_whose_character_died_brings_another_and_the_body_still_counts():
    hunt = given(scene="exfiltration")
    with refused("already-seated"):
        hunt.sit("executioner", "p2")
    kill(hunt)
    hunt.sit("executioner", "p2", name="Ilse")
    assert (hunt.view("p2").you.seat, hunt.seen().fallen) == (4, ("Wren",))
    hunt.rule("end_hunt", ending="failed", bodies=1)
    assert hunt.sheet(4).xp == 2
    require_verified(hunt)


@pytest.mark.parametrize(("version", "xp"), [(1, [2, 1]), (2, [3, 2])])
def test_xp_ticked_at_the_end_is_given_once_though_the_session_has_ended(version, xp):
    hunt = given(scene="exfiltration", rules_version=version)
    hunt.rule("end_session", agenda=[2])
    hunt.rule("end_hunt", ending="failed", agenda=[2, 3], bold=[2])
    assert [one.xp for one in hunt.state.executioners] == xp


def test_under_the_first_rules_attendance_is_fixed():
    hunt = given(rules_version=1)
    hunt.rule("end_session")
    with refused("table-started"):
        hunt.sit("executioner", "late", invited=True)
    with refused("not-releasable"):
        hunt.send(2, c.ReleaseSeat())


@pytest.mark.parametrize("seed", range(4))
def test_people_come_and_go_at_random_and_the_record_verifies(seed):
    chance, hunt = random.Random(seed), given(3, seed=seed, turn_seconds=60)
    for step in range(250):
        if hunt.roster.ended:
            break
        going = hunt.actions(ADMIN, "table.release_seat")
        if chance.random() < 0.05 and going:
            hunt.send(ADMIN, c.ReleaseSeat(chance.choice(going[0].choices["seat"]["oneOf"])["const"]))
        elif chance.random() < 0.3 and (hunt.state.door_open or not hunt.state.in_session):
            try:
                hunt.sit("executioner", f"late {step}", invited=True)
            except Refused as refusal:
                assert refusal.code in ("table-full", "table-started")
        else:
            random_move(hunt, chance)
    require_verified(hunt)
