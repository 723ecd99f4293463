"""What a novice may do now. Routes depend only on what is near her, so they are cached by that."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import astuple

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
    """Her routes of one length, and the stops of those that pass her goal."""

    routes: tuple[Route, ...]
    through_goal: frozenset[int]
    path_choice: dict[str, Any]


class _Situation(Struct, frozen=True):
    """All that her routes depend on. `wins` says that her goal ends the game."""

    start: int
    watched: frozenset[int]
    blocked: frozenset[int]
    goal: int | None
    wins: bool


def _situation(view: View, me: Me, seat: int, board: Board) -> _Situation:
    caught = any(novice.seat == seat and novice.status == "caught" for novice in view.novices)
    veiled = me.blessing == "veil" and me.blessing_used_in == view.turn
    near = board.around(me.space, _FURTHEST)
    watched = near.intersection(() if caught or veiled else view.watched) - {me.cell}
    blocked = near.intersection([guard.space for guard in view.guards])
    goal = me.goal.space if me.goal.space in near else None
    return _Situation(me.space, watched, blocked, goal, me.has_item and goal is not None)


def reach_of(view: View, me: Me, seat: int, board: Board) -> tuple[Reach, ...]:
    return _reach(board, _situation(view, me, seat, board))


@per_board(4096)
def _suggesting(board: Board, situation: _Situation, goal: int) -> list[tuple[Reach, Path]]:
    """Each reach with its best path: to a stop out of sight, through her goal or else near it."""
    far = board.distances(goal)

    def best(reach: Reach) -> Route:
        return min(
            reach.routes,
            key=lambda r: (r.space in situation.watched, r.space not in reach.through_goal, far[r.space]),
        )

    return [(reach, best(reach).path) for reach in _reach(board, situation)]


def actions(view: View, me: Me, seat: int, options: Options) -> list[Action]:
    novice = next(novice for novice in view.novices if novice.seat == seat)
    if view.phase != "novices" or (novice.ready and me.plan is None) or not me.submissions_left:
        return []
    board, free = options.board, novice.status == "on_the_run"
    lasting = me.blessing if me.blessing_used_in == view.turn else None
    reach = _suggesting(board, _situation(view, me, seat, board), me.goal.space)
    held = me.blessing if free and me.blessing_used_in is None else None

    def move(pace: Pace, steps: int, blessing: Blessing | None = None) -> Action:
        (there, suggested), kind = reach[steps], blessing.kind if blessing else None
        quiet = not free or "silence" in (lasting, kind)
        noise = 1.0 if kind == "echo" else 0.0 if quiet else (7 - view.numbers.noisy_from(pace)) / 6
        choices = {"path": there.path_choice} if steps else {}
        if held and held != "swiftness":
            choices["blessing"] = _blessing_choice(board, held, me.space if held == "echo" else 0, steps)
        return offer(
            _label(pace, kind),
            Move(pace, suggested, blessing),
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
def _reach(board: Board, situation: _Situation) -> tuple[Reach, ...]:
    """By number of steps. It stops short if guards hem her in."""
    start, watched, blocked, goal, wins = astuple(situation)
    # For each space: whether the path misses her goal, how many of its steps are seen, and the path.
    best: dict[int, tuple[bool, int, Path]] = {start: (True, 0, ())}
    found = []
    for steps in range(_FURTHEST + 1):
        routes = tuple([Route(space, path, seen > 0) for space, (_, seen, path) in sorted(best.items())])
        through_goal = frozenset([space for space, (misses, _, _) in best.items() if not misses])
        shortest = min([len(route.path) for route in routes])
        found.append(Reach(routes, through_goal, path_choice(shortest, steps)))
        if steps == _FURTHEST:
            break
        onward: dict[int, tuple[bool, int, Path]] = {}
        for here, (misses, seen, path) in best.items():
            if wins and here == goal and path:
                onward[here] = min(best[here], onward.get(here, best[here]))
                continue
            for there in board.steps[here]:
                if there not in blocked:
                    longer = (misses and there != goal, seen + (there in watched), (*path, there))
                    if there not in onward or longer < onward[there]:
                        onward[there] = longer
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
