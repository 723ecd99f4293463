"""What the routes hand to the workshop. Maps travel as JSON, which is quicker to write than a pickle."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, json
from msgspec.structs import replace

from api.games.nuns_on_the_run.drawing.picture import bare_picture, picture
from api.games.nuns_on_the_run.jobs.map_bots import Order, Task
from api.games.nuns_on_the_run.opening import given_map, open_map, picture_of
from api.games.nuns_on_the_run.universal_vtt.exporting import export_map
from api.games.nuns_on_the_run.universal_vtt.importing import import_map
from domain.games.nuns_on_the_run.maps.board import board_of
from domain.games.nuns_on_the_run.maps.faults import Fault, faults
from domain.games.nuns_on_the_run.maps.format import Map
from domain.games.nuns_on_the_run.view import View
from domain.kernel.numbers import counted
from domain.kernel.refusal import Refused
from services.maps.reencoding import BadPicture, picture_id


class MapReport(Struct):
    """Whether a map can be played, and every reason why not."""

    playable: bool
    faults: list[Fault]


class OpenedMap(Struct):
    """What a file held."""

    map: Annotated[Map, Meta(description="If it has no `spaces`, it is yet to be furnished.")]
    warnings: Annotated[list[str], Meta(description="What was dropped or changed.")]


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


def opened(file: Path, name: str) -> tuple[bytes, bytes | None]:
    """The reply, and the picture that it names. A bad picture costs the host only the picture."""
    data = file.read_bytes()
    found = open_map(data, name)
    map, warnings, content = found.map, found.warnings, None
    try:
        content = picture_of(data, found)
    except BadPicture as error:
        warnings = [f"{error}, so the board is drawn without it. {error.remedy}", *warnings]
    if content:
        map = replace(map, picture=picture_id(content))
    return json.encode(OpenedMap(map, warnings)), content


def ordered(body: bytes, task: Task, novices: int, spacing: int | None, games: int | None) -> bytes:
    map = given_map(body)
    if task != "furnish" and (found := faults(map)):
        raise Refused(
            "bad-map", f"The map has {counted(len(found), 'fault')} to mend first. {found[0].detail}"
        )
    return json.encode(Order(task, map, novices, spacing, games))


def for_saving(body: bytes) -> tuple[str, bool, str | None, bytes]:
    """Its name, whether it is playable, its picture and its JSON."""
    map = given_map(body)
    return map.name, not faults(map), map.picture or None, json.encode(map)
