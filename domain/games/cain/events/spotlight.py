"""Handing the scene to some executioners, and getting it back."""

from msgspec.structs import replace

from domain.games.cain.events.base import HuntEvent
from domain.games.cain.pieces import Spotlight
from domain.games.cain.state import State
from domain.games.cain.words import named, quoted
from domain.kernel.messages import SeatNames


class SpotlightGiven(HuntEvent, frozen=True, tag="cain.spotlight_given"):
    """The Admin, in `seat`, handed the scene to `seats` alone or, with none, took it back."""

    seat: int
    seats: tuple[int, ...]
    text: str | None

    def narrate(self, names: SeatNames) -> str:
        does = f"turns the spotlight on {named(self.seats, names)}" if self.seats else "takes the scene back"
        return f"{names[self.seat]} {does}.{quoted(self.text)}"

    def apply(self, state: State, now: int) -> State:
        spotlight = Spotlight(self.seats, self.text) if self.seats else None
        return replace(state, spotlight=spotlight).waiting(now, "spotlight")


class SpotlightLeft(HuntEvent, frozen=True, tag="cain.spotlight_left"):
    """She has spoken or acted, or is no longer waited for. It is still on those in `others`."""

    seat: int
    others: tuple[int, ...]

    def narrate(self, names: SeatNames) -> str:
        stays = f", and stays on {named(self.others, names)}" if self.others else ""
        return f"The spotlight leaves {names[self.seat]}{stays}."

    def apply(self, state: State, now: int) -> State:
        return state.unlit(self.seat)
