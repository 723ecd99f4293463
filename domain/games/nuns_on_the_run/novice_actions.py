"""What a novice may do now. Routes depend only on what is near her, so they are cached by that."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.commands import Blessing, Move, Options
from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.paths import path_choice
from domain.games.nuns_on_the_run.terms import ECHO_STEPS, STEPS, BlessingKind, Pace, Path
from domain.games.nuns_on_the_run.view import Me, View
from domain.kernel.actions import Action, offer

_FURTHEST = STEPS["run"] + 1
_PACES: tuple[Pace, ...] = ("walk", "run", "sneak", "stand")
_EFFECTS = {
    "silence": "Silence: no noise in this turn",
    "veil": "Veil: unseen and safe in this turn",
    "echo": "Echo: a false noise token in place of your roll",
}


class Route(Struct, frozen=True, omit_defaults=True):
    """A space that she can stop on, and the best path to it: through her goal if one is, and least seen."""

    space: int
    path: Path
    seen: Annotated[bool, Meta(description="The path steps into a guard's sight.")] = False


class MoveHelp(Struct, frozen=True):
    """Where a pace can take a novice, and at what risk. Any other legal path is accepted too."""

    routes: tuple[Route, ...]
    noise: Annotated[float, Meta(description="The chance of a noise token, from 0 to 1.")]
    watched: Annotated[tuple[int, ...], Meta(description="The spaces that the guards see now.")]


class Reach(Struct, frozen=True):
    routes: tuple[Route, ...]
    suggested: Route
    path_choice: dict[str, Any]


def reach_of(view: View, me: Me, seat: int, board: Board) -> tuple[Reach, ...]:
    caught = any(novice.seat == seat and novice.status == "caught" for novice in view.novices)
    veiled = me.blessing == "veil" and me.blessing_used_in == view.turn
    near = board.around(me.space, _FURTHEST)
    watched = near.intersection(() if caught or veiled else view.watched) - {me.cell}
    blocked = near.intersection([guard.space for guard in view.guards])
    return _reach(board, me.space, watched, blocked, me.goal.space, me.has_item)


def actions(view: View, me: Me, seat: int, options: Options) -> list[Action]:
    novice = next(novice for novice in view.novices if novice.seat == seat)
    if view.phase != "novices" or (novice.ready and me.plan is None) or not me.submissions_left:
        return []
    board, free = options.board, novice.status == "on_the_run"
    lasting = me.blessing if me.blessing_used_in == view.turn else None
    reach = reach_of(view, me, seat, board)
    held = me.blessing if free and me.blessing_used_in is None else None

    def move(pace: Pace, steps: int, blessing: Blessing | None = None) -> Action:
        there, kind = reach[steps], blessing.kind if blessing else None
        quiet = not free or "silence" in (lasting, kind)
        noise = 1.0 if kind == "echo" else 0.0 if quiet else (7 - view.numbers.noisy_from(pace)) / 6
        choices = {"path": there.path_choice} if steps else {}
        if held and held != "swiftness":
            choices["blessing"] = _blessing_choice(board, held, me.space if held == "echo" else 0, steps)
        return offer(
            _label(pace, kind),
            Move(pace, there.suggested.path, blessing),
            choices,
            help=MoveHelp(there.routes, round(noise, 3), view.watched),
        )

    paces = [pace for pace in _PACES if STEPS[pace] < len(reach)]
    offers = [move(pace, STEPS[pace]) for pace in paces]
    if held == "swiftness":
        offers += [
            move(pace, STEPS[pace] + 1, Blessing(held)) for pace in paces if 0 < STEPS[pace] < len(reach) - 1
        ]
    elif held:
        pace = paces[0]
        offers.append(move(pace, STEPS[pace], Blessing(held, me.space if held == "echo" else None)))
    return offers


def _label(pace: Pace, blessing: BlessingKind | None) -> str:
    label = "Stand still" if pace == "stand" else pace.capitalize()
    return f"{label} with {blessing.capitalize()}" if blessing else label


@per_board(4096)
def _reach(
    board: Board, start: int, watched: frozenset[int], blocked: frozenset[int], goal: int, wins: bool
) -> tuple[Reach, ...]:
    """By number of steps. It stops short if guards hem her in."""
    # For each space: whether the path misses her goal, how many of its steps are seen, and the path.
    best: dict[int, tuple[bool, int, Path]] = {start: (True, 0, ())}
    far = board.distances(goal)
    found = []
    for steps in range(_FURTHEST + 1):
        routes = {space: Route(space, path, seen > 0) for space, (_, seen, path) in sorted(best.items())}
        suggested = min(routes, key=lambda space: (space in watched, best[space][0], far[space]))
        shortest = min(len(route.path) for route in routes.values())
        found.append(Reach(tuple(routes.values()), routes[suggested], path_choice(shortest, steps)))
        onward: dict[int, tuple[bool, int, Path]] = {}
        for here, (misses, seen, path) in best.items():
            if wins and here == goal and path:
                onward[here] = min(best[here], onward.get(here, best[here]))
                continue
            for there in board.steps[here]:
                if there not in blocked:
                    longer = (misses and there != goal, seen + (there in watched), (*path, there))
                    onward[there] = min(longer, onward.get(there, longer))
        if not onward:
            break
        best = onward
    return tuple(found)


@per_board(1024)
def _blessing_choice(board: Board, kind: BlessingKind, start: int, steps: int) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": {"title": _EFFECTS[kind], "const": kind}}
    if kind == "echo":
        fields["space"] = {
            "title": f"Token, up to {ECHO_STEPS} steps from where you stop",
            "type": "integer",
            "enum": sorted(board.around(start, steps + ECHO_STEPS)),
        }
    return {"title": "Use your blessing", "type": "object", "required": list(fields), "properties": fields}
