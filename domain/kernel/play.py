from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from domain.kernel.audience import Audience
from domain.kernel.dice import Dice, Roll, seal
from domain.kernel.feed import Fact
from domain.kernel.messages import Event, SeatNames
from domain.kernel.refusal import Refused

S = TypeVar("S")


class Play(Generic[S]):
    """One command in progress, as a game sees it. `state` follows each emitted event, so rules can chain."""

    __slots__ = (
        "_evolve",
        "_retake",
        "_seed",
        "dice",
        "facts",
        "names",
        "now",
        "renamed",
        "roles",
        "rules",
        "state",
    )

    def __init__(
        self,
        state: S,
        evolve: Callable[[S, Event, int], S],
        now: int,
        dice: Dice,
        seed: bytes,
        roles: Mapping[int, str],
        names: SeatNames,
        rules: Any,
        retake: Callable[[int], str] = lambda _seat: "",
    ) -> None:
        self.state = state
        self.rules = rules
        self.now = now
        self.dice = dice
        self.roles = roles
        self.names = names
        self.facts: list[Fact] = []
        self.renamed: tuple[tuple[int, str], ...] = ()
        self._evolve = evolve
        self._seed = seed
        self._retake = retake

    def emit(self, event: Event, audience: Audience, *rolls: Roll) -> None:
        """Every roll drawn goes with exactly one event."""
        self.state = self._evolve(self.state, event, self.now)
        self.facts.append(Fact(event, audience, event.narrate(self.names), rolls))

    def rename(self, seat: int, name: str) -> None:
        """Gives a seat another name, once this command's events are told."""
        if any(other != seat and held.casefold() == name.casefold() for other, held in self.names.items()):
            raise Refused("name-taken", f"Someone at this table is already called “{name}”.", "name")
        self.renamed += ((seat, name),)

    def sealed_as(self, seat: int, phase: str) -> str:
        """The name under which `seal` binds that phase. It is new after every undo that the seat saw."""
        return phase + self._retake(seat)

    def seal(self, seat: int, phase: str, move: str) -> str:
        """Binds a secret move in public. `phase` must not repeat for a seat, or equal moves look equal."""
        return seal(self._seed, seat, self.sealed_as(seat, phase), move)
