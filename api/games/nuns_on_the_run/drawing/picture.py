"""A board with its pieces. It is drawn from one viewer's view, so it can show nothing that the view hides."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import cos, sin, tau

from api.games.nuns_on_the_run.drawing.scenery import scenery, space_radius
from api.games.nuns_on_the_run.drawing.svg import INK, PAPER, box, disc, points, px, tag, text, words
from domain.games.nuns_on_the_run.maps.board import Board
from domain.games.nuns_on_the_run.maps.format import Wish
from domain.games.nuns_on_the_run.sheets import LogLine
from domain.games.nuns_on_the_run.view import View

SVG = "image/svg+xml"

_COLOURS = ("#0060a8", "#c2410c", "#00795a", "#a3327f", "#7a5c00", "#5b3fc4")
_LIGHT = "#f2b600"
_LEGEND_WIDTH = 24
_LEGEND_HEIGHT = 3.2


def bare_picture(board: Board) -> str:
    return _document(board, board.map.width, board.map.height)


def picture(board: Board, view: View, names: Mapping[int, str]) -> str:
    map = board.map
    # The legend scales with the board, so that it fits any map.
    scale = map.width / _LEGEND_WIDTH
    legend = tag("g", *_legend(view, names), transform=f"translate(0 {px(map.height)}) scale({scale:.4f})")
    pieces = tag("g", *_Pieces(board, view).drawn(), font_family="sans-serif", font_weight="bold")
    return _document(board, map.width, map.height + _LEGEND_HEIGHT * scale, pieces, legend)


def _document(board: Board, width: float, height: float, *layers: str) -> str:
    return tag(
        "svg",
        tag("title", words(board.map.name)),
        scenery(board),
        *layers,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {px(width)} {px(height)}",
        role="img",
        font_family="Georgia, serif",
        text_anchor="middle",
    )


def _colours(view: View) -> dict[int, str]:
    return {novice.seat: colour for novice, colour in zip(view.novices, _COLOURS, strict=False)}


def _badge(sign: object, x: float, y: float, radius: float, colour: str, *, solid: bool = True) -> str:
    fill, ink = (colour, PAPER) if solid else (PAPER, colour)
    ring = disc(x, y, radius, fill=fill, stroke=ink, stroke_width=radius / 6)
    return ring + text(sign, x, y, radius * 1.3, fill=ink)


class _Pieces:
    """Pieces stand around a space, never on it, so that its number stays legible."""

    def __init__(self, board: Board, view: View) -> None:
        self._board, self._view = board, view
        self._radius = space_radius(board)
        self._colours = _colours(view)
        self._crowd: Counter[int] = Counter()

    def drawn(self) -> Iterator[str]:
        view = self._view
        for number in view.watched:
            space = self._board.spaces[number]
            yield disc(
                space.x,
                space.y,
                self._radius * 1.2,
                fill="none",
                stroke=_LIGHT,
                stroke_width=self._radius / 3,
            )
        for guard in view.guards:
            yield self._beside(guard.space, guard.guard[0].upper(), INK, guard.guard.capitalize())
        if view.revealed is not None:
            for story in view.revealed:
                yield from self._sheet(story.seat, story.space, story.wish, story.log)
            return
        own = next((novice.seat for novice in view.novices if view.me and novice.cell == view.me.cell), None)
        if view.me and own:
            yield from self._sheet(own, view.me.space, view.me.wish, view.me.log)
        for novice in view.novices:
            if novice.space is not None and novice.seat != own:
                yield self._beside(
                    novice.space, novice.seat, self._colours[novice.seat], f"Seat {novice.seat}"
                )
        for token in view.tokens:
            sign = "!" if token.kind == "noise" else "?"
            about = f"Seat {token.seat}, {token.kind}"
            yield self._beside(token.space, sign, self._colours[token.seat], about, solid=False)

    def _sheet(self, seat: int, space: int, wish: Wish, log: Sequence[LogLine]) -> Iterator[str]:
        colour, spaces = self._colours[seat], self._board.spaces
        # Each trail has a lane of its own, clear of the numbers.
        lane = list(self._colours).index(seat)
        shift = self._radius * (1.05 + lane // 2 * 0.22) * (-1) ** lane
        for line in log:
            if line.path:
                trail = points((spaces[n].x + shift, spaces[n].y + shift) for n in (line.start, *line.path))
                yield tag(
                    "polyline",
                    points=trail,
                    fill="none",
                    stroke=colour,
                    stroke_width=self._radius / 6,
                    stroke_linecap="round",
                    stroke_linejoin="round",
                )
        yield self._beside(space, seat, colour, f"Seat {seat}")
        yield self._beside(wish.key, "K", colour, f"The key to {wish.name}", solid=False)
        yield self._beside(wish.item, "W", colour, f"The wish for {wish.name}", solid=False)

    def _beside(self, number: int, sign: object, colour: str, about: str, *, solid: bool = True) -> str:
        space, place = self._board.spaces[number], self._crowd[number]
        self._crowd[number] += 1
        angle, away = tau * (place / 6 - 1 / 8), self._radius * (1.65 + place // 6 * 0.6)
        x, y = space.x + away * cos(angle), space.y + away * sin(angle)
        badge = _badge(sign, x, y, self._radius * (0.85 if solid else 0.7), colour, solid=solid)
        return tag("g", tag("title", words(f"{about}: space {number}")), badge)


def _legend(view: View, names: Mapping[int, str]) -> Iterator[str]:
    yield box(_LEGEND_WIDTH / 2, _LEGEND_HEIGHT / 2, _LEGEND_WIDTH, _LEGEND_HEIGHT, fill=PAPER)
    stage = {"lobby": "not started", "over": "over"}.get(view.phase, f"the {view.phase} move")
    yield _caption(f"Turn {view.turn} of {view.last_turn}: {stage}. Catches: {view.catches}.", 0.4, 0.5)
    yield disc(0.65, 2.65, 0.2, fill="none", stroke=_LIGHT, stroke_width=0.1) + _caption(
        "watched", 1.05, 2.65
    )
    signs = {"A": "Abbess", "P": "Prioress", "!": "noise", "?": "vanished", "K": "key", "W": "wish"}
    for place, (sign, meaning) in enumerate(signs.items(), 1):
        x = 0.65 + place * 3
        yield _badge(sign, x, 2.65, 0.25, INK, solid=sign in "AP") + _caption(meaning, x + 0.4, 2.65)
    for place, (novice, colour) in enumerate(zip(view.novices, _COLOURS, strict=False)):
        x, y = 0.65 + place % 3 * 7.8, 1.2 + place // 3 * 0.65
        name = names[novice.seat] if len(names[novice.seat]) <= 20 else f"{names[novice.seat][:19]}…"
        caught = ", caught" if novice.status == "caught" else ""
        yield _badge(novice.seat, x, y, 0.25, colour) + _caption(
            f"{name}, cell {novice.cell}{caught}", x + 0.4, y
        )


def _caption(content: str, x: float, y: float) -> str:
    return text(content, x, y, 0.34, fill=INK, text_anchor="start")
