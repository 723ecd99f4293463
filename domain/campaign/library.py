"""The group's own material. Its secret kinds have their own limits and events, so members learn nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import chain
from unicodedata import normalize

from msgspec import json
from msgspec.structs import replace

from domain.campaign import events as e
from domain.campaign.careers import CATALOGUE, LibraryEntry
from domain.campaign.decision import CampaignDecision
from domain.campaign.members import require_master
from domain.campaign.state import MASTERS_ONLY, Campaign, Shelved
from domain.kernel.audience import NOBODY, PUBLIC
from domain.kernel.feed import Fact
from domain.kernel.refusal import Refused

# Entries, and their bytes as JSON.
SHARED_ROOM = (2000, 2_000_000)
SECRET_ROOM = (1000, 1_000_000)
# A stream is read many events at a time, so a large import is stored in pieces of about this size.
_EVENT_BYTES = 32_000


def is_secret(shelved: Shelved) -> bool:
    return shelved.entry.kind in CATALOGUE.secret_kinds


def visible(campaign: Campaign, player: str, *, secrets: bool = True) -> list[Shelved]:
    """In the order of kind, group and name."""
    whole = secrets and campaign.is_master(player)
    found = [one for one in campaign.library.values() if whole or not is_secret(one)]
    return sorted(found, key=lambda one: (label_of(one.entry), one.id))


def label_of(entry: LibraryEntry) -> tuple[str, str, str]:
    return entry.kind, folded(entry.group or ""), folded(entry.name)


def folded(name: str) -> str:
    """The same for a name however it was capitalised, spaced or accented by the program that saved it."""
    return " ".join(normalize("NFKC", name).casefold().split())


def new_entry_id(new_id: str, number: int = 0) -> str:
    """Hashed, since its place in an import would count the secrets before it."""
    return f"ent_{sha256(f'{new_id}.{number}'.encode()).hexdigest()[:12]}"


def _existing(campaign: Campaign, entry_id: str) -> Shelved:
    if entry_id not in campaign.library:
        raise Refused("no-such-entry", "This campaign's library has no such entry.")
    return campaign.library[entry_id]


def save(decision: CampaignDecision, by: str, entry_id: str | None, entry: LibraryEntry, new_id: str) -> None:
    require_master(decision.campaign, by, "write in its library")
    CATALOGUE.check(entry)
    shelved = (
        Shelved(new_entry_id(new_id), entry) if entry_id is None else _existing(decision.campaign, entry_id)
    )
    if shelved.entry.kind != entry.kind:
        raise Refused("illegal-entry", "An entry keeps its kind. Add a new one instead.", "kind")
    shelve(decision, by, [replace(shelved, entry=entry, by_hand=True)])


def remove(decision: CampaignDecision, by: str, entry_ids: Sequence[str]) -> None:
    require_master(decision.campaign, by, "remove from its library")
    gone = [_existing(decision.campaign, entry_id) for entry_id in dict.fromkeys(entry_ids)]
    decision.emit(e.EntriesDropped(tuple(one.id for one in gone)), "Entries leave the library.", NOBODY)
    _announce(decision, by, removed=gone)


def shelve(decision: CampaignDecision, by: str, entries: Sequence[Shelved]) -> None:
    """Adds them, or replaces those with the same ids."""
    before = decision.campaign.library
    after = {**before, **{one.id: one for one in entries}}
    for secret in set(map(is_secret, entries)):
        _require_room([one for one in after.values() if is_secret(one) == secret], secret)
    for piece in _pieces(entries):
        decision.emit(e.EntriesShelved(piece), "Entries go into the library.", NOBODY)
    added = [one for one in entries if one.id not in before]
    _announce(decision, by, added, [one for one in entries if one.id in before])


def bytes_shelved(facts: Iterable[Fact]) -> int:
    return sum(len(json.encode(fact.event)) for fact in facts if isinstance(fact.event, e.EntriesShelved))


def _require_room(entries: Sequence[Shelved], secret: bool) -> None:
    most, most_bytes = SECRET_ROOM if secret else SHARED_ROOM
    part = "The game masters' part of a library" if secret else "A library"
    if len(entries) > most:
        raise Refused("library-full", f"{part} holds {most:,} entries, and this would make {len(entries):,}.")
    if (size := len(json.encode(entries))) > most_bytes:
        raise Refused("library-full", f"{part} holds {most_bytes:,} bytes, and this would make {size:,}.")


def _pieces(entries: Iterable[Shelved]) -> Iterator[tuple[Shelved, ...]]:
    piece: list[Shelved] = []
    size = 0
    for one in entries:
        piece.append(one)
        if (size := size + len(json.encode(one))) >= _EVENT_BYTES:
            yield tuple(piece)
            piece, size = [], 0
    if piece:
        yield tuple(piece)


def _in_words(entries: Sequence[Shelved]) -> str:
    if len(entries) == 1:
        return f"the {CATALOGUE.noun(entries[0].entry.kind, 1)} “{entries[0].entry.name}”"
    counts = Counter(one.entry.kind for one in entries)
    return ", ".join(f"{count} {CATALOGUE.noun(kind, count)}" for kind, count in sorted(counts.items()))


def _announce(
    decision: CampaignDecision,
    by: str,
    added: Sequence[Shelved] = (),
    changed: Sequence[Shelved] = (),
    removed: Sequence[Shelved] = (),
) -> None:
    for secret in sorted(set(map(is_secret, chain(added, changed, removed)))):
        parts = [[one for one in part if is_secret(one) == secret] for part in (added, changed, removed)]
        verbs = zip(("adds", "changes", "removes"), parts, strict=True)
        done = "; and ".join(f"{verb} {_in_words(part)}" for verb, part in verbs if part)
        place = "the game masters' library" if secret else "the library"
        decision.emit(
            e.LibraryChanged(len(parts[0]), len(parts[1]), len(parts[2]), secret, by),
            f"In {place}, {decision.name_of(by)} {done}.",
            MASTERS_ONLY if secret else PUBLIC,
        )
