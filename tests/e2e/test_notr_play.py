"""Nuns on the Run over HTTP."""

from tests.support.client import at_once, moves, play_out, problem, seated_table
from tests.support.servers import eventually

GAME = "nuns-on-the-run"
SIX = ["novice"] * 6


def of_type(events, type):
    return [event["data"] for event in events if event["type"] == type]


def test_six_novices_submit_at_once_through_two_processes_and_the_phase_resolves_once(two_apis):
    table, [*novices, guard] = seated_table(two_apis.url, [*SIX, "guard"], GAME)
    spread = [novice.at(two_apis.apis[place % 2].url) for place, novice in enumerate(novices)]
    commands = {novice: moves(novice.view(table))[0] for novice in spread}
    at_once(lambda novice: novice.send(table, commands[novice]), spread)
    events = guard.events(table)
    assert [paced["seat"] for paced in of_type(events, "notr.paced")] == [1, 2, 3, 4, 5, 6]
    assert [began["part"] for began in of_type(events, "notr.phase_began")] == [1, 2]
    assert [n.view(table)["state"]["me"]["space"] for n in spread] == [
        commands[n]["path"][-1] for n in spread
    ]


def test_when_two_of_six_run_out_of_time_only_those_two_stand_still(server):
    table, [*novices, guard] = seated_table(server.url, [*SIX, "guard"], GAME, turn_seconds=4)
    at_once(lambda novice: novice.send(table, moves(novice.view(table))[0]), novices[:4])
    eventually(lambda: of_type(guard.events(table), "notr.paced"))
    paces = [(paced["pace"], paced["timed_out"]) for paced in of_type(guard.events(table), "notr.paced")]
    assert paces[:6] == [("walk", False)] * 4 + [("stand", True)] * 2


def test_an_eight_player_game_ends_with_every_secret_open(server):
    table, players = seated_table(server.url, [*SIX, "guard", "guard"], GAME)
    assert play_out(table, players)["outcome"]["winners"]
    for novice, story in zip(players[:6], players[-1].view(table)["state"]["revealed"], strict=True):
        me = novice.view(table)["state"]["me"]
        assert all(story[field] == me[field] for field in ("wish", "blessing", "log", "space"))


def test_a_move_from_an_earlier_phase_is_refused_and_she_may_try_again(server):
    table, [novice, _] = seated_table(server.url, ["novice", "guard"], GAME)
    first = next(command for command in moves(table) if command["pace"] == "sneak")
    view = novice.send(table, first)["view"]
    problem(novice.attempt(table, first), 409, "stale-ask")
    assert "Step 1" in problem(novice.attempt(table, first | {"ask": None}), 409, "bad-step")
    assert novice.send(table, moves(view)[0])["view"]["state"]["phase"] == "guards"
