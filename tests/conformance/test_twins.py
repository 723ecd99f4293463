"""Leaks planted in our own games, which the twin test must catch."""

import pytest
from msgspec.structs import replace

from domain.games import GAMES
from domain.games.cain.variations import Admin
from domain.games.nuns_on_the_run.variations import Path, Wish
from domain.kernel import feed
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused
from domain.table.trail import Trail
from domain.testing.twins import Leak, play_twins
from domain.testing.variation import Whisper

NOTR, CAIN = GAMES["nuns-on-the-run"], GAMES["cain"]


def test_it_catches_a_secret_field_in_a_view(monkeypatch):
    honest = NOTR.view

    def leaky(state, viewer, clock):
        return replace(honest(state, viewer, clock), catches=sum(s.wish.key for s in state.secrets.values()))

    monkeypatch.setattr(NOTR, "view", leaky)
    with pytest.raises(Leak, match="The view"):
        play_twins(NOTR, Wish())


def test_it_catches_a_gap_in_n(monkeypatch):
    monkeypatch.setattr(feed.Position, "n", lambda position, _: position.version)
    with pytest.raises(Leak, match="cursor"):
        play_twins(GAMES["run-nun-run"], Whisper())


def test_it_catches_a_refusal_that_depends_on_a_hidden_position(monkeypatch):
    honest = NOTR.decide

    def leaky(play, seat, command):
        if any(other != seat and own.space in command.path for other, own in play.state.secrets.items()):
            raise Refused("occupied", "Someone is standing there.")
        honest(play, seat, command)

    monkeypatch.setattr(NOTR, "decide", leaky)
    with pytest.raises(Leak, match="occupied"):
        play_twins(NOTR, Path())


def test_it_catches_a_hidden_timer_in_the_deadline(monkeypatch):
    honest = CAIN.deadlines
    monkeypatch.setattr(
        CAIN, "deadlines", lambda s: [replace(d, audience=PUBLIC) for d in honest(s) if not d.seats]
    )
    with pytest.raises(Leak, match="deadline"):
        play_twins(CAIN, Admin())


def test_it_catches_a_secret_undo_in_another_seats_ask(monkeypatch):
    monkeypatch.setattr(Trail, "undos_seen_by", lambda trail, _: sum(trail.undos.values()))
    with pytest.raises(Leak, match="The view"):
        play_twins(CAIN, Admin())


def test_it_catches_an_undo_of_a_move_that_showed_something(monkeypatch):
    monkeypatch.setattr(type(NOTR), "revealing", frozenset())
    with pytest.raises(Leak, match="revealing"):
        play_twins(NOTR, Path())


def test_it_catches_a_notice_that_a_secret_would_bring(monkeypatch):
    monkeypatch.setattr(CAIN, "questions", lambda state, viewer, options: [str(state.secrets)])
    with pytest.raises(Leak, match="notices"):
        play_twins(CAIN, Admin())
