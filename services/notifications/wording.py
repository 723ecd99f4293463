"""What a notification says. Apart from the names of tables, it holds nothing that a player wrote."""

from collections.abc import Sequence
from typing import get_args

from msgspec import Struct

from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.numbers import counted
from domain.table.summons import Reason, Summons
from infra.postgres.channels import STOPPED, Errand

# So that the longest names and addresses still fit in a Discord message.
MOST_LISTED = 3

_SENTENCES: dict[Reason, str] = {
    "started": "The game has begun.",
    "turn": "It is your turn.",
    "deadline": "Your time is running out.",
    "absence": "The others ask whether you are still there.",
    "undo": "A player asks for an undo.",
    "whisper": "You have a whisper.",
    "offer": "You are offered a seat.",
    "rematch": "You are invited to a rematch.",
    "laid": "This table has been laid in your campaign.",
    "finished": "The game is over.",
    "abandoned": "The table has been abandoned.",
}
_ERRANDS: dict[Errand, tuple[str, str]] = {
    "test": ("Vespers", "This is a test. You will be told here when a table needs you."),
    "stopped": ("Vespers has stopped these notices", STOPPED),
}


class TableNews(Struct, frozen=True):
    table: str
    name: str
    reasons: list[Reason]
    deadline: int | None

    @classmethod
    def of(cls, table: str, name: str, summonses: Sequence[Summons]) -> "TableNews":
        found = {one.reason for one in summonses}
        deadline = min((one.deadline for one in summonses if one.deadline), default=None)
        return cls(table, name, [reason for reason in get_args(Reason) if reason in found], deadline)


class NoticedTable(Struct, frozen=True):
    table: str
    name: str
    url: str
    reasons: list[Reason]
    deadline: Timestamp | None
    text: str


class Notification(Struct, frozen=True):
    """On a device, a later one replaces an earlier one with the same `tag`."""

    title: str
    body: str
    url: str
    tag: str
    tables: list[NoticedTable] = []


def _roughly(milliseconds: int) -> str:
    for unit, size in (("day", 86_400_000), ("hour", 3_600_000), ("minute", 60_000)):
        if milliseconds >= 1.9 * size:
            return counted(round(milliseconds / size), unit)
    return counted(max(1, round(milliseconds / 1000)), "second")


def _noticed(news: TableNews, site: str, now: int) -> NoticedTable:
    sentences = [_SENTENCES[reason] for reason in news.reasons]
    if news.deadline and news.deadline > now:
        sentences.append(f"You have about {_roughly(news.deadline - now)}.")
    deadline = timestamp(news.deadline) if news.deadline else None
    url, name = f"{site}/#/table/{news.table}", " ".join(news.name.split())
    return NoticedTable(news.table, name, url, news.reasons, deadline, " ".join(sentences))


def and_more(tables: Sequence[NoticedTable]) -> list[str]:
    more = len(tables) - MOST_LISTED
    return [f"And {counted(more, 'more table')}."] if more > 0 else []


def about_play(message_id: str, news: Sequence[TableNews], site: str, now: int) -> Notification:
    """The nearest deadline comes first."""
    ordered = sorted(news, key=lambda one: (one.deadline is None, one.deadline, one.name, one.table))
    tables = [_noticed(one, site, now) for one in ordered]
    if len(tables) == 1:
        return Notification(tables[0].name, tables[0].text, tables[0].url, tables[0].table, tables)
    lines = [f"{one.name}: {one.text}" for one in tables[:MOST_LISTED]] + and_more(tables)
    return Notification(f"News from {len(tables)} tables", "\n".join(lines), f"{site}/#/", message_id, tables)


def about_channel(errand: Errand, site: str) -> Notification:
    return Notification(*_ERRANDS[errand], f"{site}/#/settings/notices", errand)
