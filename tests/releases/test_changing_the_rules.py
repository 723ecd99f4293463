"""The corpus catches each kind of careless change, and accepts it as docs/rules-versions.md has it."""

import pytest
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.games import GAMES
from domain.games.run_nun_run import commands, events, evolve, rolling
from domain.games.run_nun_run.game import RunNunRun, Version1
from domain.games.run_nun_run.terms import Rules
from domain.table import commands as c
from domain.table.rules import TABLE_RULES, TableRules
from domain.testing.local_table import HOST
from tests.releases import corpus
from tests.support.records import LoggedTable, checked, not_passed, signed_again

RELEASED = [file for file in corpus.record_files("0.1.0") if b'"game":"run-nun-run"' in file]


def caught(where):
    return pytest.raises(AssertionError, match=f"(?s){where}.*docs/rules-versions.md")


def install(monkeypatch, newest=RunNunRun, first=Version1):
    monkeypatch.setitem(GAMES, "run-nun-run", newest(first()))


def new_record():
    table = LoggedTable.started("run-nun-run", "nun")
    table.send(HOST, c.Abandon())
    record = table.record()
    assert not_passed(checked(signed_again(record))) == {}
    return record


def round_began(record):
    return next(event for event in record["events"] if event["type"] == "rnr.round_began")


def test_a_changed_threshold_is_caught(monkeypatch):
    monkeypatch.setattr(rolling, "COOLING_TOTAL", 11)
    with caught("data.heat"):
        corpus.require_verified(RELEASED)


def test_the_second_versions_ruling_would_have_been_caught_without_its_version(monkeypatch):
    monkeypatch.setattr(Version1, "rules", Rules())
    with caught("data.missed"):
        corpus.require_verified(RELEASED)


def test_a_changed_rule_of_the_table_is_caught_unless_it_has_a_version(monkeypatch):
    monkeypatch.setitem(TABLE_RULES, 99, TableRules(99, misses_before_pause=2))
    corpus.require_verified(RELEASED)
    assert new_record()["events"][0]["data"]["table_rules_version"] == 99
    monkeypatch.setitem(TABLE_RULES, 1, replace(TABLE_RULES[1], misses_before_pause=2))
    with caught("table.paused"):
        corpus.require_verified(RELEASED)


def test_a_new_comma_is_caught_unless_the_former_wording_is_kept(monkeypatch):
    monkeypatch.setattr(events.RoundBegan, "narrate", lambda event, _: f"Round, {event.round}.")
    with caught("text"):
        corpus.require_verified(RELEASED)
    monkeypatch.setattr(events.RoundBegan, "former_wordings", lambda event, _: [f"Round {event.round}."])
    corpus.require_verified(RELEASED)
    record = new_record()
    assert round_began(record)["text"] == "Round, 1."
    for forged in ("Round 2.", "Round 1. The operator wins."):
        round_began(record)["text"] = forged
        assert not_passed(checked(signed_again(record))) == {"rules": ("failed", round_began(record)["n"])}


def test_a_new_event_field_is_caught_unless_old_versions_leave_it_unset(monkeypatch):
    class WithDefault(events.RoundBegan, frozen=True, tag="rnr.round_began"):
        omen: int = 0

    class WithUnset(events.RoundBegan, frozen=True, tag="rnr.round_began"):
        omen: int | UnsetType = UNSET

    for event in (WithDefault, WithUnset):
        monkeypatch.setitem(evolve._STEPS, event, evolve._STEPS[events.RoundBegan])
    monkeypatch.setattr(events, "RoundBegan", WithDefault)
    with caught("data.omen"):
        corpus.require_verified(RELEASED)
    monkeypatch.setattr(events, "RoundBegan", WithUnset)
    corpus.require_verified(RELEASED)


def test_a_new_option_is_caught_unless_only_a_new_version_pins_it(monkeypatch):
    class WithDefault(commands.Options, frozen=True):
        sirens: bool = False

    class WithUnset(commands.Options, frozen=True):
        sirens: bool | UnsetType = UNSET

    class Newest(RunNunRun):
        def pin(self, options):
            return replace(options, sirens=bool(options.sirens))

    monkeypatch.setattr(RunNunRun, "options_type", WithDefault)
    install(monkeypatch)
    with caught("data.options.sirens"):
        corpus.require_verified(RELEASED)
    monkeypatch.setattr(RunNunRun, "options_type", WithUnset)
    install(monkeypatch, Newest)
    corpus.require_verified(RELEASED)
    assert new_record()["events"][0]["data"]["options"]["sirens"] is False
