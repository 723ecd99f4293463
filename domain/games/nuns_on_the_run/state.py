from typing import Literal

from msgspec import Struct

from domain.games.nuns_on_the_run.maps.board import Board
from domain.games.nuns_on_the_run.maps.format import Wish
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.pieces import Guard, Novice, Token
from domain.games.nuns_on_the_run.sheets import LogLine, Plan, Sealed, Story
from domain.games.nuns_on_the_run.terms import GUARDS, BlessingKind, GuardName, Phase, Victory


class Secrets(Struct, frozen=True):
    """A novice's side of the screen."""

    space: int
    wish: Wish
    blessing: BlessingKind
    blessed_in: int | None = None
    has_key: bool = False
    has_item: bool = False
    plan: Plan | None = None
    submissions: int = 0
    log: tuple[LogLine, ...] = ()
    sealed: tuple[Sealed, ...] = ()

    def under(self, blessing: BlessingKind, turn: int) -> bool:
        return self.blessed_in == turn and self.blessing == blessing


class State(Struct, frozen=True):
    board: Board
    numbers_by_novices: tuple[TableNumbers, ...]
    numbers: TableNumbers
    guards_win: Victory | Literal["auto"]
    turn_ms: int | None
    phase: Phase = "lobby"
    turn: int = 0
    part: int = 1
    opened_at: int = 0
    novices: dict[int, Novice] = {}
    secrets: dict[int, Secrets] = {}
    guards: tuple[Guard, ...] = ()
    tokens: tuple[Token, ...] = ()
    used_cards: tuple[int, ...] = ()
    catches: int = 0
    guards_won: Literal["dawn"] | Victory | None = None
    revealed: tuple[Story, ...] | None = None

    @property
    def phase_name(self) -> str:
        return f"{self.turn}.{self.part}"

    def guard(self, name: GuardName) -> Guard:
        return self.guards[GUARDS.index(name)]
