"""Joining a running hunt, sitting a session out, and leaving for good."""

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.events import attendance as e
from domain.games.cain.events.hunt import Withdrawn
from domain.games.cain.events.rolls import BackedOut
from domain.games.cain.events.secrets import Shredded
from domain.games.cain.rules import checks, declaring, scenes, spotlight, waiting
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State
from domain.kernel.audience import PUBLIC, only
from domain.kernel.refusal import Forbidden, Refused


def welcomes(state: State, role: str, held: int, *, invited: bool) -> bool:
    if role != t.EXECUTIONER or state.ending or held == state.admin:
        return False
    if held:
        return state.at(held).fate != "alive"
    if state.door_open or (invited and not state.in_session):
        return True
    way = "Wait until the session ends, or ask" if state.in_session else "Use the table's invite, or ask"
    raise Refused(
        "table-started",
        f"The hunt has started. {way} the Admin to open the door. Meanwhile you can join as a spectator.",
    )


def releasable(state: State, by: int) -> tuple[int, ...]:
    if state.ending or (state.in_session and by != state.admin):
        return ()
    free = [one.seat for one in state.executioners if not (one.dying or one.overflowing)]
    return tuple(free) if by == state.admin else (by,) * (by in free)


def _step_aside(play: Hunt, seat: int) -> None:
    for attempt in play.state.attempts:
        if attempt.seat == seat or attempt.declaration.ally == seat:
            play.emit(BackedOut(attempt.seat, attempt.id), PUBLIC)
    if play.state.attempt_with(seat):
        declaring.back_out(play, seat, c.BackOut())
    scenes.finish_resting(play, seat)
    spotlight.leave(play, seat)


def unseat(play: Hunt, seat: int) -> None:
    if play.state.session:
        _step_aside(play, seat)
        play.emit(e.Departed(seat), PUBLIC)
        waiting.carry_on(play)
        return
    # Even with nothing prepared: whether her seat's number is handed out again must not tell.
    if seat == play.state.admin:
        play.emit(Shredded(), only(seat))
    play.emit(Withdrawn(seat), PUBLIC)


def rejoin(play: Hunt, seat: int, former: int) -> None:
    play.emit(e.Rejoined(seat, former), PUBLIC)


def sit_out(play: Hunt, seat: int, command: c.SitOut) -> None:
    state, is_admin = play.state, seat == play.state.admin
    one = checks.living(state, command.seat or seat)
    if not is_admin and one.seat != seat:
        raise Forbidden("not-the-admin", "Only the Admin can say that for someone else.")
    if one.out == command.out:
        raise Refused("no-change", f"{one.name} is {'already' if one.out else 'not'} sitting out.")
    if state.in_session and not is_admin:
        wanted = "let you sit the rest of it out" if command.out else "bring you back"
        raise Forbidden("not-the-admin", f"During a session, ask the Admin to {wanted}.")
    if command.out:
        checks.decided(one)
        _step_aside(play, one.seat)
    play.emit(e.SatOut(one.seat, seat, command.out, state.session + (not state.in_session)), PUBLIC)


def open_door(play: Hunt, seat: int, command: a.OpenDoor) -> None:
    if play.state.door_open == command.open:
        raise Refused("no-change", f"The door is already {'open' if command.open else 'closed'}.")
    play.emit(e.DoorSet(seat, command.open), PUBLIC)
