"""Every folder here is a game: its package exposes `GAME`, and that is all the registration it needs."""

import importlib
import pkgutil

from domain.kernel.game import AnyGame

_found = [importlib.import_module(f"{__name__}.{info.name}").GAME for info in pkgutil.iter_modules(__path__)]

GAMES: dict[str, AnyGame] = {game.id: game for game in sorted(_found, key=lambda game: game.id, reverse=True)}
PACKAGES: dict[str, str] = {id: type(game).__module__.rpartition(".")[0] for id, game in GAMES.items()}
