"""Drawing in grid squares."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont


@lru_cache(maxsize=32)
def _font(pixels: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(pixels)


def printable(text: str) -> str:
    """Pillow's own font has little beyond ASCII. Accents are dropped, and other scripts give nothing."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    plain = plain.replace("’", "'")
    return plain if plain.isascii() else ""


class Canvas:
    def __init__(self, image: Image.Image, scale: int) -> None:
        self.image = image
        self.scale = scale
        self._draw = ImageDraw.Draw(image)

    def pixels(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def _bounds(self, x: float, y: float, width: float, height: float) -> list[float]:
        return [edge * self.scale for edge in (x - width / 2, y - height / 2, x + width / 2, y + height / 2)]

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, edge: str | None = None
    ) -> None:
        self._draw.rectangle(self._bounds(x, y, width, height), fill, edge, self.pixels(0.025))

    def oval(
        self, x: float, y: float, width: float, height: float, fill: str, edge: str | None = None
    ) -> None:
        self._draw.ellipse(self._bounds(x, y, width, height), fill, edge, self.pixels(0.025))

    def shape(self, points: Iterable[tuple[float, float]], fill: str | int) -> None:
        self._draw.polygon([(x * self.scale, y * self.scale) for x, y in points], fill)

    def line(self, x1: float, y1: float, x2: float, y2: float, width: float, fill: str) -> None:
        self._draw.line([end * self.scale for end in (x1, y1, x2, y2)], fill, self.pixels(width))

    def text(self, x: float, y: float, text: str, size: float, fill: str, halo: str | None = None) -> None:
        font = _font(self.pixels(size))
        margin = font.getlength(text) / 2 + self.pixels(0.1)
        self._draw.text(
            (max(margin, min(x * self.scale, self.image.width - margin)), y * self.scale),
            text,
            fill,
            font,
            anchor="mm",
            stroke_width=self.pixels(0.05) if halo else 0,
            stroke_fill=halo,
        )
