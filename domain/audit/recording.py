"""From what is stored to a record. A secret that is left out leaves no gap and no count behind."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from msgspec import Struct, json

from domain.audit.record import (
    AFTERTALK,
    ENDINGS,
    FORMAT,
    FORMAT_WITH_SHARES,
    Record,
    RecordedCommand,
    RecordedEvent,
)
from domain.kernel.audience import HIGHEST_SEAT, NOBODY, PUBLIC, reaches
from domain.kernel.clock import timestamp
from domain.kernel.feed import Entry
from domain.kernel.messages import OWN_NOTE, type_of
from domain.table.commands import Sit
from domain.table.events import Said, Seated, SeatTaken
from domain.table.state import Table

SAID, SEATED, SEAT_TAKEN = map(type_of, (Said, Seated, SeatTaken))

Step: TypeAlias = tuple[RecordedCommand, list[RecordedEvent]]


class LoggedCommand(Struct, frozen=True):
    """A stored command, which caused the events from `version` to `last_version`."""

    version: int
    last_version: int
    at: int
    player: str | None
    bot_seat: int | None
    body: dict[str, Any]


def is_whisper(entry: Entry) -> bool:
    """A note to herself counts as one."""
    return entry.audience != PUBLIC and (entry.type == SAID or entry.type.endswith(OWN_NOTE))


def seen_by(audience: int) -> tuple[int, ...] | None:
    if audience == PUBLIC:
        return None
    return tuple(
        seat for seat in range(1, min(audience.bit_length(), HIGHEST_SEAT + 1)) if reaches(audience, seat)
    )


def is_game_command(body: dict[str, Any]) -> bool:
    return not body["type"].startswith("table.")


def board(table: Table) -> object:
    """A game that has a board pins it as the option `map`."""
    return table.setup.options.get("map")


def heading(table_id: str, table: Table, entries: Iterable[Entry]) -> Record:
    """The record without its commands, events and signature."""
    added = (json.decode(entry.data, type=Seated).entropy for entry in entries if entry.type == SEATED)
    return Record(
        format=FORMAT_WITH_SHARES if table.seeds.keys.by_seat else FORMAT,
        table=table_id,
        game=table.setup.game,
        rules_version=table.setup.rules_version,
        seeded=table.setup.seeded,
        secrets_open=table.secrets_open,
        seed=table.seeds.seed.hex(),
        secret_seed=table.seeds.secret_seed.hex() if table.secrets_open else None,
        entropy=[entropy for entropy in added if entropy is not None],
        map=board(table),
        commands=[],
        events=[],
    )


class Recorder:
    """Takes a table's commands in order, so that a long record need not be in memory at once."""

    def __init__(self, table: Table) -> None:
        self._table, self._count = table, 0
        self._ended = False
        self._seats: dict[str | None, int] = {}
        self._roles: dict[int, str] = {}

    def step(self, logged: LoggedCommand, caused: Sequence[Entry]) -> Step | None:
        """The command as the record has it, with its events. None if it is left out."""
        table, seats, roles = self._table, self._seats, self._roles
        if is_whisper(caused[0]) or (self._ended and caused[0].type in AFTERTALK):
            return None
        for entry in caused:
            self._ended = self._ended or entry.type in ENDINGS
            if entry.type in (SEATED, SEAT_TAKEN):
                data = json.decode(entry.data)
                seats[data["player"]] = data["seat"]
                if entry.type == SEATED:
                    roles[data["seat"]] = data["role"]
        # An `ask` changes no event, and may count what its sender alone knows.
        body: dict[str, Any] | None = {key: value for key, value in logged.body.items() if key != "ask"}
        if table.secrets_open:
            shown = [entry for entry in caused if entry.audience != NOBODY]
        else:
            shown = [entry for entry in caused if entry.audience == PUBLIC]
            if not shown:
                return None
            seat = logged.bot_seat or (seats.get(logged.player, 0) if logged.player else 0)
            confided = any(e.audience != PUBLIC and reaches(e.audience, seat) for e in caused)
            body = _censored(body or {}, by_keeper=roles.get(seat) == table.game.keeper, confided=confided)
        events = [_recorded(entry, n) for n, entry in enumerate(shown, self._count + 1)]
        self._count += len(events)
        command = RecordedCommand(timestamp(logged.at), logged.player, logged.bot_seat, body, len(events))
        return command, events


def steps(table: Table, entries: Sequence[Entry], commands: Iterable[LoggedCommand]) -> Iterator[Step]:
    """`entries` is the whole stream."""
    recorder = Recorder(table)
    for logged in commands:
        if step := recorder.step(logged, entries[logged.version - 1 : logged.last_version]):
            yield step


def _censored(body: dict[str, Any], *, by_keeper: bool, confided: bool) -> dict[str, Any] | None:
    """All the keeper's moves are withheld: to withhold only some would show which had a secret side."""
    if is_game_command(body):
        return None if by_keeper or confided else body
    if body["type"] == type_of(Sit) and (by_keeper or confided):
        return {key: value for key, value in body.items() if key != "sheet"}
    return body


def _recorded(entry: Entry, n: int) -> RecordedEvent:
    return RecordedEvent(
        n,
        entry.public_n if entry.audience == PUBLIC else None,
        seen_by(entry.audience),
        timestamp(entry.at),
        entry.type,
        entry.seat,
        entry.text,
        entry.rolls,
        entry.data,
    )
