"""The Admin takes moves back."""

import pytest
from msgspec.structs import replace

from domain.audit.canonical import canonical
from domain.audit.reading import read_record
from domain.audit.verify import verify
from domain.games import GAMES
from domain.table import commands as c
from domain.table.replay import replay
from domain.testing.local_table import HOST, plain, refused
from domain.testing.records import record_checks, require_verified, unsigned_record
from tests.domain.games.cain.given import ADMIN, execution, given


def undo(hunt):
    [action] = hunt.actions(ADMIN, "table.undo")
    return hunt.send(ADMIN, action.command)


def ended(hunt):
    assert replay(GAMES, None, hunt.entries) == hunt.table
    hunt.send(HOST, c.Abandon())
    require_verified(hunt)
    return hunt


def slashes(hunt, tag="tag-1"):
    return hunt.state.tag(tag).slashes


def test_a_wrong_sixth_pressure_goes_with_all_that_followed():
    hunt = given()
    hunt.rule("slash", tag="pressure", count=5)
    before, cursor = hunt.state, hunt.position.public_n
    hunt.rule("slash", tag="pressure")
    assert hunt.state.out_of_control
    struck = [event.n for event in hunt.feed(None, cursor)]
    undo(hunt)
    assert hunt.state == before
    told = plain(hunt.feed()[-1])
    assert (told["text"], told["data"]["struck"]) == ("The Admin takes back her last move.", struck)
    ended(hunt)


@pytest.mark.parametrize(
    ("mistake", "effect"),
    [
        ({"command": "impose", "seat": 2, "kind": "injury", "reason": "A fall"}, "is injured"),
        ({"command": "impose", "seat": 2, "kind": "stress", "amount": 7, "reason": "A fall"}, "is dying"),
        ({"command": "slash", "tag": "execution", "count": 4}, "retreats"),
    ],
    ids=["injury", "stress", "slash"],
)
def test_a_mistake_that_was_taken_back_pays_and_costs_nothing_later(mistake, effect):
    hunt = execution(palace=False)
    unmistaken, fields, cursor = hunt.fork(), dict(mistake), hunt.position.public_n
    hunt.rule(fields.pop("command"), **fields)
    assert any(effect in event.text for event in hunt.feed(None, cursor))
    undo(hunt)
    for table in (hunt, unmistaken):
        table.rule("end_session")
    assert (hunt.sheet().xp, hunt.state) == (1, unmistaken.state)
    ended(hunt)


def test_only_the_admin_may_and_she_needs_no_vote():
    hunt = given()
    hunt.declare()
    assert not hunt.actions(2, "table.undo")
    with refused("not-the-keeper"):
        hunt.send(2, c.Undo())
    with refused("not-seated"):
        hunt.send(HOST, c.Undo())
    [action] = hunt.actions(ADMIN, "table.undo")
    assert action.label == f"Take back “{hunt.feed()[-1].text}”"
    undo(hunt)
    assert (hunt.seen().rolls, hunt.feed()[-1].text) == ([], "The Admin takes back the last move of Wren.")


def test_a_double_tap_takes_back_one_move():
    hunt = given()
    hunt.rule("slash", tag="pressure")
    hunt.rule("slash", tag="pressure")
    [action] = hunt.actions(ADMIN, "table.undo")
    hunt.send(ADMIN, action.command)
    with refused("stale-ask"):
        hunt.send(ADMIN, action.command)
    assert hunt.state.pressure == 1


def test_an_undo_that_crosses_a_new_move_takes_back_neither():
    hunt = given()
    [action] = hunt.actions(ADMIN, "table.undo")
    hunt.declare()
    with refused("stale-ask"):
        hunt.send(ADMIN, action.command)


def test_a_struck_roll_keeps_its_dice_and_the_verifier_counts_it():
    hunt = given()
    hunt.rule("fate")
    undo(hunt)
    assert hunt.feed()[-1].text.endswith("That strikes 1 roll. What it showed has been seen.")
    hunt.rule("fate")
    assert [roll.index for event in hunt.feed() for roll in event.rolls] == [0, 1]
    checks = {check.name: check.detail for check in record_checks(ended(hunt))}
    assert "Undo struck 1 roll of these" in checks["dice"]
    assert "took back 1 public move" in checks["rules"]


