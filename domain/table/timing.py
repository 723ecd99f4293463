"""Deadlines: when a table next acts by itself, and what happens then."""

from collections.abc import Sequence
from operator import attrgetter

from msgspec.structs import replace

from domain.kernel.audience import NOBODY, PUBLIC
from domain.kernel.clock import Deadline
from domain.table import events as e
from domain.table.commands import Extend
from domain.table.decision import Decision
from domain.table.lifecycle import abandon, finish_if_over
from domain.table.state import Table
from domain.table.trail import SEQUEL, TICK

_time = attrgetter("at")


def deadlines(table: Table) -> Sequence[Deadline]:
    found = table.game.deadlines(table.state) if table.roster.status == "playing" else ()
    return [_retimed(table, deadline) for deadline in found] if table.retimed_at else found


def _retimed(table: Table, deadline: Deadline) -> Deadline:
    """A wait that was open when the turn limit changed, or that an undo brought back, counts from then."""
    early = table.retimed_at - deadline.opened
    return replace(deadline, at=deadline.at + early) if deadline.seats and early > 0 else deadline


def lobby_expiry(table: Table) -> int | None:
    if table.roster.status != "lobby":
        return None
    return table.clock.real_time(table.created_at + table.setup.lobby_seconds * 1000)


def next_due(table: Table) -> int | None:
    """When the next deadline or notice runs out."""
    due = next_deadline(table)
    for notice in table.roster.notices:
        due = min(notice.until, due or notice.until)
    return due


def next_deadline(table: Table) -> int | None:
    """In real time, hidden deadlines included."""
    pending = deadlines(table)
    return table.clock.real_time(min(pending, key=_time).at) if pending else lobby_expiry(table)


def expire(decision: Decision) -> None:
    """Does nothing unless a deadline has passed, so twice or late is harmless."""
    table = decision.table
    due = next_deadline(table)
    if due is None or due > decision.now:
        return
    if table.roster.status == "lobby":
        abandon(decision, "expired")
        return
    games_own = min(table.game.deadlines(table.state), key=lambda deadline: _retimed(table, deadline).at)
    deadline = _retimed(table, games_own)
    decision.play(table.game.expire, games_own, cause=SEQUEL if deadline.seats else TICK + deadline.timer)
    finish_if_over(decision)
    # Waits that ran side by side are one missed deadline, not several in a row.
    if deadline.seats and deadline.opened >= table.last_missed and not decision.table.roster.ended:
        decision.emit(e.IdleCounted(table.missed + 1, deadline.at), NOBODY)
        if table.missed + 1 >= table.rules.misses_before_pause:
            decision.emit(e.Paused("idle"), PUBLIC)


def note_activity(decision: Decision) -> None:
    """Only a public act counts, or the table's failing to pause would betray a secret one."""
    if decision.table.missed and any(fact.audience == PUBLIC for fact in decision.facts):
        decision.emit(e.IdleCounted(0, 0), NOBODY)


def extend(decision: Decision, command: Extend) -> None:
    table = decision.table
    until = table.clock.game_time(command.until)
    passed = [deadline for deadline in deadlines(table) if deadline.at <= until]
    expiry = lobby_expiry(table)
    if any(d.audience == PUBLIC for d in passed) or (expiry is not None and expiry <= command.until):
        decision.emit(e.Extended(command.by), PUBLIC)
    elif passed:
        decision.play(table.game.postpone_secret, until, command.by, cause=SEQUEL)
