"""The twin test: short of a lawful reveal, another seat's secrets change nothing that I get.

A pair of tables is played side by side, with one seat's secrets varied between them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from random import Random
from typing import Any, TypeAlias

from msgspec import json

from domain.kernel.game import AnyGame
from domain.kernel.refusal import Refused
from domain.table.commands import Resume, Undo
from domain.table.summons import Marks, standing
from domain.table.undo import last_move
from domain.testing.local_table import HOST, LocalTable, Move, Who, plain
from domain.testing.playing import TURN_SECONDS, nearest
from domain.testing.undoing import UNDO
from domain.testing.variation import Pair, Variation, offered

_SEAL = re.compile(rb'"seal":"\w+"')

WANTED_MOMENTS = 150
_STEPS_PER_PAIR = 120
_STEPS_IN_ALL = 60 * _STEPS_PER_PAIR

# Who moved, and her command as each twin accepted it.
Step: TypeAlias = tuple[Who, dict[str, Any] | None, dict[str, Any] | None]


class Leak(AssertionError):
    pass


def unsealed(content: bytes) -> bytes:
    return _SEAL.sub(b"SEAL", content)


def require_same(what: str, viewer: Who, a: Sequence[object], b: Sequence[object]) -> None:
    if a != b:
        at = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
        near = slice(max(0, at - 150), at + 150)
        who = f"seat {viewer}" if isinstance(viewer, int) else viewer or "a spectator"
        raise Leak(f"{what} differs for {who}:\n{a[near]!r}\n{b[near]!r}")


def _summonses(table: LocalTable, seat: int) -> bytes:
    """With the names of her questions and the times of her reminders."""
    return json.encode(list(standing(table.table, table.roster.by_number[seat].player or "", Marks())))


def require_no_undo(table: LocalTable, mover: Who) -> None:
    """Her move has just told her something of a secret."""
    if not table.game.keeper and table.actions(mover, UNDO):
        raise Leak(f"Seat {mover} may take back a move that told her a secret. Add its event to `revealing`.")


def play_twins(game: AnyGame, variation: Variation) -> int:
    """Raises `Leak`, or returns how many moments it compared at which the secrets really differed.

    The effort is bounded in steps, not in pairs, so a secret that is soon revealed gets many short games.
    """
    differed = steps = seed = 0
    while seed < 2 or (differed < WANTED_MOMENTS and steps < _STEPS_IN_ALL):
        twins = Twins(game, variation, seed, TURN_SECONDS)
        for _ in chain(["the start"], twins.steps(_STEPS_PER_PAIR)):
            # Twins with the same events are the same table, so there is nothing to compare yet.
            if twins.secrets_differ():
                twins.compare()
                differed += 1
        twins.require_distinct_seals()
        steps += 1 + twins.steps_taken
        seed += 1
    return differed


class Twins:
    def __init__(
        self, game: AnyGame, variation: Variation, seed: int, turn_seconds: int | None = None
    ) -> None:
        self.variation = variation
        self.chance = Random(seed)
        self.practice_seed = f"twins {seed}"
        self.roles = [role.id for role in game.roles for _ in range(nearest(role, 3))]
        self.a, self.b = self.tables = [
            LocalTable(game, *self.roles, practice_seed=self.practice_seed, turn_seconds=turn_seconds)
            for _ in "ab"
        ]
        for number, table in enumerate(self.tables):
            table.faces = variation.faces(table, number)
            table.start()
        self.holder = variation.holder(self.a)
        self.others = [seat for seat in self.a.roster.by_number if seat not in variation.knowers(self.a)]
        self.viewers: list[Who] = [*self.others, HOST, None]
        self.steps_taken = 0
        # The start is a step like any other: what it tells of the secret is a reveal, or a leak.
        self._over = any(self._revealed(viewer, 0) for viewer in self.viewers)

    def secrets_differ(self) -> bool:
        return not self._over and self.a.entries != self.b.entries

    def steps(self, most: int) -> Iterator[Step]:
        """Plays for as long as nothing has been revealed."""
        for _ in range(most):
            if self._over or self.a.roster.ended:
                return
            cursors = {
                viewer: self.a.position.n(viewer if isinstance(viewer, int) else 0) for viewer in self.viewers
            }
            step = self._step()
            self.steps_taken += 1
            self._over = any(self._revealed(viewer, cursor) for viewer, cursor in cursors.items())
            if self._over and step and step[0] in self.others and self._revealed(step[0], cursors[step[0]]):
                require_no_undo(self.a, step[0])
            if step and not self._over:
                yield step

    def _step(self) -> Step | None:
        a, b, chance, luck = self.a, self.b, self.chance, self.chance.random()
        who: Who
        commands: Pair
        if a.status == "paused":
            who, commands = HOST, (Resume(), Resume())
        elif luck < 0.03 and a.table.setup.turn_seconds:
            seconds = chance.choice([61, 61, 4000])
            for table in self.tables:
                table.advance(seconds)
            return None
        elif (luck > 0.9 or (a.table.trail.request and luck > 0.2)) and (undo := self._undo()):
            who, commands = undo
        elif luck < 0.3:
            who, commands = self.holder, self.variation.secret_step(a, b, chance)
        else:
            who = chance.choice(a.awaited if a.awaited and luck < 0.8 else list(a.roster.by_number))
            commands = self.variation.same_step(a, b, who, chance) or (None, None)
        in_a, in_b = self._sent(a, who, commands[0]), self._sent(b, who, commands[1])
        return (who, in_a, in_b) if in_a or in_b else None

    def _undo(self) -> tuple[int, Pair] | None:
        """A game master takes a move back in both twins, or else in one where nobody notices."""
        able = [seat for seat in self.a.roster.by_number if any(t.actions(seat, UNDO) for t in self.tables)]
        if not able:
            return None
        seat = self.chance.choice(able)
        noticed = [self._is_noticed(table, seat) for table in self.tables]
        if seat in self.others or not self.a.game.keeper or all(noticed):
            return seat, (Undo(), Undo())
        in_a = noticed[1] or (not noticed[0] and self.chance.random() < 0.5)
        return seat, (Undo(), None) if in_a else (None, Undo())

    def _is_noticed(self, table: LocalTable, seat: int) -> bool:
        """Whether her undo is of a move that others saw."""
        offers = table.actions(seat, UNDO)
        return bool(offers) and any(
            last_move(table.table, seat) == last_move(table.table, other) for other in (0, *self.others)
        )

    def _sent(self, table: LocalTable, who: Who, command: Move | None) -> dict[str, Any] | None:
        if command is None:
            return None
        try:
            table.send(who, command)
        except Refused:
            return None  # If the other twin accepted, their feeds now differ.
        return dict(plain(command))

    def _revealed(self, viewer: Who, cursor: int) -> bool:
        news = [table.feed(viewer, cursor) for table in self.tables]
        for events in zip_longest(*news):
            told = [unsealed(json.encode(event)) for event in events]
            if told[0] != told[1] and any(event and event.type in self.variation.reveals for event in events):
                return True
            require_same("The feed", viewer, *told)
        return False

    def probes(self, count: int) -> list[dict[str, Any]]:
        """Commands that only someone who knew the secret would think of, among others."""
        known = [c for t in self.tables for seat in t.roster.by_number for c in offered(t, seat)]
        pointed = [probe for table in self.tables for probe in self.variation.probes(table)]
        picked: list[Move] = [*self.chance.choices(known, k=count)] if known else []
        picked += self.chance.choices(pointed, k=count) if pointed else []
        return [{key: value for key, value in plain(probe).items() if key != "ask"} for probe in picked]

    def answers(self, viewer: Who, probe: Move) -> list[str | None]:
        """What each twin would say to it: a refusal, or None."""

        def answer(table: LocalTable) -> str | None:
            try:
                table.fork().send(viewer, probe)
            except Refused as refusal:
                return f"{refusal.code}: {refusal.detail}"
            return None

        return [answer(table) for table in self.tables]

    def require_distinct_seals(self) -> None:
        """Seals are left out of the comparison, so two equal ones would be a leak that it cannot see."""
        for table in self.tables:
            seals = [event["data"]["seal"] for event in plain(table.feed()) if "seal" in event["data"]]
            if len(set(seals)) < len(seals):
                raise Leak("Two public seals are equal.")

    def compare(self) -> None:
        for viewer in self.viewers:
            require_same("The view", viewer, *(unsealed(json.encode(t.view(viewer))) for t in self.tables))
        for seat in self.others:
            require_same("What her notices tell", seat, *(_summonses(t, seat) for t in self.tables))
        for probe in (*self.probes(3), {"type": UNDO}):
            for viewer in self.others:
                require_same(f"The answer to {probe}", viewer, *map(str, self.answers(viewer, probe)))
