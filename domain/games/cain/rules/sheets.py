"""Writing a sheet and changing it: by her player, by the Admin, or from her campaign."""

from typing import Any

from msgspec import convert
from msgspec.structs import replace

from domain.games.cain import commands as c
from domain.games.cain.career import CAREER_KEY, Career, new_career
from domain.games.cain.changes import Correction, Edit, Purchase, changed, differences
from domain.games.cain.events import sheets as e
from domain.games.cain.events.harm import FateChanged
from domain.games.cain.events.hunt import Enlisted
from domain.games.cain.rules import checks, corrections
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State
from domain.kernel.audience import PUBLIC
from domain.kernel.careers import Amendment
from domain.kernel.messages import part_of
from domain.kernel.refusal import Refused


def is_untried(state: State, seat: int) -> bool:
    """She has declared no roll and bought no advance."""
    return seat not in state.steps


def set_sheet(play: Hunt, seat: int, command: c.SetSheet) -> None:
    state, one = play.state, play.state.at(seat)
    if state.session and not play.rules.living_table:
        raise Refused("hunt-begun", "A sheet can be replaced only in the lobby.")
    if not is_untried(state, seat):
        raise Refused(
            "hunt-begun", "Her skills are settled once she has declared a roll. Her words can be edited."
        )
    if one.from_campaign:
        raise Refused("campaign-character", f"{one.name}'s sheet belongs to her campaign.")
    fresh = new_career(command.sheet, command.ready_made)
    if play.rules.living_table:  # The Admin may have given her a past.
        fresh = replace(one.career(), sheet=fresh.sheet, skill_advances=0)
    if state.session:
        _change(play, seat, fresh, by=seat)
    else:
        play.emit(Enlisted(seat, one.name, fresh, False), PUBLIC)


def writing(play: Hunt, seat: int, command: c.Writing) -> None:
    if play.state.session:
        raise Refused("hunt-begun", "The hunt has started, so nobody is waiting for your sheet.")
    play.emit(e.WritingSet(seat, command.writing), PUBLIC)


def _change(
    play: Hunt,
    seat: int,
    career: Career,
    name: str | None = None,
    *,
    by: int | None = None,
    member: str | None = None,
    reason: str | None = None,
) -> None:
    one = play.state.at(seat)
    name = (name or one.name).strip()
    changes = [*differences(play.state.career(seat), career)]
    if name != one.name:
        play.rename(seat, name)
        changes.insert(0, f"the name “{name}”")
    play.emit(e.SheetChanged(seat, by, member, reason, tuple(changes), name, career), PUBLIC)
    if career.fate != one.fate:
        play.emit(FateChanged(seat, career.fate), PUBLIC)
    corrections.clear_overflow(play, one)


def edit(play: Hunt, seat: int, command: Any) -> None:
    _change(play, seat, changed(play.state.career(seat), part_of(command, Edit)), command.name, by=seat)


def buy_gear(play: Hunt, seat: int, command: Any) -> None:
    _change(play, seat, changed(play.state.career(seat), part_of(command, Purchase)), by=seat)


def correct(play: Hunt, seat: int, command: Any) -> None:
    hers = checks.executioner(play.state, command.seat).seat
    career = changed(play.state.career(hers), part_of(command, Correction))
    _change(play, hers, career, command.name, by=seat, reason=command.reason)


def amend(play: Hunt, seat: int, amendment: Amendment) -> None:
    """Her campaign has changed her."""
    if not play.rules.living_table:
        raise checks.later_rules("Changing a character during her hunt")
    if play.state.ending:
        raise Refused("hunt-called", "Her hunt is ending. Change her once she is back on the roster.")
    career = convert(amendment.sheet[CAREER_KEY], Career)
    _change(play, seat, career, amendment.name, member=amendment.by, reason=amendment.reason)


def roll_dice(play: Hunt, seat: int, command: c.RollDice) -> None:
    sides = int(command.die.removeprefix("d"))
    roll = play.dice.roll(f"plain_{command.die}", command.count, sides=sides, seat=seat)
    play.emit(e.DiceRolled(seat, command.question, sides, roll.dice), PUBLIC, roll)
