"""What happens in a hunt. Each event says how it changes the state, and never judges."""

from domain.games.cain.events import (
    aftermath,
    anomaly,
    attendance,
    clocks,
    corrections,
    harm,
    hunt,
    rolls,
    secrets,
    sheets,
    spotlight,
)
from domain.games.cain.events.base import HuntEvent

EVENTS: tuple[type[HuntEvent], ...] = tuple(
    kind
    for module in (
        hunt,
        rolls,
        aftermath,
        harm,
        sheets,
        clocks,
        anomaly,
        secrets,
        attendance,
        corrections,
        spotlight,
    )
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, HuntEvent) and kind.__module__ == module.__name__
)
