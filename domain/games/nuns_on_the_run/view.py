"""The game as one viewer knows it: the public pieces and, for a novice, her own sheet."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.maps.board import Board, per_board
from domain.games.nuns_on_the_run.maps.format import Wish
from domain.games.nuns_on_the_run.news import News, news
from domain.games.nuns_on_the_run.numbers import TableNumbers
from domain.games.nuns_on_the_run.paths import sight
from domain.games.nuns_on_the_run.pieces import Guard, Novice, Token
from domain.games.nuns_on_the_run.sheets import LogLine, Plan, Story
from domain.games.nuns_on_the_run.state import State
from domain.games.nuns_on_the_run.terms import (
    LAST_TURN,
    SUBMISSIONS_PER_PHASE,
    BlessingKind,
    Goal,
    Phase,
)
from domain.games.nuns_on_the_run.threats import threatened


class NextGoal(Struct, frozen=True):
    """Where a novice must go next, and the fewest steps there."""

    kind: Goal
    space: int
    steps: int


class Me(Struct, frozen=True):
    """What only this novice knows."""

    space: int
    cell: int
    wish: Wish
    blessing: BlessingKind
    blessing_used_in: Annotated[int | None, Meta(description="The turn in which she used it.")]
    has_key: bool
    has_item: bool
    goal: NextGoal
    plan: Annotated[Plan | None, Meta(description="What she has submitted in this phase.")]
    submissions_left: int
    log: tuple[LogLine, ...]
    news: Annotated[
        tuple[News, ...], Meta(description="What has happened to her since the last move that she chose.")
    ]


class View(Struct, frozen=True):
    """The state of a game of Nuns on the Run."""

    turn: int
    last_turn: int
    phase: Phase
    part: Annotated[int, Meta(description="2 from the second novice phase of turn 1 to its end, else 1.")]
    guards_win: Annotated[str, Meta(description="`all_caught` or `catch_total`; in the lobby also `auto`.")]
    catches: int
    novices: tuple[Novice, ...]
    guards: tuple[Guard, ...]
    watched: Annotated[tuple[int, ...], Meta(description="The spaces that the guards see now.")]
    tokens: tuple[Token, ...]
    used_cards: tuple[int, ...]
    me: Annotated[Me | None, Meta(description="For a novice.")]
    revealed: Annotated[tuple[Story, ...] | None, Meta(description="Every secret, once the table ends.")]
    numbers: Annotated[TableNumbers, Meta(description="In the lobby, those for one novice.")]
    numbers_by_novices: Annotated[
        tuple[TableNumbers, ...], Meta(description="In the lobby: for one novice, two and so on. Then empty.")
    ]
    threatened: Annotated[
        tuple[int, ...],
        Meta(
            description="While the novices choose, if the guards move next: the spaces that a guard could "
            "enter, or see from where she stops, by her patrol or her alerts."
        ),
    ]
    threatened_if_alerted: Annotated[
        tuple[int, ...], Meta(description="The further spaces, if any novice is seen in this phase.")
    ]


def view(state: State, seat: int, *, warns: bool = True) -> View:
    """Bots weigh the threats for themselves, so a simulation saves time by leaving them empty."""
    board = state.board
    guards_next = warns and state.phase == "novices" and (state.turn, state.part) != (1, 1)
    threats = threatened(board, state.numbers, state.guards, state.used_cards) if guards_next else ((), ())
    return View(
        state.turn,
        LAST_TURN,
        state.phase,
        state.part,
        state.guards_win,
        state.catches,
        tuple(state.novices.values()),
        state.guards,
        _watched(board, state.numbers, *[(guard.space, guard.ran) for guard in state.guards]),
        state.tokens,
        state.used_cards,
        _me(state, board, seat) if seat in state.secrets else None,
        state.revealed,
        state.numbers,
        state.numbers_by_novices if state.phase == "lobby" else (),
        *threats,
    )


@per_board(4096)
def _watched(board: Board, numbers: TableNumbers, *guards: tuple[int, bool]) -> tuple[int, ...]:
    return tuple(sorted({space for guard in guards for space in sight(board, numbers, *guard)}))


def _me(state: State, board: Board, seat: int) -> Me:
    own, cell = state.secrets[seat], state.novices[seat].cell
    kind: Goal = "cell" if own.has_item else "item" if own.has_key else "key"
    goal = cell if own.has_item else own.wish.item if own.has_key else own.wish.key
    return Me(
        own.space,
        cell,
        own.wish,
        own.blessing,
        own.blessed_in,
        own.has_key,
        own.has_item,
        NextGoal(kind, goal, board.distances(goal)[own.space]),
        own.plan,
        SUBMISSIONS_PER_PHASE - own.submissions,
        own.log,
        news(board, own.log, own.wish.key, own.wish.item),
    )
