"""The job in which bots furnish, tune or test a map."""

import secrets
from typing import Final, Literal, TypeAlias

from msgspec import Struct, json

from api.games.nuns_on_the_run.furnishing.tasks import TestedMap, furnish, try_out, tune
from api.games.nuns_on_the_run.furnishing.trials import Report
from domain.games.nuns_on_the_run.maps.format import Map

KIND: Final = "map_bots"

Task: TypeAlias = Literal["furnish", "tune", "test"]


class Order(Struct, frozen=True):
    task: Task
    map: Map
    novices: int
    spacing: int | None
    games: int | None


def run(given: bytes, report: Report) -> TestedMap:
    order, seed = json.decode(given, type=Order), secrets.randbits(64)
    if order.task == "furnish":
        return furnish(order.map, report, seed, order.games, order.spacing)
    if order.task == "tune":
        return tune(order.map, report, seed, order.games)
    return try_out(order.map, report, seed, order.games, order.novices)
