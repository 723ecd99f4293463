"""A table played in memory, on the real rules: no server, and time moves only when a test says so.

Players are named after the seats they first take: `p1` sits in seat 1. The host, `host`, has no seat.
Wherever a `who` is asked for, give a seat number, a player's id, or None for a stranger.
"""

import random
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cache
from typing import Any, Self, TypeAlias

from msgspec import Struct, convert, json

from domain.games import GAMES
from domain.kernel.actions import Action
from domain.kernel.dice import FaceSource, face
from domain.kernel.feed import Entry, FeedEvent, Position, number, visible
from domain.kernel.game import AnyGame
from domain.kernel.messages import Command, Event, type_of
from domain.kernel.refusal import Refused
from domain.table import commands as c
from domain.table.bots import awaited_bot, bot_command, bot_seed
from domain.table.creation import Setup, create
from domain.table.decide import decide
from domain.table.decision import Decision
from domain.table.notices import answer_implied
from domain.table.replay import union
from domain.table.roster import Roster, Status
from domain.table.state import SERVER, Actor
from domain.table.timing import next_deadline, next_due
from domain.table.view import TableView, awaited, table_view

HOST = "host"
TABLE_ID = "table"
START = 1_800_000_000_000

Who: TypeAlias = int | str | None
# A command as its own type, or as on the wire.
Move: TypeAlias = Command | dict[str, Any]


@cache
def command_decoder(game: AnyGame) -> json.Decoder[Command]:
    return json.Decoder(union((*c.TABLE_COMMANDS, *game.commands)))


def plain(value: object) -> Any:
    """As a client would get it."""
    return json.decode(json.encode(value))


def types(events: Iterable[Event]) -> list[str]:
    return [type_of(event) for event in events]


@contextmanager
def refused(code: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        assert refusal.code == code, f"Refused as {refusal.code}, not {code}: {refusal.detail}"
    else:
        raise AssertionError(f"Accepted, not refused as {code}.")


class Sent(Struct, frozen=True):
    """An accepted command, which caused the events from `version` to `last_version`."""

    actor: Actor
    command: Command
    at: int
    version: int
    last_version: int


class LocalTable:
    def __init__(
        self,
        game: AnyGame | str,
        *roles: str,
        seed: object = "test",
        options: object = None,
        host: str = HOST,
        **setup: Any,
    ) -> None:
        """A lobby with a player in each of `roles`. `setup` takes the other fields of `Setup`."""
        self.game = GAMES[game] if isinstance(game, str) else game
        if isinstance(options, dict):
            options = convert(options, self.game.options_type)
        self.now = START
        self.entries: list[Entry] = []
        self.sent: list[Sent] = []
        self.position = Position()
        self.script: deque[int] = deque()
        self.faces: FaceSource = face
        settings = Setup(host=host, options=options, **setup)
        self._store(Actor(host), c.Create(), create(self.game, settings, str(seed).encode(), self.now))
        for role in roles:
            self.sit(role)

    @classmethod
    def started(cls, game: AnyGame | str, *roles: str, **settings: Any) -> Self:
        table = cls(game, *roles, **settings)
        table.start()
        return table

    def fork(self) -> Self:
        """A copy that goes its own way from here."""
        twin = copy(self)
        twin.entries, twin.sent, twin.script = list(self.entries), list(self.sent), deque(self.script)
        return twin

    # Acting. Each of these returns the new events, secret ones too, as the game's own types.

    def sit(self, role: str, player: str | None = None, **fields: Any) -> list[Event]:
        return self.send(player or f"p{len(self.roster.seats) + 1}", c.Sit(role, **fields))

    def start(self, dice: Sequence[int] = ()) -> list[Event]:
        return self.send(self.roster.host, c.Start(), dice)

    def send(self, who: Who, command: Move, dice: Sequence[int] = ()) -> list[Event]:
        """`dice` are the next faces, and all must be used."""
        if isinstance(command, dict):
            command = command_decoder(self.game).decode(json.encode(command))
        self.script += dice
        try:
            events = self.send_as(self._actor(who), command)
            assert not (dice and self.script), f"Scripted dice were not rolled: {list(self.script)}"
        finally:
            if dice:
                self.script.clear()
        return events

    def serve(self, command: Command) -> list[Event]:
        """Sends one of the server's own commands."""
        return self.send_as(SERVER, command)

    def send_as(self, actor: Actor, command: Command) -> list[Event]:
        answer = answer_implied(self.table, actor.player, command)
        events = self.send_as(actor, answer) if answer else []
        return events + self._store(actor, command, decide(self.table, actor, command, self.now, self._face))

    def advance(self, seconds: float) -> list[Event]:
        """Lets time pass, resolving each deadline at the moment it falls due."""
        until, events = self.now + round(seconds * 1000), []
        while (due := self.due) is not None and due <= until:
            events += self.expire()
        self.now = until
        return events

    def expire(self) -> list[Event]:
        """Jumps to the next deadline or the end of a notice, and resolves it."""
        assert self.due is not None, "No deadline is pending."
        self.now = max(self.now, self.due)
        before = self.table
        events = self.serve(c.Expire() if self.due == next_deadline(before) else c.ExpireNotice())
        assert self.table != before, "A deadline that is due must be resolved."
        return events

    def move_bot(self) -> list[Event]:
        seat = awaited_bot(self.table)
        assert seat is not None, "No bot is awaited."
        chance = random.Random(bot_seed(self.table, self.position, seat))
        return self.send(seat, bot_command(self.table, seat, chance))

    # Looking.

    @property
    def state(self) -> Any:
        return self.table.state

    @property
    def roster(self) -> Roster:
        return self.table.roster

    @property
    def status(self) -> Status:
        return self.roster.status

    @property
    def awaited(self) -> list[int]:
        return sorted(awaited(self.table))

    @property
    def due(self) -> int | None:
        return next_due(self.table)

    def view(self, who: Who = None) -> TableView:
        return table_view(TABLE_ID, self.table, self.position, self._player(who), {})

    def actions(self, who: Who, type: str | None = None) -> list[Action]:
        """Those of one type or, by default, all that move the game."""
        offered = self.view(who).actions
        return [a for a in offered if (a.type == type if type else not a.type.startswith("table."))]

    def feed(self, who: Who = None, after: int = 0) -> list[FeedEvent]:
        seat = who if isinstance(who, int) else self.roster.viewer(who).seat
        return visible((entry for entry in self.entries if entry.n(seat) > after), TABLE_ID, seat)

    def _player(self, who: Who) -> str | None:
        if isinstance(who, int):
            return self.roster.by_number[who].player if who else None
        return who

    def _actor(self, who: Who) -> Actor:
        if isinstance(who, int) and who in self.roster.bots:
            return Actor(bot_seat=who)
        return Actor(self._player(who) or "stranger")

    def _face(self, key: bytes, counter: str, index: int, sides: int) -> int:
        return self.script.popleft() if self.script else self.faces(key, counter, index, sides)

    def _store(self, actor: Actor, command: Command, decision: Decision) -> list[Event]:
        self.table = decision.table
        if entries := number(decision.facts, self.position, self.now):
            self.entries += entries
            self.position = entries[-1]
            self.sent.append(Sent(actor, command, self.now, entries[0].version, entries[-1].version))
        return [fact.event for fact in decision.facts]
