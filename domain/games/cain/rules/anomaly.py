"""The execution tag, retreat and healing.

While the CAT is secret, nothing here reads it: slashes are counted past any length, the Admin's view tells
her when the tag is full, and she tells the table.
"""

from domain.games.cain import admin_commands as a
from domain.games.cain import terms as t
from domain.games.cain.events import anomaly as e
from domain.games.cain.events.corrections import Returned
from domain.games.cain.rules import checks
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State
from domain.kernel.audience import PUBLIC


def known_length(state: State) -> int | None:
    return None if state.anomaly.cat is None else state.execution_length(state.anomaly.cat)


def wound(play: Hunt, count: int, cause: t.Cause) -> None:
    state, anomaly = play.state, play.state.anomaly
    if anomaly.presence != "confronted":
        return
    length = known_length(state)
    if length is not None:
        count = min(count, length - anomaly.slashes - (cause == "trauma"))
    if not state.scene.palace:
        count = min(count, t.RETREAT_SLASHES - anomaly.scene_slashes)
    if count > 0 or (count and cause == "cost"):
        play.emit(e.Wounded(count, anomaly.slashes + count, length, cause), PUBLIC)
    resolve(play)


def resolve(play: Hunt) -> None:
    state, anomaly = play.state, play.state.anomaly
    if anomaly.presence != "confronted":
        return
    length = known_length(state)
    if length is not None and anomaly.slashes >= length:
        _break(play)
    elif not state.scene.palace and anomaly.scene_slashes >= t.RETREAT_SLASHES:
        play.emit(e.Retreated(full=False), PUBLIC)


def _break(play: Hunt) -> None:
    play.emit(e.Defeated() if play.state.scene.palace else e.Retreated(full=True), PUBLIC)


def may_fill(state: State) -> bool:
    """Also after the fourth slash drove it off, since a full tag heals more."""
    anomaly = state.anomaly
    return anomaly.presence == "confronted" or (anomaly.presence == "retreated" and anomaly.healing_dice == 1)


def fill(play: Hunt, seat: int, command: a.FillExecution) -> None:
    if not may_fill(play.state):
        checks.confronted(play.state)
    _break(play)


def heal(play: Hunt) -> None:
    anomaly = play.state.anomaly
    if anomaly.healing_dice:
        roll = play.dice.roll("heal", anomaly.healing_dice, sides=3)
        amount = sum(roll.dice)
        play.emit(e.Healed(amount, max(0, anomaly.slashes - amount)), PUBLIC, roll)


def describe(play: Hunt, seat: int, command: a.Describe) -> None:
    kept = [trauma.question for trauma in play.state.anomaly.traumas[len(command.questions) :]]
    play.emit(e.Described(command.anomaly_type, (*command.questions, *kept)), PUBLIC)


def publish_cat(play: Hunt, base: int, slashes: int, reason: str | None = None) -> None:
    state = play.state
    length = state.execution_length(base)
    event = e.CatRevealed(state.admin, base, state.grown(base), min(slashes, length), length, reason)
    play.emit(event, PUBLIC)
    resolve(play)


def _is_full(state: State) -> bool:
    length = known_length(state)
    return length is not None and state.anomaly.slashes >= length


def reconsider(play: Hunt, before: State) -> None:
    """Takes back a retreat or a defeat in this scene, if a correction has removed its cause."""
    state, anomaly = play.state, play.state.anomaly
    eased = anomaly.slashes < before.anomaly.slashes or _is_full(before)
    if state.scene.kind != "execution" or _is_full(state) or not eased:
        return
    if anomaly.presence == "defeated":
        play.emit(e.Revived(), PUBLIC)
    elif anomaly.presence == "retreated" and anomaly.scene_slashes < t.RETREAT_SLASHES:
        play.emit(Returned(), PUBLIC)
