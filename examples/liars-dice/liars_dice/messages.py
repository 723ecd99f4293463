from typing import Annotated

from msgspec import Meta, Struct

from domain.kernel.messages import Command, Event, Input, SeatNames


class Options(Input, frozen=True):
    """The host's choices for Liar's Dice."""

    dice: Annotated[int, Meta(ge=1, le=5, description="How many each player starts with.")] = 5


class Bid(Command, frozen=True, tag="liars.bid"):
    """Claim that the cups together hold at least `count` dice that show `face`."""

    count: Annotated[int, Meta(ge=1, le=30)]
    face: Annotated[int, Meta(ge=1, le=6)]


class Call(Command, frozen=True, tag="liars.call"):
    """Call the last bid a lie."""


class Cup(Struct, frozen=True):
    """One player's dice."""

    seat: int
    dice: tuple[int, ...]


class RoundBegan(Event, frozen=True, tag="liars.round_began"):
    """A new round, which `seat` opens."""

    round: int
    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"Round {self.round}. {names[self.seat]} bids first."


class Rolled(Event, frozen=True, tag="liars.rolled"):
    """A player looks under her cup."""

    seat: int
    dice: tuple[int, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} rolls {' '.join(map(str, self.dice))}."


class Raised(Event, frozen=True, tag="liars.raised"):
    """A bid."""

    seat: int
    count: int
    face: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} bids {self.count} × {self.face}."


class Called(Event, frozen=True, tag="liars.called"):
    """The cups are lifted. They hold `found` dice of the face that was bid."""

    seat: int
    bid: Raised
    cups: tuple[Cup, ...]
    found: int
    loser: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} calls. The cups hold {self.found}, so {names[self.loser]} loses a die."
