from functools import cached_property
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, to_builtins

from domain.games.nuns_on_the_run.maps.board import Board, board_of
from domain.games.nuns_on_the_run.maps.format import Map, abbey
from domain.games.nuns_on_the_run.numbers import DEFAULTS, FIRST_NUMBERS, Numbers, first_default
from domain.games.nuns_on_the_run.terms import BlessingKind, GuardName, Pace
from domain.kernel.messages import Command, Input

# Wider than a map allows, so that a wrong number is refused by the rules, which name the step.
_Number = Annotated[int, Meta(ge=0, le=2**31 - 1)]
_Path = Annotated[
    tuple[_Number, ...], Meta(max_length=64, description="Where each of her steps lands, in order.")
]


class Options(Input, frozen=True, dict=True):
    """The host's choices for Nuns on the Run."""

    guards_win: Annotated[
        Literal["auto", "all_caught", "catch_total"],
        Meta(
            description="Besides outlasting turn 15: when all novices are caught at once, or when the "
            "catches outnumber the novices. `auto` is `catch_total` for one novice, else `all_caught`."
        ),
    ] = "auto"
    numbers: Annotated[
        Numbers | UnsetType,
        first_default(to_builtins(FIRST_NUMBERS)),
        Meta(
            description="The `default` is that of rules version 1. In later ones a number that neither "
            "the host nor the map gives is taken from `x-by-novices`, which starts with one novice.",
            extra_json_schema={"x-by-novices": to_builtins(list(DEFAULTS))},
        ),
    ] = UNSET
    map: Annotated[Map | None, Meta(description="The built-in abbey, if left out.")] = None
    bots: Annotated[
        Literal["sharp", "gentle"] | UnsetType,
        Meta(description="`gentle` bots suit a first game. They are `sharp` if this is left out."),
    ] = UNSET

    @cached_property
    def board(self) -> Board:
        return board_of(self.map or abbey())


class Blessing(Input, frozen=True):
    """A blessing, declared with a move."""

    kind: BlessingKind
    space: Annotated[_Number | None, Meta(description="For `echo` only: where the token goes.")] = None


class Move(Command, frozen=True, tag="notr.move"):
    """Submit your secret move, or replace it while another novice has yet to submit."""

    pace: Pace
    path: _Path
    blessing: Blessing | None = None


class GuardMove(Command, frozen=True, tag="notr.guard"):
    """Move a guard. The number of steps tells whether she walks or runs."""

    guard: GuardName
    path: _Path
    card: Annotated[
        _Number | None, Meta(description="The patrol card to take up. If left out, the lowest that fits.")
    ] = None


COMMANDS: tuple[type[Command], ...] = (Move, GuardMove)
