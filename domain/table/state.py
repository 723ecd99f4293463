from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from domain.kernel.clock import Clock
from domain.kernel.dice import Keys
from domain.kernel.game import AnyGame, Outcome
from domain.kernel.wording import Wording
from domain.table.events import Created
from domain.table.roster import Roster
from domain.table.rules import TableRules
from domain.table.trail import Trail

ShareStatus: TypeAlias = Literal["committed", "revealed", "lapsed"]


class Seeds(Struct, frozen=True):
    seed: bytes = b""
    secret_seed: bytes = b""
    invite_key: bytes = b""
    mix: bytes = b""
    # They follow from the seeds, `mix` and the revealed shares, once play has started.
    keys: Keys = Keys()


class Share(Struct, frozen=True):
    """A seat's share in the dice. `value` is known once it is revealed."""

    commit: str
    table: str
    status: ShareStatus = "committed"
    value: str | None = None


class Table(Struct, frozen=True):
    """All that the events of a table add up to. It never leaves the server.

    `game` and `rules` are the versions now in force; `setup` has those that the table began with.
    """

    game: AnyGame
    rules: TableRules
    setup: Created
    options: Any
    created_at: int
    roster: Roster
    state: Any
    seeds: Seeds = Seeds()
    shares: Mapping[int, Share] = {}
    counters: Mapping[str, int] = {}
    dealt: tuple[str, ...] = ()
    clock: Clock = Clock()
    messages_sent: Mapping[int, int] = {}
    highest_seat: int = 0
    # Seats whose feeds gained a secret in the lobby. Their numbers are not handed out again.
    confided_in: int = 0
    missed: int = 0
    last_missed: int = 0
    trail: Trail = Trail()
    # The game time of the last new turn limit or public undo. No wait counts from earlier.
    retimed_at: int = 0
    started_at: int | None = None
    ended_at: int | None = None
    outcome: Outcome | None = None
    rematch: str | None = None
    # None for the default.
    words: str | None = None

    @property
    def wording(self) -> Wording | None:
        return self.game.wordings.get(self.words or "")

    @property
    def secrets_open(self) -> bool:
        return self.roster.ended and (self.game.keeper is None or self.roster.secrets_opened)


class Actor(Struct, frozen=True):
    """Who sends a command: a player, the bot of a seat or, with neither, the server."""

    player: str | None = None
    bot_seat: int | None = None


SERVER = Actor()
