"""What only a novice knows, until the end opens it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.commands import Blessing
from domain.games.nuns_on_the_run.maps.format import Wish
from domain.games.nuns_on_the_run.terms import BlessingKind, GuardName, Pace, Path

NoteKind: TypeAlias = Literal[
    "out_of_time",
    "seen",
    "heard",
    "caught_in_sight",
    "walked_into",
    "lost_wish",
    "sent_to_bed",
    "marched_to_bed",
]


class Plan(Struct, frozen=True):
    """A move as it was submitted."""

    pace: Pace
    path: Path
    blessing: Blessing | None = None

    def sealed_text(self) -> str:
        words = [self.pace, ",".join(map(str, self.path))]
        if self.blessing:
            words += [
                self.blessing.kind,
                *([] if self.blessing.space is None else [str(self.blessing.space)]),
            ]
        return " ".join(filter(None, words))


class Note(Struct, frozen=True, omit_defaults=True):
    """Something that befell a novice on `space`, or her noise token there, and who caused it."""

    kind: NoteKind
    space: int
    guard: GuardName | None = None
    guard_space: Annotated[int | None, Meta(description="Where that guard stood.")] = None
    steps: Annotated[int | None, Meta(description="For `heard`: from the guard to the token.")] = None


class LogLine(Struct, frozen=True, omit_defaults=True):
    """One phase on a novice's log sheet: she went from `start` along `path`."""

    turn: int
    part: Annotated[int, Meta(description="2 for the second novice phase of turn 1, otherwise 1.")]
    start: int
    pace: Annotated[Pace | None, Meta(description="Null when she was put back in her cell, `start`.")]
    path: Path
    blessing: Blessing | None = None
    die: Annotated[int | None, Meta(description="Her noise die, if she rolled it.")] = None
    noise: Annotated[int | None, Meta(description="Where her noise token went.")] = None
    took: tuple[Literal["key", "item"], ...] = ()
    caught: Annotated[bool, Meta(description="She was caught where this move ended.")] = False
    notes: Annotated[
        tuple[Note, ...], Meta(description="What befell her until the next line. Rules version 1 has none.")
    ] = ()

    @property
    def chosen(self) -> bool:
        return self.pace is not None and not (self.notes and self.notes[0].kind == "out_of_time")


class Sealed(Struct, frozen=True):
    """What a seal hides: it is the HMAC-SHA256, keyed by the seed, of `seal:{seat}:{phase}:{move}`."""

    phase: str
    move: str
    seal: str


class Story(Struct, frozen=True):
    """A novice's whole night."""

    seat: int
    cell: int
    wish: Wish
    blessing: BlessingKind
    space: Annotated[int, Meta(description="Where she was at the end.")]
    log: tuple[LogLine, ...]
