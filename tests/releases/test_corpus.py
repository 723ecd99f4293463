"""Each release's corpus is as varied as it should be, and this release verifies all of it."""

import json
from collections import Counter

import pytest

from tests.releases import corpus

GAMES = ("run-nun-run", "nuns-on-the-run", "cain")


def told(kind, **fields):
    return lambda record: any(
        event["type"] == kind and fields.items() <= event["data"].items() for event in record["events"]
    )


def sent(kind):
    return lambda record: any((one["command"] or {}).get("type") == kind for one in record["commands"])


def options(record):
    return record["events"][0]["data"]["options"]


def careers(records):
    commands = (one["command"] or {} for record in records for one in record["commands"])
    return [command["sheet"]["$career"] for command in commands if command.get("character")]


IN_EVERY_GAME = {
    "a timeout": sent("table.expire"),
    "an idle pause": told("table.paused", reason="idle"),
    "an outage": told("table.extended"),
    "a pause by vote": told("table.paused", reason="agreed"),
    "a vote taken back": told("table.withdrew"),
    "a passed seat": told("table.seat_taken", returned=False),
    "a departure": told("table.left"),
    "a return": told("table.seat_taken", returned=True),
    "an eviction": sent("table.evict"),
    "a new host": told("table.host_changed"),
    "chat": told("table.said"),
    "an abandoned table": told("table.abandoned", reason="host"),
    "a table abandoned by vote": told("table.abandoned", reason="agreed"),
    "an expired lobby": told("table.abandoned", reason="expired"),
    "a practice seed": lambda record: record["seeded"],
    "a campaign": lambda record: record["events"][0]["data"]["campaign"],
    "text beyond the BMP": lambda record: "🕯" in json.dumps(record, ensure_ascii=False),
}
BOTS = {"a bot's move": lambda record: any(one["bot_seat"] for one in record["commands"])}
IN_ONE_GAME = {
    "run-nun-run": BOTS | {"an option": lambda record: options(record)["decision_seconds"]},
    "nuns-on-the-run": BOTS
    | {
        "an option": lambda record: options(record)["guards_win"] != "auto",
        "other numbers": lambda record: options(record)["numbers"].get("guard_walk") == 1,
        "an own map": lambda record: record["map"]["name"] == "Prieuré",
    },
    "cain": {
        "an option": lambda record: options(record)["auto_judge"],
        "opened secrets": told("table.secrets_opened"),
        "closed secrets": lambda record: not record["secrets_open"],
        "a table closed by its campaign": sent("table.close"),
    },
}
SINCE_THE_FIRST = {game: {"an undo": told("table.undone")} for game in GAMES}
SINCE_THE_FIRST["cain"] |= {
    "other words": sent("table.set_words"),
    "an absentee": sent("cain.sit_out"),
    "a spotlight": sent("cain.spotlight"),
}


@pytest.mark.parametrize("release", corpus.RELEASES)
@pytest.mark.parametrize("game", GAMES)
def test_the_corpus_holds_fifty_tables_of_every_kind(release, game):
    records = [record for record in corpus.records(release) if record["game"] == game]
    assert sum(record["secrets_open"] for record in records) >= 50
    wanted = IN_EVERY_GAME | IN_ONE_GAME[game] | (SINCE_THE_FIRST[game] if release != "0.1.0" else {})
    assert [name for name, found_in in wanted.items() if not any(map(found_in, records))] == []


@pytest.mark.parametrize("release", corpus.RELEASES)
def test_the_corpus_holds_every_ready_made_character_and_veterans(release):
    brought = careers(corpus.records(release))
    assert len({career["sheet"]["agenda"] for career in brought if not career["hunts_survived"]}) == 6
    assert any(career["skill_advances"] and career["sheet"].get("abilities") for career in brought)


def test_the_first_corpus_holds_nearly_every_command_and_event_of_its_release():
    records = corpus.records("0.1.0")
    events = Counter(event["type"] for record in records for event in record["events"])
    commands = Counter(one["command"]["type"] for r in records for one in r["commands"] if one["command"])
    # That is every command, and every event but `cain.defended`.
    assert (len(events), len(commands)) == (134, 78)


@pytest.mark.parametrize("release", corpus.RELEASES)
def test_every_open_record_holds_and_no_closed_one_fails(release):
    corpus.require_verified(corpus.record_files(release))
