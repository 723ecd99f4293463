"""What all can see on the board. Views hand these out as they are, so nothing secret belongs here."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.games.nuns_on_the_run.terms import GuardName, Pace, Path


class Token(Struct, frozen=True):
    """A token in a novice's name."""

    kind: Literal["noise", "vanished"]
    seat: int
    space: int
    turn: int
    carry: Annotated[int, Meta(description="How many steps further than others this noise is heard.")] = 0


class Alert(Struct, frozen=True):
    """Why a guard may leave her patrol: she saw a novice on `space`, or heard her noise token there."""

    cause: Literal["seen", "heard"]
    seat: int
    space: int


class Clue(Struct, frozen=True):
    """The last that everyone learned of where a novice was."""

    kind: Literal["cell", "noise", "seen", "vanished", "caught"]
    space: int
    turn: int
    paces_since: Annotated[tuple[Pace, ...], Meta(description="Her paces in later phases.")] = ()


class Novice(Struct, frozen=True):
    """A novice as everyone knows her."""

    seat: int
    cell: int
    clue: Clue
    status: Literal["on_the_run", "caught", "home"] = "on_the_run"
    space: Annotated[int | None, Meta(description="Where she is shown; null while she is hidden.")] = None
    ready: Annotated[bool, Meta(description="She has submitted in this phase, or has no move.")] = False
    pace: Annotated[Pace | None, Meta(description="Of her last move.")] = None
    steps: Annotated[
        int, Meta(description="What her paces add up to since she was last put in her cell.")
    ] = 0
    catches: int = 0
    caught_in: Annotated[int | None, Meta(description="The turn of her last catch.")] = None


class Guard(Struct, frozen=True):
    """The Abbess or the Prioress."""

    guard: GuardName
    seat: int
    space: int
    post: Annotated[int, Meta(description="Her place on her patrol: `space`, unless she has left it.")]
    card: Annotated[int | None, Meta(description="Her patrol card.")] = None
    place: Annotated[int, Meta(description="The index of `post` in that card's path.")] = 0
    alerts: Annotated[tuple[int, ...], Meta(description="The spaces that she may head for.")] = ()
    moved: Annotated[bool, Meta(description="Whether she has moved in this turn.")] = False
    path: Annotated[Path, Meta(description="Her last move.")] = ()
    ran: bool = False
    came_from: Annotated[int | None, Meta(description="Where her last move began.")] = None
    alerted_by: Annotated[tuple[Alert, ...], Meta(description="The causes of her `alerts`.")] = ()

    def duty(self) -> "Guard":
        """Only what decides where she may go next, which makes a good key for a cache."""
        return Guard("abbess", 0, self.space, self.post, self.card, self.place, self.alerts)