def test_chat_and_ticks_since_neither_block_it_nor_are_lost():
    hunt = given()
    hunt.rule("set_tag", name="Fire", length=6, every_seconds=60)
    hunt.rule("slash", tag="pressure")
    hunt.send(2, c.Say("Was that right?"))
    hunt.advance(150)
    due = hunt.due
    undo(hunt)
    assert (hunt.state.pressure, slashes(hunt), hunt.due) == (0, 2, due)
    assert len(plain(hunt.feed()[-1])["data"]["struck"]) == 1
    ended(hunt)


@pytest.mark.parametrize(
    ("seat", "mistake"),
    [(ADMIN, {"type": "cain.slash", "tag": "pressure"}), (3, {"type": "cain.use_kit", "item": "A lamp"})],
    ids=["the Admin's", "another answer"],
)
def test_a_message_that_answered_the_spotlight_still_does(seat, mistake):
    hunt = given()
    hunt.rule("spotlight", seats=[2, 3])
    unmistaken = hunt.fork()
    hunt.send(seat, mistake)
    for table in (hunt, unmistaken):
        table.send(2, c.Say("I knock."))
    undo(hunt)
    assert (hunt.awaited, hunt.state) == ([3], unmistaken.state)
    ended(hunt)


def test_ticks_on_a_tag_that_the_move_slashed_are_made_again():
    hunt = given()
    hunt.rule("set_tag", name="Fire", length=6, every_seconds=60)
    hunt.rule("slash", tag="tag-1", count=3)
    hunt.advance(150)
    assert slashes(hunt) == 5
    undo(hunt)
    assert slashes(hunt) == 2
    assert hunt.now < hunt.due <= hunt.now + 60_000
    ended(hunt)


def test_a_timer_that_a_wrong_slash_ended_runs_again_without_making_up_the_time():
    hunt = given()
    hunt.rule("set_tag", name="Fire", length=4, every_seconds=60)
    hunt.rule("slash", tag="tag-1", count=4)
    hunt.advance(600)
    undo(hunt)
    assert (slashes(hunt), hunt.due) == (0, hunt.now + 60_000)
    ended(hunt)


def test_ticks_of_a_timer_that_the_move_set_go_with_it():
    hunt = given()
    before = hunt.state
    hunt.rule("set_tag", name="Fire", length=6, every_seconds=60)
    hunt.advance(150)
    undo(hunt)
    assert (hunt.state, hunt.due) == (before, None)
    ended(hunt)


def test_a_wait_that_comes_back_has_its_whole_time_under_todays_limit():
    hunt = given(turn_seconds=60)
    hunt.declare()
    hunt.advance(50)
    hunt.rule("judge")
    hunt.send(HOST, c.SetTurnLimit(120))
    hunt.advance(30)
    undo(hunt)
    assert (hunt.awaited, hunt.due) == ([ADMIN], hunt.now + 120_000)
    ended(hunt)


@pytest.mark.parametrize(
    "secret",
    [{"command": "note", "text": "x"}, {"command": "fate", "secret": True}, {"command": "prepare", "cat": 4}],
    ids=lambda secret: secret["command"],
)
def test_taking_back_a_secret_move_shows_to_nobody_else(secret):
    hunt = given(turn_seconds=60)
    hunt.declare()
    hunt.rule("judge")
    before, others = hunt.state, [hunt.all_that_reaches(who) for who in (2, 3, None)]
    fields = dict(secret)
    hunt.rule(fields.pop("command"), **fields)
    hunt.advance(10)
    undo(hunt)
    assert hunt.state == before
    assert [hunt.all_that_reaches(who) for who in (2, 3, None)] == others
    assert plain(hunt.feed(ADMIN)[-1])["data"]["secrets"] == [1]
    assert "table.undone" not in {event.type for event in unsigned_record(ended(hunt)).events}


