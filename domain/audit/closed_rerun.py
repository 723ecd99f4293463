"""As much of the re-run as is sound while a game master's secrets are closed.

Seats, votes, chat and each event's wording owe nothing to secrets, so they must come out exactly. A move is
tried on the state that the public events add up to. If it gives other events, a secret may be the cause.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from msgspec.structs import replace

from domain.audit.canonical import write
from domain.audit.closed_undo import PublicMoves
from domain.audit.findings import Wrong
from domain.audit.record import Record, RecordedCommand, RecordedEvent
from domain.audit.rerun import Rerun, blaming, compare, milliseconds, names_around
from domain.kernel.audience import PUBLIC
from domain.kernel.dice import advanced
from domain.kernel.feed import Fact
from domain.kernel.game import AnyGame
from domain.table.events import TableEvent
from domain.table.evolve import evolve
from domain.table.replay import event_decoder

# The table's own events that a move or a deadline can bring about.
_AFTER_MOVE = {"table.finished", "table.share_lapsed", "table.seat_renamed"}
_AFTER_TIMING = {
    "table.expire": {"table.finished", "table.paused", "table.abandoned"},
    "table.extend": {"table.extended"},
}
# The table's own commands that run a rule of the game's, and the table's event that such a rule can cause.
_THROUGH_THE_GAME = {"table.play_default": "table.finished", "table.amend": "table.seat_renamed"}


class _SilentGame:
    """A game that adds nothing to the table's own events."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game

    def __getattr__(self, name: str) -> Any:
        return getattr(self._game, name)

    def _nothing(self, *arguments: object) -> None:
        pass

    seat = unseat = rejoin = start = close = play_default = amend = hear = _nothing


class ClosedRerun(Rerun):
    """`unexplained` holds the first event of each shown command that the public state does not bear out."""

    def __init__(self, record: Record, game: AnyGame) -> None:
        super().__init__(record, game)
        self.withheld = 0
        self.unexplained: list[int] = []
        self.moves = PublicMoves(record)

    def run(self) -> None:
        for recorded in self.record.commands[1:]:
            first = self.done + 1
            events = self.record.events[self.done : self.done + recorded.events]
            if not events or len(events) < recorded.events:
                raise Wrong("A command there lacks its events.", first + len(events))
            with blaming(first):
                borne_out = self._check(recorded, events)
            for event in events:
                with blaming(self.done + 1):
                    self._fold(event, recorded.at, confirmed=borne_out)
        self.require_end()

    def _check(self, recorded: RecordedCommand, events: Sequence[RecordedEvent]) -> bool:
        """Returns whether running the command again gave these events."""
        kind = "" if recorded.command is None else recorded.command["type"]
        if kind == "table.undo":
            self.table = self.moves.take_back(self.table, recorded, events, self.done + 1)
            return False
        if kind == "table.amend":
            self.moves.fix()
        self._check_table_part(kind, recorded, events)
        if recorded.command is None:
            self.withheld += 1
        elif self._is_borne_out(recorded, events):
            return True
        else:
            self.unexplained.append(self.done + 1)
        return False

    def _check_table_part(
        self, kind: str, recorded: RecordedCommand, events: Sequence[RecordedEvent]
    ) -> None:
        table = self.table
        own = [(n, event) for n, event in enumerate(events, self.done + 1) if event.type.startswith("table.")]
        if kind.startswith("table.") and kind not in _AFTER_TIMING:
            decision = self.decided(replace(table, game=cast(AnyGame, _SilentGame(table.game))), recorded)
            facts = [fact for fact in decision.facts if fact.audience == PUBLIC]
            own = [(n, event) for n, event in own if event.type != _THROUGH_THE_GAME.get(kind)]
            for fact, (n, event) in zip(facts, own, strict=False):
                compare(fact, event, recorded.at, n, names_around(table, decision), table.wording)
            if len(facts) != len(own):
                raise Wrong(f"Its command, {kind}, causes other events than these.", self.done + 1)
            return
        seat = recorded.bot_seat or table.roster.viewer(recorded.player).seat
        if bool(seat) == (kind in _AFTER_TIMING) or table.roster.status not in ("lobby", "playing"):
            raise Wrong("Its command cannot have come from that sender at that time.", self.done + 1)
        if not kind and table.roster.roles.get(seat) != table.game.keeper:
            raise Wrong("Its command is withheld, though it is not the game master's.", self.done + 1)
        for n, event in own:
            if event.type not in _AFTER_TIMING.get(kind, _AFTER_MOVE):
                raise Wrong("Its command cannot cause such an event.", n)
        if recorded.player and table.roster.status == "playing":
            self.moves.begin(seat, range(self.done + 1, self.done + 1 + len(events)), table)
        share = table.shares.get(seat) if recorded.player and table.started_at is not None else None
        owed = [(self.done + 1, seat)] if share and share.status == "committed" else []
        if [(n, event.seat) for n, event in own if event.type == "table.share_lapsed"] != owed:
            raise Wrong("A share lapses at its seat's first public move, and only then.", self.done + 1)

    def _is_borne_out(self, recorded: RecordedCommand, events: Sequence[RecordedEvent]) -> bool:
        with suppress(Exception):
            decision = self.decided(self.table, recorded)
            facts = [fact for fact in decision.facts if fact.audience == PUBLIC]
            for fact, event in zip(facts, events, strict=True):
                compare(fact, event, recorded.at, 0, names_around(self.table, decision), self.table.wording)
            return True
        return False

    def _fold(self, recorded: RecordedEvent, at: str, *, confirmed: bool) -> None:
        table = self.table
        event = event_decoder(table.game).decode(write(recorded.data))
        if not confirmed:
            worded = Fact(event, PUBLIC, event.narrate(table.roster.names), recorded.rolls)
            worded = table.wording.fact(worded, table.roster.names) if table.wording else worded
            compare(worded, recorded, at, self.done + 1, table.roster.names, table.wording)
        self.moves.note(self.done + 1, event, table.clock.game_time(milliseconds(at)))
        try:
            self.table = evolve(table, Fact(event, PUBLIC, recorded.text, recorded.rolls), milliseconds(at))
        except Exception:
            if isinstance(event, TableEvent):
                raise
            # It builds on something that only a hidden event set up.
            self.table = replace(table, counters=advanced(table.counters, recorded.rolls))
        self.done += 1
