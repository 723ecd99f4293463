"""Finds games through their packages' entry points. One that is broken, or that clashes, is left out."""

import re
import sys
from collections.abc import Iterable
from importlib.metadata import EntryPoint
from pathlib import Path
from typing import Final

from msgspec import json

from domain.kernel.game import AnyGame, Game
from domain.kernel.messages import type_of
from domain.kernel.refusal import Refused
from domain.table.replay import union

GROUP: Final = "vespers.games"

_ID = re.compile(r"[a-z][a-z0-9-]{0,39}")
_TAG = re.compile(r"[a-z][a-z0-9_]*\.[a-z0-9_.]+")
_REQUIRED = ("id", "title", "author", "summary", "roles", "commands", "events", "state_type", "view_type")
_RESERVED = ("the tags table.*", "the tags campaign.*")


class NotInstalled(Refused):
    def __init__(self, game_id: str) -> None:
        super().__init__(
            "game-not-installed",
            f"The game {game_id} is not installed on this server. Its tables are kept until it is.",
        )
        self.game_id = game_id


class Games(dict[str, AnyGame]):
    """The newest rules of each game, by its id."""

    def __init__(self) -> None:
        super().__init__()
        # The Python package that holds each game.
        self.packages: dict[str, str] = {}
        # By the name of its entry point, a line on each game that could not be taken.
        self.left_out: dict[str, str] = {}

    def __missing__(self, game_id: str) -> AnyGame:
        raise NotInstalled(game_id)

    def homes(self, game_id: str) -> list[Path]:
        """Its package's folders or, for a game that is a single module, that file."""
        module = sys.modules[self.packages[game_id]]
        return [Path(home) for home in getattr(module, "__path__", None) or [module.__file__ or ""]]


class _Unfit(Exception):
    pass


def find_games(points: Iterable[EntryPoint]) -> Games:
    """Vespers' own games come first, so that a newcomer never displaces one."""
    games, owners = Games(), dict.fromkeys(_RESERVED, "Vespers")
    by_name = sorted(points, key=lambda point: (point.name, _maker(point)))
    own = [point for point in reversed(by_name) if _maker(point) == "vespers"]
    for point in (*own, *(point for point in by_name if _maker(point) != "vespers")):
        try:
            game = _loaded(point)
            package = sys.modules[point.module].__package__ or point.module
            claims = _claims(game, package)
            if taken := next((claim for claim in claims if claim in owners), None):
                raise _Unfit(f"it shares {taken} with {owners[taken]}")
        except (Exception, SystemExit) as error:
            why = str(error) if isinstance(error, _Unfit) else f"{type(error).__name__}: {error}"
            line = f"The game {point.name} of the package {_maker(point)} is left out: {why}"
            games.left_out[point.name] = " ".join(line.split()).removesuffix(".") + "."
        else:
            owners |= dict.fromkeys(claims, game.title)
            games[game.id], games.packages[game.id] = game, package
    return games


def _maker(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _loaded(point: EntryPoint) -> AnyGame:
    game = point.load()
    if not isinstance(game, Game):
        raise _Unfit(f"{point.value} is not an instance of Game")
    if missing := [name for name in _REQUIRED if not getattr(game, name, None)]:
        raise _Unfit(f"its Game has no {', '.join(missing)}")
    if not _ID.fullmatch(game.id):
        raise _Unfit("its id must be up to 40 small letters, digits and hyphens, starting with a letter")
    if game.id != point.name:
        raise _Unfit(f"its entry point must be named after its id, {game.id}")
    for message in (*game.commands, *game.events):
        if not _TAG.fullmatch(str(type_of(message))):
            raise _Unfit(f'{message.__name__} needs a tag such as "chess.move"')
    # The server builds its decoders from all games at once, so one bad type would stop it.
    for shape in (union(game.commands), union(game.events), game.options_type, game.view_type):
        json.Decoder(shape)
    return game


def _claims(game: AnyGame, package: str) -> list[str]:
    """What no two games can share."""
    families = {type_of(message).partition(".")[0] for message in (*game.commands, *game.events)}
    return [
        f"the id {game.id}",
        f"the Python package {package}",
        f"the schema prefix {game.schema_prefix}",
        *(f"the tags {family}.*" for family in sorted(families)),
        *(["the campaigns' characters"] if game.careers else []),
    ]
