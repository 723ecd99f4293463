"""A table's events as Markdown."""

import re
from collections.abc import Collection, Iterator

from domain.audit.recording import seen_by
from domain.kernel.clock import timestamp
from domain.kernel.dice import Roll
from domain.kernel.feed import Entry
from domain.kernel.paragraphs import lines_of
from domain.table.lifecycle import STATUS_IN_WORDS
from domain.table.state import Table

# Inline syntax, with what renderers turn into links.
_MARKUP = re.compile(r"[\\`*_\[\]~|#$@^{}]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
# What else makes a list, a heading or a rule of a line that it starts.
_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+=]))")
_HTML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_BREAKS_AND_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """Markdown that shows `text` as it was typed, on one line."""
    return _MARKUP.sub(r"\\\g<0>", _BREAKS_AND_CONTROLS.sub(" ", text)).translate(_HTML)


def post(text: str, *, struck: bool = False) -> str:
    """Markdown for a list's item. Lines after the first are quoted, so none can pass for another event."""
    first, *more = map(plain, lines_of(text))
    lines = [first, *(_BLOCK.sub(r"\1\\", line.lstrip()) for line in more)]
    # Two spaces at its end keep a line from running into the next.
    return "  \n  > ".join(f"~~{line.strip()}~~" if struck and line.strip() else line for line in lines)


def _dice(roll: Roll) -> str:
    return f" `{roll.label} {len(roll.dice)}d{roll.sides}: {' '.join(map(str, roll.dice))}`"


def _heading(table: Table, seat: int | None) -> Iterator[str]:
    setup, roster = table.setup, table.roster
    yield f"# {plain(setup.name)}\n\n"
    practice = " This is a practice table, whose dice follow from a chosen seed." if setup.seeded else ""
    yield f"{table.game.title}, a game by {table.game.author}. The game {STATUS_IN_WORDS[roster.status]}."
    yield f"{practice}\n\n"
    if table.outcome:
        yield f"**Outcome:** {plain(table.outcome.text)}\n\n"
    if roster.seats:
        yield "| Seat | Name | Role |\n|---|---|---|\n"
        for held in roster.seats:
            role = table.wording.sentence(held.role, ()) if table.wording else held.role
            yield f"| {held.number} | {plain(held.name)} | {role}{' (bot)' if held.bot else ''} |\n"
        yield "\n"
    if seat is None:
        yield "This is the whole game, secrets included and whispers left out."
    else:
        yield f"This is the game as {f'seat {seat}' if seat else 'the spectators'} saw it."
    yield " Times are UTC.\n"


class Transcript:
    """Of `seat`'s feed or, with None, of every feed. It is written an event at a time.

    `struck` holds the versions of the events that were taken back.
    """

    def __init__(self, table: Table, seat: int | None, struck: Collection[int]) -> None:
        self._table, self._seat, self._struck, self._today = table, seat, struck, ""

    def heading(self) -> str:
        return "".join(_heading(self._table, self._seat))

    def line(self, entry: Entry) -> str:
        moment = timestamp(entry.at)
        day = "" if moment[:10] == self._today else f"\n## {moment[:10]}\n\n"
        self._today = moment[:10]
        dice = "".join(map(_dice, entry.rolls))
        struck = entry.version in self._struck
        # In words too, since not every renderer strikes text through.
        marks = _privacy(entry, self._seat) + "*(taken back)* " * struck
        return f"{day}- `{moment[11:19]}` {marks}{post(entry.text, struck=struck)}{dice}\n"


def _privacy(entry: Entry, seat: int | None) -> str:
    seats = seen_by(entry.audience)
    if seats is None:
        return ""
    if seat is not None:
        return "*(private)* "  # A feed does not say who else was told.
    return f"*(seat{'s' * (len(seats) > 1)} {', '.join(map(str, seats))} only)* "
