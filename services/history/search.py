"""Looking back across tables. Only what the asker may see is found or counted."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from domain.audit.statistics import DiceTally, tallies
from infra.postgres import history
from infra.postgres.history import MatchFilter as MatchFilter
from infra.postgres.lobby import LobbyRow
from infra.postgres.players import Grant
from services.app import App
from services.errors import NotFound


class PlayerDice(Struct, frozen=True):
    """A player's dice at the ended tables that the reader may see."""

    player: str
    tables: Annotated[int, Meta(description="How many tables the dice come from.")]
    dice: list[DiceTally]


def _within_reach(grant: Grant | None, wanted: MatchFilter) -> MatchFilter | None:
    if grant is None:
        return wanted
    if grant.campaign_id and wanted.campaign not in (None, grant.campaign_id):
        return None
    return replace(wanted, table=grant.table_id, campaign=grant.campaign_id or wanted.campaign)


async def find_matches(app: App, grant: Grant | None, wanted: MatchFilter, limit: int) -> list[LobbyRow]:
    reachable = _within_reach(grant, wanted)
    return await history.search(app.database, reachable, limit) if reachable else []


async def dice_of(
    app: App, grant: Grant | None, player: str, game: str | None, campaign: str | None
) -> PlayerDice:
    if (await app.players.names([player]))[player] is None:
        raise NotFound("no-such-player", "There is no such player.")
    wanted = MatchFilter(asker=grant.player if grant else None, player=player, game=game, campaign=campaign)
    reachable = _within_reach(grant, wanted)
    tables, faces = await history.dice_of(app.database, reachable) if reachable else (0, {})
    return PlayerDice(player, tables, tallies(faces))
