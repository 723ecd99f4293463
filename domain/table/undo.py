"""Who may take back which move, and whose agreement it takes.

Whatever is offered or refused here depends only on the steps that the seat saw.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from domain.kernel.actions import Action, offer
from domain.kernel.audience import PUBLIC, SPECTATORS, reaches
from domain.kernel.game import Viewer
from domain.kernel.numbers import counted
from domain.kernel.refusal import Forbidden, Refused
from domain.table import commands as c
from domain.table import events as e
from domain.table.decision import Decision
from domain.table.lifecycle import wrong_status
from domain.table.rewinding import goes_with, take_back
from domain.table.state import Table
from domain.table.trail import DEPTH, TEXT_KEPT, Request, Step, Stop, Told

_RUNNING = ("playing", "paused")

_WHY_NOT: dict[Stop, str] = {
    "fixed": f"No move is left to take back. The table keeps the last {DEPTH} at least, but none from before "
    "the start, a seat's coming or going, or a campaign's change to a character.",
    "shown": "A move cannot be taken back once dice have been drawn or something new has been shown.",
    "stands": "It was decided that the last move stands.",
}


class Target(Struct, frozen=True):
    """A move, and the steps since."""

    move: Step
    later: Sequence[Step]

    @property
    def back(self) -> int:
        return len(self.later) + 1


def last_move(table: Table, feed: int) -> Target | None:
    later: list[Step] = []
    for stretch in reversed(table.trail.stretches):
        for step in reversed(stretch.steps):
            if step.cause.isdigit() and reaches(step.audience, feed):
                return Target(step, later[::-1])
            later.append(step)
    return None


def _own_target(table: Table, viewer: Viewer) -> Target | Refused:
    seat, keeper = viewer.seat, table.game.keeper
    if keeper and viewer.role != keeper:
        return Forbidden("not-the-keeper", "Only the game master can take a move back. Ask her.")
    # To ask the others about a secret move would show that there was one.
    target = last_move(table, seat if keeper else SPECTATORS)
    if target is None:
        return Refused("nothing-to-undo", _WHY_NOT[table.trail.stop])
    if not keeper and target.move.mover != seat:
        name = table.roster.names[target.move.mover]
        return Refused("not-your-move", f"The last move was made by {name}, and only she can take it back.")
    return target if _is_harmless(table, seat, target) else Refused("nothing-to-undo", _WHY_NOT["shown"])


def _is_harmless(table: Table, seat: int, target: Target) -> bool:
    """A deal cannot be made again, and only a keeper takes back what she has learned from."""
    for step in (target.move, *target.later):
        for told in step.told if step.dealt or not table.game.keeper else ():
            if (step.dealt or told.reveals or told.rolls) and step.is_play and reaches(told.audience, seat):
                return False
    return True


def pending(table: Table) -> Request | None:
    """A request is void once its player has left her seat."""
    request = table.trail.request
    return request if request and table.roster.viewer(request.agreed[0]).seat == request.seat else None


def unanswered(table: Table, request: Request) -> set[str]:
    """Bots and absent players are not asked."""
    return table.roster.present.difference(request.agreed)


def _requested(table: Table) -> Target:
    target = last_move(table, SPECTATORS)
    assert target is not None, "A request lapses with its move."
    return target


def requested_move(table: Table) -> str:
    return _quoted(_headline(_requested(table).move, SPECTATORS))


def _headline(move: Step, seat: int) -> Told:
    """Its first public event or, of a secret move, the first that she saw."""
    first = move.told[0]
    return (
        first
        if first.audience == PUBLIC
        else move.seen_by(SPECTATORS if move.audience == PUBLIC else seat)[0]
    )


def _ask(table: Table, seat: int, headline: Told) -> str:
    number = headline.public_n if headline.audience == PUBLIC else f"secret-{headline.secret_n[seat - 1]}"
    return f"undo-{number}{table.trail.retake(seat)}"


def _require_fresh(ask: str | None, table: Table, seat: int, target: Target | Refused) -> None:
    if ask is not None and (
        isinstance(target, Refused) or ask != _ask(table, seat, _headline(target.move, seat))
    ):
        raise Refused("stale-ask", "That is no longer the move to take back. Look at the table again.")


def _seated(table: Table, player: str) -> Viewer:
    viewer = table.roster.viewer(player)
    if not viewer.seat:
        raise Forbidden("not-seated", "Only a seated player has a say in taking a move back.")
    if table.roster.status not in _RUNNING:
        raise wrong_status(table, "take a move back")
    return viewer


def _needs_agreement(table: Table, player: str) -> bool:
    return not table.game.keeper and len(present := table.roster.present) > (player in present)


def undo(decision: Decision, player: str, command: c.Undo) -> None:
    table = decision.table
    viewer, request = _seated(table, player), pending(table)
    target = _requested(table) if request else _own_target(table, viewer)
    if not isinstance(target, Forbidden):
        _require_fresh(command.ask, table, viewer.seat, target)
    if isinstance(target, Refused):
        raise target
    if request and player in request.agreed:
        raise Refused("already-voted", "You have already asked for that; the others must agree.")
    if request:
        decision.emit(e.UndoAgreed(viewer.seat, player), PUBLIC)
        carry_if_agreed(decision)
    elif _needs_agreement(table, player):
        decision.emit(e.UndoAsked(viewer.seat, player), PUBLIC)
    else:
        take_back(decision, viewer.seat, target.back)


def carry_if_agreed(decision: Decision) -> None:
    """Also called when seats change, since the last one to be asked may have gone."""
    table = decision.table
    if (request := pending(table)) and not unanswered(table, request):
        take_back(decision, request.seat, _requested(table).back)


def let_stand(decision: Decision, player: str, command: c.LetStand) -> None:
    table = decision.table
    seat, request = _seated(table, player).seat, pending(table)
    if request is None:
        raise Refused("no-vote", "Nobody is asking to take a move back.")
    _require_fresh(command.ask, table, seat, _requested(table))
    decision.emit(e.MoveStands(seat, request.seat), PUBLIC)


def offers(table: Table, player: str) -> Sequence[Action]:
    roster, keeper = table.roster, table.game.keeper
    viewer = roster.viewer(player)
    seat = viewer.seat
    if not seat or (keeper and viewer.role != keeper) or (roster.doubted and roster.is_absent(player)):
        return ()
    if table.trail.request and (request := pending(table)):
        ask = _ask(table, seat, _headline(_requested(table).move, seat))
        agreement = offer(f"Agree to take back {requested_move(table)}", c.Undo(ask=ask))
        return [agreement] * (player not in request.agreed) + [
            offer("Let the move stand", c.LetStand(ask=ask))
        ]
    target = _own_target(table, viewer)
    if isinstance(target, Refused):
        return ()
    verb = "Ask to take back" if _needs_agreement(table, player) else "Take back"
    headline = _headline(target.move, seat)
    command = c.Undo(ask=_ask(table, seat, headline))
    return (offer(f"{verb} {_quoted(headline)}", command, warning=_warning(table, seat, target)),)


def _quoted(told: Told) -> str:
    return f"“{told.text}{'…' * (len(told.text) == TEXT_KEPT)}”".replace("\n", " ")


def _warning(table: Table, seat: int, target: Target) -> str:
    lines, rolls, reveals = 0, 0, False
    for step in (target.move, *target.later):
        if step is target.move or (step.is_play and goes_with(table, target.move, step)):
            for told in step.seen_by(seat):
                lines, rolls, reveals = lines + 1, rolls + len(told.rolls), reveals or told.reveals
    return _cost_in_words(lines, rolls, reveals)


@lru_cache(maxsize=256)
def _cost_in_words(lines: int, rolls: int, reveals: bool) -> str:
    words = f"This strikes {counted(lines, 'line')} from the story."
    if rolls:
        words += f" The record keeps {counted(rolls, 'roll')} as struck, and any new roll takes new dice."
    return words + " What it showed has been seen." * reveals
