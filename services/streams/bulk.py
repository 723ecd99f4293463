"""Bounds the memory of cached streams by the size of their one large part: a map, or a library."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import json

from domain.campaign.state import Campaign
from domain.table.state import Table
from services.streams.cache import StreamCache

S = TypeVar("S")

SHED_SECONDS = 1
# As JSON. In memory, options take about eight times that, and a library, being mostly text, far less.
OPTIONS_BYTES = 8 * 1024 * 1024
LIBRARY_BYTES = 64 * 1024 * 1024
_SLIGHT_BYTES = 1024


class Bulk(Generic[S]):
    def __init__(self, cache: StreamCache[S], part_of: Callable[[S], object], most_bytes: int) -> None:
        self._cache, self._part_of, self._most_bytes = cache, part_of, most_bytes
        # By identity, since tables share equal options. Holding each keeps its id from being reused.
        self._sizes: dict[int, tuple[object, int]] = {}

    async def shed(self) -> None:
        """Forgets the bulky streams that were used longest ago. They load again when they are asked for."""
        sizes: dict[int, tuple[object, int]] = {}
        total = 0
        for head in self._cache.latest_first():
            if id(part := self._part_of(head.state)) in sizes:
                continue
            _, size = self._sizes.get(id(part)) or (part, len(json.encode(part)))
            if size > _SLIGHT_BYTES and total + size > self._most_bytes:
                self._cache.forget(head.id)
            else:
                sizes[id(part)] = part, size
                total += size
        self._sizes = sizes


def bulk_of_options(tables: StreamCache[Table], most_bytes: int = OPTIONS_BYTES) -> Bulk[Table]:
    return Bulk(tables, lambda table: table.setup.options, most_bytes)


def bulk_of_libraries(campaigns: StreamCache[Campaign], most_bytes: int = LIBRARY_BYTES) -> Bulk[Campaign]:
    return Bulk(campaigns, lambda campaign: campaign.library, most_bytes)