def test_a_secret_told_to_one_player_is_said_to_have_been_seen_to_her_alone():
    hunt = given()
    hunt.rule("prepare", palace="A laundry")
    hunt.rule("reveal", secret="palace", to=[2])
    other = hunt.all_that_reaches(3)
    assert "has been seen" in hunt.actions(ADMIN, "table.undo")[0].warning
    undo(hunt)
    assert hunt.feed(2)[-1].text == "The Admin takes back her secret move. What it showed has been seen."
    assert "laundry" not in str(plain(hunt.view(2)))
    assert hunt.all_that_reaches(3) == other
    ended(hunt)


def test_whichever_secret_the_table_was_shown_is_said_to_have_been_seen():
    start = given(scene="execution")
    start.rule("prepare", cat=2, palace="A laundry", answers=["A porter"])
    start.rule("set_tag", name="Flood", length=4, hidden=True)
    secrets = start.state.secrets
    shown = [{"type": "cain.reveal", "secret": one.id} for one in (*secrets.items, *secrets.tags)]
    shown += [{"type": "cain.reveal", "secret": "cat"}, {"type": "cain.fill_execution"}]
    harmless = [
        {"type": "cain.set_tag", "name": "Fire", "length": 4},
        {"type": "cain.slash", "tag": "execution", "count": 4},
    ]
    assert len(shown) == 5
    for command in shown + harmless:
        hunt = start.fork()
        hunt.send(ADMIN, command)
        warning = hunt.actions(ADMIN, "table.undo")[0].warning
        undo(hunt)
        for words in (warning, hunt.feed()[-1].text):
            assert ("has been seen" in words) == (command in shown), command
        ended(hunt)


def test_a_players_notes_are_neither_seen_nor_destroyed():
    hunt = given()
    hunt.rule("slash", tag="pressure")
    unnoted = hunt.fork()
    hunt.do(2, "note", text="She lies.")
    assert hunt.all_that_reaches(ADMIN) == unnoted.all_that_reaches(ADMIN)
    for table in (hunt, unnoted):
        undo(table)
        undo(table)
    assert hunt.all_that_reaches(ADMIN) == unnoted.all_that_reaches(ADMIN)
    assert hunt.state.secrets.notes == {2: ("She lies.",)}
    ended(hunt)


def test_a_new_name_is_taken_back_on_the_seat_too():
    hunt = given()
    hunt.do(2, "edit_sheet", name="Wern")
    assert hunt.roster.names[2] == "Wern"
    undo(hunt)
    assert hunt.roster.names[2] == hunt.sheet().name == "Wren"
    ended(hunt)


def test_nothing_from_before_a_seat_came_or_went_can_be_taken_back():
    hunt = given()
    hunt.rule("open_door")
    hunt.sit("executioner")
    with refused("nothing-to-undo"):
        hunt.send(ADMIN, c.Undo())
    hunt.rule("slash", tag="pressure")
    undo(hunt)
    hunt.rule("slash", tag="pressure")
    hunt.send(ADMIN, c.ReleaseSeat(2))
    assert not hunt.actions(ADMIN, "table.undo")
    ended(hunt)


def test_it_works_while_paused_but_not_once_the_seed_is_out():
    hunt = execution()
    hunt.send(HOST, c.Pause())
    undo(hunt)
    assert hunt.seen().anomaly.cat is None
    ended(hunt)
    with refused("table-abandoned"):
        hunt.send(ADMIN, c.Undo())


@pytest.mark.parametrize("forged", [{"struck": [1]}, {"struck": "earlier"}, {"rolls": 0}, {"mover": 2}])
def test_a_closed_record_with_a_forged_undo_fails(forged):
    hunt = given()
    hunt.rule("fate")
    hunt.rule("fate")
    undo(hunt)
    record = unsigned_record(ended(hunt))
    place = next(i for i, event in enumerate(record.events) if event.type == "table.undone")
    data = plain(record.events[place].data)
    if forged.get("struck") == "earlier":
        forged = {"struck": [data["struck"][0] - 1]}
    record.events[place] = replace(record.events[place], data=data | forged)
    checks = verify(read_record(canonical(record)), lambda *_: False)
    assert {check.event for check in checks if check.name == "rules" and check.status == "failed"} == {
        place + 1
    }
