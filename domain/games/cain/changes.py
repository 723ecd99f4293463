"""Changes to a career besides advances. They are the same on a campaign's roster and in a hunt."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, TypeAlias

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import replace

from domain.games.cain.career import (
    BEST_SKILL,
    DESCRIBED_LISTS,
    MOST_BEST_SKILLS,
    MOST_SKILL_ADVANCES,
    PROMOTIONS,
    SKILLS,
    STRAIN_CAP,
    Career,
    DescribedEntries,
    Entries,
    Fate,
    Sheet,
    Skill,
    cat_after,
    filed,
    with_entry,
    written,
)
from domain.games.cain.words import listed, short
from domain.kernel.messages import Input, Line, Text
from domain.kernel.refusal import Refused

HIGHEST_RANK = 1 + len(PROMOTIONS)
# A new sheet's skills, from best to worst.
_FIRST_LEVELS = (2, 2, 1, 1, 1, 1, 1, 0, 0, 0)
_LISTS = ("bold_items", *DESCRIBED_LISTS)

Count = Annotated[int, Meta(ge=0, le=999)]
Rank = Annotated[Annotated[int, Meta(ge=1, le=HIGHEST_RANK)] | None, Meta(title="CAT")]
Hunts = Annotated[Count | None, Meta(description="It and CAT follow each other, so either will do.")]
Xp = Annotated[Count | None, Meta(title="XP")]
StrainCap = Annotated[int, Meta(ge=0, le=STRAIN_CAP)] | None


class Edit(Input, frozen=True):
    """New words for a sheet. A list replaces hers, and a bare name in it keeps its description."""

    agenda: Line | UnsetType | None = UNSET
    bold_items: Entries | None = None
    abilities: DescribedEntries | None = None
    powers: DescribedEntries | None = None
    gear: DescribedEntries | None = None


class Purchase(Input, frozen=True):
    """A piece of gear, and its price."""

    item: Line
    scrip: Annotated[Count, Meta(title="Price in scrip")]
    description: Text | None = None


class Past(Input, frozen=True):
    """What a veteran brings. What is left out is as for a new executioner."""

    cat: Rank = None
    hunts_survived: Hunts = None
    xp: Xp = None
    scrip: Count | None = None
    strain: Count | None = None
    strain_cap: StrainCap = None
    marks: Count | None = None
    advances: Count | None = None


class Correction(Edit, frozen=True):
    """Anything about a career. What is left out stays."""

    skills: dict[Skill, Annotated[int, Meta(ge=0, le=BEST_SKILL)]] | None = None
    cat: Rank = None
    hunts_survived: Hunts = None
    xp: Xp = None
    scrip: Count | None = None
    strain: Count | None = None
    strain_cap: StrainCap = None
    marks: Count | None = None
    advances: Count | None = None
    fate: Fate | None = None


Change: TypeAlias = Edit | Purchase | Correction


def _given(source: object, *fields: str) -> dict[str, Any]:
    return {field: value for field in fields if (value := getattr(source, field)) is not None}


def _skill_advances(skills: Mapping[Skill, int]) -> int:
    """How many it takes to get these skills from a new sheet's. Raises `Refused` if no career can."""
    levels = sorted(skills.values(), reverse=True)
    raised = sum(levels) - sum(_FIRST_LEVELS)
    if any(level < first for level, first in zip(levels, _FIRST_LEVELS, strict=True)):
        flaw = "Skills never fall, so she has at least two at 2 or more, and at most three at 0."
    elif Counter(levels)[BEST_SKILL] > MOST_BEST_SKILLS:
        flaw = f"At most {MOST_BEST_SKILLS} skills can be at {BEST_SKILL}."
    elif raised > MOST_SKILL_ADVANCES:
        flaw = f"Skills can be raised {MOST_SKILL_ADVANCES} times in a career, and these need {raised}."
    else:
        return raised
    raise Refused("illegal-sheet", flaw)


