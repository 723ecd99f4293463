"""Folds events into the state. A private event changes only `secrets`, and no public piece reads them."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from domain.games.nuns_on_the_run import events as e
from domain.games.nuns_on_the_run.pieces import Alert, Clue, Guard, Novice, Token
from domain.games.nuns_on_the_run.sheets import LogLine, Note, NoteKind
from domain.games.nuns_on_the_run.state import Secrets, State
from domain.games.nuns_on_the_run.terms import STEPS, GuardName
from domain.kernel.messages import Event


def evolve(state: State, event: Event, now: int) -> State:
    if isinstance(event, e.PhaseBegan):
        return _phase_began(state, event, now)
    return _APPLY[type(event)](state, event)


def _novice(state: State, seat: int, **changes: Any) -> State:
    return replace(state, novices={**state.novices, seat: replace(state.novices[seat], **changes)})


def _secrets(state: State, seat: int, **changes: Any) -> State:
    return replace(state, secrets={**state.secrets, seat: replace(state.secrets[seat], **changes)})


def _guard(state: State, name: GuardName, **changes: Any) -> State:
    return replace(
        state, guards=tuple([replace(g, **changes) if g.guard == name else g for g in state.guards])
    )


def _alerted(state: State, name: GuardName, *causes: Alert) -> State:
    guard = state.guard(name)
    return _guard(
        state,
        name,
        alerts=tuple(sorted({*guard.alerts, *[cause.space for cause in causes]})),
        alerted_by=tuple(dict.fromkeys((*guard.alerted_by, *causes))),
    )


def _noted(state: State, seat: int, note: Note) -> State:
    *earlier, last = state.secrets[seat].log
    return _secrets(state, seat, log=(*earlier, replace(last, notes=(*last.notes, note))))


def _began(state: State, event: e.Began) -> State:
    start = event.guard_start
    return replace(
        state,
        numbers=event.numbers or state.numbers,
        guards_win=event.guards_win,
        novices={n.seat: Novice(n.seat, n.cell, Clue("cell", n.cell, 0)) for n in event.novices},
        guards=(Guard("abbess", event.abbess, start, start), Guard("prioress", event.prioress, start, start)),
    )


def _dealt(state: State, event: e.Dealt) -> State:
    dealt = Secrets(state.novices[event.seat].cell, event.wish, event.blessing)
    return replace(state, secrets={**state.secrets, event.seat: dealt})


def _phase_began(state: State, event: e.PhaseBegan, now: int) -> State:
    state = replace(state, turn=event.turn, phase=event.phase, part=event.part, opened_at=now)
    if event.phase == "guards":
        return state
    return replace(
        state,
        novices={seat: replace(novice, ready=False) for seat, novice in state.novices.items()},
        guards=tuple([replace(guard, moved=False) for guard in state.guards]),
    )


def _planned(state: State, event: e.Planned) -> State:
    own = state.secrets[event.seat]
    sealed = (*own.sealed, event.sealed)
    return _secrets(state, event.seat, plan=event.plan, submissions=own.submissions + 1, sealed=sealed)


def _moved(state: State, event: e.Moved) -> State:
    own, line = state.secrets[event.seat], event.line
    return _secrets(
        state,
        event.seat,
        space=line.path[-1] if line.path else line.start,
        blessed_in=line.turn if line.blessing else own.blessed_in,
        has_key=own.has_key or "key" in line.took,
        has_item=own.has_item or "item" in line.took,
        plan=None,
        submissions=0,
        log=(*own.log, line),
        sealed=(*own.sealed, event.sealed),
    )


def _paced(state: State, event: e.Paced) -> State:
    novice = state.novices[event.seat]
    clue = replace(novice.clue, paces_since=(*novice.clue.paces_since, event.pace))
    steps = novice.steps + STEPS[event.pace]
    return _novice(state, event.seat, ready=True, pace=event.pace, steps=steps, clue=clue)


def _seen(state: State, event: e.Seen) -> State:
    for name in event.guards:
        state = _alerted(state, name, Alert("seen", event.seat, event.space))
    for watcher in event.watchers or ():
        state = _noted(state, event.seat, Note("seen", event.space, watcher.guard, watcher.space))
    return _novice(state, event.seat, space=event.space, clue=Clue("seen", event.space, state.turn))


def _vanished(state: State, event: e.Vanished) -> State:
    state = replace(state, tokens=(*state.tokens, Token("vanished", event.seat, event.space, state.turn)))
    return _novice(state, event.seat, space=None, clue=Clue("vanished", event.space, state.turn))


def _noise(state: State, event: e.Noise) -> State:
    token = Token("noise", event.seat, event.space, state.turn, event.carry or 0)
    state = replace(state, tokens=(*state.tokens, token))
    return _novice(state, event.seat, clue=Clue("noise", event.space, state.turn))


def _guard_moved(state: State, event: e.GuardMoved) -> State:
    return _guard(
        replace(state, used_cards=event.used_cards),
        event.guard,
        space=event.path[-1] if event.path else state.guard(event.guard).space,
        post=event.post,
        card=event.card,
        place=event.place,
        alerts=(),
        alerted_by=(),
        came_from=state.guard(event.guard).space,
        moved=True,
        path=event.path,
        ran=event.ran,
    )


def _tokens_removed(state: State, event: e.TokensRemoved) -> State:
    return replace(state, tokens=tuple([token for token in state.tokens if token.turn >= event.turn]))


def _listened(state: State, event: e.Listened) -> State:
    if not event.heard:
        return state
    for noise in event.noises or ():
        note = Note("heard", noise.space, event.guard, event.space or None, noise.steps)
        state = _noted(state, noise.seat, note)
    # Version 1 names only the spaces, and there every noise token on them is heard.
    heard = event.noises or [t for t in state.tokens if t.kind == "noise" and t.space in event.heard]
    return _alerted(state, event.guard, *[Alert("heard", noise.seat, noise.space) for noise in heard])


def _caught(state: State, event: e.Caught) -> State:
    *earlier, last = state.secrets[event.seat].log
    state = _secrets(state, event.seat, has_item=False, log=(*earlier, replace(last, caught=True)))
    if event.cause:
        kind: NoteKind = "caught_in_sight" if event.cause == "in_sight" else "walked_into"
        state = _noted(state, event.seat, Note(kind, event.space, event.guard, event.guard_space or None))
    return _novice(
        replace(state, catches=event.catches),
        event.seat,
        status="caught",
        space=event.space,
        clue=Clue("caught", event.space, state.turn),
        catches=state.novices[event.seat].catches + 1,
        caught_in=state.turn,
    )


def _returned(state: State, event: e.Returned) -> State:
    cell, own = state.novices[event.seat].cell, state.secrets[event.seat]
    kind: NoteKind = "sent_to_bed" if event.cause == "out_of_sight" else "marched_to_bed"
    notes = (Note(kind, own.space),) if event.cause else ()
    log = (*own.log, LogLine(state.turn, state.part, cell, None, (), notes=notes))
    return _novice(
        _secrets(state, event.seat, space=cell, log=log),
        event.seat,
        status="on_the_run",
        space=None,
        clue=Clue("cell", cell, state.turn),
        ready=True,
        pace=None,
        steps=0,
    )


_APPLY: dict[type[Event], Callable[[State, Any], State]] = {
    e.Began: _began,
    e.Dealt: _dealt,
    e.Planned: _planned,
    e.Submitted: lambda state, event: _novice(state, event.seat, ready=True),
    e.Moved: _moved,
    e.Paced: _paced,
    e.Seen: _seen,
    e.Vanished: _vanished,
    e.Noise: _noise,
    e.GuardMoved: _guard_moved,
    e.TokensRemoved: _tokens_removed,
    e.Listened: _listened,
    e.Caught: _caught,
    e.WishLost: lambda state, event: _noted(
        state, event.seat, Note("lost_wish", state.secrets[event.seat].space)
    ),
    e.Returned: _returned,
    e.CameHome: lambda state, event: _novice(replace(state, phase="over"), event.seat, status="home"),
    e.GuardsWon: lambda state, event: replace(state, phase="over", guards_won=event.reason),
    e.Revealed: lambda state, event: replace(state, phase="over", revealed=event.novices),
}
