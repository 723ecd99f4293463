"""From stored events back to a table."""

import operator
from collections.abc import Iterable, Mapping
from functools import cache, reduce
from typing import Any

from msgspec import json

from domain.kernel.audience import Audience
from domain.kernel.feed import Entry, Fact
from domain.kernel.game import AnyGame
from domain.kernel.messages import Event
from domain.table.events import SERVER_EVENTS, TABLE_EVENTS, Created
from domain.table.evolve import evolve, laid
from domain.table.state import Table


def union(types: Iterable[type]) -> Any:
    return reduce(operator.or_, types)


@cache
def event_decoder(game: AnyGame) -> json.Decoder[Event]:
    return json.Decoder(union((*TABLE_EVENTS, *SERVER_EVENTS, *game.events)))


def replay(games: Mapping[str, AnyGame], table: Table | None, entries: Iterable[Entry]) -> Table:
    """Folds `entries` onto `table`. Without a table, they start with the stream's first."""
    remaining = iter(entries)
    if table is None:
        first = next(remaining)
        created = json.decode(first.data, type=Created)
        table = laid(games[created.game], created, first.at)
    decode = event_decoder(table.game).decode
    for entry in remaining:
        fact = Fact(decode(entry.data), Audience(entry.audience), entry.text, entry.rolls, entry.cause)
        table = evolve(table, fact, entry.at)
    return table
