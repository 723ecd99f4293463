"""Which events were taken back. An undo names them by their numbers, so this needs no rules."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import ValidationError, json

from domain.audit.canonical import write
from domain.audit.findings import Wrong
from domain.audit.record import Record
from domain.audit.recording import seen_by
from domain.kernel.feed import Entry
from domain.kernel.messages import OWN_NOTE, type_of
from domain.table.events import Undone

UNDONE = type_of(Undone)


class Strikes:
    """Takes events in order, each under a number of the caller's. With `seats` None, it was public."""

    def __init__(self) -> None:
        self._public: dict[int | None, int] = {}
        self._secret = defaultdict[int, list[int]](list)

    def note(self, number: int, type: str, public_n: int | None, seats: Iterable[int] | None) -> None:
        if type.startswith("table.") or type.endswith(OWN_NOTE):
            return
        if seats is None:
            self._public[public_n] = number
        for seat in seats or ():
            self._secret[seat].append(number)

    def named_by(self, undone: Undone, seats: Iterable[int] | None) -> list[int]:
        """Raises `LookupError` if it names an event that there never was."""
        if seats is None:
            return [self._public[n] for n in undone.struck]
        return [self._secret[seat][-back] for seat in seats for back in undone.secrets]

    def follow(self, entry: Entry) -> list[int]:
        """Notes a stored event under its version, and returns the versions that it strikes."""
        seats = seen_by(entry.audience)
        self.note(entry.version, entry.type, entry.public_n, seats)
        return self.named_by(json.decode(entry.data, type=Undone), seats) if entry.type == UNDONE else []


def struck_by_undo(record: Record) -> dict[int, list[int]]:
    """For each `table.undone`, the events that it strikes. Both are given by their `n` in the record."""
    strikes, found = Strikes(), {}
    for n, event in enumerate(record.events, 1):
        strikes.note(n, event.type, event.public_n, event.seen_by)
        if event.type != UNDONE:
            continue
        try:
            undone = json.decode(write(event.data), type=Undone)
            found[n] = strikes.named_by(undone, event.seen_by)
        except (ValidationError, LookupError):
            raise Wrong("It takes back something that is no event of the game.", n) from None
        if not found[n] or undone.rolls != sum(len(record.events[k - 1].rolls) for k in found[n]):
            raise Wrong("It does not tell truly what it takes back.", n)
    return found
