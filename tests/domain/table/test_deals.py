"""Deals, in the smallest game that `Game` allows."""

import pytest
from msgspec import Struct

from domain.kernel.actions import offer
from domain.kernel.audience import PUBLIC
from domain.kernel.game import Game, NoOptions, Role
from domain.kernel.messages import Command, Event
from domain.kernel.refusal import Refused
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.testing.local_table import LocalTable


class Nothing(Struct, frozen=True):
    pass


class Draw(Command, frozen=True, tag="cards.draw"):
    labels: tuple[str, ...] = ("hand",)
    aces_only: bool = False


class Drew(Event, frozen=True, tag="cards.drew"):
    cards: list[int]

    def narrate(self, names):
        return "Cards are drawn."


class Cards(Game[Nothing, Nothing, NoOptions]):
    id = "high-card"
    title = "High Card"
    roles = (Role("player", 1, 1, ("Ada",)),)
    commands = (Draw,)
    events = (Drew,)

    def initial(self, options, turn_ms):
        return Nothing()

    def start(self, play):
        pass

    def decide(self, play, seat, command):
        for label in command.labels:
            cards = play.dice.deal(label, range(52), 5)
            if command.aces_only:
                raise Refused("no-aces", "Try again.")
            play.emit(Drew(cards), PUBLIC)

    def evolve(self, state, event, now):
        return state

    def awaited(self, state):
        return [1]

    def outcome(self, state, names):
        return None

    def view(self, state, viewer, clock):
        return Nothing()

    def actions(self, view, viewer, options):
        return [offer("Draw", Draw())]


GAMES = {"high-card": Cards()}


@pytest.fixture
def table():
    return LocalTable.started(GAMES["high-card"], "player", turn_seconds=60)


def test_a_simple_game_needs_no_options_ask_deadlines_or_prefix(table):
    assert table.send(1, table.actions(1)[0].command)
    assert (table.due, table.game.schema_prefix) == (None, "HighCard")


def test_one_command_cannot_deal_a_label_twice(table):
    with pytest.raises(ValueError, match="has dealt 'hand' before"):
        table.send(1, Draw(("hand", "hand")))


@pytest.mark.parametrize(
    "reload",
    [lambda t: t.table, lambda t: replay(GAMES, None, t.entries), lambda t: unpacked(GAMES, packed(t.table))],
    ids=["cached", "from events", "from a snapshot"],
)
def test_nor_can_a_later_one(table, reload):
    table.send(1, Draw())
    table.send(1, Draw(("second hand",)))
    table.table = reload(table)
    with pytest.raises(ValueError, match="has dealt 'hand' before"):
        table.send(1, Draw())
    table.send(1, Draw(("third hand",)))
    assert [event.type for event in table.feed(1)[-4:]] == ["table.started", *["cards.drew"] * 3]


def test_a_refusal_after_a_deal_is_a_fault_of_the_rules(table):
    with pytest.raises(RuntimeError, match="after drawing"):
        table.send(1, Draw(aces_only=True))
