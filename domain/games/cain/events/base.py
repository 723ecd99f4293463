from msgspec.structs import replace

from domain.games.cain import terms as t
from domain.games.cain.state import State, Timer
from domain.kernel.messages import Event


class HuntEvent(Event, frozen=True):
    def apply(self, state: State, now: int) -> State:
        return state


def turns_from(state: State, now: int) -> State:
    return state.waiting(now, *(f"roll:{one.seat}" for one in state.executioners))


def _runs(state: State, timer: Timer) -> bool:
    if timer.paused or not (state.in_session or timer.between_sessions):
        return False
    if timer.tag == t.TENSION:
        return state.scene.builds_tension
    return timer.tag != t.EXECUTION or state.anomaly.presence == "confronted"


def _retimed(state: State, timer: Timer, now: int) -> Timer:
    if _runs(state, timer):
        return timer if timer.due is not None else replace(timer, due=now + timer.left)
    return timer if timer.due is None else replace(timer, due=None, left=max(0, timer.due - now))


def retimed(state: State, now: int) -> State:
    """Starts the timers that may run now and holds the others, each with the time that it had left."""
    state = state.with_secrets(timers=tuple(_retimed(state, timer, now) for timer in state.secrets.timers))
    return replace(state, timers=tuple(_retimed(state, timer, now) for timer in state.timers))


def with_timer(state: State, tag: str, timer: Timer | None) -> State:
    hidden = tag.startswith(t.HIDDEN)
    others = tuple(other for other in (state.secrets.timers if hidden else state.timers) if other.tag != tag)
    timers = (*others, timer) if timer else others
    return state.with_secrets(timers=timers) if hidden else replace(state, timers=timers)


def ticked(state: State, tag: str, cause: t.Cause) -> State:
    """The next tick is counted from when this one was due, not from when it was handled: no drift."""
    timer = state.timer(tag)
    if cause != "timer" or timer is None or timer.due is None:
        return state
    return with_timer(state, tag, replace(timer, due=timer.due + timer.period))


def spent_timers(state: State, tag: str) -> tuple[Timer, ...]:
    return state.secrets.spent_timers if tag.startswith(t.HIDDEN) else state.spent_timers


def with_spent(state: State, tag: str, timer: Timer | None) -> State:
    others = tuple(other for other in spent_timers(state, tag) if other.tag != tag)
    timers = (*others, timer) if timer else others
    hidden = tag.startswith(t.HIDDEN)
    return state.with_secrets(spent_timers=timers) if hidden else replace(state, spent_timers=timers)


def spending(state: State, tag: str) -> State:
    """Stops the timer of a clock that has filled."""
    return with_timer(with_spent(state, tag, state.timer(tag)), tag, None)
