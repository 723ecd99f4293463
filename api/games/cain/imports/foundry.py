"""The shapes of diabeatz96/cain's exports from Foundry VTT, as far as Vespers reads them."""

from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct, ValidationError, convert, field

from api.http.field_errors import explained
from services.errors import Malformed

T = TypeVar("T")

Ids = list[str | None]
Number = Annotated[int, Meta(ge=-(10**9), le=10**9)] | None


class Shape(Struct, rename="camel"):
    """Foundry writes many more fields, which are passed over."""


class Source(Shape):
    uuid: str | None = None
    system_id: str | None = None
    system: str | None = None


class Stamp(Shape):
    """Foundry 13 notes an export's origin in `_stats`, and Foundry 12 in `flags`."""

    export_source: Source | None = None
    system_id: str | None = None


class Document(Shape):
    name: str
    type: str
    system: dict[str, Any]
    id: str | None = field(default=None, name="_id")
    items: list[Any] = []
    stats: Stamp | None = field(default=None, name="_stats")
    flags: Stamp | None = None

    @property
    def source(self) -> Source:
        found = (stamp.export_source for stamp in (self.stats, self.flags) if stamp and stamp.export_source)
        return next(found, Source())

    @property
    def origin(self) -> str | None:
        """Its id in its world. A document exported by itself may have that only in its source."""
        return (self.id or (self.source.uuid or "").rpartition(".")[2])[:64] or None

    @property
    def system_id(self) -> str | None:
        return self.source.system_id or self.source.system or (self.stats.system_id if self.stats else None)


class Item(Shape):
    """The fields of every type of item together."""

    description: str | None = None
    ability_description: str | None = None
    power_description: str | None = None
    affliction_description: str | None = None
    domain_description: str | None = None
    agenda_name: str | None = None
    ability_name: str | None = None
    blasphemy_name: str | None = None
    power_name: str | None = None
    affliction_name: str | None = None
    task: str | None = None
    blasphemy_type: str | None = None
    body_part_name: str | None = None
    sin_source: str | None = None
    bolded_tasks: Ids = []
    unbolded_tasks: Ids = []
    abilities: Ids = []
    powers: Ids = []
    is_passive: bool | None = None
    # Whether a power costs one, but how many a bond's ability costs if it requires any. There, 0 is all.
    psyche_burst_cost: bool | Number = None
    requires_psyche_burst: bool | None = None
    affliction_effect: str | None = None
    keywords: list[str | None] | str | None = None
    kit_point: Number = None
    scrip_value: Number = None
    quantity: Number = None


class Track(Shape):
    value: Number = None
    max: Number = None


class Character(Shape):
    skills: dict[str, Track]
    cat: Track = field(default_factory=Track, name="CATLEVEL")
    xp: Track = field(default_factory=Track)
    advancements: Track = field(default_factory=Track)
    sin_overflow: Track = field(default_factory=Track)
    stress: Track = field(default_factory=Track)
    injuries: Track = field(default_factory=Track)
    scrip: Number = None
    agenda: str | None = None
    blasphemy: str | None = None
    current_agenda: str | None = None
    current_bolded_agenda_tasks: Ids = []
    current_unbolded_agenda_tasks: Ids = []
    current_agenda_abilities: Ids = []
    current_blasphemies: Ids = []
    current_blasphemy_powers: Ids = []
    sin_marks: Ids = []
    sin_mark_abilities: Ids = []


class Trauma(Shape):
    question: str | None = None


class SevereAttack(Shape):
    description: str | None = None


class Sin(Shape):
    sin_type: str | None = None
    sin_form: str | None = None
    category: Number = None
    palace: str | None = None
    traumas: list[Trauma] = []
    domains_v2: Ids = []
    appearance: str | None = None
    biography: str | None = None
    pressure: str | None = None
    complications: str | None = None
    threats: str | None = None
    severe_attack: SevereAttack = field(default_factory=SevereAttack)
    severe_ability_questions: list[str | None] = []
    afflictions: list[str | None] = []
    selected_talismans: list[Any] = []


def shaped(data: object, shape: type[T], what: str) -> T:
    """Lax, since Foundry's forms can leave a number as text."""
    try:
        return convert(data, shape, strict=False)
    except ValidationError as error:
        raise Malformed("invalid-body", f"{what} cannot be read: {explained(error)}") from error


def given(ids: Ids) -> list[str]:
    """Without repeats, and without what stands for an empty slot."""
    return [one for one in dict.fromkeys(ids) if one and one.strip() and one != "INVALID"]
