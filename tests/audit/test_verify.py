import json
import random
from collections import deque
from contextlib import suppress

import pytest
from msgspec.json import encode
from msgspec.structs import replace

from domain.audit.findings import Unreadable
from domain.games import GAMES
from domain.games.cain.events.aftermath import Defended
from domain.games.cain.events.harm import Resisted
from domain.kernel.audience import HIGHEST_SEAT
from domain.kernel.dice import Roll, commitment
from domain.kernel.messages import Event
from domain.table import commands as c
from domain.table.replay import event_decoder
from domain.testing.local_table import HOST
from domain.testing.playing import play_out, random_move, seatings
from tests.support.records import CLOSED, LoggedTable, checked, not_passed, played, renumber, signed_again

every_game = pytest.mark.parametrize("game", GAMES)


def change_a_die(record):
    event = [event for event in record["events"] if event["rolls"]][-1]
    roll = event["rolls"][0]
    roll["dice"][0] = roll["dice"][0] % roll["sides"] + 1
    return event


@every_game
@pytest.mark.parametrize("seed", range(3))
def test_an_honest_record_holds_and_agrees_with_every_feed(game, seed):
    table = played(game, seed)
    file = table.file()
    assert b"in your ear" not in file and table.table.seeds.invite_key.hex().encode() not in file
    for viewer in (None, 1, 2):
        assert not_passed(checked(file, encode(table.feed(viewer)))) == {}


@every_game
@pytest.mark.parametrize("excuse", ["none", "version", "closed"])
def test_a_changed_die_fails_whatever_the_excuse(game, excuse):
    record = played(game, opened=excuse != "closed").record()
    if excuse == "version":
        record["rules_version"] = record["events"][0]["data"]["rules_version"] = 99
    n = change_a_die(record)["n"]
    found = not_passed(checked(signed_again(record)))
    assert found["dice"] == ("failed", n) and "signature" not in found


@pytest.mark.parametrize(
    "move", [{"counter": "secret/fate", "label": "fate"}, {"counter": "x", "label": "x"}]
)
def test_a_closed_record_cannot_move_a_die_out_of_reach(move):
    record = played("cain", opened=False).record()
    event = change_a_die(record)
    event["rolls"][0].update(move, index=0)
    assert not_passed(checked(signed_again(record)))["dice"] == ("failed", event["n"])


def test_a_closed_record_cannot_tell_of_other_dice_than_it_rolled():
    """The forger leaves `rolls` alone, and words each changed event as the rules would."""
    forged = set()
    for seed in range(3):
        table = played("cain", seed, opened=False)
        file = table.file()
        for place, honest in enumerate(json.loads(file)["events"]):
            if not honest["rolls"] or honest["type"] in forged:
                continue
            record = json.loads(file)
            event = record["events"][place]
            data = event["data"]
            name = next(name for name in ("dice", "die", "strained", "amount") if data.get(name))
            data[name] = [data[name][0] % 3 + 1, *data[name][1:]] if name == "dice" else data[name] % 3 + 1
            event["text"] = event_decoder(table.game).decode(encode(data)).narrate(table.roster.names)
            assert not_passed(checked(signed_again(record)))["dice"] == ("failed", event["n"])
            forged.add(event["type"])
    assert {"cain.rolled", "cain.fate_rolled", "cain.burst_spent"} <= forged


def test_every_event_that_rolls_in_public_at_a_hunt_checks_its_own_dice():
    checking = {event for event in GAMES["cain"].events if event.shows_truly is not Event.shows_truly}
    # One event rolls both the action and its risk, another both fate and d3s, and a third both plain dice.
    assert len(checking) == len(GAMES["cain"].public_dice) - 3


@pytest.mark.parametrize("lie", ["a success more", "dice without a roll"])
def test_a_closed_record_cannot_improve_on_its_last_roll(lie):
    table = played("cain", opened=False)
    record = table.record()
    event = [event for event in record["events"] if event["type"] == "cain.rolled" and event["rolls"]][-1]
    if lie == "a success more":
        event["data"]["result"]["successes"] += 1
    else:
        event["rolls"] = []
    event["text"] = event_decoder(table.game).decode(encode(event["data"])).narrate(table.roster.names)
    assert not_passed(checked(signed_again(record)))["dice"] == ("failed", event["n"])


