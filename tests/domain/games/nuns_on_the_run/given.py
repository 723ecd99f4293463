"""A night in the priory of tests/support/drawn_map.py, where a guard sees two spaces along a row:

 1   2   3   4   5   6
 +   +   +   +   +   +
11 -12 -13 -14 -15 -16 -17 -18 -19 -20 +26
 |                   +               |
31 -32 -33 -34 -35 -36 -37 -38 -39 -40

Seat N has cell N. Every key is on 32 and every item on 33. The guards' player sits last.
"""

from msgspec.structs import replace

from domain.games.nuns_on_the_run.terms import BLESSING_DECK
from domain.kernel.messages import type_of
from domain.testing.local_table import LocalTable
from tests.support.drawn_map import drawn

QUIET, LOUD = 1, 6
# Fixed here, so that tuning the defaults changes no rule test.
NUMBERS = {
    "sneak_noise": 6,
    "walk_noise": 5,
    "run_noise": 3,
    "guard_walk": 2,
    "guard_run": 3,
    "run_hearing_divisor": 2,
    "run_sight_percent": 50,
    "sight_percent": 100,
    "run_carry": 0,
}
PACES = ["stand", "sneak", "walk", "run"]


class Night(LocalTable):
    def __init__(self, novices=1, *, guards=1, blessing="swiftness", options=None, **setup):
        options = {"map": drawn(), "numbers": NUMBERS} | (options or {})
        super().__init__(
            "nuns-on-the-run", *["novice"] * novices, *["guard"] * guards, options=options, **setup
        )
        self.start(dice=[1] * 2 * novices + [BLESSING_DECK.index(blessing) + 1] + [1] * (novices - 1))

    def given(self, **changes):
        self.table = replace(self.table, state=replace(self.state, **changes))
        return self

    def given_novice(self, seat, space, **secrets):
        own = replace(self.state.secrets[seat], space=space, **secrets)
        return self.given(secrets={**self.state.secrets, seat: own})

    def given_abbess(self, space, card=1, **fields):
        """On her patrol, in turn 2."""
        place = self.state.board.cards[card].path.index(space)
        abbess = replace(self.state.guards[0], space=space, post=space, card=card, place=place, **fields)
        return self.given(turn=2, guards=(abbess, self.state.guards[1]), used_cards=(card,))

    def move(self, seat, *path, pace=None, dice=(), **fields):
        return self.send(
            seat, {"type": "notr.move", "pace": pace or PACES[len(path)], "path": path, **fields}, dice
        )

    def guard(self, name, *path, dice=(), **fields):
        command = {"type": "notr.guard", "guard": name, "path": path, **fields}
        return self.send(self.state.guard(name).seat, command, dice)

    def all_stand(self):
        while self.state.phase == "novices":
            self.move(self.awaited[0])
        return self

    def abbess_goes(self, *path, listen=1, **fields):
        """The whole guards' phase, with the Prioress kept on 26, out of the way."""
        abbess, prioress = self.state.guards
        self.given(guards=(abbess, replace(prioress, alerts=(26,))))
        self.guard("prioress")
        return self.guard("abbess", *path, dice=[listen, 1], **fields)

    def me(self, seat=1):
        return self.view(seat).state.me

    @property
    def abbess(self):
        return self.state.guards[0]


def placed(events):
    """The events that give a position away, as (kind, space)."""
    kinds = {f"notr.{kind}": kind for kind in ("seen", "vanished", "noise", "caught")}
    return [(kinds[type_of(event)], event.space) for event in events if type_of(event) in kinds]
