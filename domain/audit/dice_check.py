"""Every die against the seed. It needs no rules, so no claim of a forger's can switch it off."""

import re
from collections import Counter
from functools import reduce

from domain.audit.canonical import write
from domain.audit.findings import Check, Wrong, counted, quoted
from domain.audit.record import FORMAT, Record, RecordedEvent
from domain.audit.rerun import blaming
from domain.audit.share_check import shares_of
from domain.audit.struck import struck_by_undo
from domain.audit.structure import game_of, seed_bytes
from domain.kernel.dice import SECRET_PREFIX, Roll, dice_key, face, mix_in, with_shares
from domain.kernel.game import AnyGame
from domain.table.replay import event_decoder

MOST_SIDES = 2**32

_counter_parts = re.compile(rf"({SECRET_PREFIX})?([^/]+)(/[1-9][0-9]?)?").fullmatch


def check_dice(record: Record) -> Check:
    game, settled = game_of(record), shares_of(record).settled
    revealed: dict[int, str] = {}
    keys = _keys(record, revealed)
    drawn: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    for n, event in enumerate(record.events, 1):
        if n in settled and (share := settled[n].share):
            revealed[settled[n].seat] = share
            keys = _keys(record, revealed)
        for roll in event.rolls:
            secret = roll.counter.startswith(SECRET_PREFIX)
            if flaw := _flaw(record, game, event, roll) or _mismatch(roll, keys[secret], drawn[roll.counter]):
                raise Wrong(flaw, n)
            drawn[roll.counter] += len(roll.dice)
            kinds[f"{roll.label} d{roll.sides}"] += len(roll.dice)
        if game is not None and not record.secrets_open:
            _check_telling(game, event, n)
    struck = {n for events in struck_by_undo(record).values() for n in events}
    if game is None:
        detail = "Those in `rolls` follow from the seed, but without the game its events may tell of others."
        return Check("dice", "unchecked", detail)
    if not kinds:
        return Check("dice", "passed", "The record holds no dice.")
    taken_back = sum(len(record.events[n - 1].rolls) for n in struck)
    aside = (
        f" Undo struck {counted(taken_back, 'roll')} of these, whose dice stay used." if taken_back else ""
    )
    listed = ", ".join(f"{kind} × {count:,}" for kind, count in kinds.items())
    dice = counted(
        drawn.total(), *(("die", "dice") if record.secrets_open else ("public die", "public dice"))
    )
    return Check("dice", "passed", f"{dice}, each as the seed gives it, with none skipped: {listed}.{aside}")


def _keys(record: Record, revealed: dict[int, str]) -> dict[bool, bytes]:
    """By whether the dice are secret."""
    mix = with_shares(reduce(mix_in, record.entropy, b""), revealed)
    keys = {False: dice_key(seed_bytes(record.seed, "seed"), mix)}
    if record.secrets_open:
        keys[True] = dice_key(seed_bytes(record.secret_seed, "secret_seed"), mix)
    return keys


def _check_telling(game: AnyGame, event: RecordedEvent, n: int) -> None:
    """With secrets closed, no re-run ties an event's own account of its dice to its `rolls`."""
    with blaming(n):
        if not event_decoder(game).decode(write(event.data)).shows_truly(event.rolls):
            raise Wrong(f"Its `data` does not tell its dice as they fell: {quoted(event.rolls)}.", n)


def _flaw(record: Record, game: AnyGame | None, event: RecordedEvent, roll: Roll) -> str | None:
    """A forger who could choose a die's counter or sides could choose its face."""
    parts = _counter_parts(roll.counter)
    if parts is None or parts[2] != roll.label:
        return f"Its {quoted(roll.label)} dice cannot come from the counter {quoted(roll.counter)}."
    if not 1 <= roll.sides <= MOST_SIDES:
        return f"No die has {roll.sides} sides."
    if not record.secrets_open:
        known = game.public_dice if game else {}
        own = f"{roll.label}/{event.seat}" if event.seat and record.format != FORMAT else roll.label
        if event.seen_by is not None or roll.counter != own:
            return f"With secrets closed, its dice must come from {quoted(own)}, not {quoted(roll.counter)}."
        if known and known.get(roll.label) != roll.sides:
            return f"The game has no public {quoted(roll.label)} dice of {roll.sides} sides."
    return None


def _mismatch(roll: Roll, key: bytes, index: int) -> str | None:
    if roll.index != index:
        return f"Its dice start at place {roll.index} of {quoted(roll.counter)}, but place {index} is next."
    true = tuple([face(key, roll.counter, index + i, roll.sides) for i in range(len(roll.dice))])
    if roll.dice != true:
        return f"Its {quoted(roll.label)} dice are {quoted(roll.dice)}, but the seed gives {quoted(true)}."
    return None