@every_game
@pytest.mark.parametrize("version", ["rules_version", "table_rules_version"])
@pytest.mark.parametrize("opened", [True, False])
def test_a_record_that_claims_an_unknown_version_fails(game, version, opened):
    record = played(game, opened=opened).record()
    record["events"][0]["data"][version] = 99
    record["rules_version"] = record["events"][0]["data"]["rules_version"]
    rules = checked(signed_again(record))["rules"]
    assert rules.status == "failed" and "version 99" in rules.detail


def test_a_game_that_is_not_installed_gets_no_pass_for_its_dice(monkeypatch):
    file = played("run-nun-run").file()
    monkeypatch.delitem(GAMES, "run-nun-run")
    assert not_passed(checked(file)) == dict.fromkeys(("dice", "rules"), ("unchecked", None))


@every_game
def test_a_record_cannot_pass_for_one_of_a_game_that_is_not_installed(game):
    record = played(game).record()
    record["game"] = record["events"][0]["data"]["game"] = f"{game}2"
    assert checked(signed_again(record))["structure"].status == "failed"


@pytest.mark.parametrize(
    ("label", "honest", "lie"),
    [
        ("overflow", Resisted(1, 6, True, 8, 1), {"passed": False, "strain_cap": 10, "marks": 0}),
        ("overflow", Resisted(1, 1, True, 0, 7), {"passed": False, "strain_cap": 2, "marks": 6}),
        ("overflow", Resisted(1, 6, False, 8, 1), {"passed": True, "strain_cap": 6, "marks": 2}),
        ("defend", Defended(1, 2, 5, 1), {"spared": 2}),
    ],
)
def test_an_event_of_a_hunt_cannot_reverse_what_its_die_decided(label, honest, lie):
    rolls = [Roll(label, 6, (honest.die,), label, 0)]
    assert honest.shows_truly(rolls) and not replace(honest, **lie).shows_truly(rolls)


def test_a_game_without_a_keeper_cannot_claim_closed_secrets():
    record = played("run-nun-run").record() | {"secrets_open": False, "secret_seed": None}
    assert checked(signed_again(record))["structure"].status == "failed"


