"""Writing SVG. Lengths are given in grid squares, and all text is escaped here."""

import re
from collections.abc import Iterable
from html import escape
from typing import Final

PIXELS: Final = 40
INK: Final = "#33291f"
PAPER: Final = "#fbf6e9"

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def px(squares: float) -> str:
    return f"{round(squares * PIXELS, 1):g}"


def tag(name: str, *children: str, **attributes: str | float) -> str:
    """A number is a length, and an underscore in an attribute's name is a hyphen."""
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value) if isinstance(value, str) else px(value)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def words(content: object) -> str:
    return escape(_NOT_IN_XML.sub("", str(content)))


def text(content: object, x: float, y: float, size: float, **attributes: str | float) -> str:
    """Centred on `y`."""
    return tag("text", words(content), x=x, y=y + 0.35 * size, font_size=size, **attributes)


def points(corners: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{px(x)},{px(y)}" for x, y in corners)


def lines(ends: Iterable[tuple[float, float, float, float]], **attributes: str | float) -> str:
    drawn = "".join(f"M{px(x1)} {px(y1)}L{px(x2)} {px(y2)}" for x1, y1, x2, y2 in ends)
    return tag("path", d=drawn, fill="none", **attributes)


def box(x: float, y: float, width: float, height: float, **attributes: str | float) -> str:
    """Centred on `x` and `y`."""
    return tag("rect", x=x - width / 2, y=y - height / 2, width=width, height=height, **attributes)


def disc(x: float, y: float, radius: float, **attributes: str | float) -> str:
    return tag("circle", cx=x, cy=y, r=radius, **attributes)
