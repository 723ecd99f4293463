"""Tags, tension, pressure and their timers. Those of a hidden tag reach only the Admin."""

from typing import Any, Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.events.base import HuntEvent, retimed, spending, ticked, with_spent, with_timer
from domain.games.cain.state import State, Tag, Timer
from domain.games.cain.words import quoted
from domain.kernel.messages import SeatNames
from domain.kernel.numbers import counted

_CAUSES = {"timer": "Time passes. ", "scene": "The scene is over. ", "risk": "The risk die shows 1. "}


def _changed(state: State, tag: str, **changes: Any) -> State:
    if tag in (t.TENSION, t.PRESSURE):
        return replace(state, **{tag: changes["slashes"]})
    hidden = tag.startswith(t.HIDDEN)
    tags = state.secrets.tags if hidden else state.tags
    tags = tuple(replace(one, **changes) if one.id == tag else one for one in tags)
    return state.with_secrets(tags=tags) if hidden else replace(state, tags=tags)


class TagSet(HuntEvent, frozen=True, tag="cain.tag_set"):
    """A tag was set out, or a hidden one revealed under a new id."""

    tag: str
    name: str
    length: int
    slashes: int
    hidden: bool
    was_hidden: bool | UnsetType = UNSET

    def narrate(self, names: SeatNames) -> str:
        return f"A {'hidden' if self.hidden else 'new'} tag: “{self.name}”, {self.slashes} of {self.length}."

    def apply(self, state: State, now: int) -> State:
        tag, secrets = Tag(self.tag, self.name, self.length, self.slashes), state.secrets
        if self.hidden:
            return state.with_secrets(tags=(*secrets.tags, tag), last_id=secrets.last_id + 1)
        return replace(state, tags=(*state.tags, tag), last_tag=state.last_tag + 1)


class Slashed(HuntEvent, frozen=True, tag="cain.slashed"):
    """A tag, tension or pressure gained `count` slashes, or lost one to a consequence."""

    tag: str
    name: str
    count: int
    slashes: int
    length: int
    cause: t.Cause

    def narrate(self, names: SeatNames) -> str:
        name = self.name if self.tag in (t.TENSION, t.PRESSURE) else f"“{self.name}”"
        moves = "rises" if self.count > 0 else "falls back"
        return f"{_CAUSES.get(self.cause, '')}{name} {moves} to {self.slashes} of {self.length}."

    def apply(self, state: State, now: int) -> State:
        if self.cause == "risk":
            state = state.with_scene(risk_raised_tension=True)
        return ticked(_changed(state, self.tag, slashes=self.slashes), self.tag, self.cause)


class TagFilled(HuntEvent, frozen=True, tag="cain.tag_filled"):
    """A tag resolved. It stays listed, and its timer is gone."""

    tag: str
    name: str

    def narrate(self, names: SeatNames) -> str:
        return f"“{self.name}” is full."

    def apply(self, state: State, now: int) -> State:
        return spending(state, self.tag)


class TagCleared(HuntEvent, frozen=True, tag="cain.tag_cleared"):
    """A tag left the table."""

    tag: str
    name: str

    def narrate(self, names: SeatNames) -> str:
        return f"{'The hidden tag ' if self.tag.startswith(t.HIDDEN) else ''}“{self.name}” is cleared."

    def apply(self, state: State, now: int) -> State:
        state = with_timer(with_spent(state, self.tag, None), self.tag, None)
        state = state.with_secrets(tags=tuple(tag for tag in state.secrets.tags if tag.id != self.tag))
        return replace(state, tags=tuple(tag for tag in state.tags if tag.id != self.tag))


class ClockCorrected(HuntEvent, frozen=True, tag="cain.clock_corrected"):
    """The Admin, in `seat`, set a clock by hand."""

    seat: int
    tag: str
    name: str
    slashes: int
    length: int | None
    reason: str

    def narrate(self, names: SeatNames) -> str:
        of = f" of {self.length}" if self.length else ""
        return f"{names[self.seat]} corrects “{self.name}” to {self.slashes}{of}.{quoted(self.reason)}"

    def apply(self, state: State, now: int) -> State:
        if self.tag == t.EXECUTION:
            taken_back = max(0, state.anomaly.slashes - self.slashes)
            this_scene = max(0, state.anomaly.scene_slashes - taken_back)
            state = state.with_anomaly(slashes=self.slashes, scene_slashes=this_scene)
            return state.with_secrets(slashes=self.slashes)
        return _changed(state, self.tag, slashes=self.slashes, length=self.length)