@every_game
@pytest.mark.parametrize("forgery", ["drop", "swap"])
def test_a_dropped_or_reordered_event_is_named(game, forgery):
    record = played(game).record()
    events = record["events"]
    place = next(
        i for i in range(len(events) // 2, len(events)) if events[i]["type"] != events[i + 1]["type"]
    )
    moved = events.pop(place)
    if forgery == "swap":
        events.insert(place + 1, moved)
    renumber(record)
    assert not_passed(checked(signed_again(record)))["rules"] == ("failed", place + 1)


@every_game
def test_a_swapped_seed_fails_with_or_without_a_new_commitment(game):
    record = played(game).record()
    text = json.dumps(record).replace(record["seed"], "ab" * 32)
    assert not_passed(checked(signed_again(json.loads(text))))["seed"] == ("failed", 1)
    text = text.replace(record["events"][0]["data"]["commitment"], commitment(b"\xab" * 32))
    checks = checked(signed_again(json.loads(text)), encode(played(game).feed(1)))
    assert (checks["seed"].status, checks["dice"].status, checks["feed"].event) == ("passed", "failed", 1)


def test_a_rewritten_secret_path_breaks_its_seal():
    table = LoggedTable.started("nuns-on-the-run", "novice", "novice", "guard")
    twin = table.fork()
    honest, other = list({encode(a.command): a.command for a in table.actions(1, "notr.move")}.values())[:2]
    for each, move in ((table, honest), (twin, other)):
        each.send(1, move)
        each.send(HOST, c.Abandon())
    # The forger has the rules make her private events, but the public seal has been seen.
    forged, true = twin.record(), table.record()
    sealed = next(event for event in true["events"] if event["type"] == "notr.submitted")
    forged["events"][sealed["n"] - 1] = sealed
    rules = checked(signed_again(forged))["rules"]
    assert (rules.status, rules.event) == ("failed", sealed["n"]) and "seal" in rules.detail
    assert not_passed(checked(twin.file(), encode(table.feed(3)))) == {"feed": ("failed", sealed["n"])}


def test_the_signature_covers_everything_and_can_be_pinned():
    record = played("run-nun-run").record()
    file, key = json.dumps(record).encode(), record["signature"]["public_key"]
    assert not_passed(checked(file, keys={key})) == {}
    assert not_passed(checked(file, keys={"0" * 64})) == {"signature": ("failed", None)}
    assert not_passed(checked(json.dumps(record | {"more": 1}).encode())) == {"signature": ("failed", None)}


@pytest.mark.parametrize("seed", range(3))
def test_closed_secrets_are_absent_and_never_pass(seed):
    table = played("cain", seed, opened=False)
    file = table.file()
    assert table.table.seeds.secret_seed.hex().encode() not in file
    assert [event["text"] for event in json.loads(file)["events"]] == [event.text for event in table.feed()]
    assert not_passed(checked(file, encode(table.feed()))) == CLOSED


def test_whispers_and_closed_secrets_leave_no_trace():
    quiet = LoggedTable.started("cain", "admin", "executioner")
    busy = quiet.fork()
    busy.send(1, c.Say("Psst.", 2))
    busy.send(1, {"type": "cain.note", "text": "The butler."})
    busy.send(1, {"type": "cain.fate", "secret": True})
    busy.send(1, {"type": "cain.set_tag", "name": "Doom", "length": 4, "hidden": True})
    for table in (quiet, busy):
        table.send(1, table.actions(1, "cain.fate")[0].command)
        table.send(1, {"type": "cain.set_tag", "name": "Door", "length": 4})
        table.send(HOST, c.Abandon())
    assert quiet.file() == busy.file()


@pytest.mark.parametrize("passers_by", [0, 70])
def test_a_seat_number_retired_by_a_whisper_still_verifies(passers_by):
    table = LoggedTable("run-nun-run", "nun", "nun")
    table.send(1, c.Say("Go away.", 2))
    table.send(2, c.Leave())
    for _ in range(passers_by):
        table.sit("nun", "passer-by")
        table.send("passer-by", c.Leave())
    table.send(HOST, c.AddBot("nun"))
    table.serve(c.Evict("p1"))
    table.serve(c.Close())
    assert 3 in table.roster.bots and not_passed(checked(table.file())) == {}


def test_a_feed_is_read_however_it_was_saved():
    table = played("nuns-on-the-run")
    file, events = table.file(), table.feed(1)
    lines = [encode(event) for event in events]
    for saved in (
        encode({"events": events[:30]}) + encode({"events": events[20:]}),
        encode(events[40:]),
        b"\n".join(lines),
        b": hello\r\n\r\n" + b"".join(b"id: 1\r\ndata: %s\r\n\r\n" % line for line in lines),
    ):
        assert checked(file, saved)["feed"].status == "passed"
    assert checked(file, encode(played("nuns-on-the-run", 1).feed(1)))["feed"].status == "failed"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_saved_again_still_holds(encoding):
    record = dict(reversed(played("nuns-on-the-run").record().items()))
    assert not_passed(checked(json.dumps(record, indent=2).replace("\n", "\r\n").encode(encoding))) == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'{"format": "vespers-rec', "cut short"),
        (b'{"name": "other"}', "not a Vespers record"),
        (b'{"format": "vespers-record/3"}', "newer"),
        (b'{"seed": 1, "seed": 2}', "twice"),
        (b"[" * 100_000, "nested"),
        (b"\x89PNG\r\n", "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_explained(content, cause):
    with pytest.raises(Unreadable, match=cause):
        checked(content)


@every_game
def test_no_mangling_crashes_the_verifier(game):
    table = LoggedTable.started(game, *played(game).roster.roles.values())
    table.send(HOST, c.Abandon())
    chance, feed = random.Random(1), encode(table.feed(1))
    for _ in range(120):
        record = node = table.record()
        while True:
            key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not (isinstance(node[key], dict | list) and node[key] and chance.random() < 0.85):
                break
            node = node[key]
        node[key] = chance.choice([None, -1, 0, 10**30, 1e-9, "", "x", [], {}, [0], True])
        with suppress(Unreadable):
            assert {"signature", "structure", "dice", "rules"} <= checked(signed_again(record), feed).keys()


@every_game
def test_a_game_with_gaps_and_the_highest_seat_numbers_is_played_and_verifies(game):
    table, roles = LoggedTable(game), seatings(GAMES[game])["some"]
    for _ in range(HIGHEST_SEAT - len(roles) + 1):
        table.sit(roles[-1], "passer-by")
        table.send("passer-by", c.Leave())
    for role in roles:
        table.sit(role)
    assert {1, HIGHEST_SEAT} <= table.roster.by_number.keys()
    table.start()
    deque(play_out(table, random_move, 0), 0)
    assert table.status == "finished"
    assert not_passed(checked(table.file())) == (CLOSED if GAMES[game].keeper else {})
