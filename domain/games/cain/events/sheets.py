"""What else happens to an executioner. Each number is given as the event leaves it."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.career import Advance, Career
from domain.games.cain.events.base import HuntEvent
from domain.games.cain.events.harm import with_injuries, with_new_injuries
from domain.games.cain.pieces import Hook
from domain.games.cain.state import State
from domain.games.cain.words import BOON_WORDS, listed, quoted
from domain.kernel.careers import sheet_sentence
from domain.kernel.dice import Roll, faces_of
from domain.kernel.messages import SeatNames
from domain.kernel.wording import Ours


def _with_hook(state: State, seat: int, name: str, slashes: int) -> State:
    hooks = {hook.name: hook for hook in state.at(seat).hooks} | {name: Hook(name, slashes)}
    return state.with_sheet(seat, hooks=tuple(hooks.values()))


class PathosGained(HuntEvent, frozen=True, tag="cain.pathos_gained"):
    """She gained 1 pathos."""

    seat: int
    cause: Literal["failure", "injury", "affliction", "hook", "loss"]
    pathos: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} gains pathos from the {self.cause}, and has {self.pathos}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, pathos=self.pathos)


class Paid(HuntEvent, frozen=True, tag="cain.burst_spent"):
    """She spent a mental burst, or took `strained` strain instead."""

    seat: int
    what: Ours
    strained: int
    bursts: int
    strain: int

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        return faces_of(rolls, "strain") == ((self.strained,) if self.strained else ())

    def narrate(self, names: SeatNames) -> str:
        if self.strained:
            return f"{names[self.seat]} takes {self.strained} strain for {self.what}, and has {self.strain}."
        return f"{names[self.seat]} spends a mental burst on {self.what}, and has {self.bursts} left."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, bursts=self.bursts, strain=self.strain)


class Strained(HuntEvent, frozen=True, tag="cain.strained"):
    """The Admin gave her strain."""

    seat: int
    amount: int
    strain: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} takes {self.amount} strain, and has {self.strain}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, strain=self.strain)


class KitSpent(HuntEvent, frozen=True, tag="cain.kit_spent"):
    """She spent kit on `item` or, without one, lost it."""

    seat: int
    item: str | None
    points: int
    kit: int

    def narrate(self, names: SeatNames) -> str:
        did = f"spends {self.points} kit on “{self.item}”" if self.item else f"loses {self.points} kit"
        return f"{names[self.seat]} {did}, and has {self.kit} left."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, kit=self.kit)


class Hooked(HuntEvent, frozen=True, tag="cain.hooked"):
    """She gained a hook or, if it has slashes, it was slashed."""

    seat: int
    hook: str
    slashes: int

    def narrate(self, names: SeatNames) -> str:
        if not self.slashes:
            return f"{names[self.seat]} gains the hook “{self.hook}”."
        return f"{names[self.seat]}'s hook “{self.hook}” rises to {self.slashes} of {t.HOOK_LENGTH}."

    def apply(self, state: State, now: int) -> State:
        return _with_hook(state, self.seat, self.hook, self.slashes)


class Afflicted(HuntEvent, frozen=True, tag="cain.afflicted"):
    """She has an affliction for the rest of the hunt."""

    seat: int
    affliction: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} is afflicted: “{self.affliction}”."

    def apply(self, state: State, now: int) -> State:
        afflictions = tuple(dict.fromkeys((*state.at(self.seat).afflictions, self.affliction)))
        state = replace(state, newly_afflicted=tuple(sorted({*state.newly_afflicted, self.seat})))
        return state.with_sheet(self.seat, afflictions=afflictions, hurt=True)


class Beset(HuntEvent, frozen=True, tag="cain.beset"):
    """Until the scene ends she rolls hard, is cut off from the others, or rolls risky."""

    seat: int
    condition: t.Condition

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} is {self.condition}."

    def apply(self, state: State, now: int) -> State:
        conditions = tuple(dict.fromkeys((*state.at(self.seat).conditions, self.condition)))
        return state.with_sheet(self.seat, conditions=conditions)


class Lifted(HuntEvent, frozen=True, tag="cain.lifted"):
    """The Admin took a hook, affliction or condition away, or cashed in a full hook."""

    seat: int
    by: int
    name: str
    cashed: bool
    reason: str | None

    def narrate(self, names: SeatNames) -> str:
        did = "cashes in" if self.cashed else "lifts"
        return f"{names[self.by]} {did} {names[self.seat]}'s “{self.name}”.{quoted(self.reason)}"

    def apply(self, state: State, now: int) -> State:
        one = state.at(self.seat)
        if any(hook.name == self.name for hook in one.hooks):
            return state.with_sheet(self.seat, hooks=tuple(h for h in one.hooks if h.name != self.name))
        field = "afflictions" if self.name in one.afflictions else "conditions"
        return state.with_sheet(self.seat, **{field: tuple(x for x in getattr(one, field) if x != self.name)})


class Favoured(HuntEvent, frozen=True, tag="cain.favoured"):
    """Her next action gains from a setup, or from the opening that an upside gave."""

    seat: int
    through: Literal["setup", "opening"]
    benefit: t.Benefit

    def narrate(self, names: SeatNames) -> str:
        return f"The {self.through} gives {names[self.seat]} {BOON_WORDS[self.benefit]} on her next action."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, **{self.through: self.benefit})


class Imposed(HuntEvent, frozen=True, tag="cain.imposed"):
    """The Admin gave harm or trouble outside a roll. Its effects follow."""

    seat: int
    by: int
    kind: Ours
    reason: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.by]} makes a ruling on {names[self.seat]}: {self.kind}.{quoted(self.reason)}"


class Corrected(HuntEvent, frozen=True, tag="cain.corrected"):
    """The Admin set a number on a sheet by hand."""

    seat: int
    by: int
    track: Literal[t.SheetTrack, "hook"]
    hook: str | None
    was: int
    value: int
    reason: str

    def narrate(self, names: SeatNames) -> str:
        track = f"{names[self.seat]}'s {self.track.replace('_', ' ')}{quoted(self.hook)}"
        return f"{names[self.by]} corrects {track} from {self.was} to {self.value}.{quoted(self.reason)}"

    def apply(self, state: State, now: int) -> State:
        if self.hook is not None:
            return _with_hook(state, self.seat, self.hook, self.value)
        if self.track == "injuries":
            state = with_new_injuries(state, self.seat, min(0, self.value - self.was))
            return with_injuries(state, self.seat, self.value)
        return state.with_sheet(self.seat, **{self.track: self.value})


class RestDiceRolled(HuntEvent, frozen=True, tag="cain.rest_rolled"):
    """Her 2d3 for a rest."""

    seat: int
    dice: tuple[int, ...]

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        return faces_of(rolls, "rest") == self.dice

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} rolls {listed(self.dice)} to recover with."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, rest_dice=self.dice).waiting(now, f"sheet:{self.seat}")


class Recovered(HuntEvent, frozen=True, tag="cain.recovered"):
    """She spent a rest die, which left that track at `value`."""

    seat: int
    die: int
    on: t.Recovery
    hook: str | None
    value: int

    def narrate(self, names: SeatNames) -> str:
        track = f"“{self.hook}”" if self.hook else self.on
        return f"{names[self.seat]} spends her {self.die} on {track}, now {self.value}."

    def apply(self, state: State, now: int) -> State:
        state = state.with_sheet(self.seat, rest_dice=state.at(self.seat).rest_dice[1:]).stepped(self.seat)
        if self.hook is not None:
            return _with_hook(state, self.seat, self.hook, self.value)
        return state.with_sheet(self.seat, **{self.on: self.value})


class Advanced(HuntEvent, frozen=True, tag="cain.advanced"):
    """She bought an advance."""

    seat: int
    advance: Advance
    career: Career

    def narrate(self, names: SeatNames) -> str:
        what = {"scrip": "3 scrip", "skill": f"+1 {self.advance.skill}"}.get(self.advance.kind)
        return f"{names[self.seat]} buys {what or f'the {self.advance.kind}{quoted(self.advance.text)}'}."

    def apply(self, state: State, now: int) -> State:
        return state.with_career(self.seat, self.career).stepped(self.seat)


class SheetChanged(HuntEvent, frozen=True, tag="cain.sheet_changed"):
    """Her name or career changed. `by` is the seat that did it, or else `member` did, from the campaign."""

    seat: int
    by: int | None
    member: str | None
    reason: str | None
    changes: tuple[Ours, ...]
    name: str
    career: Career

    def narrate(self, names: SeatNames) -> str:
        who = names[self.by] if self.by else f"From the campaign, {self.member}"
        whose = "her" if self.by == self.seat else f"{names[self.seat]}'s"
        return sheet_sentence(who, whose, self.changes, self.reason)

    def apply(self, state: State, now: int) -> State:
        return state.with_career(self.seat, self.career).with_sheet(self.seat, name=self.name, writing=False)


class WritingSet(HuntEvent, frozen=True, tag="cain.writing_set"):
    """Her player began writing her sheet, or gave it up."""

    seat: int
    writing: bool

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} {'is writing her sheet' if self.writing else 'keeps her sheet'}."

    def apply(self, state: State, now: int) -> State:
        return state.with_sheet(self.seat, writing=self.writing)


class DiceRolled(HuntEvent, frozen=True, tag="cain.dice_rolled"):
    """Plain dice, which change nothing."""

    seat: int
    question: str | None
    sides: int
    dice: tuple[int, ...]

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        return faces_of(rolls, f"plain_d{self.sides}") == self.dice

    def narrate(self, names: SeatNames) -> str:
        total = f", {sum(self.dice)} in all" if self.dice[1:] else ""
        rolled = f"{len(self.dice)}d{self.sides}: {listed(self.dice)}{total}"
        return f"{names[self.seat]} rolls {rolled}.{quoted(self.question)}"
