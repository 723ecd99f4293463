"""Running a record's commands again through the rules, which must give its events."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache

from msgspec import json
from msgspec.structs import replace

from domain.audit.canonical import canonical, parse, same, write
from domain.audit.findings import Wrong, first_difference, quoted
from domain.audit.record import Record, RecordedCommand, RecordedEvent
from domain.audit.recording import board, seen_by
from domain.audit.structure import seed_bytes
from domain.kernel.audience import NOBODY, PUBLIC, only
from domain.kernel.clock import timestamp
from domain.kernel.dice import face
from domain.kernel.feed import Fact
from domain.kernel.game import AnyGame
from domain.kernel.messages import Command, SeatNames, type_of
from domain.kernel.refusal import Refused
from domain.kernel.wording import Wording
from domain.table import commands as c
from domain.table import events as e
from domain.table.creation import pinned_options
from domain.table.decide import decide
from domain.table.decision import Decision
from domain.table.evolve import laid
from domain.table.replay import union
from domain.table.rules import TABLE_RULES
from domain.table.seating import seat_kept_bots
from domain.table.state import Actor, Seeds, Table


@cache
def _command_decoder(game: AnyGame) -> json.Decoder[Command]:
    return json.Decoder(union((*c.TABLE_COMMANDS, *c.SERVER_COMMANDS, *game.commands)))


@contextmanager
def blaming(n: int) -> Iterator[None]:
    """The rules are written for states that they made. On a forged one they may raise anything."""
    try:
        yield
    except Wrong:
        raise
    except Refused as refusal:
        raise Wrong(f"The rules refuse the command behind it: {refusal.detail}", n) from refusal
    except Exception as error:
        raise Wrong(f"The rules cannot make sense of it or of its command: {error}", n) from error


def milliseconds(at: str) -> int:
    moment = round(datetime.fromisoformat(at).timestamp() * 1000)
    if timestamp(moment) != at:
        raise ValueError(f"{quoted(at)} is not a time as the server writes it")
    return moment


class Rerun:
    """`done` counts the record's events that are accounted for."""

    def __init__(self, record: Record, game: AnyGame) -> None:
        self.record = record
        self.done = 0
        self.dealt = 0
        with blaming(1):
            self.table = self._laid(game)

    def _laid(self, game: AnyGame) -> Table:
        record, first = self.record, self.record.commands[0]
        created = json.decode(write(record.events[0].data), type=e.Created)
        _require_known(f"{game.title}'s rules", created.rules_version, game.versions)
        _require_known("the table's own rules", created.table_rules_version or 1, TABLE_RULES)
        self.table = table = laid(game, created, milliseconds(first.at))
        if (first.command, first.player, first.bot_seat) != ({"type": "table.create"}, created.host, None):
            raise Wrong("The first command is not the host's creation of the table.", 1)
        pinned = pinned_options(table.game, table.options)
        if not same(pinned, canonical(created.options)):
            path, has, wanted = first_difference(created.options, pinned, "data.options")
            raise Wrong(f"Its `{path}` is {quoted(has)}, but the rules would pin {quoted(wanted)}.", 1)
        if not table.rules.gives_notice and (created.notice_seconds or created.places):
            raise Wrong("The table's first rules have no notices and no rematches.", 1)
        if table.words and not table.wording:
            raise Wrong(f"{game.title} has no words {quoted(table.words)}.", 1)
        if not same(board(table), write(record.map)):
            raise Wrong("The record's `map` is not the one that this event pins.", 1)
        decision = Decision(table, table.created_at)
        seat_kept_bots(decision)
        told = [fact for fact in decision.facts if self._is_recorded(fact)]
        self.accept(first, [Fact(created, PUBLIC, created.narrate({})), *told], decision.table.roster.names)
        secret_seed = seed_bytes(record.secret_seed, "secret_seed") if record.secrets_open else b""
        return replace(decision.table, seeds=Seeds(seed_bytes(record.seed, "seed"), secret_seed))

    def _is_recorded(self, fact: Fact) -> bool:
        return fact.audience != NOBODY if self.record.secrets_open else fact.audience == PUBLIC

    def run(self) -> None:
        for recorded in self.record.commands[1:]:
            with blaming(self.done + 1):
                decision = self.decided(self.table, recorded)
                if not decision.facts:
                    raise Wrong(f"The command before it, at {recorded.at}, has no effect.", self.done + 1)
                told = [fact for fact in decision.facts if self._is_recorded(fact)]
                self.accept(recorded, told, names_around(self.table, decision))
                self.table = decision.table
        self.require_end()

    def require_end(self) -> None:
        if self.done < len(self.record.events):
            raise Wrong("No command accounts for it.", self.done + 1)

    def decided(self, table: Table, recorded: RecordedCommand) -> Decision:
        command = _command_decoder(table.game).decode(write(recorded.command))
        bot = recorded.bot_seat
        if bot is not None and (
            recorded.player or bot not in table.roster.bots or not _moves(table, command)
        ):
            raise Wrong(f"Its command cannot have come from a bot in seat {bot}.", self.done + 1)
        if isinstance(command, c.Sit) and command.table != (command.commit and self.record.table):
            raise Wrong("Its commitment is bound to another table.", self.done + 1)
        if isinstance(command, c.Sit | c.AddBot):
            table = self._with_retired_seats(table)
        actor = Actor(recorded.player, bot)
        return decide(table, actor, command, milliseconds(recorded.at), self._face)

    def _with_retired_seats(self, table: Table) -> Table:
        """Once every number has been used, those told a secret are skipped, and records may omit why."""
        taken = next(iter(self.record.events[self.done : self.done + 1]), None)
        below = only(*range(1, min(taken.seat or 0, 64))) if taken else 0
        return replace(table, confided_in=below)

    def _face(self, key: bytes, counter: str, index: int, sides: int) -> int:
        self.dealt += counter.startswith("deal/")
        return face(key, counter, index, sides)

    def accept(self, recorded: RecordedCommand, facts: Sequence[Fact], names: SeatNames) -> None:
        events = self.record.events
        for n, fact in enumerate(facts, self.done + 1):
            if n > len(events):
                raise Wrong(f"The record ends, but the rules go on to {type_of(fact.event)}.", n)
            compare(fact, events[n - 1], recorded.at, n, names, self.table.wording)
        if len(facts) != recorded.events:
            n = self.done + min(len(facts), recorded.events) + 1
            raise Wrong(f"A command there causes {len(facts)} events, not {recorded.events}.", n)
        self.done += len(facts)


