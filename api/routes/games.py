"""The games that this server referees."""

from functools import cache
from typing import Annotated, Any

from litestar import get
from msgspec import Meta, Struct

from api.http.access import Access
from api.openapi.schemas import standalone_schema
from domain.games import GAMES
from domain.kernel.wording import Wording


class RoleInfo(Struct):
    """A kind of seat, and how many of it a table takes."""

    id: str
    min: int
    max: int
    has_bot: bool


class RulesVersion(Struct):
    """A version of a game's rules. A table keeps the one that it was created with."""

    version: int
    changes: Annotated[str, Meta(description="How it differs from the version before.")]
    withdrawn: Annotated[bool, Meta(description="Its unfinished tables move on to a later version.")]


class GameInfo(Struct):
    """A game."""

    id: str
    title: str
    author: str
    summary: str
    missed_turn: Annotated[str, Meta(description="What running out of time costs a player.")]
    rules_version: int
    rules_versions: list[RulesVersion]
    roles: list[RoleInfo]
    min_seats: int
    max_seats: int
    options: Annotated[dict[str, Any], Meta(description="A JSON Schema of the `options` of a new table.")]
    wordings: Annotated[list[Wording], Meta(description="The `words` that a table can choose.")]


class GameList(Struct):
    """Every game, on one page."""

    items: list[GameInfo]
    next: str | None


@cache
def _catalogue() -> GameList:
    games = [
        GameInfo(
            id=game.id,
            title=game.title,
            author=game.author,
            summary=game.summary,
            missed_turn=game.missed_turn,
            rules_version=game.rules_version,
            rules_versions=[
                RulesVersion(number, rules.rules_changes, bool(rules.replaced_by))
                for number, rules in game.versions.items()
            ],
            roles=[RoleInfo(role.id, role.fewest, role.most, role.has_bot) for role in game.roles],
            min_seats=sum(role.fewest for role in game.roles),
            max_seats=sum(role.most for role in game.roles),
            options=standalone_schema(game.options_type),
            wordings=list(game.wordings.values()),
        )
        for game in GAMES.values()
    ]
    return GameList(games, None)


@get("/v1/games", operation_id="listGames", guards=[Access(token="ignored")], reply_example=_catalogue)
async def list_games() -> GameList:
    """List the games

    Each game's roles, seat counts and options.
    """
    return _catalogue()
