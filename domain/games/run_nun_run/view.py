"""The game as clients see it. Nothing in it is secret, so every viewer gets the same."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.games.run_nun_run.groups import regroups_left
from domain.games.run_nun_run.state import State
from domain.games.run_nun_run.terms import Fate, Kind, Phase, Question, Stand


class RollView(Struct, frozen=True):
    """A roll that can still take Pact dice. `total` includes a memory's bonus."""

    attempt: str
    dice: tuple[int, ...]
    total: int


class NunView(Struct, frozen=True):
    """One nun."""

    seat: int
    heat: int
    damnation: int
    max_damnation: int
    fate: Fate
    group: int
    deciding: Annotated[Question | None, Meta(description="What play is waiting for her to answer.")]
    acted: Annotated[bool, Meta(description="Whether she has rolled or passed this round.")]
    missed: Annotated[int, Meta(description="Rounds in a row that she let pass, holding others up.")]
    regroups_left: Annotated[int, Meta(description="How often she may still change groups this round.")]
    roll: RollView | None
    stand: Stand | None
    confession: str | None


class FactView(Struct, frozen=True):
    """A fact of the crime, with the seat that remembered it."""

    seat: int
    kind: Kind
    text: str


class GetOutView(Struct, frozen=True):
    """An open Get Out, behind the escaped nun in seat `leader`."""

    leader: int
    group: int
    undecided: tuple[int, ...]
    following: tuple[int, ...]


class View(Struct, frozen=True):
    """The state of a game of Run, Nun, Run!"""

    phase: Phase
    round: int
    nuns: list[NunView]
    get_outs: list[GetOutView]
    facts: Annotated[list[FactView], Meta(description="The crime so far, in the order remembered.")]


def view(state: State) -> View:
    return View(
        state.phase,
        state.round,
        [
            NunView(
                n.seat,
                n.heat,
                n.damnation,
                n.max_damnation,
                n.fate,
                n.group,
                n.question,
                n.acted,
                n.missed,
                regroups_left(n),
                RollView(n.roll.attempt, n.roll.dice, n.roll.total) if n.roll else None,
                n.stand,
                n.confession,
            )
            for n in state.nuns
        ],
        [GetOutView(g.leader, g.group, g.undecided, g.following) for g in state.get_outs],
        [FactView(fact.seat, fact.kind, fact.text) for fact in state.facts],
    )
