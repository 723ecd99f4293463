from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from domain.kernel.audience import NOBODY, PUBLIC, Audience
from domain.kernel.dice import Dice, FaceSource, face
from domain.kernel.feed import Fact
from domain.kernel.play import Play
from domain.kernel.refusal import Refused
from domain.table.events import DealsCounted, SeatRenamed, TableEvent
from domain.table.evolve import evolve, noting_secret
from domain.table.state import Table
from domain.table.trail import FIXED, extended


class Decision:
    """The events of one command, and the table as they leave it."""

    __slots__ = ("_before", "_faces", "facts", "now", "table")

    def __init__(self, table: Table, now: int, faces: FaceSource = face) -> None:
        self.table = self._before = table
        self.now = now
        self.facts: list[Fact] = []
        self._faces = faces

    def emit(self, event: TableEvent, audience: Audience) -> None:
        self.facts.append(Fact(event, audience, event.narrate(self.table.roster.names)))
        self.table = evolve(self.table, self.facts[-1], self.now)

    def emit_first(self, event: TableEvent, audience: Audience) -> None:
        """For an event that the others owe nothing to. They are folded again, since their numbers change."""
        facts, self.facts, self.table = self.facts, [], self._before
        self.emit(event, audience)
        for fact in facts:
            self.table = evolve(self.table, fact, self.now)
        self.facts += facts

    def play(self, rule: Callable[..., None], *arguments: Any, cause: str = FIXED) -> None:
        """Runs one of the game's rules, which takes a `Play` and then `arguments`.

        `cause` tells the trail whether its events can be taken back.
        """
        table = self.table
        game, seeds, roster, trail = table.game, table.seeds, table.roster, table.trail
        dice = Dice(seeds.keys, table.counters, self._faces, table.dealt)
        now = table.clock.game_time(self.now)
        play = Play(
            table.state,
            game.evolve,
            now,
            dice,
            seeds.seed,
            roster.roles,
            roster.names,
            game.rules,
            trail.retake,
        )
        try:
            rule(play, *arguments)
        except Refused as refusal:
            if dice.drawn or dice.dealt != table.dealt:
                raise RuntimeError("A rule refused a command after drawing dice.") from refusal
            raise
        shown = 0
        for fact in play.facts:
            shown += len(fact.rolls)
            if fact.audience != PUBLIC:
                table = noting_secret(table, fact.audience)
        if shown != len(dice.drawn):
            raise RuntimeError("Every roll belongs to exactly one event.")
        if facts := play.facts:
            if table.words and (wording := table.wording):
                facts = [wording.fact(fact, roster.names) for fact in facts]
            if table.rules.has_undo:
                facts[0] = replace(facts[0], cause=cause)
            trail = extended(trail, game, table.state, roster, facts, now)
        self.facts += facts
        self.table = replace(table, state=play.state, counters=dice.counters, trail=trail)
        if dice.dealt != table.dealt:
            self.emit(DealsCounted(dice.dealt[len(table.dealt) :]), NOBODY)
        for seat, name in play.renamed:
            self.emit(SeatRenamed(seat, name), PUBLIC)
