"""The board without its pieces: floors, furniture, walls, steps and numbered spaces."""

from collections.abc import Iterable, Iterator
from math import cos, dist, sin, tau

from api.games.nuns_on_the_run.drawing.svg import INK, PAPER, box, disc, lines, points, tag, text
from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.maps.format import Feature, Map, Segment

_WOOD = "#8a5a2e"
_GROUND = "#e4e6c9"


def _pattern(name: str, colour: str, *marks: str) -> str:
    base = tag("rect", width=1, height=1, fill=colour)
    return tag("pattern", base, *marks, id=name, width=1, height=1, patternUnits="userSpaceOnUse")


_FLOORS = tag(
    "defs",
    _pattern(
        "stone",
        "#ddd6c6",
        lines([(0, 0, 1, 0), (0, 0.5, 1, 0.5), (0.25, 0, 0.25, 0.5), (0.75, 0.5, 0.75, 1)], stroke="#cbc3b0"),
    ),
    _pattern(
        "tile",
        "#eee3cf",
        tag("polygon", points=points([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)]), fill="#e2cfba"),
    ),
    _pattern("wood", "#e3c99f", lines([(0, y / 4, 1, y / 4) for y in range(4)], stroke="#d4b687")),
    _pattern("grass", "#b7cf92", lines([(0.2, 0.3, 0.24, 0.18), (0.7, 0.8, 0.74, 0.68)], stroke="#93b26c")),
)


@per_board(1)
def space_radius(board: Board) -> float:
    """As large as the shortest step leaves room for."""
    at = {space.id: (space.x, space.y) for space in board.map.spaces}
    return min(0.42, 0.4 * min(dist(at[a], at[b]) for a, others in board.steps.items() for b in others))


@per_board(1)
def scenery(board: Board) -> str:
    map, at = board.map, board.spaces
    steps = [
        (at[a].x, at[a].y, at[b].x, at[b].y) for a, others in board.steps.items() for b in others if a < b
    ]
    return "".join(
        [
            _FLOORS,
            tag("rect", width=map.width, height=map.height, fill=_GROUND),
            *(
                tag("polygon", points=points((p.x, p.y) for p in room.outline), fill=f"url(#{room.floor})")
                for room in map.rooms
            ),
            tag("g", *_features(map), stroke=INK, stroke_width=0.02),
            lines(steps, stroke="#8d7f69", stroke_width=0.05, stroke_dasharray="5 4"),
            lines(_ends(map.doors), stroke="#b5651d", stroke_width=0.16),
            lines(_ends(map.walls), stroke="#4a4036", stroke_width=0.24, stroke_linecap="round"),
            tag(
                "g",
                *_labels(map),
                font_style="italic",
                fill=INK,
                stroke=PAPER,
                stroke_width=0.1,
                paint_order="stroke",
            ),
            tag("g", *_spaces(board), font_family="sans-serif", font_weight="bold"),
        ]
    )


def _ends(segments: Iterable[Segment]) -> Iterator[tuple[float, float, float, float]]:
    return ((s.x1, s.y1, s.x2, s.y2) for s in segments)


def _labels(map: Map) -> Iterator[str]:
    return (text(room.name, room.label.x, room.label.y, 0.38) for room in map.rooms if room.label)


def _spaces(board: Board) -> Iterator[str]:
    radius = space_radius(board)
    for space in board.map.spaces:
        colour = (
            "#cfe0f5"
            if space.id in board.cells
            else "#e6cdea"
            if space.id == board.map.guard_start
            else PAPER
        )
        yield disc(space.x, space.y, radius, fill=colour, stroke=INK, stroke_width=0.035)
        yield text(space.id, space.x, space.y, radius * (0.95 if space.id < 100 else 0.8), fill=INK)


def _features(map: Map) -> Iterator[str]:
    return (part for feature in map.features for part in _feature(feature))


def _feature(feature: Feature) -> Iterator[str]:
    x, y, width, height = feature.x, feature.y, feature.width, feature.height
    small = min(width, height)
    around = [(cos(tau * turn / 7), sin(tau * turn / 7)) for turn in range(7)]
    match feature.kind:
        case "tree":
            for dx, dy in around:
                yield disc(x + dx * small * 0.3, y + dy * small * 0.3, small * 0.21, fill="#5f8f4e")
            yield disc(x, y, small * 0.33, fill="#74a35d", stroke="none")
        case "flowers":
            yield box(x, y, width, height, rx=0.2, fill="#86ad68", stroke="#5f8f4e")
            for dx, dy in ((0, 0), *around):
                yield disc(
                    x + dx * width * 0.3, y + dy * height * 0.3, small * 0.07, fill="#e58fa6", stroke="none"
                )
        case "water":
            rim = {"stroke": "#9a917f", "fill": "#93c2dc"}
            yield tag("ellipse", cx=x, cy=y, rx=width / 2, ry=height / 2, stroke_width=0.1, **rim)
        case "pillar" | "barrel":
            colour = "#9a917f" if feature.kind == "pillar" else _WOOD
            yield disc(x, y, small / 2, fill=colour) + disc(x, y, small / 3, fill=colour)
        case "altar" | "grave":
            yield box(x, y, width, height, rx=0.05, fill=PAPER if feature.kind == "altar" else "#c2bdb0")
            arm = small * 0.25
            cross = [(x, y - arm * 1.4, x, y + arm * 1.4), (x - arm, y - arm / 2, x + arm, y - arm / 2)]
            yield lines(cross, stroke="#a67c00" if feature.kind == "altar" else INK, stroke_width=0.05)
        case "bed":
            yield box(x, y, width, height, rx=0.05, fill="#8f9fb8")
            yield box(x - (width - small) / 2, y - (height - small) / 2, small, small, rx=0.05, fill=PAPER)
        case "shelf":
            yield box(x, y, width, height, fill=_WOOD)
            dx, dy = (width - small * 0.7) / 2, (height - small * 0.7) / 2
            books = (x - dx, y, x + dx, y) if width > height else (x, y - dy, x, y + dy)
            yield lines([books], stroke="#d9b36a", stroke_width=small * 0.6, stroke_dasharray="4 2 2 2")
        case "table" | "bench":
            yield box(x, y, width, height, rx=0.04, fill="#a9794a")
