"""The course of a hunt: seats, sessions, scenes, rest, the ending and pay."""

from typing import Any

from msgspec.structs import replace

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.career import CAREER_KEY, Ending, brought, buy_advance, cat_after
from domain.games.cain.events import hunt as e
from domain.games.cain.events.sheets import Advanced, Recovered, RestDiceRolled
from domain.games.cain.rules import anomaly, checks, clocks, consequences, harm
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State
from domain.games.cain.words import named
from domain.kernel.audience import PUBLIC
from domain.kernel.game import Outcome
from domain.kernel.refusal import Refused


def seat(play: Hunt, seat: int, sheet: dict[str, Any] | None) -> None:
    if play.roles[seat] == t.EXECUTIONER:
        career = brought(sheet, len(play.state.executioners))
        play.emit(e.Enlisted(seat, play.names[seat], career, CAREER_KEY in (sheet or ())), PUBLIC)
    elif sheet is not None:
        raise Refused("no-sheets", "The Admin has no character sheet.")
    else:
        play.emit(e.AdminSeated(seat), PUBLIC)


def start(play: Hunt) -> None:
    play.emit(e.SessionBegan(1), PUBLIC)
    play.emit(e.SceneBegan(1, "briefing", None, palace=False, short=False), PUBLIC)


def _overflow_the_strained(play: Hunt) -> None:
    for one in play.state.present:
        if one.strain >= one.strain_cap:
            harm.overflow(play, one.seat)


def next_scene(play: Hunt, seat: int, command: a.NextScene) -> None:
    checks.in_session(play.state)
    last = play.state.scene
    if command.kind == "execution" and play.state.anomaly.presence == "defeated":
        raise Refused("anomaly-defeated", "The anomaly is already defeated.")
    for one in play.state.living:
        finish_resting(play, one.seat)
    consequences.drop_what_is_owed(play)
    if last.builds_tension and not command.short:
        clocks.slash(play, t.TENSION, 1, "scene")
    _overflow_the_strained(play)
    if last.kind == "briefing":
        play.emit(e.Arrived(), PUBLIC)
    waived = command.short and last.builds_tension
    play.emit(e.SceneBegan(last.number + 1, command.kind, command.title, command.palace, waived), PUBLIC)
    if command.kind == "execution":
        anomaly.heal(play)
        anomaly.resolve(play)
    if play.state.fighting:
        play.emit(e.RoundBegan(1), PUBLIC)


def _absent(state: State, seat: int) -> Refused:
    return Refused(
        "sitting-out", f"{state.at(seat).name} took no part in the session, and earns no XP for it."
    )


def _reward_late(play: Hunt, command: a.EndHunt) -> None:
    """For the session that has ended, which gives each kind of XP once."""
    for seat in sorted({*command.agenda, *command.bold}):
        one = checks.living(play.state, seat)
        if not one.earned:
            raise _absent(play.state, seat)
        ticked = {t.FOR_AGENDA: command.agenda, t.FOR_BOLD_ITEM: command.bold}
        if reasons := tuple(why for why, seats in ticked.items() if seat in seats and why not in one.earned):
            play.emit(e.Experienced(seat, reasons, one.xp + len(reasons)), PUBLIC)


def end_session(play: Hunt, seat: int, command: a.EndSession | a.EndHunt) -> None:
    checks.in_session(play.state)
    for earner in (*command.agenda, *command.bold):
        if checks.executioner(play.state, earner).out:
            raise _absent(play.state, earner)
    consequences.drop_what_is_owed(play)
    for one in play.state.present:
        earned = {
            "surviving": True,
            t.FOR_AGENDA: one.seat in command.agenda,
            t.FOR_BOLD_ITEM: one.seat in command.bold,
            t.FOR_HARM: one.hurt,
        }
        reasons = tuple(reason for reason, holds in earned.items() if holds)
        play.emit(e.Experienced(one.seat, reasons, one.xp + len(reasons)), PUBLIC)
    play.emit(e.SessionEnded(play.state.session), PUBLIC)


def begin_session(play: Hunt, seat: int, command: a.BeginSession) -> None:
    if play.state.in_session:
        raise Refused("in-session", "A session is already under way.")
    play.emit(e.SessionBegan(play.state.session + 1), PUBLIC)


def advance(play: Hunt, seat: int, command: c.BuyAdvance) -> None:
    one = play.state.at(seat)
    if one.from_campaign:
        raise Refused("campaign-character", f"{one.name} buys advances in her campaign, between hunts.")
    if play.state.in_session:
        raise Refused("in-session", "Advances are bought between sessions.")
    play.emit(Advanced(seat, command.advance, buy_advance(play.state.career(seat), command.advance)), PUBLIC)


