"""Maps saved to an account, for her alone, or to a campaign, for all its members."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated, Any, cast

from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.refusal import Forbidden, Refused
from infra import ids
from infra.clock import now
from infra.postgres import pictures, saved_maps
from infra.postgres.saved_maps import SavedMapRow
from services.access import Grant, has_access, visit_campaign
from services.app import App
from services.errors import NotFound
from services.streams.idempotency import RequestKey, require_same_body

MOST_MAPS = 50

_KIND = "map"


class Document(Struct, frozen=True):
    """A map that its game has read, with the little that is known of it here."""

    name: str
    playable: bool
    picture: str | None
    json: bytes


class SavedMapSummary(Struct, frozen=True):
    """A saved map, without the map itself."""

    id: str
    name: str
    campaign: Annotated[str | None, Meta(description="Null for a map of your own account.")]
    playable: Annotated[bool, Meta(description="False for unfinished work, which still has faults.")]
    revision: Annotated[int, Meta(description="Counts from 1. Give it when you save over this map.")]
    saved_at: Timestamp


class ExportedMap(Struct, frozen=True):
    """A map that she saved."""

    saved: SavedMapSummary
    map: dict[str, Any]
    picture: Annotated[bytes | None, Meta(description="A WebP file.")]


def summary(row: SavedMapRow) -> SavedMapSummary:
    return SavedMapSummary(
        row.id, row.name, row.campaign, row.playable, row.revision, timestamp(row.saved_at)
    )


async def _owner(app: App, grant: Grant, campaign: str | None) -> str:
    return grant.player if campaign is None else (await visit_campaign(app, campaign, grant)).id


async def listed(app: App, grant: Grant, campaign: str | None) -> list[SavedMapSummary]:
    return [
        summary(row) for row in await saved_maps.of_owner(app.database, await _owner(app, grant, campaign))
    ]


async def read(app: App, grant: Grant, id: str) -> tuple[SavedMapRow, bytes]:
    if found := await saved_maps.by_id(app.database, id):
        row, _ = found
        if await has_access(app, row.campaign, grant.player) if row.campaign else row.player == grant.player:
            return found
    raise NotFound("no-such-map", "There is no such saved map, or it is not yours to see.")


async def _changeable(app: App, grant: Grant, id: str) -> SavedMapRow:
    row, _ = await read(app, grant, id)
    if row.campaign and row.author != grant.player:
        campaign = await visit_campaign(app, row.campaign, grant)
        if not campaign.state.is_master(grant.player):
            raise Forbidden(
                "not-your-map", "Only its author or a game master can change this map. Save a copy."
            )
    return row


async def add(
    app: App, grant: Grant, campaign: str | None, document: Document, request: RequestKey | None
) -> SavedMapSummary:
    owner = await _owner(app, grant, campaign)
    id = ids.id_for_request(_KIND, f"{grant.player} {owner}", request.key) if request else ids.new_id(_KIND)
    async with app.database.transaction() as connection:
        await saved_maps.lock_owner(connection, owner)
        kept = {row.id: row for row in await saved_maps.of_owner(connection, owner)}
        if id in kept:
            require_same_body(kept[id].fingerprint, request)
            return summary(kept[id])
        if app.settings.limited and len(kept) >= MOST_MAPS:
            whose = "A campaign" if campaign else "An account"
            raise Refused("map-limit", f"{whose} keeps at most {MOST_MAPS} maps. Delete one first.")
        row = SavedMapRow(
            id=id,
            player=None if campaign else grant.player,
            campaign=campaign,
            author=grant.player,
            name=document.name,
            playable=document.playable,
            revision=1,
            saved_at=now(),
            picture=await pictures.held(connection, document.picture, grant.player),
            fingerprint=request.fingerprint if request else None,
        )
        await saved_maps.insert(connection, row, document.json)
    return summary(row)


async def save_over(
    app: App, grant: Grant, id: str, revision: int | None, document: Document
) -> SavedMapSummary:
    before = await _changeable(app, grant, id)
    async with app.database.transaction() as connection:
        row = replace(
            before,
            name=document.name,
            playable=document.playable,
            revision=(revision or before.revision) + 1,
            saved_at=now(),
            picture=await pictures.held(connection, document.picture, grant.player),
        )
        if not await saved_maps.update(connection, row, document.json):
            raise Refused(
                "map-changed", "This map was saved again since you opened it. Save yours as a copy."
            )
    return summary(row)


async def delete(app: App, grant: Grant, id: str) -> None:
    await _changeable(app, grant, id)
    await saved_maps.delete(app.database, id)


async def her_maps(app: App, grant: Grant) -> AsyncIterator[ExportedMap]:
    """Her own, and those that she gave to campaigns of which she is still a member."""
    for id in await saved_maps.ids_by_author(app.database, grant.player):
        with suppress(NotFound):
            row, document = await read(app, grant, id)
            picture = (
                await pictures.of_player(app.database, row.picture, grant.player) if row.picture else None
            )
            yield ExportedMap(summary(row), cast(Any, Raw(document)), picture)
