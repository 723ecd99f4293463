"""What a table has to tell one player while she is away, and when. It all follows from what she may see."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct, json
from msgspec.structs import replace

from domain.kernel.audience import reaches
from domain.kernel.feed import Entry
from domain.kernel.messages import type_of
from domain.table import events as e
from domain.table.notices import period
from domain.table.state import Table
from domain.table.timing import deadlines
from domain.table.undo import pending, unanswered
from domain.table.view import awaited

Reason: TypeAlias = Literal[
    "started",
    "turn",
    "deadline",
    "absence",
    "undo",
    "whisper",
    "offer",
    "rematch",
    "laid",
    "finished",
    "abandoned",
]

# A reminder comes when a quarter of the time is left, or this much if that is less.
LONGEST_WARNING_MS = 24 * 3600 * 1000
_STATUS_NEWS: dict[str, Reason] = {
    type_of(e.Started): "started",
    type_of(e.Finished): "finished",
    type_of(e.Abandoned): "abandoned",
}
_UNDO_ANSWERS = (type_of(e.Undone), type_of(e.MoveStands))


class _UndoAnswer(Struct):
    mover: int | None


class Summons(Struct, frozen=True, omit_defaults=True):
    """One thing to tell her, once. `name` sets it apart from others for the same reason.

    `version` is the stream's when it was found. Times are real, and a reminder's `since` is yet to come.
    """

    reason: Reason
    name: str = ""
    deadline: int | None = None
    since: int = 0
    version: int = 0
    told_at: int | None = None

    @property
    def key(self) -> str:
        return f"{self.reason} {self.name} {self.version}"

    def due(self, patience_ms: int, now: int) -> int | None:
        """None if it has been told, or is a reminder that would come too late."""
        if self.told_at is not None or (self.reason == "deadline" and (self.deadline or 0) <= now):
            return None
        return self.since + (patience_ms if self.reason in ("turn", "undo") else 0)


class Marks(Struct, frozen=True):
    """The stream's versions when play last turned to her seat, and when she last sent a command."""

    asked: int = 0
    acted: int = 0


def _reminder(name: str, opened: int, until: int) -> Summons:
    return Summons("deadline", name, until, until - min((until - opened) // 4, LONGEST_WARNING_MS))


def _decisions(table: Table, player: str, marks: Marks) -> Iterator[Summons]:
    viewer, real = table.roster.viewer(player), table.clock.real_time
    if not viewer.seat or viewer.seat not in awaited(table):
        return
    hers = [
        one for one in deadlines(table) if viewer.seat in one.seats and reaches(one.audience, viewer.seat)
    ]
    earliest = min((real(one.at) for one in hers), default=None)
    questions = table.game.questions(table.state, viewer, table.options)
    # With no question she is free to act. That is news only when someone else hands play back to her.
    for name in questions or ([""] if marks.asked > marks.acted else []):
        yield Summons("turn", name, earliest)
    for one in hers:
        yield _reminder(str(one.at), real(one.opened), real(one.at))


def standing(table: Table, player: str, marks: Marks) -> Iterator[Summons]:
    """Those that hold until she answers."""
    roster = table.roster
    if roster.ended:
        return
    yield from _decisions(table, player, marks)
    if seat := roster.doubted.get(player):
        until = next((notice.until for notice in roster.notices if notice.seat == seat.number), None)
        yield Summons("absence", "", until)
        if until:
            yield _reminder("absence", until - period(table) * 1000, until)
    if (request := pending(table)) and player in unanswered(table, request):
        yield Summons("undo")
    offers = [number for number, heir in roster.offers if heir == player]
    yield from (Summons("offer", str(number)) for number in offers)
    if player in roster.offered and not offers:
        yield Summons("rematch")


class Review:
    """Brings her summonses at a table up to date: `read` all events since the last review, then `result`."""

    def __init__(self, table: Table, player: str, known: Sequence[Summons], marks: Marks, patience_ms: int):
        self._table, self._player, self._marks, self._patience_ms = table, player, marks, patience_ms
        self._seat = table.roster.viewer(player).seat
        self._known = {(one.reason, one.name): one for one in known if not self._is_spent(one)}
        self._latest_at: int | None = None

    def _is_spent(self, one: Summons) -> bool:
        """A question may come again under its old name, and a whisper is read once she has acted."""
        if one.reason == "whisper":
            return one.version < self._marks.acted and one.told_at is None
        return one.reason == "turn" and one.version < self._marks.asked

    def read(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            if not reaches(entry.audience, self._seat):
                continue
            self._latest_at = entry.at
            if reason := _STATUS_NEWS.get(entry.type):
                self._known[reason, ""] = Summons(reason, since=entry.at, version=entry.version)
            elif entry.type == type_of(e.Said):
                self._overhear(entry)
            elif entry.type == type_of(e.UndoAsked):
                self._known.pop(("undo", ""), None)
            elif entry.type in _UNDO_ANSWERS:
                self._ask_again(entry)
            elif entry.type == type_of(e.NoticeGiven) and entry.seat == self._seat:
                self._known.pop(("absence", ""), None)
                self._known.pop(("deadline", "absence"), None)

    def _ask_again(self, entry: Entry) -> None:
        """Once others have settled whether her move stands, her decision is news, even if it is the same."""
        answer = json.decode(entry.data, type=_UndoAnswer)
        if answer.mover == self._seat and entry.version > self._marks.acted:
            self._known = {key: one for key, one in self._known.items() if one.reason != "turn"}

    def _overhear(self, entry: Entry) -> None:
        """A run of whispers is told no more often than she wants to hear of decisions."""
        said = json.decode(entry.data, type=e.Said)
        if said.to == self._seat != said.seat and entry.version > self._marks.acted:
            since, last = entry.at, self._known.get(("whisper", ""))
            if last:
                since = last.since if last.told_at is None else max(since, last.told_at + self._patience_ms)
            self._known["whisper", ""] = Summons("whisper", since=since, version=entry.version)

    def result(self, version: int, now: int) -> list[Summons]:
        found = [one for one in self._known.values() if self._is_news(one)]
        for one in standing(self._table, self._player, self._marks):
            old = self._known.get((one.reason, one.name)) or Summons(
                one.reason, since=self._latest_at or now, version=version
            )
            found.append(replace(one, since=one.since or old.since, version=old.version, told_at=old.told_at))
        return found

    def _is_news(self, one: Summons) -> bool:
        if one.reason == "started":
            return one.told_at is None and not self._table.roster.ended
        return one.reason == "whisper" or (one.told_at is None and one.reason in _STATUS_NEWS.values())


def told(known: Sequence[Summons], keys: Sequence[str], now: int) -> list[Summons]:
    """A decision's reminder also tells her of the decision, however long she wanted that to wait."""
    reminded = {one.deadline for one in known if one.key in keys and one.reason == "deadline"}
    return [
        replace(one, told_at=now)
        if one.key in keys or (one.reason == "turn" and one.deadline in reminded)
        else one
        for one in known
    ]
