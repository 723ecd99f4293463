"""What differs between the versions of the rules."""

from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.games.nuns_on_the_run.numbers import DEFAULTS, TableNumbers
from domain.games.nuns_on_the_run.state import State
from domain.kernel.messages import Event
from domain.kernel.play import Play

E = TypeVar("E", bound=Event)


class Rules(Struct, frozen=True):
    defaults: tuple[TableNumbers, ...] = DEFAULTS
    tells_causes: bool = True


def explained(play: Play[State], event: E, **causes: Any) -> E:
    """The event, with the fields that version 1 leaves unset."""
    return replace(event, **causes) if play.rules.tells_causes else event
