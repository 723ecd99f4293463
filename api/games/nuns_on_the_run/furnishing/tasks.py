"""What bots can do for a map: furnish it, tune it, or only test its balance."""

from collections.abc import Mapping
from random import Random
from typing import Annotated

from msgspec import Meta, Struct, json
from msgspec.structs import replace

from api.games.nuns_on_the_run.furnishing import advice, cells, floor
from api.games.nuns_on_the_run.furnishing.patrols import patrol_deck
from api.games.nuns_on_the_run.furnishing.trials import MapBalance, Report, Trials, balance_of
from api.games.nuns_on_the_run.furnishing.tuning import FIRST_TRIP, MOST_GAMES, Tuner
from api.games.nuns_on_the_run.furnishing.wishes import Errands, named
from domain.games.nuns_on_the_run.bots.simulation import Tally
from domain.games.nuns_on_the_run.maps.faults import faults
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map
from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
from domain.games.nuns_on_the_run.terms import MOST_NOVICES
from domain.kernel.numbers import counted
from domain.kernel.refusal import Refused

TEST_GAMES = 400


class TestedMap(Struct, frozen=True):
    """A playable map, and what bots found on it."""

    map: Map
    balance: MapBalance
    warnings: Annotated[list[str], Meta(description="Why it may not be fun, in words fit to show a host.")]


def _cannot(why: str) -> Refused:
    return Refused("cannot-furnish", f"This map cannot be furnished: {why}")


def _tested(map: Map, balance: MapBalance, sheltered: Mapping[int, float]) -> TestedMap:
    return TestedMap(map, balance, [*advice.about_shape(map, sheltered), *advice.about_balance(balance)])


def laid_out(map: Map, spacing: int | None, chance: Random) -> Map:
    """Playable, but not yet tuned. A map that has spaces keeps them, with their numbers."""
    fresh = not map.spaces
    map = floor.with_spaces(map, spacing) if fresh else floor.joined_up(map)
    if len(map.spaces) < floor.FEWEST_SPACES:
        raise _cannot(
            f"the largest area that one can walk through has room for {counted(len(map.spaces), 'space')}, "
            f"and a game needs {floor.FEWEST_SPACES}. Use a larger map, or put doors between its rooms."
        )
    chosen = cells.choose_cells(map, floor.shelter(map))
    if chosen is None:
        raise _cannot(
            f"it is too narrow to hold {MOST_NOVICES} cells and still let the guards by. "
            "Widen a passage, or add some side rooms."
        )
    map = replace(map, cells=tuple(sorted(chosen)))
    map = cells.with_cells_named(cells.numbered_from_cells(map) if fresh else map)
    sheltered = floor.shelter(map)
    map = replace(map, guard_start=cells.choose_guard_start(map, sheltered))
    wishes = named(Errands(map, sheltered, chance).choose(MOST_NOVICES, FIRST_TRIP))
    map = replace(map, sight_range=1, wishes=wishes, patrols=patrol_deck(map))
    if found := faults(map):
        raise _cannot(found[0].detail)
    try:
        return read_map(json.encode(map))
    except UnreadableMap as error:
        raise _cannot(
            f"it would not fit in a map file of {MAX_MAP_BYTES >> 10} KiB. Export a smaller part."
        ) from error


def furnish(
    map: Map, report: Report, seed: int = 0, games: int | None = None, spacing: int | None = None
) -> TestedMap:
    chance = Random(seed)
    trials = Trials(games or MOST_GAMES, chance, report)
    report("Laying out the spaces, cells and patrols", 0)
    map = laid_out(map, spacing, chance)
    sheltered = floor.shelter(map)
    tuner = Tuner(map, Errands(map, sheltered, chance), trials, new_wishes=True)
    return _tested(*tuner.tuned(), sheltered)


def tune(map: Map, report: Report, seed: int = 0, games: int | None = None) -> TestedMap:
    """For a playable map. Changes the sight range and `run_carry`, and may move keys and items a little."""
    chance, sheltered = Random(seed), floor.shelter(map)
    trials = Trials(games or MOST_GAMES, chance, report)
    return _tested(*Tuner(map, Errands(map, sheltered, chance), trials, new_wishes=False).tuned(), sheltered)


def try_out(map: Map, report: Report, seed: int, games: int | None, novices: int) -> TestedMap:
    """For a playable map, which it leaves as it is."""
    games = games or TEST_GAMES
    tally = Trials(games, Random(seed), report).play(map, novices, games, "Playing bot games", Tally())
    return _tested(map, balance_of(map, novices, tally), floor.shelter(map))
