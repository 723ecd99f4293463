"""The file's shape. Lengths are in grid squares, and the picture's top left corner is at `map_origin`."""

import codecs
from typing import Annotated, Any

from msgspec import DecodeError, Meta, Raw, Struct, ValidationError, json

from api.http.field_errors import explained
from services.errors import Malformed, TooLarge

MAX_FILE = 64 * 1024 * 1024
# Apart from the picture, which is skipped and never held as objects.
MAX_GEOMETRY = 4 * 1024 * 1024

Coordinate = Annotated[float, Meta(ge=-100_000, le=100_000)]


class VttPoint(Struct, frozen=True):
    x: Coordinate
    y: Coordinate


class VttResolution(Struct, frozen=True):
    map_size: VttPoint
    map_origin: VttPoint = VttPoint(0, 0)


class VttPortal(Struct, frozen=True):
    """A door or, if not `closed`, a window or an open door."""

    bounds: list[VttPoint]
    closed: bool = True


class VttGeometry(Struct, frozen=True):
    """A Universal VTT file. Its picture, lights and other fields are ignored."""

    resolution: VttResolution
    line_of_sight: list[list[VttPoint]] | None = None
    objects_line_of_sight: list[list[VttPoint]] | None = None
    portals: list[VttPortal] | None = None


class VttFile(Struct, frozen=True, kw_only=True):
    """A Universal VTT file, with a PNG in `image`."""

    format: float
    resolution: dict[str, Any]
    line_of_sight: list[list[VttPoint]]
    objects_line_of_sight: list[list[VttPoint]]
    portals: list[dict[str, Any]]
    environment: dict[str, Any]
    lights: list[dict[str, Any]]
    image: bytes


class _Unread(Struct):
    resolution: Raw = Raw()
    line_of_sight: Raw = Raw()
    objects_line_of_sight: Raw = Raw()
    portals: Raw = Raw()


def too_large() -> TooLarge:
    return TooLarge("too-large", f"The file is over {MAX_FILE >> 20} MB. Export it with a smaller picture.")


def read_geometry(data: bytes) -> VttGeometry:
    if len(data) > MAX_FILE:
        raise too_large()
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        parts = json.decode(data, type=_Unread)
        if sum(len(getattr(parts, name)) for name in parts.__struct_fields__) > MAX_GEOMETRY:
            raise TooLarge("too-large", f"The walls and doors take more than {MAX_GEOMETRY >> 20} MB.")
        return json.decode(data, type=VttGeometry)
    except ValidationError as error:
        raise Malformed("invalid-body", f"This is not a Universal VTT file: {explained(error)}") from error
    except (DecodeError, UnicodeDecodeError) as error:
        cause = f"A Universal VTT file is JSON in UTF-8, and this is not: {explained(error)}"
        raise Malformed("malformed", cause) from error
    except RecursionError as error:
        raise Malformed("too-deep", "This is nested far more deeply than a Universal VTT file.") from error
