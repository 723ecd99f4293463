"""The Admin's hand on a sheet. Each change says who made it and why."""

from domain.games.cain import admin_commands as a
from domain.games.cain import terms as t
from domain.games.cain.events import sheets as e
from domain.games.cain.rules import checks, harm
from domain.games.cain.rules.checks import Hunt
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused


def impose(play: Hunt, seat: int, command: a.Impose) -> None:
    one, kind = checks.present(play.state, command.seat), command.kind
    play.emit(e.Imposed(one.seat, seat, kind, command.reason), PUBLIC)
    if kind == "stress":
        harm.stress(play, one.seat, command.amount, nonlethal=command.nonlethal)
    elif kind == "injury":
        harm.injure(play, one.seat)
    elif kind == "strain":
        play.emit(e.Strained(one.seat, command.amount, one.strain + command.amount), PUBLIC)
    elif kind == "hook":
        name = checks.name_of(kind, command.name)
        checks.room_for_hook(one, name)
        harm.hook(play, one.seat, name)
    elif kind == "affliction":
        checks.room_for_affliction(one)
        harm.afflict(play, one.seat, checks.name_of(kind, command.name))
    else:
        play.emit(e.Beset(one.seat, kind), PUBLIC)


def lift(play: Hunt, seat: int, command: a.Lift) -> None:
    one = checks.executioner(play.state, command.seat)
    if command.name not in (*(hook.name for hook in one.hooks), *one.afflictions, *one.conditions):
        raise Refused("nothing-to-lift", f"{one.name} has no hook, affliction or condition “{command.name}”.")
    play.emit(e.Lifted(one.seat, seat, command.name, False, command.reason), PUBLIC)


def cash_hook(play: Hunt, seat: int, command: a.CashHook) -> None:
    one = checks.living(play.state, command.seat)
    hook = one.hook(command.hook)
    if hook is None or hook.slashes < t.HOOK_LENGTH:
        raise Refused(
            "hook-not-full", f"Only a full hook is cashed in, and {one.name} has none of that name."
        )
    play.emit(e.Lifted(one.seat, seat, hook.name, True, command.text), PUBLIC)
