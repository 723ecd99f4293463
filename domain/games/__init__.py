"""The installed games: those in the folders here, and any that other packages bring."""

import logging
from importlib.metadata import entry_points

from domain.table.registry import GROUP, find_games

GAMES = find_games(entry_points(group=GROUP))
PACKAGES = GAMES.packages

for _line in GAMES.left_out.values():
    logging.getLogger("vespers").warning(_line)

if not GAMES:
    raise ImportError(
        "Vespers finds no game, not even its own. Install it again: in a checkout, `make install`."
    )
