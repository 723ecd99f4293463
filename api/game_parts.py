"""Finds what games add to the API, the command line and the browser, so that shared code names none."""

import pkgutil
from pathlib import Path

_API = Path(__file__).parent


def modules_in(part: str) -> dict[str, str]:
    """The modules in every game's `part` folder, as short name and full name. Imports none of them."""
    return {
        module.name: f"api.games.{game.name}.{part}.{module.name}"
        for game in pkgutil.iter_modules([_API / "games"])
        for module in pkgutil.iter_modules([_API / "games" / game.name / part])
    }


def demo_module(game_id: str) -> str | None:
    folder = game_id.replace("-", "_")
    return f"api.games.{folder}.demo" if (_API / "games" / folder / "demo.py").exists() else None


def browser_folders() -> dict[str, Path]:
    """Each game's id and the folder to serve at `/web/games/<id>/`, for the games that have one.

    A game in a package of its own keeps it in that package, as `web/`.
    """
    # Imported here, since every command of `vespers` loads this module and some need no game.
    from domain.games import GAMES

    return {
        id: folder
        for id in GAMES
        for folder in (_API / "web" / "games" / id, *(home / "web" for home in GAMES.homes(id)))
        if folder.is_dir()
    }
