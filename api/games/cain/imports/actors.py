"""Foundry's character as an executioner, and its sin as a prepared anomaly."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from api.games.cain.imports.foundry import Character, Document, Ids, Sin, Track, given, shaped
from api.games.cain.imports.items import Known, read_items, resolved
from api.games.cain.imports.text import Warnings, one_line, plain
from domain.campaign.commands import Arrival, Newcomer
from domain.games.cain import changes, terms
from domain.games.cain.career import (
    ADVANCE_XP,
    DESCRIBED_LISTS,
    MOST_DESCRIBED,
    MOST_ENTRIES,
    SKILLS,
    STRAIN_CAP,
    Sheet,
    Skill,
)
from domain.games.cain.library import MOST_NOTES, Kind, LibraryEntry, PreparedAnomaly
from domain.games.cain.words import listed, short
from domain.kernel.messages import MAX_LINE, MAX_NAME, MAX_TEXT
from services.errors import Malformed

_NO_PLACE = {
    "biography": "biography",
    **dict.fromkeys(("sex", "height", "weight", "hair", "eyes"), "looks"),
    "XID": "ID",
    "sinMarkDescription": "marks' description",
    "afflictions": "afflictions",
    "bonds": "bonds",
}
# What Foundry puts in the traumas of a new sin.
_UNASKED = re.compile(r"(Question ?\d*)?")


def _name(document: Document, most: int, warnings: Warnings) -> str:
    if not (name := one_line(plain(document.name))):
        raise Malformed(
            "invalid-body", f"This {document.type} has no name. Give it one, and export it again."
        )
    return warnings.cut(name, most, "The name")


def _with_embedded(
    document: Document, library: Known, warnings: Warnings
) -> tuple[Known, list[LibraryEntry]]:
    arrivals = read_items(document.items, library, warnings)
    known = {**library, **{origin: one.entry for one in arrivals for origin in one.origins}}
    return known, [one.entry for one in arrivals]


def _skills(tracks: Mapping[str, Track], warnings: Warnings) -> dict[Skill, int]:
    theirs = {skill: level for skill in SKILLS if (level := tracks.get(skill, Track()).value) is not None}
    if missing := [skill for skill in SKILLS if skill not in theirs]:
        warnings.append(f"The file lacks her {listed(missing)}.")
    skills = changes.nearest_skills({skill: theirs.get(skill, 1) for skill in SKILLS})
    if moved := [f"{one} from {was} to {skills[one]}" for one, was in theirs.items() if was != skills[one]]:
        warnings.append(f"No career in Vespers leads to her skills, so it changed {listed(moved)}.")
    return skills


def _past(system: Character, warnings: Warnings) -> changes.Past:
    def count(number: int | None, what: str) -> int:
        return warnings.within(number or 0, 0, 999, what)

    if advances := count(system.advancements.value, "The count of her advances"):
        warnings.append(
            f"The file does not say whether her advances ({advances}) were spent. "
            f"For any that was not, a game master can add {ADVANCE_XP} XP."
        )
    cap = STRAIN_CAP if system.sin_overflow.max is None else system.sin_overflow.max
    return changes.Past(
        cat=warnings.within(
            1 if system.cat.value is None else system.cat.value, 1, changes.HIGHEST_RANK, "Her CAT"
        ),
        xp=count(system.xp.value, "Her XP"),
        scrip=count(system.scrip, "Her scrip"),
        strain=count(system.sin_overflow.value, "Her sin"),
        strain_cap=warnings.within(cap, 0, STRAIN_CAP, "Her sin's cap"),
        marks=count(len(given(system.sin_marks)), "The count of her marks"),
        advances=advances,
    )


def _described(sheet: Sheet, lists: Iterable[list[LibraryEntry]], warnings: Warnings) -> Sheet:
    """With her abilities, powers and gear. A sheet files descriptions by name, so namesakes get a number."""
    texts: dict[str, str | None] = {}
    room = MOST_DESCRIBED
    for field, entries in zip(DESCRIBED_LISTS, lists, strict=True):
        count = len(warnings.first([entry.name for entry in entries], MOST_ENTRIES, f"entries under {field}"))
        names = []
        for entry in entries[:count]:
            name, text = entry.name, entry.description
            number = 1
            while texts.get(name, text) != text:
                name = f"{short(entry.name, MAX_LINE - 5)} ({(number := number + 1)})"
            if name not in texts and len(text or "") > room:
                warnings.append(f"Her sheet has no room left for the description of “{short(name)}”.")
            elif name not in texts:
                texts[name], room = text, room - len(text or "")
            names.append(name)
        sheet = replace(sheet, **{field: tuple(names)})
    return replace(sheet, descriptions={name: text for name, text in texts.items() if text})


def read_character(document: Document, library: Known, warnings: Warnings) -> Newcomer:
    name = _name(document, MAX_NAME, warnings)
    system = shaped(document.system, Character, "The character")
    known, embedded = _with_embedded(document, library, warnings)

    def find(ids: Ids, kind: Kind, noun: str) -> list[LibraryEntry]:
        return resolved(ids, kind, known, warnings, noun, name)

    chosen = known.get(system.current_agenda or "")
    title = chosen.name if chosen and chosen.kind == "agenda" else one_line(system.agenda)
    if not title:
        find([system.current_agenda], "agenda", "the agenda")
    tasks = [one.name for one in find(system.current_unbolded_agenda_tasks, "agenda_item", "agenda items")]
    bold = [one.name for one in find(system.current_bolded_agenda_tasks, "agenda_item", "bold items")]
    agenda = warnings.cut(": ".join(filter(None, (title, "; ".join(tasks)))), MAX_LINE, "Her agenda")
    abilities = find(system.current_agenda_abilities, "ability", "agenda abilities")
    abilities += find(system.sin_mark_abilities, "ability", "mark abilities")
    powers = find(system.current_blasphemy_powers, "power", "powers")
    powers = powers or find(system.current_blasphemies, "power", "blasphemies")
    if not powers and (blasphemy := short(one_line(system.blasphemy), MAX_LINE)):
        powers = [LibraryEntry("power", blasphemy)]
    gear = [entry for entry in embedded if entry.kind == "gear"]
    used = {*abilities, *powers}
    if idle := [one for one in embedded if one.kind in ("ability", "power") and one not in used]:
        names = listed(f"“{short(one.name)}”" for one in idle[:MOST_ENTRIES])
        warnings.append(f"The file holds {names} but does not list them on her sheet, so they were left out.")
    sheet = Sheet(
        _skills(system.skills, warnings), agenda or None, warnings.first(bold, MOST_ENTRIES, "bold items")
    )
    career = changes.veteran(_described(sheet, (abilities, powers, gear), warnings), _past(system, warnings))

    if career.cat > 1:
        warnings.append(
            f"The file lacks her hunts survived, so she has the fewest for her CAT: {career.hunts_survived}."
        )
    lost = [noun for field, noun in _NO_PLACE.items() if document.system.get(field)]
    lost += [noun for noun in ("stress", "injuries") if getattr(system, noun).value]
    if lost:
        warnings.append(f"A roster has no place for her {listed(dict.fromkeys(lost))}.")
    return Newcomer(name, career)


def _notes(system: Sin) -> list[str]:
    def lines(texts: Iterable[str | None]) -> str:
        return "\n".join(filter(None, map(plain, texts)))

    parts = {
        "Form": lines([system.sin_form, system.appearance]),
        "History": plain(system.biography),
        "Pressure": plain(system.pressure),
        "Complications": plain(system.complications),
        "Threats": plain(system.threats),
        "Severe attack": lines([system.severe_attack.description, *system.severe_ability_questions]),
        "Afflictions": lines(system.afflictions),
    }
    return [f"{title}: {text}" for title, text in parts.items() if text]


def read_sin(document: Document, library: Known, warnings: Warnings) -> Arrival:
    name = _name(document, MAX_LINE, warnings)
    system = shaped(document.system, Sin, "The sin")
    known, _ = _with_embedded(document, library, warnings)
    notes = _notes(system)

    def line(text: str) -> str:
        """A hunt holds it as a line, so a longer one is also kept whole as a note."""
        if len(text) > MAX_LINE:
            notes.append(text)
            warnings.append(f"“{short(text)}” is over {MAX_LINE} characters, so its whole text is a note.")
        return short(one_line(text), MAX_LINE)

    domains = resolved(system.domains_v2, "anomaly_power", known, warnings, "domains", f"“{short(name)}”")
    powers = [line(": ".join(filter(None, (one.name, one.description)))) for one in domains]
    palace = line(plain(system.palace)) if system.palace != "default" else ""
    asked = (one_line(plain(trauma.question)) for trauma in system.traumas)
    questions = [warnings.cut(one, MAX_LINE, "A question") for one in asked if not _UNASKED.fullmatch(one)]
    notes = [warnings.cut(note, MAX_TEXT, f"The note “{short(note)}”") for note in notes]
    anomaly = PreparedAnomaly(
        anomaly_type=warnings.cut(one_line(system.sin_type), MAX_NAME, "Its type").capitalize() or None,
        questions=warnings.first(questions, terms.TRAUMAS, "traumas"),
        cat=None
        if system.category is None
        else warnings.within(system.category, 0, terms.HIGHEST_CAT, "Its CAT"),
        palace=palace or None,
        powers=warnings.first(powers, MOST_ENTRIES, "powers of an anomaly"),
        notes=warnings.first(notes, MOST_NOTES, "notes on an anomaly"),
    )
    warnings.append("Foundry keeps no answers to the traumas. Write them in the library or at the hunt.")
    if system.selected_talismans:
        warnings.append(
            "A prepared anomaly has no place for its talismans. Set them out as tags at the hunt."
        )
    if "attackRoll" in document.system:
        warnings.append("Vespers has no place for its own attack rolls: reactions follow the risk die.")
    return Arrival(
        LibraryEntry("anomaly", name, anomaly=anomaly), (document.origin,) if document.origin else ()
    )
