"""The document's examples come from a real practice game, so that they cannot drift from the truth."""

from functools import cache
from typing import Any, Literal

from api.http.replies import encode
from domain.games import GAMES
from domain.kernel.feed import Position, number, visible
from domain.table.commands import Sit, Start
from domain.table.creation import Setup, create
from domain.table.decide import decide
from domain.table.state import Actor
from domain.table.view import table_view

GAME = next(iter(GAMES.values()))
_TABLE, _PLAYER, _AT = "tbl_5d41402abc4b2a76b971", "ply_7d793037a0760186574b", 1_798_192_800_123


@cache
def after(step: Literal["create", "sit", "start", "move"]) -> dict[str, Any]:
    """The player's events and view after that step."""
    setup = Setup(host=_PLAYER, name="Friday night", turn_seconds=120)
    decision, position = create(GAME, setup, b"example", _AT), Position()
    for done, following in (
        ("create", Sit(GAME.roles[0].id)),
        ("sit", Start()),
        ("start", None),
        ("move", None),
    ):
        *_, position = entries = number(decision.facts, position, _AT)
        view = table_view(_TABLE, decision.table, position, _PLAYER, {_PLAYER: "Ada"})
        if done == step:
            break
        decision = decide(decision.table, Actor(_PLAYER), following or view.actions[0].command, _AT)
    return {"events": visible(entries, _TABLE, 1), "view": view}


def event_page() -> object:
    view = after("move")["view"]
    return {"events": after("move")["events"], "cursor": view.cursor, "feed": view.feed}


def stream() -> object:
    event = after("move")["events"][0]
    return {"id": str(event.n), "data": encode(event).decode()}
