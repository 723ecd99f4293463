"""Tags, tension, pressure and timers."""

from msgspec import UNSET

from domain.games.cain import admin_commands as a
from domain.games.cain import terms as t
from domain.games.cain.events import clocks as e
from domain.games.cain.rules import anomaly, checks, harm
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State, Tag
from domain.kernel.audience import PUBLIC, Audience, only
from domain.kernel.clock import Deadline
from domain.kernel.refusal import Refused

_EXECUTION_NAME = "Execution"


def audience(state: State, tag_id: str) -> Audience:
    return only(state.admin) if tag_id.startswith(t.HIDDEN) else PUBLIC


def found(state: State, tag_id: str) -> Tag:
    tag = state.tag(tag_id)
    if tag is None:
        raise checks.no_such_tag(tag_id)
    return tag


def name_of(state: State, tag_id: str) -> str:
    return _EXECUTION_NAME if tag_id == t.EXECUTION else found(state, tag_id).name


def lay_tag(
    play: Hunt, name: str, length: int, slashes: int = 0, *, hidden: bool = False, was_hidden: bool = False
) -> str:
    state = play.state
    tag_id = f"{t.HIDDEN}{state.secrets.last_id + 1}" if hidden else f"tag-{state.last_tag + 1}"
    event = e.TagSet(tag_id, name, length, slashes, hidden, was_hidden or UNSET)
    play.emit(event, audience(state, tag_id))
    return tag_id


def slash(play: Hunt, tag_id: str, count: int, cause: t.Cause) -> None:
    """Slashes any clock, with all that follows. A tag that is full or gone takes none."""
    if tag_id == t.EXECUTION:
        anomaly.wound(play, count, cause)
        return
    # Each point of tension or pressure has effects of its own.
    for step in [1] * count if tag_id in (t.TENSION, t.PRESSURE) else [count]:
        tag = play.state.tag(tag_id)
        if tag is None or tag.slashes >= tag.length:
            return
        slashes = max(0, min(tag.length, tag.slashes + step))
        event = e.Slashed(tag_id, tag.name, slashes - tag.slashes, slashes, tag.length, cause)
        play.emit(event, audience(play.state, tag_id))
        if slashes == tag.length:
            fill(play, tag)
        if tag_id == t.PRESSURE:
            anomaly.heal(play)


def fill(play: Hunt, tag: Tag) -> None:
    if tag.id == t.TENSION:
        play.emit(e.TensionFilled(), PUBLIC)
        slash(play, t.PRESSURE, 1, "tension")
        for one in play.state.present:
            harm.slash_hooks(play, one.seat)
        # Or a forgotten table would tick for ever.
        if play.state.pressure == t.PRESSURE_LENGTH:
            _stop_timer(play, tag)
    elif tag.id == t.PRESSURE:
        if not play.state.out_of_control:
            play.emit(e.OutOfControl(), PUBLIC)
        _stop_timer(play, tag)
    else:
        play.emit(e.TagFilled(tag.id, tag.name), audience(play.state, tag.id))


def _stop_timer(play: Hunt, tag: Tag) -> None:
    if play.state.timer(tag.id):
        play.emit(e.TimerChanged(tag.id, tag.name, "stopped", play.rules.corrections_clear or UNSET), PUBLIC)


def set_tag(play: Hunt, seat: int, command: a.SetTag) -> None:
    checks.room_for_tag(play.state, hidden=command.hidden)
    tag_id = lay_tag(play, command.name, command.length, hidden=command.hidden)
    if command.every_seconds:
        set_timer(play, seat, a.SetTimer(tag_id, command.every_seconds, command.between_sessions))


def slash_by_hand(play: Hunt, seat: int, command: a.Slash) -> None:
    state = play.state
    if command.tag == t.EXECUTION:
        checks.confronted(state)
    else:
        checks.unfilled(found(state, command.tag))
    if command.tag == t.TENSION and not state.scene.builds_tension:
        raise Refused("tension-holds", "Tension never rises in a briefing or a conflict. You can correct it.")
    slash(play, command.tag, command.count, "admin")


def clear_tag(play: Hunt, seat: int, command: a.ClearTag) -> None:
    if command.tag in (t.TENSION, t.PRESSURE, t.EXECUTION):
        raise Refused("lasting-clock", "Tension, pressure and the execution tag last the whole hunt.")
    play.emit(e.TagCleared(command.tag, name_of(play.state, command.tag)), audience(play.state, command.tag))


def set_timer(play: Hunt, seat: int, command: a.SetTimer) -> None:
    state, tag_id, every = play.state, command.tag, command.every_seconds
    if tag_id != t.EXECUTION:
        checks.unfilled(found(state, tag_id))
    elif state.anomaly.presence == "defeated":
        raise Refused("tag-full", "The execution tag is already full.")
    event = e.TimerSet(tag_id, name_of(state, tag_id), every, command.between_sessions, every * 1000)
    play.emit(event, audience(state, tag_id))


def restart_timer(play: Hunt, deadline: Deadline) -> None:
    if timer := play.state.timer(deadline.timer):
        name = name_of(play.state, timer.tag)
        event = e.TimerSet(timer.tag, name, timer.period // 1000, timer.between_sessions, timer.period)
        play.emit(event, deadline.audience)


def control_timer(play: Hunt, seat: int, command: a.ControlTimer) -> None:
    state, tag_id = play.state, command.tag
    name, timer = name_of(state, tag_id), state.timer(tag_id)
    if timer is None:
        raise Refused("no-timer", f"“{name}” is not on a timer.")
    if command.do == "stop":
        event = e.TimerChanged(tag_id, name, "stopped")
    elif timer.paused == (command.do == "pause"):
        raise Refused("timer-unchanged", f"That timer is {'already' if timer.paused else 'not'} paused.")
    else:
        event = e.TimerChanged(tag_id, name, "resumed" if timer.paused else "paused")
    play.emit(event, audience(state, tag_id))


def tick(play: Hunt, tag_id: str) -> None:
    slash(play, tag_id, 1, "timer")
    timer, state = play.state.timer(tag_id), play.state
    # Hidden from the table, the execution tag may be full with nobody there to say so.
    if timer and tag_id == t.EXECUTION and state.anomaly.slashes >= state.execution_length(t.HIGHEST_CAT):
        play.emit(e.TimerChanged(tag_id, _EXECUTION_NAME, "stopped"), PUBLIC)


def postpone_secret(play: Hunt, until: int, by: int) -> None:
    timers = play.state.secrets.timers
    late = tuple(timer.tag for timer in timers if timer.due is not None and timer.due <= until)
    play.emit(e.TimersPostponed(late, by), only(play.state.admin))


def tension_move(play: Hunt, seat: int, command: a.TensionMove) -> None:
    if not play.state.tension_moves:
        raise Refused("no-tension-move", "A tension move comes when tension fills.")
    play.emit(e.TensionMoved(seat, command.text), PUBLIC)
