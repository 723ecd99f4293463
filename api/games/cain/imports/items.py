"""Foundry's items as entries of the library."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from msgspec.structs import replace

from api.games.cain.imports.foundry import Document, Ids, Item, given, shaped
from api.games.cain.imports.text import Warnings, one_line, plain
from domain.campaign.commands import Arrival
from domain.games.cain.career import MOST_ENTRIES
from domain.games.cain.library import Kind, LibraryEntry
from domain.games.cain.terms import KIT
from domain.games.cain.words import short
from domain.kernel.messages import MAX_LINE, MAX_NAME, MAX_TEXT

# Entries by their ids in Foundry.
Known: TypeAlias = Mapping[str, LibraryEntry]

# For each type: its kind here, and the field in which Foundry's own sheet keeps its name.
_TYPES: dict[str, tuple[Kind, str | None]] = {
    "agenda": ("agenda", "agenda_name"),
    "agendaTask": ("agenda_item", "task"),
    "agendaAbility": ("ability", "ability_name"),
    "sinMarkAbility": ("ability", "ability_name"),
    "bondAbility": ("ability", "ability_name"),
    "blasphemy": ("power", "blasphemy_name"),
    "blasphemyPower": ("power", "power_name"),
    "affliction": ("affliction", "affliction_name"),
    "domain": ("anomaly_power", None),
    "item": ("gear", None),
}
# What Foundry puts in the fields of a new item.
_UNTOUCHED = {
    "default",
    "New Agenda",
    "New Blasphemy",
    "Blasphemy Power Name",
    "Domain Description",
    "Bond Ability",
}


def resolved(
    ids: Ids, kind: Kind, known: Known, warnings: Warnings, noun: str, owner: str
) -> list[LibraryEntry]:
    found = [known[one] for one in given(ids) if one in known and known[one].kind == kind]
    warnings.lacks(len(given(ids)) - len(found), noun, owner)
    return found


def _written(html: str | None) -> str:
    return "" if html in _UNTOUCHED else plain(html)


def _cost(item: Item) -> str:
    bursts = item.psyche_burst_cost
    if item.requires_psyche_burst and not bursts:
        return "Costs all bursts left"
    if item.requires_psyche_burst is False or not bursts:
        return ""
    return "Costs a burst" if bursts == 1 else f"Costs {bursts} bursts"


def _description(item: Item) -> str:
    keywords = [item.keywords] if isinstance(item.keywords, str) else item.keywords or []
    marks = ["Passive" if item.is_passive else "", *map(one_line, keywords), _cost(item)]
    marks += [f"{item.kit_point} KP"] if item.kit_point else []
    marks += [f"{item.quantity} of them"] if (item.quantity or 0) > 1 else []
    texts = (item.ability_description, item.power_description, item.affliction_description)
    words = dict.fromkeys(map(_written, (*texts, item.domain_description, item.description)))
    return "\n".join(filter(None, (", ".join(filter(None, dict.fromkeys(marks))), *words)))


def _entry(document: Document, item: Item, warnings: Warnings) -> LibraryEntry | None:
    kind, named_in = _TYPES[document.type]
    name = one_line(_written(getattr(item, named_in)) if named_in else "") or one_line(plain(document.name))
    if not name:
        warnings.append(f"An item of the type “{document.type}” has no name, and was left out.")
        return None
    called = f"“{short(name)}”"
    price, kit = (item.scrip_value, item.kit_point) if kind == "gear" else (None, None)
    return LibraryEntry(
        kind,
        warnings.cut(name, MAX_NAME if kind == "affliction" else MAX_LINE, f"The name of {called}"),
        warnings.cut(_description(item), MAX_TEXT, f"The description of {called}") or None,
        short(one_line(_written(item.blasphemy_type) or item.body_part_name or item.sin_source), MAX_NAME)
        or None,
        scrip=None if price is None else warnings.within(price, 0, 999, f"The price of {called}"),
        kit=None if kit is None else warnings.within(kit, 0, KIT, f"The kit cost of {called}"),
    )


def _with_parts(entry: LibraryEntry, item: Item, known: Known, warnings: Warnings) -> LibraryEntry:
    owner = f"“{short(entry.name)}”"

    def names(ids: Ids, kind: Kind, noun: str) -> list[str]:
        return [part.name for part in resolved(ids, kind, known, warnings, noun, owner)]

    if entry.kind == "agenda":
        names(item.abilities, "ability", "abilities")
        items, bold = (
            warnings.first(names(ids, "agenda_item", noun), MOST_ENTRIES, f"{noun} of an agenda")
            for ids, noun in ((item.unbolded_tasks, "items"), (item.bolded_tasks, "bold items"))
        )
        return replace(entry, items=items, bold_items=bold)
    parts = {
        "powers": names(item.powers, "power", "powers"),
        "affliction": names([item.affliction_effect], "affliction", "the affliction"),
    }
    if lines := [f"Its {noun}: {', '.join(found)}." for noun, found in parts.items() if found]:
        text = "\n".join(filter(None, (entry.description, *lines)))
        return replace(entry, description=warnings.cut(text, MAX_TEXT, f"The description of {owner}"))
    return entry


def _groups(read: Iterable[tuple[LibraryEntry, Item]]) -> dict[str, str]:
    """The agenda or the blasphemy that lists each id."""
    return {
        part: short(entry.name, MAX_NAME)
        for entry, item in read
        for part in given([*item.abilities, *item.powers, *item.bolded_tasks, *item.unbolded_tasks])
    }


def read_items(documents: Sequence[Any], library: Known, warnings: Warnings) -> list[Arrival]:
    read: list[tuple[str | None, LibraryEntry, Item]] = []
    passed = Counter[str]()
    for number, data in enumerate(documents, 1):
        document = shaped(data, Document, f"Item {number}")
        if document.type not in _TYPES:
            passed[short(one_line(document.type))] += 1
            continue
        item = shaped(document.system, Item, f"The item “{short(one_line(document.name))}”")
        if entry := _entry(document, item, warnings):
            read.append((document.origin, entry, item))
    for type_, count in passed.items():
        warnings.append(f"Vespers has no place for items of the type “{type_}”, so it left out {count}.")
    known = {**library, **{origin: entry for origin, entry, _ in read if origin}}
    groups = {origin: entry.group for origin, entry in library.items() if entry.group}
    groups |= _groups((entry, item) for _, entry, item in read)
    return [
        Arrival(
            replace(_with_parts(entry, item, known, warnings), group=entry.group or groups.get(origin or "")),
            (origin,) if origin else (),
        )
        for origin, entry, item in read
    ]
