"""An executioner's sheet, and what she carries from one hunt to the next."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Final, Literal, Protocol, TypeAlias, get_args

from msgspec import Meta, Struct, ValidationError, convert, json
from msgspec.structs import replace

from domain.kernel.messages import Input, Line, Text
from domain.kernel.refusal import Refused

Skill: TypeAlias = Literal[
    "force",
    "conditioning",
    "coordination",
    "covert",
    "interfacing",
    "investigation",
    "surveillance",
    "negotiation",
    "authority",
    "connection",
]
Fate: TypeAlias = Literal["alive", "dead", "lost"]
# How a hunt ends: the `result` of its outcome.
Ending: TypeAlias = Literal["executed", "spared", "failed"]

SKILLS: Final[tuple[Skill, ...]] = get_args(Skill)
ENDINGS: Final[tuple[Ending, ...]] = get_args(Ending)

BEST_SKILL = 3
STRAIN_CAP = 10
ADVANCE_XP = 4
ADVANCE_SCRIP = 3
MOST_SKILL_ADVANCES = 6
MOST_BEST_SKILLS = 2
MOST_ENTRIES = 20
# All of a sheet's descriptions, in characters. Each change stores the sheet whole.
MOST_DESCRIBED = 60_000
# The hunts survived at which CAT 2, 3, 4 and 5 come.
PROMOTIONS = (1, 2, 4, 7)

# A table refuses a sheet with a `$` key unless the server itself seats a campaign's character.
CAREER_KEY = "$career"

DESCRIBED_LISTS = ("abilities", "powers", "gear")


class Entry(Input, frozen=True):
    """An ability, a power or a piece of gear, with what it does."""

    name: Line
    description: Text | None = None


Entries = Annotated[tuple[Line, ...], Meta(max_length=MOST_ENTRIES)]
DescribedEntries = Annotated[tuple[Line | Entry, ...], Meta(max_length=MOST_ENTRIES)]


class Sheet(Input, frozen=True):
    """An executioner as her player wrote her. Everyone at the table can read it.

    An ability, a power or a piece of gear may be sent as `{name, description}`. It is kept, and read back, as
    its name in the list and its text in `descriptions`.
    """

    skills: Annotated[
        dict[Skill, Annotated[int, Meta(ge=0, le=BEST_SKILL)]],
        Meta(description="To begin with, raise two to 2 and drop three to 0. One left out is 1."),
    ]
    agenda: Line | None = None
    bold_items: Annotated[Entries, Meta(description="The bold items of her agenda.")] = ()
    abilities: DescribedEntries = ()
    powers: DescribedEntries = ()
    gear: DescribedEntries = ()
    descriptions: Annotated[dict[str, Text], Meta(description="By the name of what each describes.")] = {}  # noqa: RUF012


class Career(Struct, frozen=True):
    """An executioner between hunts."""

    sheet: Sheet
    xp: int = 0
    scrip: int = 0
    strain: int = 0
    strain_cap: int = STRAIN_CAP
    marks: int = 0
    cat: int = 1
    hunts_survived: int = 0
    advances: int = 0
    skill_advances: int = 0
    fate: Fate = "alive"


class Advance(Input, frozen=True):
    """What 4 XP buys. An ability or a power needs `text`, and a skill needs `skill`."""

    kind: Literal["ability", "power", "scrip", "skill"]
    text: Line | None = None
    skill: Skill | None = None
    description: Text | None = None


class Hunt(Protocol):
    def career_of(self, seat: int) -> Career | None: ...


# An agenda, a power, the two skills at 2 and the three at 0.
_READY_MADE = (
    ("Stand in front", "Iron skin", "force conditioning", "covert interfacing negotiation"),
    ("Learn why", "Read an object's past", "investigation interfacing", "force conditioning authority"),
    ("Go unseen", "Step through shadow", "covert coordination", "authority connection negotiation"),
    ("Spare whom you can", "Still a mind", "negotiation connection", "force covert surveillance"),
    ("Keep the team in line", "A binding word", "authority force", "covert interfacing connection"),
    ("Miss nothing", "See through walls", "surveillance coordination", "conditioning authority negotiation"),
)


def ready_made(number: int = 0) -> Sheet:
    """One of six, in rotation."""
    agenda, power, strong, weak = _READY_MADE[number % len(_READY_MADE)]
    skills = {skill: 1 + (skill in strong.split()) - (skill in weak.split()) for skill in SKILLS}
    return Sheet(skills, agenda, powers=(power,), gear=("Service weapon",))


def names_of(entries: Iterable[str | Entry]) -> tuple[str, ...]:
    return tuple(entry if isinstance(entry, str) else entry.name for entry in entries)


def filed(sheet: Sheet) -> Sheet:
    """The sheet as it is kept: names in the lists, and in `descriptions` the text of those that have one."""
    lists = {field: getattr(sheet, field) for field in DESCRIBED_LISTS}
    entries = [entry for entries in lists.values() for entry in entries]
    given: dict[str, str | None] = {}
    for entry in entries:
        if isinstance(entry, Entry) and given.setdefault(entry.name, entry.description) != entry.description:
            raise Refused("illegal-sheet", f"Two entries are called “{entry.name}”. Give each its own name.")
    texts = {**sheet.descriptions, **given}
    descriptions = {name: text for name in names_of(entries) if (text := texts.get(name))}
    if (length := sum(map(len, descriptions.values()))) > MOST_DESCRIBED:
        detail = (
            f"A sheet's descriptions hold {MOST_DESCRIBED:,} characters in all, and these have {length:,}."
        )
        raise Refused("sheet-full", detail)
    return replace(sheet, descriptions=descriptions, **{field: names_of(lists[field]) for field in lists})


def written(sheet: Sheet) -> Sheet:
    """A sheet that someone sent, with every skill filled in."""
    names = {name for field in DESCRIBED_LISTS for name in names_of(getattr(sheet, field))}
    if stray := next((name for name in sheet.descriptions if name not in names), None):
        raise Refused(
            "illegal-sheet", f"“{stray[:60]}” is described, but is no ability, power or gear of hers."
        )
    return filed(replace(sheet, skills={skill: sheet.skills.get(skill, 1) for skill in SKILLS}))


def with_entry(sheet: Sheet, field: str, name: str, description: str | None) -> Sheet:
    entries = getattr(sheet, field)
    if len(entries) >= MOST_ENTRIES:
        raise Refused(
            "sheet-full", f"A sheet holds {MOST_ENTRIES} {field.replace('gear', 'pieces of gear')}."
        )
    return filed(replace(sheet, **{field: (*entries, Entry(name, description) if description else name)}))


def new_career(sheet: Sheet | None = None, number: int = 0) -> Career:
    """Raises `Refused` for an illegal sheet. Without one, she takes the ready-made sheet `number`."""
    sheet = written(sheet or ready_made(number))
    levels = Counter(sheet.skills.values())
    if (levels[3], levels[2], levels[0]) != (0, 2, 3):
        raise Refused(
            "illegal-sheet",
            "A new sheet's skills are 1, except for two at 2 and three at 0. "
            f"This one has {levels[3]} at 3, {levels[2]} at 2 and {levels[0]} at 0.",
        )
    return Career(sheet)


def cat_after(hunts_survived: int) -> int:
    return 1 + sum(hunts_survived >= needed for needed in PROMOTIONS)


def buy_advance(career: Career, advance: Advance) -> Career:
    if career.fate != "alive":
        raise Refused("out-of-play", f"She is {career.fate}, and buys no more advances.")
    if career.xp < ADVANCE_XP:
        raise Refused("not-enough-xp", f"An advance costs {ADVANCE_XP} XP, and she has {career.xp}.")
    career = replace(career, xp=career.xp - ADVANCE_XP, advances=career.advances + 1)
    if advance.kind == "scrip":
        return replace(career, scrip=career.scrip + ADVANCE_SCRIP)
    if advance.kind == "skill":
        return _with_skill_raised(career, advance.skill)
    if advance.text is None:
        raise Refused("incomplete-advance", f"Describe the new {advance.kind} in `text`.")
    field = "abilities" if advance.kind == "ability" else "powers"
    return replace(career, sheet=with_entry(career.sheet, field, advance.text, advance.description))


def _with_skill_raised(career: Career, skill: Skill | None) -> Career:
    if skill is None:
        raise Refused("incomplete-advance", "Name the skill to raise in `skill`.")
    skills = career.sheet.skills
    level = skills[skill] + 1
    if career.skill_advances >= MOST_SKILL_ADVANCES:
        raise Refused("skill-limit", f"Skills can be raised {MOST_SKILL_ADVANCES} times in a career.")
    if level > BEST_SKILL:
        raise Refused("skill-limit", f"No skill goes above {BEST_SKILL}.")
    if level == BEST_SKILL and Counter(skills.values())[BEST_SKILL] >= MOST_BEST_SKILLS:
        raise Refused("skill-limit", f"At most {MOST_BEST_SKILLS} skills can be at {BEST_SKILL}.")
    sheet = replace(career.sheet, skills={**skills, skill: level})
    return replace(career, sheet=sheet, skill_advances=career.skill_advances + 1)


def as_sheet(career: Career) -> dict[str, Any]:
    """The `sheet` with which the server seats a campaign's character."""
    return {CAREER_KEY: json.decode(json.encode(career))}


def brought(sheet: dict[str, Any] | None, number: int) -> Career:
    """The career of whoever sits down with this `sheet`."""
    try:
        if sheet is None or CAREER_KEY not in sheet:
            return new_career(convert(sheet, Sheet | None), number)
        career = convert(sheet[CAREER_KEY], Career)
    except ValidationError as error:
        raise Refused("illegal-sheet", f"That is not a CAIN sheet: {error}.") from error
    if career.fate != "alive":
        raise Refused("out-of-play", f"She is {career.fate}, and hunts no more.")
    return career


def career_after(state: Hunt, seat: int) -> Career | None:
    """Her career as a finished or abandoned hunt leaves it; None for a seat with no executioner.

    An abandoned hunt pays nothing and does not count as survived. XP, strain, marks and death stand.
    """
    return state.career_of(seat)
