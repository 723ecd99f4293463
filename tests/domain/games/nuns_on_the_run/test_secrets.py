import hmac

from msgspec import json

from domain.games import GAMES
from domain.table import commands as c
from domain.table.snapshot import packed
from domain.testing.local_table import HOST, LocalTable, plain
from tests.domain.games.nuns_on_the_run.given import LOUD, QUIET, Night


def known_to(night, who):
    """All that a viewer gets, but for the seals."""
    feed = plain(night.feed(who))
    for event in feed:
        event["data"].pop("seal", None)
    return feed, plain(night.view(who))


def assert_twins(one, other):
    for who in (2, 3, HOST, None):
        assert known_to(one, who) == known_to(other, who)
    assert known_to(one, 1) != known_to(other, 1)


def test_an_echo_looks_like_a_rolled_noise():
    rolled, echoed = Night(2, blessing="veil"), Night(2, blessing="echo")
    for night in (rolled, echoed):
        night.move(2)
    rolled.move(1, 11, 12, dice=[LOUD])
    echoed.move(1, 11, 31, blessing={"kind": "echo", "space": 12})
    assert_twins(rolled, echoed)


def test_replacing_a_submission_does_not_show():
    steady, fickle = Night(2, turn_seconds=60), Night(2, turn_seconds=60)
    steady.move(1, 11, 12)
    fickle.move(1)
    fickle.move(1, 11, 31)
    assert_twins(steady, fickle)
    for night in (steady, fickle):
        night.move(2, dice=[QUIET])
    assert_twins(steady, fickle)


def test_equal_moves_never_have_equal_seals():
    night = Night(2).all_stand()
    seals = [event["data"]["seal"] for event in plain(night.feed()) if "seal" in event["data"]]
    assert len(set(seals)) == len(seals) == 8


def test_abandoning_opens_every_path_and_seal_replaced_ones_too():
    night = Night(2, blessing="echo")
    night.move(1, 11)
    night.move(1, 11, 31, blessing={"kind": "echo", "space": 12})
    night.move(2)
    night.move(1, 32)
    night.send(HOST, c.Abandon())
    view, feed = plain(night.view()), plain(night.feed())
    assert [(line["start"], line["path"]) for line in view["state"]["revealed"][0]["log"]] == [(1, [11, 31])]
    opened = feed[-2]["data"]["opened"][0]["seals"]
    assert [(sealed["phase"], sealed["move"]) for sealed in opened] == [
        ("1.1#1", "sneak 11"),
        ("1.1#2", "walk 11,31 echo 12"),
        ("1.1", "walk 11,31 echo 12"),
        ("1.2#1", "sneak 32"),
    ]
    seals = [
        hmac.digest(bytes.fromhex(view["seed"]), f"seal:1:{s['phase']}:{s['move']}".encode(), "sha256").hex()
        for s in opened
    ]
    published = [event["data"]["seal"] for event in feed if event["seat"] == 1 and "seal" in event["data"]]
    assert published == [seals[0], *seals[2:]]


def test_the_events_hold_the_abbey_and_every_number_and_the_saved_state_carries_no_map():
    table = LocalTable.started(GAMES["nuns-on-the-run"], "novice", "guard")
    options = plain(table.feed()[0].data)["options"]
    assert len(options["map"]["spaces"]) > 70
    [began] = [event["data"] for event in plain(table.feed()) if event["type"] == "notr.began"]
    assert began["numbers"] == plain(table.state.numbers)
    assert max(len(json.encode(state)) for state in json.decode(packed(table.table))[-1]["states"]) < 2000
