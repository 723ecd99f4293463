"""The novices' phase: secret submissions, resolved together."""

from typing import Literal

from domain.games.nuns_on_the_run import events as e
from domain.games.nuns_on_the_run.commands import Blessing, Move
from domain.games.nuns_on_the_run.paths import checked_steps, sight
from domain.games.nuns_on_the_run.pieces import Novice
from domain.games.nuns_on_the_run.sheets import LogLine, Note, Plan, Sealed
from domain.games.nuns_on_the_run.state import Secrets, State
from domain.games.nuns_on_the_run.terms import (
    ECHO_STEPS,
    LONGEST_DETENTION,
    STEPS,
    SUBMISSIONS_PER_PHASE,
    Path,
)
from domain.games.nuns_on_the_run.versions import explained
from domain.kernel.audience import PUBLIC, only
from domain.kernel.dice import Roll
from domain.kernel.numbers import counted
from domain.kernel.play import Play
from domain.kernel.refusal import Refused

_STAND = Plan("stand", ())

_Sights = list[tuple[e.Watcher, frozenset[int]]]


def _sights(state: State) -> _Sights:
    board = state.board
    return [(e.Watcher(g.guard, g.space), sight(board, state.numbers, g.space, g.ran)) for g in state.guards]


def put_back(play: Play[State]) -> None:
    """At the start of a phase. A caught novice is in the open, so all of this is public."""
    state = play.state
    for novice in state.novices.values():
        if novice.status == "caught":
            watched = novice.space != novice.cell and any(novice.space in seen for _, seen in _sights(state))
            if not watched or novice.caught_in == state.turn - LONGEST_DETENTION:
                cause = "third_turn" if watched else "out_of_sight"
                play.emit(explained(play, e.Returned(novice.seat), cause=cause), PUBLIC)


def submit(play: Play[State], seat: int, move: Move) -> None:
    state = play.state
    novice, own = state.novices[seat], state.secrets[seat]
    if novice.ready and own.plan is None:
        raise Refused("no-move", "Being put back in your cell was your move in this phase.")
    if own.submissions >= SUBMISSIONS_PER_PHASE:
        raise Refused("submission-limit", f"A novice may submit {SUBMISSIONS_PER_PHASE} times in one phase.")
    plan = Plan(move.pace, move.path, move.blessing)
    _check(state, novice, own, plan)
    sealed = _sealed(play, seat, f"{state.phase_name}#{own.submissions + 1}", plan)
    play.emit(e.Planned(seat, plan, sealed), only(seat))
    if not novice.ready:
        play.emit(e.Submitted(seat, sealed.seal), PUBLIC)


def _sealed(play: Play[State], seat: int, phase: str, plan: Plan) -> Sealed:
    move = plan.sealed_text()
    return Sealed(play.sealed_as(seat, phase), move, play.seal(seat, phase, move))


def _check(state: State, novice: Novice, own: Secrets, plan: Plan) -> None:
    blessing = plan.blessing
    if blessing:
        _check_blessing(novice, own, plan, blessing)
    for step, space in checked_steps(state.board, own.space, plan.path):
        for guard in state.guards:
            if guard.space == space:
                raise Refused("step-on-guard", f"{step} is onto the {guard.guard.capitalize()}.")
    swift = blessing is not None and blessing.kind == "swiftness"
    steps, given = STEPS[plan.pace] + swift, len(plan.path)
    walked, _, home = _follow(novice, own, plan.path)
    if given > steps or (given < steps and not home):
        flaw = f"step {steps + 1} is one too many" if given > steps else f"step {given + 1} is missing"
        pace = f"To {plan.pace}{' with Swiftness' if swift else ''}"
        raise Refused("wrong-length", f"{pace} takes exactly {counted(steps, 'step')}, so {flaw}.")
    if blessing and blessing.kind == "echo":
        stop = walked[-1] if walked else own.space
        if blessing.space not in state.board.around(stop, ECHO_STEPS):
            raise Refused(
                "bad-echo", f"Echo needs a `space` at most {ECHO_STEPS} steps from {stop}, where you stop."
            )


