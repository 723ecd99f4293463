"""Plain warnings about a map that can be played, but may not be fun."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from api.games.nuns_on_the_run.furnishing.floor import INDOORS, pitch
from api.games.nuns_on_the_run.furnishing.trials import MapBalance
from domain.games.nuns_on_the_run.maps.board import board_of
from domain.games.nuns_on_the_run.maps.format import Map
from domain.games.nuns_on_the_run.maps.geometry import exact, within

# The abbey has 101 spaces, of which walls hide most near neighbours, and many ways round.
_SMALL_SPACES = 66
_OPEN_SHARE = 0.85
_NARROW_LOOPS_PER_SPACE = 0.06
_NEAR_STEPS = 4


def about_shape(map: Map, sheltered: Mapping[int, float]) -> Iterator[str]:
    board, count = board_of(map), len(map.spaces)
    if count < _SMALL_SPACES:
        yield (
            f"This map is small: its {count} spaces leave a novice few places to hide. "
            "About a hundred make a better game."
        )
    reach = exact(_NEAR_STEPS * pitch(map))
    near = [(a, b) for a, b in combinations(board.spots.values(), 2) if within(a, b, reach)]
    if sum(board.barriers.hit(a, b) is None for a, b in near) > _OPEN_SHARE * len(near):
        yield (
            "This map is very open: few walls stop sight, so the novices can only keep their distance. "
            "More rooms and corners make a better game."
        )
    loops = sum(len(space.steps) for space in map.spaces) // 2 - count + 1
    if loops < _NARROW_LOOPS_PER_SPACE * count:
        yield (
            "This map is narrow: there is seldom a way round a guard. "
            "More doors and passages that form loops make a better game."
        )
    if any(sheltered[cell] < INDOORS for cell in map.cells):
        yield "Some cells lie in the open, away from any closed room."


def about_balance(balance: MapBalance) -> Iterator[str]:
    if not 0.35 <= balance.guard_wins <= 0.65:
        side = "guards" if balance.guard_wins > 0.5 else "novices"
        yield f"This map favours the {side}: the guards won {balance.guard_wins:.0%} of the bots' games."
    # With more novices, each wish has less to win.
    for wish in balance.wishes:
        if wish.wins <= 0.05 * min(1, 4 / balance.novices):
            yield f"The wish for {wish.name} is nearly hopeless: it won {wish.wins:.0%} of its games."
