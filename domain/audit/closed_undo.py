"""Following a game master's undos while her secrets are closed.

The undo of a secret move is in no closed record, so each one there must strike the last public move.
"""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from domain.audit.findings import Wrong
from domain.audit.record import Record, RecordedCommand, RecordedEvent
from domain.audit.struck import UNDONE, struck_by_undo
from domain.kernel.messages import Event
from domain.table.events import Seated, TableEvent, Unseated
from domain.table.evolve import retimed
from domain.table.state import Table
from domain.table.trail import DEPTH

_AFTER_UNDO = {"table.seat_renamed", "table.finished"}


class _Move(Struct, frozen=True):
    """`since` holds the game's events that stand from the move on, by `n`, each with its game time."""

    seat: int
    caused: range
    before: Table
    since: dict[int, tuple[Event, int]] = {}


class PublicMoves:
    """The players' latest moves that stand."""

    def __init__(self, record: Record) -> None:
        self.undos = 0
        self._struck = struck_by_undo(record)
        self._moves = deque[_Move](maxlen=2 * DEPTH)

    def begin(self, seat: int, caused: range, before: Table) -> None:
        self._moves.append(_Move(seat, caused, before))

    def note(self, n: int, event: Event, now: int) -> None:
        if isinstance(event, Seated | Unseated):
            self.fix()
        elif self._moves and not isinstance(event, TableEvent):
            self._moves[-1].since[n] = event, now

    def fix(self) -> None:
        self._moves.clear()

    def take_back(
        self, table: Table, sent: RecordedCommand, events: Sequence[RecordedEvent], n: int
    ) -> Table:
        """`events` are those of a `table.undo`, from `n` on. Returns the table to fold them onto."""
        viewer, undone = table.roster.viewer(sent.player), events[0]
        if viewer.role != table.game.keeper or not table.rules.has_undo or table.roster.ended:
            raise Wrong("Its command cannot have come from that sender at that time.", n)
        others = {event.type for event in events[1:] if event.type.startswith("table.")}
        if undone.type != UNDONE or not others <= _AFTER_UNDO:
            raise Wrong("Its command, table.undo, causes other events than these.", n)
        struck, move = set(self._struck[n]), self._moves.pop() if self._moves else None
        if move is None or not move.since.keys() & move.caused <= struck <= move.since.keys():
            raise Wrong("It does not take back the last move.", n)
        if (undone.seat, undone.data["mover"]) != (viewer.seat, move.seat):
            raise Wrong("It does not tell truly who takes back whose move.", n)
        state = retimed(table, move.before.state, move.before.roster.turn_seconds, table.roster.turn_seconds)
        for kept, (event, now) in move.since.items():
            if kept not in struck:
                self.note(kept, event, now)
                with suppress(Exception):  # It may build on something that only a hidden event set up.
                    state = table.game.evolve(state, event, now)
        self.undos += 1
        return replace(table, state=state)
