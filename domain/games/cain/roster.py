"""How a campaign keeps executioners between hunts."""

from collections.abc import Iterator
from typing import Any, ClassVar

from domain.games.cain import changes
from domain.games.cain.career import (
    ADVANCE_SCRIP,
    ADVANCE_XP,
    BEST_SKILL,
    MOST_ENTRIES,
    SKILLS,
    Advance,
    Career,
    Sheet,
    as_sheet,
    buy_advance,
    career_after,
    new_career,
    ready_made,
)
from domain.games.cain.library import CainCatalogue
from domain.games.cain.offers.forms import choices_of
from domain.games.cain.terms import EXECUTIONER
from domain.kernel.actions import labelled_choice, number_choice, text_choice
from domain.kernel.careers import AdvanceOffer, Careers
from domain.kernel.messages import MAX_LINE, MAX_TEXT, Input
from domain.kernel.refusal import Refused


def _lines(title: str) -> dict[str, Any]:
    return {"title": title, "type": "array", "items": text_choice(title, MAX_LINE), "maxItems": MOST_ENTRIES}


def _can_buy(career: Career, advance: Advance) -> bool:
    try:
        buy_advance(career, advance)
    except Refused:
        return False
    return True


class Executioners(Careers[Career, Sheet, Advance]):
    role = EXECUTIONER
    noun = "an executioner"
    career_type = Career
    sheet_type = Sheet
    advance_type = Advance
    past_type = changes.Past
    edit_type = changes.Edit
    purchase_type = changes.Purchase
    correction_type = changes.Correction
    catalogue = CainCatalogue()
    sheet_form: ClassVar[dict[str, Any]] = {
        "title": "Sheet (leave out for a ready-made one)",
        "type": "object",
        "required": ["skills"],
        "properties": {
            "skills": {
                "title": "Skills: start each at 1, then raise two to 2 and drop three to 0",
                "type": "object",
                "properties": {
                    skill: number_choice(skill.capitalize(), 0, BEST_SKILL - 1) for skill in SKILLS
                },
            },
            "agenda": text_choice("Agenda", MAX_LINE),
            "bold_items": _lines("Bold items of the agenda"),
            "abilities": _lines("Abilities"),
            "powers": _lines("Powers"),
            "gear": _lines("Gear"),
        },
    }

    begin = staticmethod(new_career)
    as_sheet = staticmethod(as_sheet)
    after = staticmethod(career_after)
    changed = staticmethod(changes.changed)
    differences = staticmethod(changes.differences)

    def veteran(self, sheet: Sheet | None, past: changes.Past, number: int) -> Career:
        return changes.veteran(sheet or ready_made(number), past)

    def is_fresh(self, career: Career) -> bool:
        return career == Career(career.sheet)

    def veteran_choices(self) -> dict[str, Any]:
        sheet = self.sheet_form | {"properties": choices_of(Sheet)}
        return {"sheet": sheet, **choices_of(changes.Past)}

    def change_offer(self, kind: type[Input], career: Career) -> tuple[Input, dict[str, Any]] | None:
        if kind is not changes.Purchase:
            return kind(), choices_of(kind)
        if career.fate != "alive" or not career.scrip or len(career.sheet.gear) >= MOST_ENTRIES:
            return None
        return changes.Purchase("Something useful", 1), choices_of(kind)

    def advance_offers(self, career: Career) -> Iterator[AdvanceOffer[Advance]]:
        if career.xp < ADVANCE_XP:
            return
        lead = f"spend {ADVANCE_XP} XP on"
        if skills := [skill for skill in SKILLS if _can_buy(career, Advance("skill", skill=skill))]:
            labels = {skill: f"{skill.capitalize()} to {career.sheet.skills[skill] + 1}" for skill in skills}
            choices = {"skill": labelled_choice("Skill", labels)}
            yield AdvanceOffer(f"{lead} a skill", Advance("skill", skill=skills[0]), choices)
        for advance in (Advance("ability", "A new ability"), Advance("power", "A new power")):
            if _can_buy(career, advance):
                choices = {
                    "text": text_choice(advance.kind.capitalize(), MAX_LINE),
                    "description": text_choice("What it does", MAX_TEXT),
                }
                yield AdvanceOffer(f"{lead} a new {advance.kind}", advance, choices)
        if _can_buy(career, Advance("scrip")):
            yield AdvanceOffer(f"{lead} {ADVANCE_SCRIP} scrip", Advance("scrip"))

    def buy(self, career: Career, advance: Advance) -> tuple[Career, str]:
        words = {"scrip": f"{ADVANCE_SCRIP} scrip", "skill": f"+1 {advance.skill}"}
        return buy_advance(career, advance), words.get(advance.kind, f"the {advance.kind} “{advance.text}”")

    def require_playable(self, name: str, career: Career) -> None:
        if career.fate != "alive":
            raise Refused("out-of-play", f"{name} is {career.fate}, and hunts no more.")

    def homecoming(self, name: str, before: Career, after: Career) -> str:
        if after.fate != "alive":
            return f"{name} is {after.fate}."
        if after == before:
            return f"{name} is back, unchanged."
        risen = f" She rises to CAT {after.cat}." if after.cat > before.cat else ""
        return f"{name} is back, with {after.xp} XP, {after.scrip} scrip and {after.strain} strain.{risen}"
