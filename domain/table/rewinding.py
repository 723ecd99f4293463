"""Taking a move back, once that is decided: what goes with it, who is told, and what time then owes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import json

from domain.kernel.audience import NOBODY, PUBLIC, only, reaches
from domain.kernel.clock import Deadline
from domain.kernel.dice import Dice, Keys
from domain.kernel.play import Play
from domain.table import events as e
from domain.table.decision import Decision
from domain.table.lifecycle import finish_if_over
from domain.table.state import Table
from domain.table.timing import note_activity
from domain.table.trail import SEQUEL, Step, Told, counted_back, event_of, folded, state_before


def take_back(decision: Decision, seat: int, back: int) -> None:
    """`seat` takes back the move that is so many steps back."""
    table = decision.table
    struck = dict(_struck(table, back))
    move = struck[back]
    decision.emit(e.Rewound(tuple(struck)), NOBODY)
    _tell(decision, seat, move, [told for step in struck.values() for told in step.told])
    for number, name in move.names.items() if move.audience == PUBLIC else ():
        if name != table.roster.names[number]:
            decision.emit(e.SeatRenamed(number, name), PUBLIC)
    for step in struck.values():
        if rule := _owed(decision.table, decision.table.state, step):
            decision.play(rule, cause=step.cause)
    _restart_timers(decision, table)
    note_activity(decision)
    finish_if_over(decision)


def goes_with(table: Table, move: Step, step: Step) -> bool:
    """Whether a later step is taken back with the move. It is then made again, if it is still owed."""
    if step.dealt:
        return False
    if move.audience != PUBLIC:  # Whoever did not see the move must notice nothing.
        return step.audience | move.audience == move.audience
    if step.audience == PUBLIC or step.mover in (0, move.mover):
        return True
    return not all(type(event_of(table.game, told)) in table.game.independent for told in step.told)


def _struck(table: Table, back: int) -> Iterator[tuple[int, Step]]:
    move, *later = table.trail.steps[-back:]
    yield back, move
    state = state_before(table.trail, table.game, back)
    upset: set[str] = set()
    for place, step in counted_back(later):
        if goes_with(table, move, step) and (step.cause in upset or not _comes_alike(table, state, step)):
            upset.add(step.cause)
            yield place, step
        else:
            state = folded(table.game, state, [step])


def _timers(table: Table, state: Any) -> list[Deadline]:
    return [deadline for deadline in table.game.deadlines(state) if not deadline.seats]


def _owed(table: Table, state: Any, step: Step) -> Callable[[Play[Any]], None] | None:
    """The rule that a tick or a chat message would have run at that step without the move, if any."""
    game = table.game
    if step.speaker and step.speaker in game.awaited(state):
        return lambda play: game.hear(play, step.speaker)
    timers = _timers(table, state) if step.timer is not None else ()
    due = next((timer for timer in timers if timer.timer == step.timer and timer.at <= step.now), None)
    return None if due is None else lambda play: game.expire(play, due)


def _comes_alike(table: Table, state: Any, step: Step) -> bool:
    """What is owed, and the move made no difference to, stands with its dice."""
    rule, game = _owed(table, state, step), table.game
    if rule is None:
        return False
    rolls = [roll for told in step.told for roll in told.rolls]
    faces = {(roll.counter, i): die for roll in rolls for i, die in enumerate(roll.dice, roll.index)}
    counters = {roll.counter: roll.index for roll in reversed(rolls)}
    keys = Keys(by_seat=table.seeds.keys.by_seat)
    dice = Dice(keys, counters, lambda _key, counter, index, _sides: faces.get((counter, index), 1))
    play = Play(state, game.evolve, step.now, dice, b"", table.roster.roles, step.names, game.rules)
    rule(play)
    again = [(json.encode(fact.event), fact.audience, fact.rolls) for fact in play.facts]
    return again == [(told.data, told.audience, told.rolls) for told in step.told]


def _restart_timers(decision: Decision, before: Table) -> None:
    """One that the move had stopped or changed would otherwise make up for all the ticks that it missed."""
    table = decision.table
    now, undisturbed = table.clock.game_time(decision.now), _timers(before, before.state)
    for timer in _timers(table, table.state):
        if timer not in undisturbed and timer.at <= now:
            decision.play(table.game.restart_timer, timer, cause=SEQUEL)


def _was_seen(told: Iterable[Told]) -> bool:
    return any(one.reveals or one.rolls for one in told)


def _tell(decision: Decision, by: int, move: Step, struck: Sequence[Told]) -> None:
    """Everyone hears of the public part, and each seat of the secret part that it saw."""

    def undone(part: Sequence[Told], mover: int | None, **numbers: tuple[int, ...]) -> e.Undone:
        return e.Undone(by, mover, sum(len(told.rolls) for told in part), _was_seen(part), **numbers)

    if public := [told for told in struck if told.audience == PUBLIC]:
        decision.emit(undone(public, move.mover, struck=tuple(told.public_n for told in public)), PUBLIC)
    for seat in decision.table.roster.by_number:
        if part := [told for told in struck if told.audience != PUBLIC and reaches(told.audience, seat)]:
            had = decision.table.trail.secret_n[seat - 1]
            numbers = tuple(had - told.secret_n[seat - 1] + 1 for told in part)
            decision.emit(undone(part, None if public else move.mover, secrets=numbers), only(seat))
