"""Stress, injuries, death, strain, hooks and the pathos that they bring."""

from typing import Literal

from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.events import sheets as e
from domain.games.cain.events.aftermath import Defended
from domain.games.cain.events.harm import Defied, Dying, FateChanged, Injured, Overflowed, Resisted, Stressed
from domain.games.cain.pool import most_spared, resists
from domain.games.cain.rules import checks
from domain.games.cain.rules.checks import Hunt
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused


def gain_pathos(
    play: Hunt, seat: int, cause: Literal["failure", "injury", "affliction", "hook", "loss"]
) -> None:
    one = play.state.at(seat)
    if one.fate == "alive" and not one.out and one.pathos < t.MOST_PATHOS and not play.state.ending:
        play.emit(e.PathosGained(seat, cause, one.pathos + 1), PUBLIC)


def _grieve(play: Hunt, seat: int) -> None:
    for other in play.state.living:
        if other.seat != seat:
            gain_pathos(play, other.seat, "loss")


def _beyond_harm(play: Hunt, seat: int) -> bool:
    one = play.state.at(seat)
    return one.fate != "alive" or one.dying or one.out


def injure(play: Hunt, seat: int) -> None:
    if _beyond_harm(play, seat):
        return
    injuries = play.state.at(seat).injuries
    if injuries >= t.BRINK:
        play.emit(Dying(seat), PUBLIC)
    else:
        play.emit(Injured(seat, injuries + 1), PUBLIC)
        gain_pathos(play, seat, "injury")


def stress(play: Hunt, seat: int, amount: int, *, nonlethal: bool = False) -> None:
    """Stress from one event, less whatever her defender spares her."""
    if amount <= 0 or _beyond_harm(play, seat):
        return
    guards = (one for one in play.state.living if one.defending == seat and not one.dying)
    guard = next(guards, None) if play.state.fighting else None
    if guard is None:
        _take(play, seat, amount, nonlethal)
        return
    roll = play.dice.roll("defend", seat=guard.seat)
    die = roll.dice[0]
    spared = min(amount, most_spared(die))
    play.emit(Defended(guard.seat, seat, die, spared), PUBLIC, roll)
    _take(play, seat, amount - spared, nonlethal)
    _take(play, guard.seat, int(die <= 3), nonlethal)


def _take(play: Hunt, seat: int, amount: int, nonlethal: bool) -> None:
    if not amount:
        return
    one = play.state.at(seat)
    if nonlethal:
        play.emit(Stressed(seat, amount, True, min(one.stress + amount, one.stress_cap - 1)), PUBLIC)
    elif one.injuries >= t.BRINK or amount >= t.DEADLY_STRESS:
        play.emit(Stressed(seat, amount, False, one.stress), PUBLIC)
        play.emit(Dying(seat), PUBLIC)
    else:
        left, injuries = one.stress + amount, one.injuries
        while left >= t.STRESS_BOXES - injuries:
            left -= t.STRESS_BOXES - injuries
            injuries += 1
            left = 0 if injuries == t.BRINK else left
        play.emit(Stressed(seat, amount, False, left), PUBLIC)
        for _ in range(injuries - one.injuries):
            injure(play, seat)


def afflict(play: Hunt, seat: int, name: str) -> None:
    play.emit(e.Afflicted(seat, name), PUBLIC)
    gain_pathos(play, seat, "affliction")


def hook(play: Hunt, seat: int, name: str) -> None:
    """A new hook starts empty; one that she already has is slashed."""
    held = play.state.at(seat).hook(name)
    if held is None:
        play.emit(e.Hooked(seat, name, 0), PUBLIC)
    elif held.slashes < t.HOOK_LENGTH:
        play.emit(e.Hooked(seat, held.name, held.slashes + 1), PUBLIC)
        if held.slashes + 1 == t.HOOK_LENGTH:
            gain_pathos(play, seat, "hook")


def slash_hooks(play: Hunt, seat: int) -> None:
    for held in play.state.at(seat).hooks:
        hook(play, seat, held.name)


def pay(play: Hunt, seat: int, payment: t.Payment, what: str) -> None:
    one = play.state.at(seat)
    if payment == "burst":
        play.emit(e.Paid(seat, what, 0, one.bursts - 1, one.strain), PUBLIC)
    else:
        roll = play.dice.roll("strain", sides=3, seat=seat)
        play.emit(e.Paid(seat, what, roll.dice[0], one.bursts, one.strain + roll.dice[0]), PUBLIC, roll)


def overflow(play: Hunt, seat: int) -> None:
    if not play.state.at(seat).overflowing:
        play.emit(Overflowed(seat), PUBLIC)
        _grieve(play, seat)


def face_death(play: Hunt, seat: int, command: c.FaceDeath) -> None:
    one = play.state.at(seat)
    if not one.dying:
        raise Refused("not-dying", f"{one.name} is not dying.")
    if command.defy:
        play.emit(Defied(seat, max(0, one.injuries - 1)), PUBLIC)
        overflow(play, seat)
    else:
        play.emit(FateChanged(seat, "dead"), PUBLIC)
        _grieve(play, seat)


def face_overflow(play: Hunt, seat: int, command: c.FaceOverflow) -> None:
    one = play.state.at(seat)
    if not one.overflowing or one.dying:
        raise Refused("not-overflowing", f"{one.name} has no overflow to face now.")
    if command.resist:
        roll = play.dice.roll("overflow", seat=seat)
        passed = resists(roll.dice[0], one.marks, one.strain_cap)
        cap = max(0, one.strain_cap - 2 * passed)
        play.emit(Resisted(seat, roll.dice[0], passed, cap, one.marks + passed), PUBLIC, roll)
        if passed:
            return
    play.emit(FateChanged(seat, "lost"), PUBLIC)


def use_power(play: Hunt, seat: int, command: c.UsePower) -> None:
    checks.can_pay(play.state, checks.able(play.state, seat), command.pay)
    pay(play, seat, command.pay, f"“{command.power}”")


def use_kit(play: Hunt, seat: int, command: c.UseKit) -> None:
    one = checks.able(play.state, seat)
    if command.points > one.kit:
        raise Refused("no-kit", f"Kit is {t.KIT} points a hunt, and {one.name} has {one.kit} left.")
    play.emit(e.KitSpent(seat, command.item, command.points, one.kit - command.points), PUBLIC)
