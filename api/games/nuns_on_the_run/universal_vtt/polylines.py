"""Joining walls that touch into as few lines as can be."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from api.games.nuns_on_the_run.universal_vtt.file import VttPoint

# None is a place off the map, joined to every point at which some line has to end.
_Corner = VttPoint | None


def polylines(walls: Sequence[tuple[VttPoint, VttPoint]]) -> list[list[VttPoint]]:
    """Each wall lies in one line, and no two lines end at one point, where Foundry's importer adds a wall."""
    ways: dict[_Corner, list[tuple[_Corner, int]]] = defaultdict(list, {None: []})

    def join(one: _Corner, other: _Corner, number: int) -> None:
        ways[one].append((other, number))
        ways[other].append((one, number))

    for number, (one, other) in enumerate(walls):
        join(one, other, number)
    for number, loose in enumerate([corner for corner in ways if len(ways[corner]) % 2], len(walls)):
        join(None, loose, number)

    # Every corner has an even number of ways, so Hierholzer's algorithm walks each once, in round trips.
    walked: set[int] = set()
    lines = []
    for start in ways:
        trip, trail = [], [start]
        while trail:
            if not ways[trail[-1]]:
                trip.append(trail.pop())
                continue
            corner, number = ways[trail[-1]].pop()
            if number not in walked:
                walked.add(number)
                trail.append(corner)
        for _, run in groupby(trip, lambda corner: corner is None):
            if len(line := [corner for corner in run if corner is not None]) > 1:
                lines.append(line)
    return lines
