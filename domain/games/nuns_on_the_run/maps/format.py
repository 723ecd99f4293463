"""A map as data. Coordinates are grid squares from the top left corner, and count to a thousandth."""

from functools import cache
from importlib.resources import files
from typing import Annotated, Final, Literal, TypeAlias

from msgspec import UNSET, Meta, UnsetType, json

from domain.games.nuns_on_the_run.numbers import MapNumbers
from domain.kernel.messages import Input, Name, matching

MAX_MAP_BYTES: Final = 256 * 1024
MAX_SPACES: Final = 300
MAX_WALLS: Final = 1500
MAX_DOORS: Final = 200
MAX_SIDE: Final = 200
MAX_SIGHT: Final = 20

SpaceId = Annotated[int, Meta(ge=1, le=999)]
CardId = Annotated[int, Meta(ge=1, le=999)]
Coordinate = Annotated[float, Meta(ge=0, le=MAX_SIDE)]
PictureId = Annotated[str, matching("pic_[0-9a-f]{32}", "that names a picture stored on this server")]

Floor: TypeAlias = Literal["stone", "tile", "wood", "grass"]
FeatureKind: TypeAlias = Literal[
    "altar", "barrel", "bed", "bench", "flowers", "grave", "pillar", "shelf", "table", "tree", "water"
]


class Part(Input, frozen=True, omit_defaults=False):
    """Defaults are written out, so that a stored map never depends on them."""


class Space(Part, frozen=True):
    """A place to stand."""

    id: SpaceId
    x: Coordinate
    y: Coordinate
    room: Name
    steps: Annotated[
        tuple[SpaceId, ...], Meta(max_length=8, description="The spaces one step away. Each lists this one.")
    ]


class Segment(Part, frozen=True):
    """A wall, which stops steps and sight, or a door, which stops only sight."""

    x1: Coordinate
    y1: Coordinate
    x2: Coordinate
    y2: Coordinate


class Wish(Part, frozen=True):
    """A wish card: the space of its key, and the space of the thing wished for."""

    name: Name
    key: SpaceId
    item: SpaceId


class Patrol(Part, frozen=True):
    """A patrol card. Unlike a move's, its `path` begins with the space that it starts on."""

    id: CardId
    path: Annotated[tuple[SpaceId, ...], Meta(max_length=60)]
    name: Name | None = None


class Point(Part, frozen=True):
    """A point on the map."""

    x: Coordinate
    y: Coordinate


class Room(Part, frozen=True):
    """A floor to draw. The rules ignore it."""

    name: Name
    outline: Annotated[tuple[Point, ...], Meta(max_length=40)]
    floor: Floor = "stone"
    label: Annotated[Point | None, Meta(description="Where to write the name, if anywhere.")] = None


class Feature(Part, frozen=True):
    """Furniture to draw, centred on `x` and `y`. The rules ignore it."""

    kind: FeatureKind
    x: Coordinate
    y: Coordinate
    width: Coordinate
    height: Coordinate


class Map(Part, frozen=True, kw_only=True):
    """A board for Nuns on the Run. Coordinates are grid squares from its top left corner."""

    format: Literal["vespers-map/1"] = "vespers-map/1"
    name: Name
    width: Annotated[int, Meta(ge=1, le=MAX_SIDE)]
    height: Annotated[int, Meta(ge=1, le=MAX_SIDE)]
    sight_range: Annotated[float, Meta(ge=0, le=MAX_SIGHT, description="In grid squares.")]
    guard_start: SpaceId
    cells: Annotated[tuple[SpaceId, ...], Meta(max_length=12, description="At least six.")]
    spaces: Annotated[tuple[Space, ...], Meta(max_length=MAX_SPACES)]
    walls: Annotated[tuple[Segment, ...], Meta(max_length=MAX_WALLS)] = ()
    doors: Annotated[tuple[Segment, ...], Meta(max_length=MAX_DOORS)] = ()
    wishes: Annotated[tuple[Wish, ...], Meta(max_length=32, description="At least six.")]
    patrols: Annotated[tuple[Patrol, ...], Meta(max_length=64)]
    rooms: Annotated[tuple[Room, ...], Meta(max_length=60)] = ()
    features: Annotated[tuple[Feature, ...], Meta(max_length=200)] = ()
    numbers: Annotated[tuple[MapNumbers, ...], Meta(max_length=7)] | UnsetType = UNSET
    picture: Annotated[
        PictureId | UnsetType, Meta(description="The board's background, from `POST /v1/maps/open`.")
    ] = UNSET


def abbey_file() -> bytes:
    return files(__package__).joinpath("abbey.json").read_bytes()


@cache
def abbey() -> Map:
    return json.decode(abbey_file(), type=Map)
