"""What the routes hand to the workshop. Maps travel as JSON, which is quicker to write than a pickle."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from msgspec import Struct, json

from api.games.nuns_on_the_run.drawing.picture import bare_picture, picture
from api.games.nuns_on_the_run.universal_vtt.exporting import export_map
from api.games.nuns_on_the_run.universal_vtt.importing import import_map
from domain.games.nuns_on_the_run.maps.board import board_of
from domain.games.nuns_on_the_run.maps.faults import Fault, faults
from domain.games.nuns_on_the_run.maps.format import Map
from domain.games.nuns_on_the_run.maps.reading import UnreadableMap, read_map
from domain.games.nuns_on_the_run.view import View
from services.errors import Malformed


class MapReport(Struct):
    """Whether a map can be played, and every reason why not."""

    playable: bool
    faults: list[Fault]


def given_map(body: bytes) -> Map:
    try:
        return read_map(body)
    except UnreadableMap as error:
        raise Malformed("unreadable-map", str(error)) from error


def checked(body: bytes) -> bytes:
    found = faults(given_map(body))
    return json.encode(MapReport(not found, found))


def drawn(map: bytes, view: View | None, names: Mapping[int, str]) -> bytes:
    board = board_of(json.decode(map, type=Map))
    return (bare_picture(board) if view is None else picture(board, view, names)).encode()


def imported(file: Path, name: str, spacing: int | None) -> bytes:
    return json.encode(import_map(file.read_bytes(), name, spacing))


@lru_cache(maxsize=4)
def exported(map: bytes, centred: bool) -> bytes:
    return export_map(json.decode(map, type=Map), centred)
