"""Whom play waits for, for how long, and what happens when time runs out."""

from collections.abc import Collection, Sequence

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain.events.aftermath import TurnSpent
from domain.games.cain.events.hunt import TimedOut
from domain.games.cain.rules import clocks, conflict, consequences, declaring, harm, scenes, spotlight
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State, Wait
from domain.kernel.audience import PUBLIC
from domain.kernel.clock import Deadline
from domain.kernel.game import Viewer
from domain.kernel.refusal import Refused


def awaited(state: State) -> Collection[int]:
    return {wait.seat for wait in state.waits} or (state.admin,)


def questions(state: State, viewer: Viewer, options: c.Options) -> list[str]:
    """Free play asks the Admin none."""
    return [_name(state, wait) for wait in state.waits if wait.seat == viewer.seat]


def _name(state: State, wait: Wait) -> str:
    # These two are put to several at once, and each one's answer starts the others' wait afresh.
    began = state.moment if wait.question in ("join", "rest") else state.since[wait.since]
    return f"{wait.question}-{wait.roll}-{began}"


def deadlines(state: State) -> Sequence[Deadline]:
    """Public ones come first, so that a tie with a hidden one never changes their order."""
    found = []
    for wait in state.waits if state.turn_ms else ():
        since = state.since[wait.since]
        found.append(Deadline(since + (state.turn_ms or 0), since, (wait.seat,)))
    for timer in state.timers + state.secrets.timers:
        if timer.due is not None:
            audience = clocks.audience(state, timer.tag)
            found.append(Deadline(timer.due, timer.due - timer.period, (), audience, timer.tag))
    return found


def expire(play: Hunt, deadline: Deadline) -> None:
    state = play.state
    if deadline.seats:
        waits = (
            w for w in state.waits if w.seat in deadline.seats and state.since[w.since] == deadline.opened
        )
        _default(play, next(waits), None)
    else:
        clocks.tick(play, deadline.timer)
    carry_on(play)


def has_default(state: State, seat: int) -> bool:
    """What happens next in the story is the Admin's to say, and has no default."""
    return any(wait.seat == seat for wait in state.waits)


def play_default(play: Hunt, viewer: Viewer, options: c.Options) -> None:
    _default(play, next(wait for wait in play.state.waits if wait.seat == viewer.seat), None)
    carry_on(play)


def move_on(play: Hunt, seat: int, command: a.MoveOn) -> None:
    wait = next((wait for wait in play.state.waits if wait.seat == command.seat != seat), None)
    if wait is None:
        raise Refused("not-awaited", f"Play is not waiting for an executioner in seat {command.seat}.")
    _default(play, wait, seat)


def _default(play: Hunt, wait: Wait, by: int | None) -> None:
    """The answer that costs her least."""
    seat = wait.seat
    play.emit(TimedOut(seat, wait.question, by), PUBLIC)
    match wait.question:
        case "death":
            harm.face_death(play, seat, c.FaceDeath(defy=True))
        case "overflow":
            harm.face_overflow(play, seat, c.FaceOverflow(resist=True))
        case "recover":
            scenes.finish_resting(play, seat)
        case "join" | "roll":
            declaring.back_out(play, seat, c.BackOut())
        case "judge":
            declaring.let_proposal_stand(
                play, next(one for one in play.state.attempts if one.id == wait.roll)
            )
        case "consequences":
            consequences.settle(play, seat, a.Settle(wait.roll))
        case "rest":
            scenes.rest(play, seat, c.Rest(agree=False))
        case "turn":
            play.emit(TurnSpent(seat, None), PUBLIC)
        case "spotlight":
            spotlight.leave(play, seat)
        case "tension_move":
            clocks.tension_move(play, seat, a.TensionMove())


def carry_on(play: Hunt) -> None:
    """Whatever was waiting only for the last answer."""
    if play.state.spotlight:
        spotlight.leave_the_fallen(play)
    scenes.rest_if_agreed(play)
    conflict.turn_round(play)
    scenes.pay_if_decided(play)
