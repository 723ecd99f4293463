"""Where each game's part of the browser client lies."""

import sys
from pathlib import Path

from domain.games import PACKAGES

_OWN = Path(__file__).parent.parent / "web" / "games"


def browser_folders() -> dict[str, Path]:
    """Each game's id and the folder to serve at `/web/games/<id>/`, for the games that have one.

    A game in a package of its own keeps it in that package, as `web/`.
    """
    found = {}
    for id, package in PACKAGES.items():
        homes = getattr(sys.modules[package], "__path__", ())
        for folder in (_OWN / id, *(Path(home) / "web" for home in homes)):
            if folder.is_dir():
                found[id] = folder
    return found
