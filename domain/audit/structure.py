"""The checks that need no rules, so that they hold for any game and any version of it."""

import re
from typing import Any

from domain.audit.findings import Check, Wrong, counted, quoted
from domain.audit.record import AFTERTALK, ENDINGS, Record, RecordedEvent
from domain.games import GAMES
from domain.kernel.audience import HIGHEST_SEAT
from domain.kernel.dice import commitment
from domain.kernel.game import AnyGame
from domain.kernel.messages import type_of

_is_seed = re.compile("[0-9a-f]{64}").fullmatch


def field(event: RecordedEvent, name: str) -> Any:
    return event.data.get(name) if isinstance(event.data, dict) else None


def game_of(record: Record) -> AnyGame | None:
    """The version that the record claims or, if there is no such version, the newest."""
    game = GAMES.get(record.game)
    return game and game.versions.get(record.rules_version, game)


def _of_type(record: Record, *types: str) -> list[tuple[int, RecordedEvent]]:
    return [(n, event) for n, event in enumerate(record.events, 1) if event.type in types]


def _created(record: Record) -> RecordedEvent:
    if not record.events or record.events[0].type != "table.created":
        raise Wrong("The record does not begin with the table's creation.", 1)
    return record.events[0]


def check_structure(record: Record) -> Check:
    created = _created(record)
    for name in ("game", "rules_version", "seeded"):
        if field(created, name) != getattr(record, name):
            raise Wrong(f"The record's `{name}` is not the one that its first event pins.", 1)
    if record.rules_version < 1:
        raise Wrong(f"There never was a rules version {record.rules_version}.", 1)
    _check_game(record)
    _check_events(record)
    if len(_of_type(record, *ENDINGS)) != 1:
        raise Wrong("The table must end, and only once.", len(record.events) + 1)
    caused = sum(command.events for command in record.commands)
    if caused != len(record.events):
        raise Wrong(f"The commands account for {caused} events, but there are {len(record.events)}.")
    added = [field(event, "entropy") for _, event in _of_type(record, "table.seated")]
    if [entropy for entropy in added if entropy is not None] != record.entropy:
        raise Wrong("The record's `entropy` is not what the players added as they sat.")
    _check_secrecy(record)
    sizes = f"{counted(len(record.commands), 'command')} and {counted(len(record.events), 'event')}"
    return Check("structure", "passed", f"{sizes}, numbered without gaps.")


def _check_game(record: Record) -> None:
    """An unknown game excuses the re-run, so the claim itself is held to the events."""
    if record.game not in GAMES:
        games = {type_of(event): game for game in GAMES.values() for event in game.events}
        for n, event in _of_type(record, *games):
            raise Wrong(f"It is an event of {games[event.type].title}, not of {quoted(record.game)}.", n)


def _check_events(record: Record) -> None:
    public_n, ended = 0, False
    for n, event in enumerate(record.events, 1):
        public, seats = event.seen_by is None, event.seen_by or ()
        public_n += public
        if ended and event.type in AFTERTALK:
            raise Wrong("It is talk after the ending, which no record holds.", n)
        if ended and public:
            public_n = max(public_n, event.public_n or 0)  # Such talk may have come between.
        ended = ended or event.type in ENDINGS
        if event.n != n:
            raise Wrong(f"Event {event.n} stands where event {n} should: one is missing or out of order.", n)
        if event.public_n != (public_n if public else None):
            raise Wrong(f"Its `public_n` should be {quoted(public_n if public else None)}.", n)
        if (field(event, "type"), field(event, "seat")) != (event.type, event.seat):
            raise Wrong("Its `type` and `seat` are not those of its `data`.", n)
        if not public and not (seats and all(1 <= seat <= HIGHEST_SEAT for seat in seats)):
            raise Wrong("Its `seen_by` does not list seats.", n)
        if not public and not record.secrets_open:
            raise Wrong("It is private, in a record whose secrets are said to be closed.", n)


def _check_secrecy(record: Record) -> None:
    """Closed secrets excuse some checks, so the claim itself is held to the events."""
    opened = _of_type(record, "table.secrets_opened")
    game = game_of(record)
    if not record.secrets_open and opened:
        raise Wrong("It opens the secrets that the record says are closed.", opened[0][0])
    if not record.secrets_open and game is not None and game.keeper is None:
        raise Wrong(f"The record claims closed secrets, but the end of {game.title} opens them all.")


def seed_bytes(seed: str | None, name: str) -> bytes:
    if seed is None or not _is_seed(seed):
        raise Wrong(f"The record's `{name}` is not 64 lowercase hex digits.")
    return bytes.fromhex(seed)


def check_seeds(record: Record) -> Check:
    seeds = [("seed", record.seed, "commitment", [*ENDINGS])]
    if record.secrets_open or record.secret_seed is not None:
        seeds.append(("secret_seed", record.secret_seed or "", "secret_commitment", ["table.secrets_opened"]))
    for name, seed, promise, revealing in seeds:
        if commitment(seed_bytes(seed, name)) != field(_created(record), promise):
            raise Wrong(f"The `{name}` is not the one that the table committed to when it was created.", 1)
        for n, event in _of_type(record, *revealing):
            if field(event, name) != seed:
                raise Wrong(f"It reveals another `{name}` than the record's.", n)
    practice = " This is a practice table: its host chose the seed." if record.seeded else ""
    return Check(
        "seed", "passed", f"It matches the commitment {field(_created(record), 'commitment')}.{practice}"
    )
