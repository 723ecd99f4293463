"""The Admin's corrections. Each sets one thing, and clears the states that hung on it. Other numbers stay."""

from typing import Any

from msgspec import ValidationError, convert

from domain.games.cain import admin_commands as a
from domain.games.cain import terms as t
from domain.games.cain.career import STRAIN_CAP
from domain.games.cain.events import corrections as e
from domain.games.cain.events.anomaly import Revived
from domain.games.cain.events.base import spent_timers
from domain.games.cain.events.clocks import ClockCorrected, TagRenamed, TimerSet
from domain.games.cain.events.harm import FateChanged
from domain.games.cain.events.sheets import Corrected
from domain.games.cain.pieces import Executioner
from domain.games.cain.rules import anomaly, checks, clocks
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.rules.secrets import ANSWERS
from domain.games.cain.state import Secret, State
from domain.kernel.audience import PUBLIC, only
from domain.kernel.messages import MAX_LINE, MAX_NAME, Line, Name
from domain.kernel.refusal import Refused

_MOST = {
    "injuries": t.BRINK,
    "pathos": t.MOST_PATHOS,
    "bursts": t.BURSTS,
    "strain_cap": STRAIN_CAP,
    "hook": t.HOOK_LENGTH,
}


def correct(play: Hunt, seat: int, command: a.Correct) -> None:
    one, track = checks.executioner(play.state, command.seat), command.track
    hook = one.hook(command.hook or "") if track == "hook" else None
    if track == "hook" and hook is None:
        raise Refused("no-such-hook", f"Name one of {one.name}'s hooks in `hook`.")
    most = one.stress_cap - 1 if track == "stress" else _MOST.get(track, command.value)
    if command.value > most:
        raise Refused("out-of-range", f"{one.name}'s {track.replace('_', ' ')} can stand at {most} at most.")
    name, was = (hook.name, hook.slashes) if hook else (None, getattr(one, track))
    play.emit(Corrected(one.seat, seat, track, name, was, command.value, command.reason), PUBLIC)
    if play.rules.corrections_clear:
        _clear_after_track(play, one, track)


def correct_fate(play: Hunt, seat: int, command: a.CorrectFate) -> None:
    one = checks.executioner(play.state, command.seat)
    play.emit(FateChanged(one.seat, command.fate, seat, command.reason), PUBLIC)


def _clear_after_track(play: Hunt, was: Executioner, track: str) -> None:
    state, seat = play.state, was.seat
    healed = state.at(seat).injuries < was.injuries
    # A deadly blow leaves her stress where it was, so any correction of it counts.
    if was.dying and (healed or track == "stress"):
        play.emit(e.Spared(seat, "dying"), PUBLIC)
    if healed and was.hurt and not state.new_injuries.get(seat) and seat not in state.newly_afflicted:
        play.emit(e.Spared(seat, "hurt"), PUBLIC)
    if healed and t.FOR_HARM in was.earned and state.paid_injuries.get(seat) == 0:
        play.emit(e.XpTakenBack(seat, max(0, was.xp - 1)), PUBLIC)
    clear_overflow(play, was)


def clear_overflow(play: Hunt, was: Executioner) -> None:
    """One that came of defying death owes nothing to her strain, and stands."""
    one = play.state.at(was.seat)
    if one.overflowing and was.strain >= was.strain_cap and one.strain < one.strain_cap:
        play.emit(e.Spared(one.seat, "overflowing"), PUBLIC)


def correct_clock(play: Hunt, seat: int, command: a.CorrectClock) -> None:
    state, tag_id, slashes = play.state, command.tag, command.slashes
    if command.length and tag_id in (t.TENSION, t.PRESSURE, t.EXECUTION):
        raise Refused("lasting-clock", "The rules set the length of tension, pressure and the execution tag.")
    tag = None if tag_id == t.EXECUTION else clocks.found(state, tag_id)
    length = command.length or (tag.length if tag else anomaly.known_length(state))
    if length and slashes > length:
        raise Refused("out-of-range", f"That clock holds {length} slashes.")
    event = ClockCorrected(seat, tag_id, clocks.name_of(state, tag_id), slashes, length, command.reason)
    play.emit(event, clocks.audience(state, tag_id))
    if tag and slashes == length and tag.slashes < tag.length:
        clocks.fill(play, tag)
    if tag_id == t.EXECUTION and slashes != length and state.anomaly.presence == "defeated":
        play.emit(Revived(), PUBLIC)
    if play.rules.corrections_clear:
        _clear_after_clock(play, state, tag_id, slashes)
    if tag_id in (t.EXECUTION, t.PRESSURE):
        anomaly.resolve(play)


