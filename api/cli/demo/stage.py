from collections.abc import Iterator

import click

from api.cli.demo.client import Client, Json
from api.cli.terminal import heading, say
from domain.kernel.game import AnyGame

_POLL_SECONDS = 10
_SILENT_POLLS = 3


class Stage:
    """One table on a server. Its host takes no seat, so what it narrates is what spectators see."""

    def __init__(self, client: Client, game: AnyGame, seed: str | None) -> None:
        self.game = game
        self.host = client.new_player("Demo host")
        self.path = ""
        self._seed = seed
        self._invite: str | None = None
        self._cursor = 0

    def lay_table(self, **settings: object) -> None:
        practice = {} if self._seed is None else {"seed": self._seed}
        view = self.host.post("/v1/tables", {"game": self.game.id, **practice, **settings})
        self.path, self._invite, self._cursor = f"/v1/tables/{view['id']}", view["invite"], view["cursor"]
        heading(f"{self.game.title}  (a game by {self.game.author})")

    def add_bots(self, role: str, count: int) -> None:
        for _ in range(count):
            self.send(self.host, {"type": "table.add_bot", "role": role})

    def add_player(self, role: str, **seat: object) -> Client:
        """A seat for the script itself to play."""
        player = self.host.new_player(f"Demo {role}")
        player.post(f"{self.path}/seats", {"role": role, "invite": self._invite, **seat})
        return player

    def start(self) -> None:
        self.send(self.host, {"type": "table.start"})

    def send(self, player: Client, command: Json) -> Json:
        return player.post(f"{self.path}/commands", command)

    def view(self, player: Client | None = None) -> Json:
        return (player or self.host).get(self.path)

    def news(self, wait: int = 0) -> list[Json]:
        """The next page of events."""
        events: list[Json] = self.host.get(f"{self.path}/events", after=self._cursor, wait=wait)["events"]
        if events:
            self._cursor = events[-1]["n"]
        return events

    def follow(self) -> Iterator[Json]:
        """Every further event, until the table ends."""
        silent_polls = 0
        while silent_polls < _SILENT_POLLS:
            events = self.news(_POLL_SECONDS)
            silent_polls = 0 if events else silent_polls + 1
            for event in events:
                yield event
                if event["type"] in ("table.finished", "table.abandoned"):
                    return
        raise click.ClickException(
            f"No bot has moved for {_POLL_SECONDS * _SILENT_POLLS} seconds. Is `vespers worker` running?"
        )

    def narrate(self, event: Json, colour: str | None = None) -> None:
        say(event["text"], colour=colour)
