"""Stress, injuries, death and overflow. Each number is given as the event leaves it."""

from collections.abc import Sequence

from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.career import Fate
from domain.games.cain.events.base import HuntEvent
from domain.games.cain.pool import resists
from domain.games.cain.state import State
from domain.games.cain.words import quoted
from domain.kernel.dice import Roll, faces_of
from domain.kernel.messages import SeatNames
from domain.kernel.numbers import counted


def with_injuries(state: State, seat: int, injuries: int) -> State:
    cap = t.STRESS_BOXES - injuries
    return state.with_sheet(
        seat, injuries=injuries, stress_cap=cap, stress=min(state.at(seat).stress, cap - 1)
    )


def with_new_injuries(state: State, seat: int, more: int) -> State:
    """Injuries are taken back latest first: this session's, and then the last one's."""
    count = state.new_injuries.get(seat, 0) + more
    if count < 0 and seat in state.paid_injuries:
        left = max(0, state.paid_injuries[seat] + count)
        state = replace(state, paid_injuries={**state.paid_injuries, seat: left})
    return replace(state, new_injuries={**state.new_injuries, seat: max(0, count)})


class Stressed(HuntEvent, frozen=True, tag="cain.stressed"):
    """She took `amount` stress. Any injuries that it caused follow."""

    seat: int
    amount: int
    nonlethal: bool
    stress: int

    def narrate(self, names: SeatNames) -> str:
        kind = "nonlethal stress" if self.nonlethal else "stress"
        return f"{names[self.seat]} takes {self.amount} {kind}, which leaves her at {self.stress}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, stress=self.stress)


class Injured(HuntEvent, frozen=True, tag="cain.injured"):
    """She took an injury, and has one stress box fewer."""

    seat: int
    injuries: int

    def narrate(self, names: SeatNames) -> str:
        brink = " She is on the brink: any stress kills." if self.injuries >= t.BRINK else ""
        return (
            f"{names[self.seat]} is injured, and has {counted(self.injuries, 'injury', 'injuries')}.{brink}"
        )

    def apply(self, state: State, now: int) -> State:
        state = with_new_injuries(state, self.seat, 1)
        return with_injuries(state, self.seat, self.injuries).with_sheet(self.seat, hurt=True)


class Dying(HuntEvent, frozen=True, tag="cain.dying"):
    """She dies unless she defies death."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} is dying. Will she defy death?"

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, dying=True).waiting(now, f"sheet:{self.seat}")


class Defied(HuntEvent, frozen=True, tag="cain.death_defied"):
    """She healed one injury. An overflow follows."""

    seat: int
    injuries: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} defies death, with {counted(self.injuries, 'injury', 'injuries')} left."

    def apply(self, state: State, now: int) -> State:
        state = with_injuries(state, self.seat, self.injuries).with_sheet(self.seat, dying=False)
        return state.waiting(now, f"sheet:{self.seat}")


class Overflowed(HuntEvent, frozen=True, tag="cain.overflowed"):
    """She must resist, or be lost."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} overflows with strain. Will she resist?"

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, overflowing=True).waiting(now, f"sheet:{self.seat}")


class Resisted(HuntEvent, frozen=True, tag="cain.resisted"):
    """She rolled against an overflow."""

    seat: int
    die: int
    passed: bool
    strain_cap: int
    marks: int

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        # Holding on adds a mark, and may use up the last of her cap.
        holds = resists(self.die, self.marks - self.passed, self.strain_cap + self.passed)
        return faces_of(rolls, "overflow") == (self.die,) and self.passed == holds

    def narrate(self, names: SeatNames) -> str:
        held = f"holds on, with {counted(self.marks, 'mark')} and a strain cap of {self.strain_cap}"
        return f"{names[self.seat]} rolls {self.die} and {held if self.passed else 'cannot hold on'}."

    def apply(self, state: State, now: int) -> State:
        if not self.passed:
            return state
        state = state.stepped(self.seat).waiting(now, f"sheet:{self.seat}")
        return state.with_sheet(
            self.seat, overflowing=False, strain=0, strain_cap=self.strain_cap, marks=self.marks
        )


class FateChanged(HuntEvent, frozen=True, tag="cain.fate_changed"):
    """She died or was lost or, if `by` names the Admin, was ruled so or alive. Her open roll is dropped."""

    seat: int
    fate: Fate
    by: int | None = None
    reason: str | None = None

    def narrate(self, names: SeatNames) -> str:
        ruled = f"{names[self.by]} rules that " if self.by else ""
        return f"{ruled}{names[self.seat]} is {self.fate}.{quoted(self.reason)}"

    def apply(self, state: State, now: int) -> State:
        dropped = state.attempt_with(self.seat)
        seats = (*dropped.team, *dropped.invited) if dropped else (self.seat,)
        state = replace(state, attempts=tuple(a for a in state.attempts if a is not dropped))
        return state.waiting(now, *(f"roll:{seat}" for seat in seats)).with_sheet(
            self.seat, fate=self.fate, dying=False, overflowing=False, rest_dice=(), wants_rest=False
        )