class TagRenamed(HuntEvent, frozen=True, tag="cain.tag_renamed"):
    """The Admin, in `seat`, corrected a tag's name."""

    seat: int
    tag: str
    was: str
    name: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} renames the tag “{self.was}” to “{self.name}”."

    def apply(self, state: State, now: int) -> State:
        return _changed(state, self.tag, name=self.name)


class TimerSet(HuntEvent, frozen=True, tag="cain.timer_set"):
    """A clock was put on a timer, whose first tick is `first_ms` of running time away."""

    tag: str
    name: str
    every_seconds: int
    between_sessions: bool
    first_ms: int
    paused: bool = False

    def narrate(self, names: SeatNames) -> str:
        always = ", between sessions too" if self.between_sessions else ""
        return f"“{self.name}” is slashed every {counted(self.every_seconds, 'second')}{always}."

    def apply(self, state: State, now: int) -> State:
        timer = Timer(self.tag, self.every_seconds * 1000, self.between_sessions, self.first_ms)
        state = with_spent(state, self.tag, None)
        return retimed(with_timer(state, self.tag, replace(timer, paused=self.paused)), now)


class TimerChanged(HuntEvent, frozen=True, tag="cain.timer_changed"):
    """A timer was paused, resumed or stopped. It is `spent` if full pressure stopped it."""

    tag: str
    name: str
    change: Literal["paused", "resumed", "stopped"]
    spent: bool | UnsetType = UNSET

    def narrate(self, names: SeatNames) -> str:
        return f"The timer of “{self.name}” is {self.change}."

    def apply(self, state: State, now: int) -> State:
        timer = state.timer(self.tag)
        if self.spent:
            return spending(state, self.tag)
        if timer is None or self.change == "stopped":
            return with_timer(state, self.tag, None)
        return retimed(with_timer(state, self.tag, replace(timer, paused=self.change == "paused")), now)


class TimersPostponed(HuntEvent, frozen=True, tag="cain.timers_postponed"):
    """Ticks of hidden tags fell in an outage, and were moved past it."""

    tags: tuple[str, ...]
    by_ms: int

    def narrate(self, names: SeatNames) -> str:
        return f"The server was down, so hidden timers are put back by {round(self.by_ms / 1000)} seconds."

    def apply(self, state: State, now: int) -> State:
        for timer in state.secrets.timers:
            if timer.tag in self.tags and timer.due is not None:
                state = with_timer(state, timer.tag, replace(timer, due=timer.due + self.by_ms))
        return state


class TensionFilled(HuntEvent, frozen=True, tag="cain.tension_filled"):
    """Tension emptied, and the Admin owes a tension move."""

    def narrate(self, names: SeatNames) -> str:
        return "Tension breaks and starts again from 0."

    def apply(self, state: State, now: int) -> State:
        state = state if state.tension_moves else state.waiting(now, "tension")
        return replace(state, tension=0, tension_moves=state.tension_moves + 1)


class TensionMoved(HuntEvent, frozen=True, tag="cain.tension_moved"):
    """The Admin made a tension move."""

    seat: int
    text: str | None

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} makes a tension move.{quoted(self.text)}"

    def apply(self, state: State, now: int) -> State:
        return replace(state, tension_moves=state.tension_moves - 1).waiting(now, "tension")


class OutOfControl(HuntEvent, frozen=True, tag="cain.out_of_control"):
    """Pressure reached 6 for the first time."""

    def narrate(self, names: SeatNames) -> str:
        return "The hunt is out of control. The anomaly gains 1 CAT."

    def apply(self, state: State, now: int) -> State:
        return replace(state, out_of_control=True)
