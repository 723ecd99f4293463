"""Reading a campaign's feed: by page, by long poll, or as it happens."""

from collections.abc import AsyncIterator
from typing import Annotated

from msgspec import Meta, Struct

from domain.campaign.state import FEED_NAMES
from services.access import Grant
from services.app import App
from services.campaigns.cursor import Cursor, read_cursor
from services.campaigns.merging import CampaignFeedEvent, Merge, Reader
from services.errors import NotFound
from services.streams.following import STREAM_PAGE, Follower, Frame, LiveFeed, follow
from services.streams.pacing import Pace
from services.streams.resume_points import ResumePoints

__all__ = [
    "CampaignEventPage",
    "CampaignFeedEvent",
    "Reader",
    "cursor_now",
    "follow_campaign",
    "long_poll",
    "read_campaign",
]

MANY_TABLES = 20
STREAM_PAGE_TEXT = 32_000


class CampaignEventPage(Struct, frozen=True):
    """The next events of a campaign and its tables."""

    events: list[CampaignFeedEvent]
    cursor: Annotated[str, Meta(description="Opaque. Send it as `after` to go on.")]
    feed: Annotated[str, Meta(description="Your feed of the campaign's own events.")]


async def _page(merge: Merge, limit: int) -> CampaignEventPage:
    events = [event async for event in merge.events(limit)]
    return CampaignEventPage(events, merge.cursor().text(), FEED_NAMES[merge.own.feed])


async def read_campaign(
    app: App, campaign_id: str, reader: Reader, cursor: str, limit: int
) -> CampaignEventPage:
    """Raises `NotFound` unless the reader is a member now."""
    return await _page(
        await Merge.open(app, campaign_id, reader, await read_cursor(app.database, campaign_id, cursor)),
        limit,
    )


async def cursor_now(app: App, campaign_id: str, reader: Reader) -> str:
    return (await Merge.open(app, campaign_id, reader, None)).cursor().text()


def _listen_to_tables(app: App, follower: Follower, merge: Merge) -> bool:
    """Returns whether any is new. It was read before it was listened to, so it must be read again."""
    wakeups, listener = app.wakeups, follower.listener
    wanted = {merge.own.head.id, merge.reader.player, *merge.tables}
    for topic in listener.topics - wanted:
        wakeups.unfollow(listener, topic)
    new = wanted - listener.topics
    for topic in new:
        wakeups.follow(listener, topic)
    return bool(new)


async def long_poll(
    app: App, follower: Follower, campaign_id: str, reader: Reader, cursor: str, limit: int
) -> CampaignEventPage:
    """Returns early only for what the reader may see: a hidden event leaves her waiting."""
    after = await read_cursor(app.database, campaign_id, cursor)
    while True:
        merge = await Merge.open(app, campaign_id, reader, after)
        page, after = await _page(merge, limit), merge.cursor()
        if page.events:
            return page
        if not _listen_to_tables(app, follower, merge) and await follower.next_change() is None:
            return page


async def follow_campaign(
    app: App, follower: Follower, grant: Grant, campaign_id: str, reader: Reader, cursor: str
) -> AsyncIterator[list[Frame]]:
    """Refuses a stranger at once, before any stream begins."""
    after = await read_cursor(app.database, campaign_id, cursor)
    start = (await Merge.open(app, campaign_id, reader, after)).cursor()
    return follow(follower, _CampaignFeed(app, follower, grant, campaign_id, reader, start))


class _CampaignFeed(LiveFeed):
    """It ends when the reader is no longer a member."""

    def __init__(
        self, app: App, follower: Follower, grant: Grant, campaign_id: str, reader: Reader, after: Cursor
    ) -> None:
        self._app = app
        self._follower = follower
        self._campaign_id = campaign_id
        self._reader = reader
        self._after = after
        self._ids = ResumePoints(app.database, grant)
        self._has_begun = False

    async def _frame(self, cursor: Cursor, event: CampaignFeedEvent | None = None) -> Frame:
        return Frame(await self._ids.id_of(cursor.own, cursor.tables), event)

    async def read(self, changed: dict[str, int]) -> list[Frame]:
        if len(self._after.tables) <= MANY_TABLES:
            return await self._read()
        # Each read looks at every table, so a reader's streams take turns at it, and rest.
        async with self._app.limits.turn("campaign feeds", self._reader.player):
            pace = Pace()
            frames = await self._read()
            await pace.pause()
            return frames

    async def _read(self) -> list[Frame]:
        try:
            merge = await Merge.open(self._app, self._campaign_id, self._reader, self._after)
        except NotFound:
            self.ended = True
            return []
        # The client gets a resume point even if nothing happens.
        opening, self._has_begun = [] if self._has_begun else [await self._frame(self._after)], True
        frames, text = [], 0
        async for event in merge.events(STREAM_PAGE):
            frames.append(await self._frame(merge.cursor(), event))
            if (text := text + len(event.text)) > STREAM_PAGE_TEXT:
                break
        self._after = merge.cursor()
        is_full = len(frames) == STREAM_PAGE or text > STREAM_PAGE_TEXT
        self.behind = _listen_to_tables(self._app, self._follower, merge) or is_full
        return opening + frames
