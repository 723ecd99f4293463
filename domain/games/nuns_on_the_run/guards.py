"""The guards' phase: two moves, then listening and catching."""

from domain.games.nuns_on_the_run import events as e
from domain.games.nuns_on_the_run.commands import GuardMove
from domain.games.nuns_on_the_run.paths import checked_steps, sight
from domain.games.nuns_on_the_run.patrols import Round, heads_for_alert, idle_round, rounds, used_after
from domain.games.nuns_on_the_run.pieces import Guard
from domain.games.nuns_on_the_run.state import State
from domain.games.nuns_on_the_run.terms import Path, title
from domain.games.nuns_on_the_run.versions import explained
from domain.kernel.audience import PUBLIC, only
from domain.kernel.play import Play
from domain.kernel.refusal import Refused


def move(play: Play[State], seat: int, command: GuardMove) -> None:
    state = play.state
    board, guard, path = state.board, state.guard(command.guard), command.path
    if guard.seat != seat:
        raise Refused("not-your-guard", f"{play.names[guard.seat]} moves {title(guard.guard)}.")
    if guard.moved:
        raise Refused("already-moved", f"You have already moved {title(guard.guard)} in this turn.")
    _check_steps(state, guard, path)
    options = rounds(board, state.numbers, guard, state.used_cards)
    fitting = [way for way in options if way.path == path and command.card in (None, way.card)]
    may_chase = command.card in (None, guard.card) and heads_for_alert(board, guard, path)
    # A chase that happens to follow a new card does not commit her to it, unless she names it.
    if fitting and not (may_chase and fitting[0].took_card and command.card is None):
        _go(play, guard, fitting[0])
    elif may_chase:
        _go(play, guard, Round(path, guard.post, guard.card, guard.place, False), chasing=True)
    else:
        raise _off_patrol(guard, command, options)


def _check_steps(state: State, guard: Guard, path: Path) -> None:
    most = state.numbers.guard_run
    for step, space in checked_steps(state.board, guard.space, path):
        if space in state.board.cells:
            raise Refused("step-into-cell", f"{step} enters a novice's cell, where no guard goes.")
    if len(path) > most:
        raise Refused(
            "wrong-length", f"A guard takes at most {most} steps, so step {most + 1} is one too many."
        )
    if not path and guard.space not in guard.alerts:
        raise Refused("wrong-length", "Step 1 is missing: a guard may stay only on what alerted her.")


def _off_patrol(guard: Guard, command: GuardMove, options: tuple[Round, ...]) -> Refused:
    path, card = command.path, command.card
    named = [way for way in options if card in (None, way.card) or not way.took_card]
    for count in range(1, len(path) + 1):
        if not any(way.path == path[:count] for way in named) and card in (None, *(w.card for w in options)):
            here = (guard.space, *path)[count - 1]
            duty = (
                "her patrol" if guard.space == guard.post else f"the way back to her patrol at {guard.post}"
            )
            alerts = ", ".join(map(str, guard.alerts))
            why = f"ends further from what alerted her ({alerts})" if alerts else "nothing has alerted her"
            return Refused(
                "off-patrol",
                f"Step {count}, from {here} to {path[count - 1]}, leaves {duty}, and "
                f"{'the path ' if alerts and card is None else ''}"
                f"{why if card is None else f'does not follow card {card}'}.",
            )
    free = ", ".join(map(str, sorted({way.card for way in options if way.took_card and way.card})))
    return Refused(
        "bad-card",
        f"This move cannot take up patrol card {card}. "
        + (f"At her card's end she may step onto {free}." if free else "She is not at her card's end."),
    )


def walk_on(play: Play[State], guard: Guard) -> None:
    state = play.state
    options = rounds(state.board, state.numbers, guard, state.used_cards)
    _go(play, guard, idle_round(options, state.numbers), timed_out=True)


def _go(
    play: Play[State], guard: Guard, way: Round, *, chasing: bool = False, timed_out: bool = False
) -> None:
    state = play.state
    used = state.used_cards
    moved = e.GuardMoved(
        seat=guard.seat,
        guard=guard.guard,
        path=way.path,
        ran=len(way.path) > state.numbers.guard_walk,
        chasing=chasing,
        took_card=way.took_card,
        card=way.card,
        place=way.place,
        post=way.post,
        used_cards=used_after(state.board, way.card, used) if way.took_card and way.card else used,
        timed_out=timed_out,
    )
    play.emit(moved, PUBLIC)


def resolve(play: Play[State]) -> None:
    state = play.state
    if any(token.turn < state.turn for token in state.tokens):
        play.emit(e.TokensRemoved(state.turn), PUBLIC)
    for guard in state.guards:
        _listen(play, guard)
    _catch(play)


def _listen(play: Play[State], guard: Guard) -> None:
    state = play.state
    roll = play.dice.roll("listen", seat=guard.seat)
    [die] = roll.dice
    steps = die // state.numbers.run_hearing_divisor if guard.ran else die
    far = state.board.distances(guard.space)
    noises = tuple(
        dict.fromkeys(
            e.Heard(token.seat, token.space, far[token.space], token.carry)
            for token in state.tokens
            if token.kind == "noise" and far[token.space] <= steps + token.carry
        )
    )
    listened = e.Listened(guard.guard, die, steps, tuple(sorted({noise.space for noise in noises})))
    play.emit(explained(play, listened, space=guard.space, noises=noises), PUBLIC, roll)


def _catch(play: Play[State]) -> None:
    state = play.state
    swept = [(g, sight(state.board, state.numbers, g.space, g.ran).union(g.path)) for g in state.guards]
    for seat, novice in state.novices.items():
        own = state.secrets[seat]
        if novice.status == "caught" or own.space == novice.cell or own.under("veil", state.turn):
            continue
        if catcher := next((guard for guard, spaces in swept if own.space in spaces), None):
            caught = e.Caught(seat, own.space, catcher.guard, play.state.catches + 1)
            cause = "walked_into" if own.space in catcher.path else "in_sight"
            play.emit(explained(play, caught, cause=cause, guard_space=catcher.space), PUBLIC)
            if own.has_item and play.rules.tells_causes:
                play.emit(e.WishLost(seat, own.wish.item), only(seat))
        elif novice.space is not None:
            play.emit(e.Vanished(seat, novice.space), PUBLIC)
