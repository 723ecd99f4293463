"""Bounds the memory of cached tables by the size of their options. A map can be most of a table."""

from msgspec import json

from domain.table.state import Table
from services.streams.cache import StreamCache

SHED_SECONDS = 1
# As JSON. In memory, options take about eight times that.
MOST_BYTES = 8 * 1024 * 1024
_SLIGHT_BYTES = 1024


class Bulk:
    def __init__(self, tables: StreamCache[Table], most_bytes: int = MOST_BYTES) -> None:
        self._tables, self._most_bytes = tables, most_bytes
        # By identity, since tables share equal options. Holding each keeps its id from being reused.
        self._sizes: dict[int, tuple[object, int]] = {}

    async def shed(self) -> None:
        """Forgets the bulky tables that were used longest ago. They load again when they are asked for."""
        sizes: dict[int, tuple[object, int]] = {}
        total = 0
        for head in self._tables.latest_first():
            if id(options := head.state.setup.options) in sizes:
                continue
            _, size = self._sizes.get(id(options)) or (options, len(json.encode(options)))
            if size > _SLIGHT_BYTES and total + size > self._most_bytes:
                self._tables.forget(head.id)
            else:
                sizes[id(options)] = options, size
                total += size
        self._sizes = sizes
