"""Checking a new table's options. Bulky ones, such as a map, are checked away from the event loop."""

from typing import Any

from msgspec import json

from domain.games import GAMES
from domain.table.creation import Setup, pinned_for
from services.workshop import Workshop

_BULKY_BYTES = 1024


def _pinned(game_id: str, setup: Setup) -> dict[str, Any]:
    return pinned_for(GAMES[game_id], setup)


async def pinned_if_bulky(workshop: Workshop, game_id: str, setup: Setup) -> dict[str, Any] | None:
    if len(json.encode(setup.options)) < _BULKY_BYTES:
        return None
    return await workshop.run(setup.host, _pinned, game_id, setup)
