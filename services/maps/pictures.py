"""The pictures behind boards. Each is as private as the tables and saved maps that use it."""

from infra.clock import now
from infra.postgres import pictures, saved_maps
from services.app import App
from services.errors import NotFound
from services.maps.reencoding import picture_id

MOST_UPLOADS = 10
UPLOAD_KEPT_MS = 7 * 24 * 3600 * 1000
DOWNLOADS_PER_MINUTE = 60


async def upload(app: App, player: str, content: bytes) -> None:
    """`content` has been re-encoded."""
    await pictures.upload(app.database, picture_id(content), content, player, now(), MOST_UPLOADS)


def _found(content: bytes | None) -> bytes:
    if content is None:
        raise NotFound("no-picture", "There is no such picture, or it is not yours to see.")
    return content


async def of_table(app: App, who: str, table_id: str, id: str | None) -> bytes:
    """For someone who may see the table."""
    app.limits.count("pictures", who, DOWNLOADS_PER_MINUTE, 60)
    return _found(await pictures.of_table(app.database, id, table_id) if id else None)


async def of_player(app: App, player: str, id: str) -> bytes:
    app.limits.count("pictures", player, DOWNLOADS_PER_MINUTE, 60)
    return _found(await pictures.of_player(app.database, id, player))


async def sweep(app: App) -> None:
    """Removes the pictures that nothing uses."""
    await saved_maps.sweep(app.database)
    await pictures.sweep(app.database, now() - UPLOAD_KEPT_MS)
