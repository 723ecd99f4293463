from msgspec import Struct
from msgspec.structs import replace

from domain.kernel.messages import Event
from liars_dice.messages import Called, Raised, Rolled, RoundBegan


class State(Struct, frozen=True):
    first_dice: int
    turn_ms: int | None
    round: int = 0
    turn: int | None = None
    since: int = 0
    cups: dict[int, tuple[int, ...]] = {}
    bid: Raised | None = None
    call: Called | None = None

    def after(self, seat: int) -> int:
        """The next player who still has dice."""
        return min((other for other, cup in self.cups.items() if cup), key=lambda s: (s <= seat, s))


def evolve(state: State, event: Event, now: int) -> State:
    match event:
        case RoundBegan():
            return replace(state, round=event.round, turn=event.seat, since=now)
        case Rolled():
            return replace(state, cups={**state.cups, event.seat: event.dice})
        case Raised():
            return replace(state, bid=event, turn=state.after(event.seat), since=now)
        case Called():
            cups = {**state.cups, event.loser: state.cups[event.loser][1:]}
            return replace(state, cups=cups, bid=None, call=event, turn=None)
    return state


class Player(Struct, frozen=True):
    """How many dice a player has left."""

    seat: int
    dice: int


class View(Struct, frozen=True):
    """Liar's Dice as one viewer sees it. `cup` is her own, and `call` ended the round before."""

    round: int
    turn: int | None
    players: list[Player]
    cup: tuple[int, ...]
    bid: Raised | None
    call: Called | None
