"""What all the checks of a record come to, as an exit code and in words."""

from collections.abc import Sequence

from msgspec import Struct

from domain.audit.findings import Check, counted
from domain.audit.record import ENDINGS, Record

HOLDS, FAILS, UNREADABLE, INCOMPLETE = range(4)

_NO_EVIDENCE = (
    "It is not shown to be the game that was played: whoever holds the signing key could have written "
    "another. To show that, give what a player kept, with --evidence, --feed or --receipt."
)


class Verdict(Struct, frozen=True):
    """`shown_as_played` is whether a player's evidence bears out every public event up to the ending."""

    table: str
    exit_code: int
    first_wrong_event: int | None
    shown_as_played: bool
    verdict: str
    checks: Sequence[Check]


def verdict_on(record: Record, checks: Sequence[Check]) -> Verdict:
    if failed := [check for check in checks if check.status == "failed"]:
        first = min((check.event for check in failed if check.event is not None), default=None)
        where = "" if first is None else f" The first wrong event is event {first}."
        return Verdict(record.table, FAILS, first, False, f"This record does NOT hold.{where}", checks)
    played = next(event.public_n or 0 for event in record.events if event.type in ENDINGS)
    covered = 0
    for start, end in sorted(run for check in checks for run in check.covers):
        if start <= covered + 1:
            covered = max(covered, end)
    if not any(check.name in ("feed", "receipt") for check in checks):
        evidence = _NO_EVIDENCE
    elif covered < played:
        evidence = (
            f"The evidence is unbroken for only the first {covered:,} of {counted(played, 'public event')}, "
            "so the whole game is not shown to be the one that was played."
        )
    else:
        evidence = "It agrees with the player's evidence, from the first public event to the ending."
    if unmade := dict.fromkeys(check.name for check in checks if check.status == "unchecked"):
        code, words = INCOMPLETE, f"Nothing failed, but these could not be checked: {', '.join(unmade)}."
    else:
        code, words = HOLDS, "All checks hold. This is a legal game."
    return Verdict(record.table, code, None, covered >= played > 0, f"{words} {evidence}", checks)
