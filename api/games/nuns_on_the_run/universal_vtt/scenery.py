"""Floors and furniture."""

from collections.abc import Callable
from itertools import product
from random import Random

from PIL import Image

from api.games.nuns_on_the_run.universal_vtt.canvas import Canvas
from domain.games.nuns_on_the_run.maps.format import Feature, Floor

# A floor's pattern repeats after this many squares.
PATTERN = 4
# In squares. It bounds the time that painting a map can take.
LARGEST_FEATURE = 12

_WOOD, _DARK_WOOD, _STONE, _DARK_STONE = "#94683c", "#4e331c", "#b9b5aa", "#66625a"


def _near(colour: tuple[int, int, int], chance: Random, spread: int) -> str:
    shift = chance.randint(-spread, spread)
    return "#{:02x}{:02x}{:02x}".format(*(part + shift for part in colour))


def _courses(canvas: Canvas, length: float, rows: int, colour: tuple[int, int, int]) -> None:
    """Staggered slabs or planks, `rows` to a square."""
    chance = Random(rows)
    for row, column in product(range(PATTERN * rows), range(round(PATTERN / length))):
        x, shade = (column + row % 2 / 2) * length, _near(colour, chance, 7)
        for wrapped in (x, x + PATTERN):
            canvas.box(wrapped, (row + 0.5) / rows, length - 0.03, 1 / rows - 0.03, shade)


def _tiles(canvas: Canvas) -> None:
    chance = Random(0)
    for row, column in product(range(PATTERN * 2), repeat=2):
        colour = (226, 213, 188) if (row + column) % 2 else (208, 180, 152)
        canvas.box((column + 0.5) / 2, (row + 0.5) / 2, 0.48, 0.48, _near(colour, chance, 5))


def _tufts(canvas: Canvas, colour: tuple[int, int, int]) -> None:
    chance = Random(0)
    for _ in range(900):
        x, y = chance.uniform(0, PATTERN), chance.uniform(0, PATTERN)
        canvas.line(x, y, x + chance.uniform(-0.05, 0.05), y - 0.09, 0.02, _near(colour, chance, 16))


_FLOORS: dict[Floor | None, tuple[str, Callable[[Canvas], None]]] = {
    "stone": ("#a7a091", lambda canvas: _courses(canvas, 1, 2, (196, 190, 175))),
    "wood": ("#94734b", lambda canvas: _courses(canvas, 2, 4, (190, 154, 108))),
    "tile": ("#b9a68c", _tiles),
    "grass": ("#86a463", lambda canvas: _tufts(canvas, (130, 160, 94))),
    None: ("#3d5140", lambda canvas: _tufts(canvas, (60, 82, 62))),
}


def lay_floor(canvas: Canvas, floor: Floor | None, where: Image.Image | None = None) -> None:
    """None is the ground outside. `where` is a mask of the canvas's size."""
    base, decorate = _FLOORS[floor]
    side = PATTERN * canvas.scale
    pattern = Canvas(Image.new("RGB", (side, side), base), canvas.scale)
    decorate(pattern)
    for x, y in product(range(0, canvas.image.width, side), range(0, canvas.image.height, side)):
        canvas.image.paste(pattern.image, (x, y), where and where.crop((x, y, x + side, y + side)))


def furnish(canvas: Canvas, feature: Feature) -> None:
    x, y = feature.x, feature.y
    width, height = min(feature.width, LARGEST_FEATURE), min(feature.height, LARGEST_FEATURE)
    chance, thin = Random(f"{x} {y}"), min(width, height)

    def part(along: float, length: float, breadth: float, fill: str) -> None:
        """All are shares of the feature, and `along` runs from its middle down its longer side."""
        if width >= height:
            canvas.box(x + along * width, y, length * width, breadth * height, fill)
        else:
            canvas.box(x, y + along * height, breadth * width, length * height, fill)

    def scatter(count: int, spread: float, size: float, colours: tuple[str, ...]) -> None:
        for _ in range(count):
            dx, dy = chance.uniform(-spread, spread), chance.uniform(-spread, spread)
            canvas.oval(x + dx * width, y + dy * height, size, size, chance.choice(colours))

    match feature.kind:
        case "bench" | "table":
            canvas.box(x, y, width, height, _WOOD, _DARK_WOOD)
            part(0, 0.86, 0.03, "#7d5630")
        case "shelf":
            canvas.box(x, y, width, height, _DARK_WOOD)
            for book in range(-6, 7):
                part(book / 14, 0.055, 0.7, chance.choice(("#9b3b32", "#3f6180", "#55763f", "#c2a04d")))
        case "bed":
            canvas.box(x, y, width, height, "#efe8d6", _DARK_WOOD)
            part(0.13, 0.68, 0.84, "#6d7f9c")
        case "altar":
            canvas.box(x, y, width, height, "#f4efe2", _DARK_STONE)
            part(0, 0.6, 0.12, "#c19a2e")
            part(-0.1, 0.07, 0.6, "#c19a2e")
        case "grave":
            canvas.box(x, y, width, height, _STONE, _DARK_STONE)
            part(0, 0.6, 0.1, _DARK_STONE)
            part(-0.12, 0.07, 0.5, _DARK_STONE)
        case "barrel":
            canvas.oval(x, y, width, height, _WOOD, _DARK_WOOD)
            canvas.oval(x, y, width * 0.68, height * 0.68, "#ab7f4e", _DARK_WOOD)
        case "pillar":
            canvas.oval(x, y, width, height, "#8d887d", _DARK_STONE)
            canvas.oval(x, y, width * 0.68, height * 0.68, _STONE)
        case "water":
            canvas.oval(x, y, width, height, _STONE, _DARK_STONE)
            canvas.oval(x, y, width - thin * 0.2, height - thin * 0.2, "#6aa1bd", "#487a94")
        case "flowers":
            canvas.box(x, y, width, height, "#6a5238", "#57422c")
            scatter(26, 0.42, min(thin, 0.5) * 0.3, ("#4f7d3c", "#4f7d3c", "#e9d36b", "#d9798b", "#f1ece0"))
        case "tree":
            canvas.oval(x, y, width, height, "#3c6534", "#2b4a27")
            scatter(14, 0.22, min(thin, 2) * 0.34, ("#4a783d", "#568746", "#63954f"))
