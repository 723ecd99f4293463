"""What a player can do besides playing: keep her sheet and her notes, roll plain dice, and sit out."""

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain.career import MOST_ENTRIES, ready_made
from domain.games.cain.offers.forms import form, remembered
from domain.games.cain.pieces import Executioner
from domain.games.cain.view import View
from domain.kernel.actions import Action

_SHEETS = [ready_made(number) for number in range(6)]
_READY_MADE = tuple((number, sheet.agenda or "") for number, sheet in enumerate(_SHEETS))
_SET_SHEET = {
    own: form(
        "Change my sheet",
        c.SetSheet(),
        "sheet",
        warning="It replaces the sheet that you wrote." if own else None,
        ready_made=_READY_MADE,
    )
    for own in (False, True)
}
_WRITING = {
    False: form("Say that I am still writing", c.Writing(), "sheet", "writing"),
    True: form("Say that I have stopped writing", c.Writing(False), "sheet", "writing"),
}
_NOTE = form("Write a note", a.Note("Remember this."), "secrets", private=True)
_DICE = form("Throw plain dice", c.RollDice(), "dice")
_BUY = form("Buy gear", c.BuyGear(item="Something useful", scrip=1), "sheet")
_SIT_OUT = form(
    "Sit the next session out", c.SitOut(), "hunt", "seat out", warning="You earn no XP for that session."
)
_COME_BACK = form("Take part after all", c.SitOut(out=False), "hunt", "seat out")


def set_sheet(me: Executioner) -> list[Action]:
    return [] if me.from_campaign else [_SET_SHEET[me.career().sheet not in _SHEETS]]


def actions(view: View, me: Executioner) -> list[Action]:
    alive = me.fate == "alive"
    found = [_NOTE, _edit(me.name, me.agenda, me.bold_items, me.abilities, me.powers, me.gear)]
    if view.ending:
        return found
    if alive and me.scrip and len(me.gear) < MOST_ENTRIES:
        found.append(_BUY)
    if not view.session:
        return [*set_sheet(me), *found, _WRITING[me.writing]]
    found.append(_DICE)
    if alive and view.untried:
        found += set_sheet(me)
    if alive and not (view.in_session or me.dying or me.overflowing):
        found.append(_COME_BACK if me.out else _SIT_OUT)
    return found


@remembered
def _edit(name: str, agenda: str | None, *lists: tuple[str, ...]) -> Action:
    words = dict(zip(("bold_items", "abilities", "powers", "gear"), lists, strict=True))
    return form(
        "Edit my sheet", c.EditSheet(name=name, **words, **{"agenda": agenda} if agenda else {}), "sheet"
    )
