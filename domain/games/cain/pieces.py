"""What lies face up on the table. State, events and views share these, so nothing secret may go in one."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from domain.games.cain import terms as t
from domain.games.cain.career import Career, Fate, Sheet, Skill


class Hook(Struct, frozen=True):
    """Trouble on its way. The Admin cashes it in at 3 slashes."""

    name: str
    slashes: int = 0


class Executioner(Struct, frozen=True, kw_only=True):
    """An executioner's sheet as it stands."""

    seat: int
    name: str
    skills: dict[Skill, int]
    mental: int
    cat: int
    agenda: str | None
    bold_items: tuple[str, ...]
    abilities: tuple[str, ...]
    powers: tuple[str, ...]
    gear: tuple[str, ...]
    fate: Fate
    stress: int = 0
    stress_cap: int = t.STRESS_BOXES
    injuries: Annotated[int, Meta(description="At 3 she is on the brink: any stress kills.")] = 0
    pathos: int = 0
    bursts: int = t.BURSTS
    kit: int = t.KIT
    strain: int
    strain_cap: int
    marks: int
    hooks: tuple[Hook, ...] = ()
    afflictions: tuple[str, ...] = ()
    conditions: tuple[t.Condition, ...] = ()
    setup: Annotated[t.Benefit | None, Meta(description="From a setup, for her next action.")] = None
    opening: Annotated[t.Benefit | None, Meta(description="From an upside, for her next action.")] = None
    agony_used: bool = False
    hurt: Annotated[bool, Meta(description="Took an injury or affliction this session.")] = False
    dying: bool = False
    overflowing: bool = False
    wants_rest: bool = False
    rest_dice: tuple[int, ...] = ()
    acted: Annotated[bool, Meta(description="Has had her turn in this round of a conflict.")] = False
    defending: int | None = None
    fled: bool = False
    xp: int
    scrip: int
    hunts_survived: int
    advances: int
    skill_advances: int
    from_campaign: bool
    out: Annotated[bool, Meta(description="Sits out this session or, between sessions, the next.")] = False
    writing: Annotated[bool, Meta(description="Her player is still writing her sheet.")] = False
    earned: Annotated[
        tuple[str, ...], Meta(description="Between sessions, what the last gave her XP for.")
    ] = ()

    def level(self, skill: t.RolledSkill) -> int:
        return self.mental if skill == "mental" else self.skills[skill]

    def hook(self, name: str) -> Hook | None:
        return next((hook for hook in self.hooks if hook.name.casefold() == name.casefold()), None)

    def career(self) -> Career:
        """Without the descriptions, which are too long to send with every view."""
        sheet = Sheet(self.skills, self.agenda, self.bold_items, self.abilities, self.powers, self.gear)
        return Career(sheet, **{field: getattr(self, field) for field in _LASTING})


_LASTING = Career.__struct_fields__[1:]
_WRITTEN = [field for field in Sheet.__struct_fields__ if field != "descriptions"]


def career_fields(career: Career) -> dict[str, object]:
    """A career, as fields of `Executioner`."""
    written = {field: getattr(career.sheet, field) for field in _WRITTEN}
    return written | {field: getattr(career, field) for field in _LASTING} | {"mental": (career.cat + 1) // 2}


class Declaration(Struct, frozen=True, kw_only=True):
    """What an executioner says that she is trying."""

    intent: str
    skill: t.RolledSkill
    move: t.Move
    tag: str | None
    threat: int | None
    target: str | None
    anomaly: bool
    target_cat: int | None
    supernatural: bool
    power: bool
    force_cat: int
    risky: bool
    ally: int | None
    benefit: t.Benefit | None
    bargain: t.Boon | None


class Pledge(Struct, frozen=True):
    """A mental burst, or strain in its place, to be paid when the dice are rolled."""

    seat: int
    pay: t.Payment
    buys: Literal["die", "power"]


class Judgement(Struct, frozen=True):
    """A ruling on a roll, before setups, openings and the bargain ease it."""

    difficulty: t.Difficulty
    risky: bool
    harm: bool
    bonus: int = 0
    penalty: int = 0
    always_hard: Annotated[bool, Meta(description="Mundane means against the supernatural.")] = False
    bargain: t.Boon | None = None
    hook: Annotated[str | None, Meta(description="The price of the bargain.")] = None
    reasons: tuple[str, ...] = ()


class Source(Struct, frozen=True):
    """Where dice come from. `lost` are those over the advantage cap, which cost nothing."""

    kind: Literal[
        "skill", "circumstance", "abilities", "opening", "setup", "bargain", "burst", "penalty", "agony"
    ]
    seat: int | None
    dice: int
    lost: int = 0


class Pool(Struct, frozen=True):
    """A roll as it will be made. With 0 `dice`, two are rolled and the lower counts."""

    dice: int
    sources: tuple[Source, ...]
    difficulty: t.Difficulty
    risky: bool
    costs: tuple[Pledge, ...]
    bargain: Annotated[t.Boon | None, Meta(description="Null if it would gain nothing.")]
    setup_of: int | None
    opening_of: int | None
    notes: tuple[str, ...]


class Result(Struct, frozen=True, kw_only=True):
    """A recent roll. Until it is `settled`, the Admin is waited for."""

    id: int
    seat: int
    team: Annotated[tuple[int, ...], Meta(description="All on whom it lands, the leader first.")]
    intent: str
    tag: str | None
    successes: int
    risk: int | None
    harm: bool
    slashes: int
    may_cost: bool
    may_upside: bool
    may_react: bool
    settled: bool
    protected: Annotated[int | None, Meta(description="Whom a trauma counter spares stress.")] = None
    protection: int = 0
    imposed: Annotated[tuple[str, ...] | UnsetType, Meta(description="What the Admin made of it.")] = UNSET


class Threat(Struct, frozen=True):
    """Harm that lands unless a roll stops it: by itself when round `round` ends, or when the Admin says."""

    id: int
    text: str
    seats: tuple[int, ...]
    stress: int
    injury: bool
    round: int | None
    protected: int | None = None
    protection: int = 0


class Trauma(Struct, frozen=True):
    """One of the anomaly's three questions."""

    number: int
    question: str
    answer: str | None = None
    discovered: bool = False
    used: Annotated[bool, Meta(description="It has countered a reaction.")] = False
    told: Annotated[bool, Meta(description="The anomaly has heard it, and so can be spared.")] = False


class Spotlight(Struct, frozen=True):
    """The scene is with these executioners, who have yet to speak or act. `text` is what the Admin asked."""

    seats: tuple[int, ...]
    text: str | None


class Scene(Struct, frozen=True):
    """The scene being played. `round` is 0 outside a conflict."""

    number: int
    kind: t.SceneKind
    title: str | None = None
    palace: bool = False
    round: int = 0
    declarations: int = 0
    risk_raised_tension: bool = False
    agony_used: bool = False

    @property
    def violent(self) -> bool:
        return self.kind in ("conflict", "execution")

    @property
    def builds_tension(self) -> bool:
        return self.kind in ("investigation", "exfiltration")


class Finding(Struct, frozen=True):
    """A secret that has been revealed."""

    kind: t.SecretKind
    text: str
