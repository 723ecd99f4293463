"""Where each game's part of the browser client lies."""

from pathlib import Path

from domain.games import GAMES

_OWN = Path(__file__).parent.parent / "web" / "games"


def browser_folders() -> dict[str, Path]:
    """Each game's id and the folder to serve at `/web/games/<id>/`, for the games that have one.

    A game in a package of its own keeps it in that package, as `web/`.
    """
    return {
        id: folder
        for id in GAMES
        for folder in (_OWN / id, *(home / "web" for home in GAMES.homes(id)))
        if folder.is_dir()
    }
