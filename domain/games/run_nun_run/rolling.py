"""One roll, from the attempt to the ending that it may bring."""

from domain.games.run_nun_run import events as e
from domain.games.run_nun_run.commands import Attempt, Memory
from domain.games.run_nun_run.memories import gist
from domain.games.run_nun_run.state import Nun, State
from domain.games.run_nun_run.terms import (
    CAUGHT_AT,
    COOLING_TOTAL,
    HEARD_ON,
    HELLISH_SIXES,
    LOWEST,
    MEMORIES_PER_NUN,
    MEMORY_BONUS,
    Reward,
)
from domain.kernel.audience import PUBLIC
from domain.kernel.play import Play
from domain.kernel.refusal import Refused


def attempt(play: Play[State], nun: Nun, command: Attempt) -> None:
    seat, memory, damnation = nun.seat, command.memory, nun.damnation
    if command.prayer and command.pact:
        raise Refused("prayer-or-pact", "A roll is a Prayer or a Pact, never both.")
    _check_soul(nun, command.pact + (memory is not None))
    if memory is not None:
        _check_memory(play.state, seat, memory)
        damnation += 1
        play.emit(e.Remembered(seat, memory.kind, memory.text, damnation), PUBLIC)
    roll = play.dice.roll("heat", 2 + command.pact, seat=seat)
    rolled = e.Rolled(
        seat=seat,
        attempt=command.attempt,
        prayer=command.prayer,
        pact=command.pact,
        memory=memory is not None,
        dice=roll.dice,
        total=sum(roll.dice) + (0 if memory is None else MEMORY_BONUS),
        heat=nun.heat,
        damnation=damnation + command.pact,
    )
    play.emit(rolled, PUBLIC, roll)
    if command.prayer:
        close(play, seat, heard=sum(roll.dice) == HEARD_ON)


def _check_soul(nun: Nun, cost: int) -> None:
    if nun.damnation + cost > nun.max_damnation:
        raise Refused(
            "too-much-damnation",
            f"That costs {cost} DAMNATION, and you can take only {nun.max_damnation - nun.damnation} more.",
        )


def _check_memory(state: State, seat: int, memory: Memory) -> None:
    said = gist(memory.text)
    if not said:
        raise Refused("blank-memory", "A memory needs words.")
    if any(gist(fact.text) == said for fact in state.facts):
        raise Refused("memory-used", "That fact has been used already. Each serves once for the whole table.")
    if sum(fact.seat == seat for fact in state.facts) >= MEMORIES_PER_NUN:
        raise Refused("memory-limit", f"A nun may remember {MEMORIES_PER_NUN} facts in one game.")


def pact(play: Play[State], nun: Nun, count: int) -> None:
    assert nun.roll is not None
    _check_soul(nun, count)
    roll = play.dice.roll("pact", count, seat=nun.seat)
    made = e.PactMade(nun.seat, roll.dice, nun.roll.total + sum(roll.dice), nun.damnation + count)
    play.emit(made, PUBLIC, roll)
    close(play, nun.seat)


def close(play: Play[State], seat: int, *, heard: bool = False, timed_out: bool = False) -> None:
    nun = play.state.nun(seat)
    assert nun.roll is not None
    total = nun.roll.total
    beaten = total > nun.heat
    success, cooled = beaten or heard, beaten and total >= COOLING_TOTAL
    heat = max(LOWEST, nun.heat - cooled) if success else nun.heat + 1
    # Only a Pact has a third die.
    lowered = nun.roll.dice.count(6) >= HELLISH_SIXES
    maximum = nun.max_damnation - lowered
    resolved = e.Resolved(
        seat=seat,
        total=total,
        success=success,
        heard=heard,
        grace=heard and nun.damnation < maximum,
        heat=heat,
        heat_change=heat - nun.heat,
        max_damnation=maximum,
        max_lowered=lowered,
        timed_out=timed_out,
    )
    play.emit(resolved, PUBLIC)
    if not resolved.grace:
        _meet_fate(play, seat)


def grace(play: Play[State], nun: Nun, remove: Reward, *, timed_out: bool = False) -> None:
    heat = max(LOWEST, nun.heat - (remove == "heat"))
    damnation = max(LOWEST, nun.damnation - (remove == "damnation"))
    play.emit(e.Graced(nun.seat, remove, heat, damnation, timed_out), PUBLIC)
    _meet_fate(play, nun.seat)


def _meet_fate(play: Play[State], seat: int) -> None:
    nun = play.state.nun(seat)
    if nun.damnation >= nun.max_damnation:
        play.emit(e.Damned(seat), PUBLIC)
    elif nun.heat >= CAUGHT_AT:
        play.emit(e.Caught(seat, idle=False), PUBLIC)
    elif nun.heat <= LOWEST:
        play.emit(e.Escaped(seat, by_get_out=False), PUBLIC)
