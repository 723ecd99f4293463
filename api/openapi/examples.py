"""The document's examples come from a real practice game, so that they cannot drift from the truth."""

from functools import cache

from api.http.replies import encode
from domain.games import GAMES
from domain.kernel.feed import Entry, FeedEvent, Position, number, visible
from domain.kernel.messages import Command
from domain.table.commands import Sit, Start
from domain.table.creation import Setup, create
from domain.table.decide import decide
from domain.table.decision import Decision
from domain.table.state import Actor
from domain.table.view import TableView, table_view

_TABLE = "tbl_5d41402abc4b2a76b971"
_PLAYER = "ply_7d793037a0760186574b"
_AT = 1_798_192_800_123


@cache
def _steps() -> list[tuple[list[FeedEvent], TableView]]:
    steps: list[tuple[list[FeedEvent], TableView]] = []
    entries: list[Entry] = []

    def record(decision: Decision) -> Decision:
        new = number(decision.facts, entries[-1] if entries else Position(), _AT)
        entries.extend(new)
        view = table_view(_TABLE, decision.table, entries[-1], _PLAYER, {_PLAYER: "Ada"})
        steps.append((visible(new, _TABLE, 1), view))
        return decision

    def send(last: Decision, command: Command) -> Decision:
        return record(decide(last.table, Actor(_PLAYER), command, _AT))

    setup = Setup(host=_PLAYER, name="Friday night", turn_seconds=120)
    game = next(iter(GAMES.values()))
    created = record(create(game, setup, b"example", _AT))
    started = send(send(created, Sit(game.roles[0].id)), Start())
    send(started, steps[-1][1].actions[0].command)
    return steps


def lobby_view() -> object:
    return _steps()[0][1]


def seated_view() -> object:
    return _steps()[1][1]


def playing_view() -> object:
    return _steps()[2][1]


def command_result() -> object:
    events, view = _steps()[3]
    return {"events": events, "view": view}


def event_page() -> object:
    events, view = _steps()[3]
    return {"events": events, "cursor": view.cursor, "feed": view.feed}


def stream() -> object:
    event = _steps()[3][0][0]
    return {"id": str(event.n), "data": encode(event).decode()}
