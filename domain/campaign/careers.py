"""The game whose characters a campaign keeps, found through `Game.careers`.

The published API has one shape for a career, so only one installed game can have them.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

from domain.games import GAMES
from domain.kernel.careers import AnyCareers
from domain.kernel.game import AnyGame


def find_careers(games: Iterable[AnyGame]) -> tuple[str, AnyCareers]:
    found = {game.id: game.careers for game in games if game.careers}
    if len(found) != 1:
        raise LookupError(f"Exactly one installed game must set `careers`, but these do: {sorted(found)}.")
    return found.popitem()


CAREER_GAME, CAREERS = find_careers(GAMES.values())
CATALOGUE = CAREERS.catalogue
WORDINGS = GAMES[CAREER_GAME].wordings

if TYPE_CHECKING:
    Career: TypeAlias = Any
    Sheet: TypeAlias = Any
    Advance: TypeAlias = Any
    LibraryEntry: TypeAlias = Any
else:
    Career, Sheet, Advance = CAREERS.career_type, CAREERS.sheet_type, CAREERS.advance_type
    LibraryEntry = CATALOGUE.entry_type