def nearest_skills(skills: Mapping[Skill, int]) -> dict[Skill, int]:
    """The same skills if a career can have them. Otherwise her best stay her best, and the rest give way."""
    nearest, raises = {}, MOST_SKILL_ADVANCES
    for place, skill in enumerate(sorted(skills, key=lambda one: -skills[one])):
        first, best = _FIRST_LEVELS[place], BEST_SKILL - (place >= MOST_BEST_SKILLS)
        nearest[skill] = max(first, min(skills[skill], best, first + raises))
        raises -= nearest[skill] - first
    return nearest


def _with_past(career: Career, past: Past | Correction) -> Career:
    career = replace(career, **_given(past, *Past.__struct_fields__))
    if past.cat is None:
        career = replace(career, cat=cat_after(career.hunts_survived))
    elif past.cat != cat_after(career.hunts_survived):
        if past.hunts_survived is not None:
            raise Refused(
                "illegal-sheet",
                f"{past.hunts_survived} hunts survived make CAT {cat_after(past.hunts_survived)}, "
                f"not {past.cat}. Give just one of the two.",
                "cat",
            )
        career = replace(career, hunts_survived=(0, *PROMOTIONS)[past.cat - 1])
    raised = _skill_advances(career.sheet.skills)
    return replace(career, skill_advances=raised, advances=max(career.advances, raised))


def veteran(sheet: Sheet, past: Past) -> Career:
    """Raises `Refused` unless hunts and advances could have led here."""
    return _with_past(Career(written(sheet)), past)


def changed(career: Career, change: Change) -> Career:
    if isinstance(change, Purchase):
        return _buying(career, change)
    sheet = replace(career.sheet, **_given(change, *_LISTS))
    sheet = filed(sheet if change.agenda is UNSET else replace(sheet, agenda=change.agenda))
    if not isinstance(change, Correction):
        return replace(career, sheet=sheet)
    sheet = replace(sheet, skills=sheet.skills | (change.skills or {}))
    return _with_past(replace(career, sheet=sheet, **_given(change, "fate")), change)


def _buying(career: Career, purchase: Purchase) -> Career:
    if career.fate != "alive":
        raise Refused("out-of-play", f"She is {career.fate}, and buys nothing more.")
    if purchase.scrip > career.scrip:
        detail = f"That costs {purchase.scrip} scrip, and she has {career.scrip}."
        raise Refused("not-enough-scrip", detail, "scrip")
    sheet = with_entry(career.sheet, "gear", purchase.item, purchase.description)
    return replace(career, sheet=sheet, scrip=career.scrip - purchase.scrip)


def _named(names: list[str]) -> str:
    return listed(f"“{short(name)}”" for name in names)


def differences(before: Career, after: Career) -> Iterator[str]:
    """Each in a few words, for the story."""
    was, now = before.sheet, after.sheet
    for field in ("fate", *Past.__struct_fields__):
        if (old := getattr(before, field)) != (new := getattr(after, field)):
            name = field.upper() if field in ("cat", "xp") else field.replace("_", " ")
            yield f"{name} from {old} to {new}"
    for skill in SKILLS:
        if was.skills[skill] != now.skills[skill]:
            yield f"{skill} from {was.skills[skill]} to {now.skills[skill]}"
    if was.agenda != now.agenda:
        yield f"the agenda {_named([now.agenda])}" if now.agenda else "no agenda"
    kept = []
    for field in _LISTS:
        old, new = getattr(was, field), getattr(now, field)
        kept += [name for name in new if name in old]
        if added := [name for name in new if name not in old]:
            yield f"{_named(added)} added to her {field.replace('_', ' ')}"
        if gone := [name for name in old if name not in new]:
            yield f"{_named(gone)} taken from her {field.replace('_', ' ')}"
        if old != new and not (added or gone):
            yield f"her {field.replace('_', ' ')} listed anew"
    if reworded := [name for name in kept if was.descriptions.get(name) != now.descriptions.get(name)]:
        yield f"the description of {_named(reworded)}"