def _clear_after_clock(play: Hunt, before: State, tag_id: str, slashes: int) -> None:
    if tag_id == t.TENSION and slashes < t.TENSION_LENGTH and before.tension_moves:
        play.emit(e.MoveTakenBack(), PUBLIC)
    if tag_id == t.PRESSURE and slashes < t.PRESSURE_LENGTH and before.out_of_control:
        play.emit(e.InControl(), PUBLIC)
    if tag_id in (t.EXECUTION, t.PRESSURE):
        anomaly.reconsider(play, before)
    _restart_timers(play, tag_id)


def _has_room(state: State, tag_id: str) -> bool:
    if tag_id == t.EXECUTION:
        return state.anomaly.presence != "defeated"
    # Tension's timer is stopped by full pressure.
    tag = clocks.found(state, t.PRESSURE if tag_id == t.TENSION else tag_id)
    return tag.slashes < tag.length


def _restart_timers(play: Hunt, corrected: str) -> None:
    state = play.state
    for timer in spent_timers(state, corrected):
        if _has_room(state, timer.tag):
            name, seconds = clocks.name_of(state, timer.tag), timer.period // 1000
            event = TimerSet(timer.tag, name, seconds, timer.between_sessions, timer.period, timer.paused)
            play.emit(event, clocks.audience(state, timer.tag))


def correct_cat(play: Hunt, seat: int, command: a.CorrectCat) -> None:
    before = play.state
    if before.anomaly.cat is None:
        raise Refused("cat-secret", "The CAT is still secret: change it with cain.prepare.")
    anomaly.publish_cat(play, command.cat, before.anomaly.slashes, command.reason)
    if play.rules.corrections_clear:
        anomaly.reconsider(play, before)
        _restart_timers(play, t.EXECUTION)


def _fitting(text: str, shape: Any, limit: str) -> str:
    try:
        convert(text, shape)
    except ValidationError:
        raise Refused("too-long", limit, "text") from None
    return text


def correct_name(play: Hunt, seat: int, command: a.CorrectName) -> None:
    state, wanted, text = play.state, command.of, command.text
    item = state.secrets.item(wanted) or (Secret(wanted, "answer", "") if wanted in ANSWERS else None)
    if wanted == "scene":
        title = _fitting(text, Line, f"A scene's title has at most {MAX_LINE} characters.")
        play.emit(e.SceneRenamed(seat, title), PUBLIC)
    elif item and item.kind != "roll":
        if item.kind != "note":
            _fitting(text, Line, f"Such a secret has at most {MAX_LINE} characters.")
        _reword(play, item, text)
    elif wanted in (t.TENSION, t.PRESSURE, t.EXECUTION):
        raise Refused("lasting-clock", "The rules name tension, pressure and the execution tag.")
    elif tag := state.tag(wanted):
        name = _fitting(text, Name, f"A tag's name is one line of at most {MAX_NAME} characters.")
        play.emit(TagRenamed(seat, tag.id, tag.name, name), clocks.audience(state, tag.id))
        _tell_again(play, Secret(tag.id, "tag", tag.name), name)
    else:
        raise Refused("no-such-name", f"“{wanted}” is not `scene`, a tag or a written secret.", "of")


def _reword(play: Hunt, item: Secret, text: str) -> None:
    state = play.state
    play.emit(e.SecretReworded(item.id, item.kind, text), only(state.admin))
    if item.id in ANSWERS and (trauma := state.anomaly.traumas[ANSWERS[item.id] - 1]).discovered:
        play.emit(e.AnswerCorrected(trauma.number, trauma.question, text), PUBLIC)
    _tell_again(play, item, text)


def _tell_again(play: Hunt, item: Secret, text: str) -> None:
    state = play.state
    told = state.secrets.shared.get(item.id, ())
    if 0 in told:
        play.emit(e.FindingCorrected(item.kind, item.text, text, None), PUBLIC)
        return
    # One each, since none need know that the others were told.
    for seat in told:
        play.emit(e.FindingCorrected(item.kind, item.text, text, seat), only(state.admin, seat))