def _moves(table: Table, command: Command) -> bool:
    return type(command) in table.game.command_types


def _require_known(whose: str, version: int, versions: Collection[int]) -> None:
    """It fails rather than goes unchecked, or the claim would excuse any forgery."""
    if version not in versions:
        raise Wrong(
            f"It claims version {version} of {whose}, and this release knows only up to {max(versions)}. "
            "Unless a newer release made the record, and verifies it, there is no such version.",
            1,
        )


def names_around(before: Table, decision: Decision) -> SeatNames:
    """The names that a command's events may use, of seats that it filled or emptied too."""
    earlier, later = before.roster.names, decision.table.roster.names
    return later if later is earlier else earlier | later


def compare(
    fact: Fact, event: RecordedEvent, at: str, n: int, names: SeatNames, wording: Wording | None
) -> None:
    text = fact.text
    for former in fact.event.former_wordings(names) if event.text != text else ():
        if event.text == (wording.told(fact.event, former, names) if wording else former):
            text = event.text
    expected = (type_of(fact.event), fact.rolls, seen_by(fact.audience), at, text)
    found = (event.type, event.rolls, event.seen_by, event.at, event.text)
    if expected == found and same(fact.event, write(event.data)):
        return
    path, has, wanted = first_difference(
        {"type": event.type, "rolls": event.rolls, "data": event.data}
        | {"seen_by": event.seen_by, "at": event.at, "text": event.text},
        {"type": expected[0], "rolls": fact.rolls, "data": parse(json.encode(fact.event).decode())}
        | {"seen_by": expected[2], "at": at, "text": text},
    )
    if path.endswith(".seal"):
        raise Wrong("Its seal does not fit the secret move that the record gives for it.", n)
    raise Wrong(f"Its `{path}` is {quoted(has)}, but the rules give {quoted(wanted)}.", n)