def _check_blessing(novice: Novice, own: Secrets, plan: Plan, blessing: Blessing) -> None:
    if blessing.kind != own.blessing:
        raise Refused("not-your-blessing", f"Your blessing is {own.blessing.capitalize()}.")
    if own.blessed_in is not None:
        raise Refused("blessing-used", f"You used your blessing in turn {own.blessed_in}.")
    if novice.status == "caught":
        raise Refused("bad-blessing", "A caught novice cannot use her blessing.")
    if blessing.kind == "swiftness" and plan.pace == "stand":
        raise Refused("bad-blessing", "Swiftness goes with any pace but `stand`.")
    if blessing.kind != "echo" and blessing.space is not None:
        raise Refused("bad-blessing", "Only Echo takes a `space`.")


def _follow(
    novice: Novice, own: Secrets, path: Path
) -> tuple[Path, tuple[Literal["key", "item"], ...], bool]:
    """The part of the path that she walks, what she takes on it, and whether it brings her wish home."""
    took: list[Literal["key", "item"]] = []
    has_key, has_item = own.has_key, own.has_item
    for count, space in enumerate(path if novice.status == "on_the_run" else (), 1):
        if has_item and space == novice.cell:
            return path[:count], tuple(took), True
        if not has_key and space == own.wish.key:
            has_key = True
            took.append("key")
        elif has_key and not has_item and space == own.wish.item:
            has_item = True
            took.append("item")
    return path, tuple(took), False


def resolve(play: Play[State]) -> None:
    """In the order of seats, so that the order of events says nothing."""
    state = play.state
    sights = _sights(state)
    home = []
    for seat, novice in state.novices.items():
        own = state.secrets[seat]
        if (own.plan or not novice.ready) and _move(play, novice, own, sights):
            home.append(seat)
    for seat in home:
        play.emit(e.CameHome(seat), PUBLIC)


def _move(play: Play[State], novice: Novice, own: Secrets, sights: _Sights) -> bool:
    state, seat, plan = play.state, novice.seat, own.plan or _STAND
    path, took, home = _follow(novice, own, plan.path)
    roll, noise = _noise(play, novice, own, plan, path[-1] if path else own.space)
    rolls = (roll,) if roll else ()
    die = roll.dice[0] if roll else None
    late = (Note("out_of_time", own.space),) if own.plan is None and play.rules.tells_causes else ()
    line = LogLine(
        state.turn, state.part, own.space, plan.pace, path, plan.blessing, die, noise, took, notes=late
    )
    # Sealed afresh, under another name, so that nobody can tell whether the first submission stood.
    sealed = _sealed(play, seat, state.phase_name, plan)
    play.emit(e.Paced(seat, plan.pace, own.plan is None, sealed.seal), PUBLIC)
    play.emit(e.Moved(seat, line, sealed), only(seat), *rolls)
    _show(play, novice, path, sights)
    if noise is not None:
        play.emit(explained(play, e.Noise(seat, noise), carry=state.numbers.carry(plan.pace)), PUBLIC)
    return home


def _noise(
    play: Play[State], novice: Novice, own: Secrets, plan: Plan, stop: int
) -> tuple[Roll | None, int | None]:
    state, blessing = play.state, plan.blessing
    if blessing and blessing.kind == "echo":
        return None, blessing.space
    silent = own.under("silence", state.turn) or (blessing and blessing.kind == "silence")
    if silent or plan.pace == "stand" or novice.status == "caught":
        return None, None
    roll = play.dice.roll("noise", owner=novice.seat)
    return roll, stop if roll.dice[0] >= state.numbers.noisy_from(plan.pace) else None


def _show(play: Play[State], novice: Novice, path: Path, sights: _Sights) -> None:
    seat, shown = novice.seat, novice.space
    if novice.status == "caught":
        for space in path:
            play.emit(e.Seen(seat, space, ()), PUBLIC)
    elif play.state.secrets[seat].under("veil", play.state.turn):
        if shown is not None:
            play.emit(e.Vanished(seat, shown), PUBLIC)
    else:
        for space in path:
            watchers = tuple([watcher for watcher, seen in sights if space in seen and space != novice.cell])
            if watchers:
                glimpse = e.Seen(seat, space, tuple([watcher.guard for watcher in watchers]))
                play.emit(explained(play, glimpse, watchers=watchers), PUBLIC)
            elif shown is not None:
                play.emit(e.Vanished(seat, shown), PUBLIC)
            shown = space if watchers else None
