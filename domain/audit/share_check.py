"""The players' shares, from a record's events alone: who committed, and who revealed or let hers lapse."""

import re

from msgspec import Struct

from domain.audit.findings import Check, Wrong, counted, quoted
from domain.audit.record import ENDINGS, FORMAT, FORMAT_WITH_SHARES, Record, RecordedEvent
from domain.audit.structure import field
from domain.kernel.audience import HIGHEST_SEAT
from domain.kernel.dice import share_commitment

_is_share = re.compile("[0-9a-f]{64}").fullmatch


class Settled(Struct, frozen=True):
    """A seat's reveal or, with no `share`, its lapse."""

    seat: int
    share: str | None
    dice_before: int


class Shares(Struct, frozen=True):
    """`committed` are the seats whose commitments counted. `settled` is by event."""

    committed: list[int]
    settled: dict[int, Settled]


def _commitments(record: Record) -> tuple[dict[int | None, object], int]:
    """Those of the seats held at the start, and the event that is the start."""
    held: dict[int | None, object] = {}
    for n, event in enumerate(record.events, 1):
        if event.type == "table.started":
            return {seat: commit for seat, commit in held.items() if commit is not None}, n
        if event.type in ("table.seated", "table.seat_taken", "table.unseated"):
            held[event.seat] = field(event, "commit")
            if held[event.seat] is not None and not 1 <= (event.seat or 0) <= HIGHEST_SEAT:
                raise Wrong("Its commitment belongs to no seat.", n)
    return {}, len(record.events)


def _share_in(record: Record, event: RecordedEvent, commit: object, n: int) -> str | None:
    if event.type == "table.share_lapsed":
        return None
    share = field(event, "share")
    if not (isinstance(share, str) and _is_share(share) and share_commitment(record.table, share) == commit):
        raise Wrong(f"Its share is not the one that seat {event.seat} committed to.", n)
    return share


def shares_of(record: Record) -> Shares:
    pending, start = _commitments(record)
    wanted = FORMAT_WITH_SHARES if pending else FORMAT
    if record.format != wanted:
        had = counted(len(pending), "seat")
        raise Wrong(f"The format should be {quoted(wanted)}, since {had} had committed to a share.")
    shares, dice = Shares(sorted(seat or 0 for seat in pending), {}), 0
    for n, event in enumerate(record.events, 1):
        if event.type in ("table.share_revealed", "table.share_lapsed"):
            if n <= start or event.seat not in pending:
                raise Wrong(f"Seat {event.seat} has no share to reveal or let lapse at that point.", n)
            share = _share_in(record, event, pending.pop(event.seat), n)
            shares.settled[n] = Settled(event.seat or 0, share, dice)
        dice += sum(len(roll.dice) for roll in event.rolls)
    return shares


def check_shares(record: Record) -> Check:
    shares = shares_of(record)
    if not shares.committed:
        return Check("shares", "passed", "No seat had a share, so the operator could have chosen the dice.")
    told = {seat: f"Seat {seat} never revealed hers." for seat in shares.committed}
    kinds = ("die", "dice") if record.secrets_open else ("public die", "public dice")
    for n, one in shares.settled.items():
        did = "revealed her share" if one.share else "let her share lapse"
        late = any(event.type in ENDINGS for event in record.events[:n])
        when = "the end, too late for any die" if late else counted(one.dice_before, *kinds)
        told[one.seat] = f"Seat {one.seat} {did} at event {n}, after {when}."
    return Check("shares", "passed", " ".join(told.values()))
