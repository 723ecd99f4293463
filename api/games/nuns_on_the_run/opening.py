"""Whatever file a host brings as a map: a map maker's export, one of our own, or a mistake."""

import codecs
import math
from binascii import a2b_base64
from contextlib import suppress

from msgspec import DecodeError, Raw, Struct, json

from api.games.nuns_on_the_run.universal_vtt.file import MAX_FILE, too_large
from api.games.nuns_on_the_run.universal_vtt.importing import read_plan
from domain.games.nuns_on_the_run.maps.format import MAX_MAP_BYTES, Map
from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
from domain.kernel.refusal import Refused
from services.errors import Malformed
from services.maps.reencoding import BadPicture, is_picture, reencoded

_EXPORT = "In your map maker, export the map as Universal VTT (.dd2vtt, .uvtt or .df2vtt), and use that file."


class Opened(Struct, frozen=True):
    """From a map maker's file, `map` has only walls and doors, and `size` is its picture's, in squares."""

    map: Map
    warnings: list[str] = []
    size: tuple[float, float] | None = None


class _Picture(Struct):
    image: Raw = Raw()


def given_map(body: bytes) -> Map:
    try:
        return read_map(body)
    except UnreadableMap as error:
        raise Malformed("unreadable-map", str(error)) from error


def require_a_map(data: bytes) -> None:
    """Names the commonest mistakes."""
    if len(data) > MAX_FILE:
        raise too_large()
    if not data.removeprefix(codecs.BOM_UTF8).strip():
        raise Malformed("empty-file", f"This file is empty. {_EXPORT}")
    if is_picture(data):
        raise Malformed("only-a-picture", f"This file is only a picture, with no walls or doors. {_EXPORT}")


def open_map(data: bytes, name: str) -> Opened:
    require_a_map(data)
    if b'"resolution"' in data and b'"guard_start"' not in data:
        return _from_map_maker(data, name)
    # An editor may have saved it as UTF-16, which has a NUL beside each of these letters.
    start = data[:MAX_MAP_BYTES].replace(b"\0", b"")
    if b'"resolution"' in start:
        raise Malformed(
            "malformed", "This file was saved again as UTF-16. Save it as UTF-8, or export it again."
        )
    if not any(field in start for field in (b'"spaces"', b'"guard_start"', b"vespers-map")):
        raise Malformed("not-a-map", f"Vespers cannot read this kind of file. {_EXPORT}")
    return Opened(given_map(data))


def _from_map_maker(data: bytes, name: str) -> Opened:
    try:
        plan = read_plan(data)
    except Malformed as error:
        advice = "This file is damaged or was cut short. Export it again."
        raise Malformed(error.code, f"{advice} ({error.detail})") from error
    if plan.excess:
        raise Refused("too-many-walls", f"{plan.excess} Export a smaller part of the map.")
    bare = Map(
        name=name,
        width=math.ceil(plan.size.x),
        height=math.ceil(plan.size.y),
        sight_range=0,
        guard_start=1,
        cells=(),
        spaces=(),
        walls=tuple(plan.walls),
        doors=tuple(plan.doors),
        wishes=(),
        patrols=(),
    )
    return Opened(bare, plan.warnings, (plan.size.x, plan.size.y))


def picture_of(data: bytes, opened: Opened) -> bytes | None:
    """Re-encoded, and covering the map's whole squares. Raises `BadPicture`."""
    if opened.size is None:
        return None
    text = json.decode(data.removeprefix(codecs.BOM_UTF8), type=_Picture).image
    if len(text) <= len(b"null"):
        return None
    with suppress(DecodeError, ValueError):
        # Some map makers write a data URL.
        given = a2b_base64(json.decode(text, type=str).rpartition(",")[2])
        return reencoded(given, opened.size[0] / opened.map.width, opened.size[1] / opened.map.height)
    raise BadPicture("The picture in this file is damaged")
