"""A user's picture is never stored or served as it came: only its pixels are, in a file of our own making."""

import hashlib
import warnings
from io import BytesIO
from math import ceil

from PIL import Image

MAX_GIVEN_BYTES = 32 * 1024 * 1024
MAX_GIVEN_PIXELS = 50_000_000
# A pixel takes 4 bytes to decode, but up to 16 in WebP or a progressive JPEG.
MAX_COSTLY_PIXELS = 12_000_000
# Each row costs memory too, and a strip of a very wide picture would be all of it.
MAX_GIVEN_SIDE = 16_384
MAX_STORED_SIDE = 2560
MAX_STORED_BYTES = 1024 * 1024
MEDIA_TYPE = "image/webp"

_SMALLER = "Export the map with fewer pixels to a square."
_STRIP = 16
_FORMATS = ("PNG", "WEBP", "JPEG")
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"RIFF", b"GIF8", b"BM", b"II*\0", b"MM\0*")


class BadPicture(Exception):
    """The message begins a sentence for the host."""

    def __init__(self, cause: str, remedy: str = "Export the map again to mend that.") -> None:
        super().__init__(cause)
        self.remedy = remedy


def picture_id(content: bytes) -> str:
    return f"pic_{hashlib.sha256(content).hexdigest()[:32]}"


def is_picture(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def _reduced(picture: Image.Image) -> Image.Image:
    """By a whole factor, and a strip at a time, since Pillow would first copy all of it."""
    factor = max(1, round(max(picture.size) / MAX_STORED_SIDE))
    width, height = picture.size
    smaller = Image.new("RGBA", (ceil(width / factor), ceil(height / factor)))
    for top in range(0, height, _STRIP * factor):
        strip = picture.crop((0, top, width, min(height, top + _STRIP * factor)))
        smaller.paste(strip.convert("RGBA").reduce(factor), (0, top // factor))
    return smaller


def _require_affordable(picture: Image.Image) -> None:
    pixels = picture.width * picture.height
    if pixels > MAX_GIVEN_PIXELS:
        raise _too_many_pixels()
    if max(picture.size) > MAX_GIVEN_SIDE:
        raise BadPicture(f"The picture has a side of more than {MAX_GIVEN_SIDE:,} pixels", _SMALLER)
    if pixels > MAX_COSTLY_PIXELS and (picture.format == "WEBP" or picture.info.get("progressive")):
        kind = "WebP" if picture.format == "WEBP" else "progressive JPEG"
        raise BadPicture(
            f"The picture is a {kind} of more than {MAX_COSTLY_PIXELS // 10**6} million pixels",
            "Export the map with a PNG picture, or with fewer pixels to a square.",
        )


def _too_many_pixels() -> BadPicture:
    return BadPicture(f"The picture has more than {MAX_GIVEN_PIXELS // 10**6} million pixels", _SMALLER)


def _decoded(data: bytes) -> Image.Image:
    if len(data) > MAX_GIVEN_BYTES:
        raise BadPicture(f"The picture is larger than {MAX_GIVEN_BYTES >> 20} MB", _SMALLER)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(data), formats=_FORMATS)  # This reads only the header.
            _require_affordable(picture)
            return _reduced(picture)
    except Image.DecompressionBombError as error:
        raise _too_many_pixels() from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise BadPicture("The picture is damaged or of an unknown kind") from error


def reencoded(data: bytes, across: float = 1, down: float = 1) -> bytes:
    """The given picture fills those shares of the result, from its top left corner."""
    picture, side = _decoded(data), MAX_STORED_SIDE
    while True:
        picture.thumbnail((max(1, int(side * across)), max(1, int(side * down))))
        # A new canvas, so that no metadata comes along.
        canvas = Image.new("RGBA", (round(picture.width / across), round(picture.height / down)))
        canvas.paste(picture)
        canvas.save(file := BytesIO(), "WEBP", quality=78, method=2)
        if file.tell() <= MAX_STORED_BYTES:
            return file.getvalue()
        side = max(canvas.size) * 3 // 4