def rest(play: Hunt, seat: int, command: c.Rest) -> None:
    state = play.state
    one = checks.present(state, seat)
    if not command.agree:
        if not any(other.wants_rest for other in state.living):
            raise Refused("no-rest", "Nobody has asked for a rest.")
    else:
        checks.able(state, seat)
        if not state.scene.builds_tension:
            raise Refused("no-rest", "Nobody rests in a briefing or a conflict.")
        if one.wants_rest or one.rest_dice:
            raise Refused("already-resting", "You have asked for a rest, or still have dice from the last.")
    play.emit(e.RestAnswered(seat, command.agree), PUBLIC)


def rest_if_agreed(play: Hunt) -> None:
    living = play.state.present
    if living and all(one.wants_rest for one in living):
        play.emit(e.Rested(), PUBLIC)
        clocks.slash(play, t.PRESSURE, 1, "rest")
        for one in living:
            roll = play.dice.roll("rest", 2, sides=3, seat=one.seat)
            play.emit(RestDiceRolled(one.seat, roll.dice), PUBLIC, roll)


def recover(play: Hunt, seat: int, command: c.Recover) -> None:
    one = play.state.at(seat)
    if not one.rest_dice:
        raise Refused("no-rest-dice", "You have no rest die to spend.")
    die, hook = one.rest_dice[0], None
    if command.on == "bursts":
        value = min(t.BURSTS, one.bursts + die)
    elif command.on == "stress":
        value = max(0, one.stress - die)
    elif hook := one.hook(command.hook or ""):
        value = max(0, hook.slashes - die)
    else:
        raise Refused("no-such-hook", "Name one of your hooks in `hook`.")
    play.emit(Recovered(seat, die, command.on, hook.name if hook else None, value), PUBLIC)


def finish_resting(play: Hunt, seat: int) -> None:
    while (one := play.state.at(seat)).rest_dice:
        recover(play, seat, c.Recover("stress" if one.stress else "bursts"))


def endings(state: State) -> list[Ending]:
    """Those that the Admin may call now."""
    if state.living and state.scene.kind != "exfiltration":
        return []
    earned: dict[Ending, bool] = {
        "executed": state.anomaly.presence == "defeated",
        "spared": any(trauma.told for trauma in state.anomaly.traumas),
        "failed": True,
    }
    return [ending for ending, holds in earned.items() if holds]


def end_hunt(play: Hunt, seat: int, command: a.EndHunt) -> None:
    state = play.state
    possible = endings(state)
    if not possible:
        raise Refused("not-exfiltrated", "A hunt ends with an exfiltration scene, unless nobody is left.")
    if command.ending == "executed" and "executed" not in possible:
        raise Refused("not-defeated", "An execution needs the execution tag filled in the anomaly's palace.")
    if command.ending not in possible:
        raise Refused("no-trauma-told", "Sparing the anomaly needs a trauma revealed to it.")
    if command.bodies > (dead := len(state.fallen) + sum(one.fate == "dead" for one in state.executioners)):
        raise Refused("too-many-bodies", f"Only dead executioners leave bodies to recover: {dead}.")
    if state.in_session:
        end_session(play, seat, command)
    elif play.rules.late_xp:
        _reward_late(play, command)
    play.emit(e.HuntEnded(command.ending, command.bodies), PUBLIC)
    for one in state.living:
        if one.strain >= one.strain_cap:
            harm.overflow(play, one.seat)
            if one.out:  # Nobody waits for her.
                harm.face_overflow(play, one.seat, c.FaceOverflow(resist=True))


def pay_if_decided(play: Hunt) -> None:
    state = play.state
    if not state.ending or state.over or state.waits:
        return
    for one in state.living:
        if one.seat in state.newcomers:
            continue
        scrip = max(0, one.scrip + t.PAY[state.ending] + state.bodies)
        survived = one.hunts_survived + 1
        career = replace(
            one.career(),
            scrip=scrip,
            xp=one.xp + state.bodies,
            strain=(one.strain + 1) // 2,
            hunts_survived=survived,
            cat=cat_after(survived),
        )
        play.emit(e.PaidOut(one.seat, scrip - one.scrip, state.bodies, career.cat > one.cat, career), PUBLIC)
    close(play)


def close(play: Hunt) -> None:
    if not play.state.over:
        play.emit(e.Closed(), PUBLIC)


def outcome(state: State, names: dict[int, str]) -> Outcome | None:
    if not (state.over and state.ending):
        return None
    survivors = tuple(one.seat for one in state.living)
    home = f"{named(survivors, names)} came home." if survivors else "Nobody came home."
    winners = tuple(seat for seat in survivors if state.ending != "failed" and seat not in state.newcomers)
    return Outcome(winners, f"{e.ENDING_WORDS[state.ending]} {home}", state.ending)
