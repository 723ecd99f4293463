"""A novice's secrets, as the twin test varies them."""

from random import Random

from msgspec.structs import replace

from domain.games.nuns_on_the_run.commands import Move
from domain.kernel.dice import FaceSource, face
from domain.testing.local_table import LocalTable
from domain.testing.variation import Pair, Variation


class Novice(Variation):
    reveals = frozenset(
        {"notr.noise", "notr.seen", "notr.vanished", "notr.caught", "notr.came_home", "notr.revealed"}
    )
    deal: str | None = None

    def holder(self, table: LocalTable) -> int:
        """The last to be dealt to, so that her card changes nobody else's."""
        return max(seat for seat, role in table.roster.roles.items() if role == "novice")

    def faces(self, table: LocalTable, twin: int) -> FaceSource:
        last = table.roster.count("novice") - 1

        def drawn(key: bytes, counter: str, index: int, sides: int) -> int:
            card = face(key, counter, index, sides)
            return (card + 1) % sides + 1 if twin and (counter, index) == (self.deal, last) else card

        return drawn

    def moves(self, table: LocalTable, seat: int) -> list[Move]:
        actions = table.actions(seat, "notr.move")
        return [replace(a.command, path=r.path) for a in actions for r in a.help.routes if not r.seen]

    def same_step(self, a: LocalTable, b: LocalTable, seat: int, chance: Random) -> Pair | None:
        if seat != self.holder(a):
            return super().same_step(a, b, seat, chance)
        pairs = [(x, y) for x in self.moves(a, seat) for y in self.moves(b, seat) if self.pairs(x, y)]
        return chance.choice(pairs) if pairs else None

    def pairs(self, x: Move, y: Move) -> bool:
        return x == y

    def probes(self, table: LocalTable) -> list[Move]:
        novices = [seat for seat, role in table.roster.roles.items() if role == "novice"]
        hidden = table.view(self.holder(table)).state.me
        return [
            *(move for seat in novices for move in self.moves(table, seat)),
            Move("sneak", (hidden.space,)),
        ]


class Wish(Novice):
    deal = "deal/wishes"


class Blessing(Novice):
    deal = "deal/blessings"

    def pairs(self, x: Move, y: Move) -> bool:
        return x.pace == y.pace and x.path[: len(y.path)] == y.path[: len(x.path)]


class Path(Novice):
    def pairs(self, x: Move, y: Move) -> bool:
        # Running is too noisy for a secret to last.
        return x.pace == y.pace != "run" and x.blessing is y.blessing is None

    def secret_step(self, a: LocalTable, b: LocalTable, chance: Random) -> Pair:
        """She changes her mind in one twin only."""
        seat = self.holder(a)
        plan = a.view(seat).state.me.plan
        again = [
            move for move in self.moves(a, seat) if plan and move.pace == plan.pace and not move.blessing
        ]
        return chance.choice(again) if again else None, None


VARIATIONS = (Wish(), Blessing(), Path())
