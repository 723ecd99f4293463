"""A novice's log in words, from the last move that she chose. It reads nothing but her own log."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.maps.board import Board
from domain.games.nuns_on_the_run.sheets import LogLine, Note, NoteKind
from domain.games.nuns_on_the_run.terms import title
from domain.kernel.numbers import counted


class News(Struct, frozen=True):
    """Something that happened to her."""

    turn: int
    kind: Annotated[
        NoteKind | Literal["took_key", "took_wish", "noise", "caught"],
        Meta(description="A plain `caught` is from rules version 1, which keeps no causes."),
    ]
    space: Annotated[int, Meta(description="Where it happened.")]
    text: str


def news(board: Board, log: tuple[LogLine, ...], key: int, item: int) -> tuple[News, ...]:
    first = len(log) - 1
    while first > 0 and not log[first].chosen:
        first -= 1
    return tuple([told for line in log[max(first, 0) :] for told in _told(board, line, key, item)])


def _told(board: Board, line: LogLine, key: int, item: int) -> Iterator[News]:
    if "key" in line.took:
        yield News(line.turn, "took_key", key, "You took the key.")
    if "item" in line.took:
        yield News(line.turn, "took_wish", item, "You took your wish. Now get back to your cell.")
    if line.noise is not None:
        where = _place(board, line.noise)
        text = f"Your die showed {line.die}, so you made a noise on {where}."
        yield News(line.turn, "noise", line.noise, text if line.die else f"Your Echo fell on {where}.")
    for note in line.notes:
        yield News(line.turn, note.kind, note.space, _words(board, note))
    if not line.notes and line.caught:
        stop = (line.start, *line.path)[-1]
        yield News(line.turn, "caught", stop, f"You were caught on {_place(board, stop)}.")
    elif not line.notes and line.pace is None:
        yield News(line.turn, "sent_to_bed", line.start, "You were sent to bed. That was your move.")


def _place(board: Board, space: int) -> str:
    return f"{space} ({board.spaces[space].room})"


def _words(board: Board, note: Note) -> str:
    here = _place(board, note.space)
    guard = f"T{title(note.guard)[1:]}" if note.guard else ""
    match note.kind:
        case "seen":
            return f"{guard}, on {note.guard_space}, saw you step onto {here}, and was alerted."
        case "heard":
            away = counted(note.steps or 0, "step")
            return f"{guard}, on {note.guard_space}, heard your noise on {note.space}, {away} away."
        case "caught_in_sight":
            return f"{guard} stopped on {note.guard_space}, saw you on {here} and caught you."
        case "walked_into":
            return f"{guard} walked into you on {here} and caught you."
        case "lost_wish":
            return "You lost your wish and must fetch it again. You keep the key."
        case "sent_to_bed":
            return f"No guard could see you on {here}, so you were sent to bed. That was your move."
        case "marched_to_bed":
            return "Three turns after your catch, you were marched to bed. That was your move."
        case "out_of_time":
            return f"You ran out of time, and stood still on {here}."
