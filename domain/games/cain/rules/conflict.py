"""Rounds, defending, reactions and trauma counters."""

from collections import Counter
from itertools import cycle, islice

from msgspec import UNSET

from domain.games.cain import admin_commands as a
from domain.games.cain import commands as c
from domain.games.cain import terms as t
from domain.games.cain.events.aftermath import Reacted, TurnSpent
from domain.games.cain.events.anomaly import Countered, TraumaTold
from domain.games.cain.events.hunt import RoundBegan
from domain.games.cain.pieces import Trauma
from domain.games.cain.rules import anomaly, checks, clocks, consequences, harm
from domain.games.cain.rules.checks import Hunt
from domain.games.cain.state import State
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused


def _fighting(state: State) -> None:
    if not state.fighting:
        raise Refused("no-conflict", "There are turns only in a conflict.")


def defend(play: Hunt, seat: int, command: c.Defend) -> None:
    state = play.state
    _fighting(state)
    one, ally = checks.free(state, seat), checks.present(state, command.ally)
    checks.together(one, ally)
    if ally is one or ally.fled:
        raise Refused("no-ally", "A defender guards another executioner in the conflict.")
    if any(other.defending == ally.seat for other in state.living):
        raise Refused("already-defended", f"Defenders do not stack, and {ally.name} has one.")
    play.emit(TurnSpent(seat, ally.seat), PUBLIC)


def pass_turn(play: Hunt, seat: int, command: c.Pass) -> None:
    _fighting(play.state)
    checks.free(play.state, seat)
    play.emit(TurnSpent(seat, None), PUBLIC)


def turn_round(play: Hunt) -> None:
    """Begins the next round once all have acted and every roll is settled."""
    state = play.state
    if not state.fighting or state.attempts or not all(result.settled for result in state.results):
        return
    fighters = [one for one in state.present if not one.fled]
    if fighters and all(one.acted for one in fighters):
        for threat in state.threats:
            if threat.round is not None and threat.round <= state.scene.round:
                consequences.land(play, threat)
        play.emit(RoundBegan(state.scene.round + 1), PUBLIC)


def react(play: Hunt, seat: int, command: a.React) -> None:
    result = consequences.result_of(play.state, command.roll, "may_react", "to react to")
    if not result.may_react or result.risk is None:
        raise Refused("no-reaction", "A risky roll in a conflict draws one reaction.")
    targets = [checks.present(play.state, target).seat for target in command.targets]
    details = {
        "attack": f"{t.ATTACK_STRESS[result.risk]} stress",
        "complication": f"“{command.name or 'Complication'}”, of length {t.COMPLICATION_LENGTH[result.risk]}",
        "threat": f"{t.THREAT_STRESS[result.risk]} stress" if t.THREAT_STRESS[result.risk] else "an injury",
    }
    detail = details[command.kind] if play.rules.tells_all else UNSET
    play.emit(Reacted(result.seat, result.id, command.kind, command.text, detail), PUBLIC)
    if command.kind == "complication":
        checks.room_for_tag(play.state)
        clocks.lay_tag(play, command.name or "Complication", t.COMPLICATION_LENGTH[result.risk])
    elif command.kind == "threat":
        stress, seats = t.THREAT_STRESS[result.risk], tuple(dict.fromkeys(targets)) or result.team
        consequences.threaten(play, result, command.text, seats, stress, injury=not stress)
    else:
        consequences.require_harm(result)
        stress = t.ATTACK_STRESS[result.risk]
        shares = Counter(islice(cycle(targets), stress)) or dict.fromkeys(result.team, stress)
        for target, share in shares.items():
            spared = result.protection * (target == result.protected)
            harm.stress(play, target, share - spared, nonlethal=command.nonlethal)


def _discovered(state: State, number: int) -> Trauma:
    trauma = state.anomaly.traumas[number - 1]
    if not trauma.discovered:
        raise Refused("trauma-unknown", f"Trauma {number} has not been discovered.")
    return trauma


def counter(play: Hunt, seat: int, command: c.Counter) -> None:
    state = play.state
    checks.able(state, seat)
    if state.scene.kind != "execution":
        raise Refused("not-confronted", "A trauma counters a reaction only in an execution scene.")
    if _discovered(state, command.trauma).used:
        raise Refused("trauma-used", "Each trauma counters one reaction.")
    open_to = [result for result in state.results if result.may_react and not result.protected]
    result = checks.chosen(command.roll, open_to, (), "between its risk die and its reaction")
    protected = checks.executioner(state, command.protect or result.seat).seat
    roll = play.dice.roll("trauma", sides=3, seat=seat)
    play.emit(Countered(seat, command.trauma, result.id, protected, roll.dice[0]), PUBLIC, roll)
    anomaly.wound(play, roll.dice[0], "trauma")


def tell_trauma(play: Hunt, seat: int, command: c.TellTrauma) -> None:
    state = play.state
    checks.able(state, seat)
    if state.scene.kind != "execution" or state.anomaly.presence == "retreated":
        raise Refused("not-confronted", "The anomaly can be told a trauma only face to face.")
    if _discovered(state, command.trauma).told:
        raise Refused("trauma-told", "The anomaly has heard that already.")
    play.emit(TraumaTold(seat, command.trauma), PUBLIC)
