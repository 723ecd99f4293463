"""What a campaign's library holds. Vespers ships no entry: each group brings its own."""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta

from domain.games.cain.admin_commands import Lines, Three
from domain.games.cain.career import Entries
from domain.games.cain.changes import Count
from domain.games.cain.commands import Cat
from domain.games.cain.terms import KIT
from domain.kernel.library import Catalogue
from domain.kernel.messages import MAX_NAME, Input, Line, Name, Text
from domain.kernel.refusal import Refused

Kind: TypeAlias = Literal[
    "agenda", "agenda_item", "ability", "power", "affliction", "gear", "anomaly", "anomaly_power"
]

MOST_NOTES = 12
KitPoints = Annotated[int, Meta(ge=0, le=KIT)]

_NOUNS: Final = {
    "agenda": ("agenda", "agendas"),
    "agenda_item": ("agenda item", "agenda items"),
    "ability": ("ability", "abilities"),
    "power": ("power", "powers"),
    "affliction": ("affliction", "afflictions"),
    "gear": ("piece of gear", "pieces of gear"),
    "anomaly": ("anomaly", "anomalies"),
    "anomaly_power": ("anomaly's power", "anomalies' powers"),
}
# The fields that only one kind has.
_KIND_WITH: Final = {
    "items": "agenda",
    "bold_items": "agenda",
    "scrip": "gear",
    "kit": "gear",
    "anomaly": "anomaly",
}


class PreparedAnomaly(Input, frozen=True):
    """The fields of `cain.describe_anomaly` and `cain.prepare`, and the text of each `cain.note`."""

    anomaly_type: Name | None = None
    questions: Three = ()
    cat: Cat | None = None
    answers: Three = ()
    palace: Line | None = None
    powers: Lines = ()
    points: Lines = ()
    notes: Annotated[tuple[Text, ...], Meta(max_length=MOST_NOTES)] = ()


class LibraryEntry(Input, frozen=True):
    """Something to pick from. Only game masters know of an `anomaly` or an `anomaly_power`."""

    kind: Kind
    name: Line
    description: Text | None = None
    group: Annotated[Name | None, Meta(description="What it belongs to, such as an ability's agenda.")] = None
    items: Annotated[Entries, Meta(description="An agenda's plain items.")] = ()
    bold_items: Annotated[Entries, Meta(description="An agenda's bold items.")] = ()
    scrip: Annotated[Count | None, Meta(description="The price of gear.")] = None
    kit: Annotated[KitPoints | None, Meta(description="The kit points that bringing gear costs.")] = None
    anomaly: PreparedAnomaly | None = None


class CainCatalogue(Catalogue[LibraryEntry]):
    entry_type = LibraryEntry
    secret_kinds = frozenset({"anomaly", "anomaly_power"})

    def check(self, entry: LibraryEntry) -> None:
        for field, kind in _KIND_WITH.items():
            if entry.kind != kind and getattr(entry, field) not in (None, ()):
                raise Refused("illegal-entry", f"Only an entry of the kind `{kind}` has `{field}`.", field)
        # A hunt holds an affliction as a name.
        if entry.kind == "affliction" and (len(entry.name) > MAX_NAME or len(entry.name.splitlines()) > 1):
            detail = f"An affliction's name is one line of at most {MAX_NAME} characters."
            raise Refused("illegal-entry", detail, "name")

    def noun(self, kind: str, count: int) -> str:
        return _NOUNS[kind][count != 1]
