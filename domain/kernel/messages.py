"""The bases of commands and events, and the types of users' text."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, TypeAlias, TypeVar

from msgspec import Meta, Struct, defstruct
from msgspec.structs import fields

from domain.kernel.audience import HIGHEST_SEAT
from domain.kernel.dice import Roll

MAX_NAME = 60
MAX_LINE = 500
MAX_TEXT = 4000

# Like a whisper, an event whose type ends so is in no record and in nobody else's replay, even once secrets
# are open. It must be its command's only event, and no other may depend on it.
OWN_NOTE = ".own_note"

PATTERN_MEANINGS: dict[str, str] = {}


def matching(pattern: str, meaning: str) -> Meta:
    """A pattern for the whole text, and the words in which an error explains it."""
    # Python's `$` would let a final line break through.
    PATTERN_MEANINGS[rf"^{pattern}\Z"] = meaning
    return Meta(pattern=rf"^{pattern}\Z")


_NO_NUL = matching(r"[^\x00]*", "without NUL")
_ONE_LINE = matching(r"[^\x00-\x1f\x7f-\x9f]*", "without control characters")
_NOT_BLANK = matching(r" *[^\x00-\x20\x7f-\xa0][^\x00-\x1f\x7f-\x9f]*", "on one line and not blank")

Name = Annotated[str, Meta(min_length=1, max_length=MAX_NAME), _NOT_BLANK]
Line = Annotated[str, Meta(min_length=1, max_length=MAX_LINE), _NO_NUL]
Text = Annotated[str, Meta(min_length=1, max_length=MAX_TEXT), _NO_NUL]
Token = Annotated[str, Meta(max_length=200), _ONE_LINE]
Hex32 = Annotated[str, matching("[0-9a-f]{64}", "of 64 lowercase hex digits")]
SeatNumber = Annotated[int, Meta(ge=1, le=HIGHEST_SEAT)]

SeatNames: TypeAlias = Mapping[int, str]


class Input(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Anything that a client sends."""


Part = TypeVar("Part", bound=Input)


class Command(Input, frozen=True, kw_only=True, tag_field="type"):
    ask: Annotated[
        Token | None, Meta(description="The decision being answered, from `actions`. A stale one is refused.")
    ] = None


class Event(Struct, frozen=True, tag_field="type"):
    """A stored fact. A field named `seat` becomes the envelope's `seat`."""

    def narrate(self, names: SeatNames) -> str:
        """The event in words. It sees only its own fields, so the words hide what the event hides."""
        raise NotImplementedError

    def former_wordings(self, names: SeatNames) -> Iterable[str]:
        """What `narrate` gave in earlier releases. A record may hold one of these, and no other text."""
        return ()

    def shows_truly(self, rolls: Sequence[Roll]) -> bool:
        """Whether its fields tell these rolls as they fell. Asked where closed secrets prevent a re-run."""
        return not rolls


def command_with(module: str, name: str, tag: str, doc: str, own: Iterable[Any], part: type[Input]) -> Any:
    """A command whose fields are `own`, as `defstruct` takes them, and then those of `part`."""
    shared = [(field.name, field.type, field.default) for field in fields(part)]
    return defstruct(
        name,
        [*own, *shared],
        bases=(Command,),
        module=module,
        namespace={"__doc__": doc},
        frozen=True,
        tag=tag,
    )


def part_of(command: Input, part: type[Part]) -> Part:
    return part(**{field: getattr(command, field) for field in part.__struct_fields__})


def type_of(message: Command | Event | type[Any]) -> str:
    return message.__struct_config__.tag  # type: ignore[return-value]
