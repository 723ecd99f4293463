"""Which rule answers which command, and who may send it."""

from collections.abc import Callable
from typing import Any, TypeAlias

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain.rules import (
    anomaly,
    attendance,
    checks,
    clocks,
    conflict,
    consequences,
    corrections,
    declaring,
    harm,
    rolling,
    rulings,
    scenes,
    secrets,
    sheets,
    spotlight,
    waiting,
)
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State
from domain.kernel.careers import Amendment
from domain.kernel.messages import Command, type_of
from domain.kernel.refusal import Forbidden, Refused

Rules: TypeAlias = dict[type[Command], Callable[[Hunt, int, Any], None]]

_EXECUTIONERS: Rules = {
    c.SetSheet: sheets.set_sheet,
    c.Declare: declaring.declare,
    c.Join: declaring.join,
    c.Aid: declaring.aid,
    c.Roll: rolling.roll,
    c.BackOut: declaring.back_out,
    c.Defend: conflict.defend,
    c.Pass: conflict.pass_turn,
    c.Counter: conflict.counter,
    c.TellTrauma: conflict.tell_trauma,
    c.UsePower: harm.use_power,
    c.UseKit: harm.use_kit,
    c.Rest: scenes.rest,
    c.Recover: scenes.recover,
    c.FaceDeath: harm.face_death,
    c.FaceOverflow: harm.face_overflow,
    c.BuyAdvance: scenes.advance,
}

_ADMINS: Rules = {
    a.Judge: declaring.judge,
    a.Consequence: consequences.consequence,
    a.Upside: consequences.upside,
    a.React: conflict.react,
    a.Settle: consequences.settle,
    a.ResolveThreat: consequences.resolve_threat,
    a.FateRoll: secrets.roll_chance,
    a.RollD3: secrets.roll_chance,
    a.SetTag: clocks.set_tag,
    a.Slash: clocks.slash_by_hand,
    a.ClearTag: clocks.clear_tag,
    a.SetTimer: clocks.set_timer,
    a.ControlTimer: clocks.control_timer,
    a.TensionMove: clocks.tension_move,
    a.NextScene: scenes.next_scene,
    a.EndSession: scenes.end_session,
    a.BeginSession: scenes.begin_session,
    a.FillExecution: anomaly.fill,
    a.EndHunt: scenes.end_hunt,
    a.MoveOn: waiting.move_on,
    a.Impose: rulings.impose,
    a.Lift: rulings.lift,
    a.CashHook: rulings.cash_hook,
    a.Correct: corrections.correct,
    a.CorrectFate: corrections.correct_fate,
    a.CorrectClock: corrections.correct_clock,
    a.CorrectCat: corrections.correct_cat,
    a.Describe: anomaly.describe,
    a.Prepare: secrets.prepare,
    a.Note: secrets.note,
    a.Reveal: secrets.reveal,
}

# Those that version 1 lacks.
_LATER_EXECUTIONERS: Rules = {
    c.Writing: sheets.writing,
    c.EditSheet: sheets.edit,
    c.BuyGear: sheets.buy_gear,
    c.RollDice: sheets.roll_dice,
    c.WithdrawAid: declaring.withdraw_aid,
    c.SitOut: attendance.sit_out,
    a.Note: secrets.own_note,
}

_LATER_ADMINS: Rules = {
    a.CorrectSheet: sheets.correct,
    a.CorrectName: corrections.correct_name,
    a.OpenDoor: attendance.open_door,
    a.GiveSpotlight: spotlight.give,
    c.SitOut: attendance.sit_out,
}

COMMANDS = tuple(_EXECUTIONERS | _ADMINS | _LATER_EXECUTIONERS | _LATER_ADMINS)

_AFTER_THE_CALL = (c.FaceDeath, c.FaceOverflow, a.MoveOn, a.Note, c.EditSheet)
# These are no answer to the spotlight.
_BOOKKEEPING = (a.Note, c.SetSheet, c.EditSheet, c.BuyGear)


def decide(play: Hunt, seat: int, command: Command) -> None:
    is_admin = seat == play.state.admin
    rule = (_ADMINS if is_admin else _EXECUTIONERS).get(type(command))
    if rule is None:
        later = (_LATER_ADMINS if is_admin else _LATER_EXECUTIONERS).get(type(command))
        if play.rules.living_table:
            rule = later
        elif later and type(command) not in _ADMINS:
            raise checks.later_rules(type_of(command))
    if rule is None and is_admin:
        raise Forbidden("not-an-executioner", f"Only an executioner can send {type_of(command)}.")
    if rule is None:
        raise Forbidden("not-the-admin", f"Only the Admin can send {type_of(command)}.")
    if play.state.ending and not isinstance(command, _AFTER_THE_CALL):
        raise Refused("hunt-called", "The hunt is over but for a death or an overflow to be faced.")
    rule(play, seat, command)
    if play.state.spotlight and not isinstance(command, _BOOKKEEPING):
        spotlight.leave(play, seat)
    waiting.carry_on(play)


def ask(state: State, seat: int, command: Command) -> str:
    """Most offered commands name their roll themselves, so others' moves do not make them stale."""
    if seat == state.admin:
        return state.moment
    if isinstance(command, (c.Join, c.BackOut)) and (attempt := state.attempt_with(seat)):
        return f"roll-{attempt.id}.{state.steps.get(seat, 0)}"
    return f"{state.moment}.{state.scene.round}.{state.steps.get(seat, 0)}"


def amend(play: Hunt, seat: int, amendment: Amendment) -> None:
    sheets.amend(play, seat, amendment)
    waiting.carry_on(play)
