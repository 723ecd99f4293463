"""Taking in what a file held. The same file, brought again, adds nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from msgspec import json
from msgspec.structs import replace

from domain.campaign import characters, library
from domain.campaign import events as e
from domain.campaign.commands import Arrival, Import
from domain.campaign.decision import CampaignDecision
from domain.campaign.members import require_master
from domain.campaign.state import Campaign, Shelved
from domain.kernel.audience import NOBODY

MOST_ORIGINS = 8
MOST_WARNINGS = 100


def take_in(decision: CampaignDecision, by: str, command: Import, new_id: str) -> None:
    if command.character is not None:
        character, is_new = characters.bring(decision, by, command.character, new_id)
        again = (
            f"{character.name} is already on the roster, and stays as she is. To start afresh, retire her."
        )
        warnings = command.warnings if is_new else (again,)
        report = e.ImportReport(warnings, character=character.id, pending=character.pending)
    else:
        require_master(decision.campaign, by, "import into its library")
        report = _merge(decision, by, command, new_id)
    if (more := len(report.warnings) - MOST_WARNINGS) > 1:
        report = replace(report, warnings=(*report.warnings[:MOST_WARNINGS], f"There are {more:,} more."))
    decision.emit(e.Imported(report), "A file is imported.", NOBODY)


def _merge(decision: CampaignDecision, by: str, command: Import, new_id: str) -> e.ImportReport:
    arrivals = _distinct(command.entries)
    known = _matches(decision.campaign, arrivals)
    shelved, kept = [], []
    for number, arrival in enumerate(arrivals):
        before = known.get(number)
        if before is None:
            shelved.append(Shelved(library.new_entry_id(new_id, number), arrival.entry, arrival.origins))
            continue
        after = replace(before, origins=_joined(before.origins, arrival.origins))
        if before.entry != arrival.entry and before.by_hand and not command.replace:
            kept.append(f"“{before.entry.name}” was written or edited here, and stays as it is.")
        elif before.entry != arrival.entry:
            after = replace(after, entry=arrival.entry, by_hand=False)
        if after != before:
            shelved.append(after)
    library.shelve(decision, by, shelved)
    added = len(arrivals) - len(known)
    changed = sum(decision.campaign.library[one.id].entry != one.entry for one in known.values())
    unchanged = len(known) - changed - len(kept)
    return e.ImportReport((*kept, *command.warnings), added, changed, unchanged, len(kept))


def _joined(origins: Sequence[str], more: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*origins, *more)))[-MOST_ORIGINS:]


def _distinct(arrivals: Iterable[Arrival]) -> list[Arrival]:
    """Those that are alike in all but origin become one."""
    found: dict[bytes, Arrival] = {}
    for arrival in arrivals:
        first = found.setdefault(text := json.encode(arrival.entry), arrival)
        found[text] = Arrival(arrival.entry, _joined(first.origins, arrival.origins))
    return list(found.values())


def _by_origin(one: Arrival | Shelved) -> list[Hashable]:
    return [(one.entry.kind, origin) for origin in one.origins]


def _by_content(one: Arrival | Shelved) -> list[Hashable]:
    return [json.encode(one.entry)]


def _by_name(one: Arrival | Shelved) -> list[Hashable]:
    """Namesakes that each have an origin of their own are two things."""
    label, has_origin = library.label_of(one.entry), bool(one.origins)
    if isinstance(one, Shelved):
        return [(label, has_origin)]
    return [(label, False)] if has_origin else [(label, False), (label, True)]


def _matches(campaign: Campaign, arrivals: Sequence[Arrival]) -> dict[int, Shelved]:
    """The entry that each arrival already is, by its place among them. No entry is claimed twice."""
    unclaimed, found = dict(campaign.library), dict[int, Shelved]()
    for signs_of in (_by_origin, _by_content, _by_name):
        index: dict[Hashable, list[str]] = defaultdict(list)
        for one in unclaimed.values():
            for sign in signs_of(one):
                index[sign].append(one.id)
        for number, arrival in enumerate(arrivals):
            for sign in signs_of(arrival):
                while number not in found and index[sign]:
                    if claimed := unclaimed.pop(index[sign].pop(), None):
                        found[number] = claimed
    return found
