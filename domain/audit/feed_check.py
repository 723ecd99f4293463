"""A feed that a player saved during play, against the record.

Her `n` counts whispers, which the record leaves out. So events are placed by `public_n`, and those that
follow each other in her feed must, whispers aside, follow each other in one seat's part of the record.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from domain.audit.canonical import write
from domain.audit.findings import Check, Wrong, counted, first_difference, quoted
from domain.audit.record import AFTERTALK, ENDINGS, Record, RecordedEvent
from domain.kernel.audience import HIGHEST_SEAT
from domain.kernel.feed import FeedEvent
from domain.kernel.messages import OWN_NOTE

_COMPARED = ("type", "public_n", "seat", "rolls", "data", "at", "text")


class _Feed:
    """What the record says that one seat saw."""

    def __init__(self, record: Record, seat: int) -> None:
        self.events = [event for event in record.events if event.seen_by is None or seat in event.seen_by]
        self._places: dict[int | str, list[int]] = defaultdict(list)
        for place, event in enumerate(self.events):
            self._places[event.public_n or event.at].append(place)

    def starts(self, run: Sequence[FeedEvent]) -> list[int]:
        """Where the run might begin."""
        offset, anchor = next(((i, event) for i, event in enumerate(run) if event.public_n), (0, run[0]))
        return [
            place - offset for place in self._places.get(anchor.public_n or anchor.at, ()) if place >= offset
        ]


def _runs(saved: Sequence[FeedEvent]) -> Iterator[Sequence[FeedEvent]]:
    """Pages may overlap or leave gaps, and the numbering starts again when she takes or leaves a seat."""
    first = 0
    for place in range(1, len(saved) + 1):
        if place == len(saved) or saved[place].n != saved[place - 1].n + 1:
            yield saved[first:place]
            first = place


def _is_whisper(event: FeedEvent) -> bool:
    return event.public_n is None and (event.type == "table.said" or event.type.endswith(OWN_NOTE))


def _is_aftertalk(event: FeedEvent, ending: int | None) -> bool:
    return event.type in AFTERTALK and ending is not None and (event.public_n or 0) > ending


def _difference(saved: FeedEvent, recorded: RecordedEvent) -> str | None:
    ours, theirs = ({name: getattr(event, name) for name in _COMPARED} for event in (recorded, saved))
    if write(ours) == write(theirs):
        return None
    path, has, saw = first_difference(ours, theirs)
    return f"Its `{path}` is {quoted(has)}, but event {saved.n} of the feed has {quoted(saw)}."


def _attempt(feed: _Feed, start: int, run: Sequence[FeedEvent]) -> tuple[int, Wrong | None]:
    """How many of the run's events agree from that start, and why no more do."""
    for agreed, (saved, recorded) in enumerate(zip(run, feed.events[start : start + len(run)], strict=False)):
        if difference := _difference(saved, recorded):
            return agreed, Wrong(difference, recorded.n)
    return min(len(run), len(feed.events) - start), None


def _agreeing(feeds: Sequence[_Feed], run: Sequence[FeedEvent], from_first: bool) -> int:
    """A file need not say whose feed it is, so the seat that fits best is taken."""
    attempts = [
        _attempt(feed, start, run) for feed in feeds for start in ([0] if from_first else feed.starts(run))
    ]
    if not attempts:
        raise Wrong(f"Event {run[0].n} of the feed, {quoted(run[0].text)}, has no place in the record.")
    agreed, wrong = max(attempts, key=lambda attempt: (attempt[0], attempt[1] is None))
    if wrong:
        raise wrong
    return agreed


def _require_aftermath(record: Record, later: Sequence[FeedEvent]) -> None:
    """After the ending people may still leave, and a game master open her secrets. Nobody plays on."""
    for event in later:
        if (
            event.type in ENDINGS
            or event.rolls
            or (record.secrets_open and not event.type.startswith("table."))
        ):
            raise Wrong(f"The game goes on in the feed after the record's end, with {quoted(event.text)}.")


def check_feed(record: Record, saved: Sequence[FeedEvent]) -> Check:
    own = [event for event in saved if event.table == record.table]
    if not own:
        raise Wrong(f"The feed is of table {quoted(saved[0].table)}, not of {quoted(record.table)}.")
    seats = {seat for event in record.events for seat in event.seen_by or () if 0 < seat <= HIGHEST_SEAT}
    feeds = [_Feed(record, seat) for seat in (0, *sorted(seats))]
    whispers = sum(map(_is_whisper, own))
    ending = next((event.public_n or 0 for event in record.events if event.type in ENDINGS), None)
    last = max((event.public_n or 0 for event in record.events), default=0)
    agreed = closed = later = 0
    covers: list[tuple[int, int]] = []
    for run in _runs(own):
        told = [event for event in run if not _is_whisper(event) and not _is_aftertalk(event, ending)]
        shown = [event for event in told if record.secrets_open or event.public_n is not None]
        closed += len(told) - len(shown)
        if shown and (shown[0].public_n or 0) <= last:
            fitting = _agreeing(feeds, shown, from_first=run[0].n == 1)
        else:
            fitting = 0
        _require_aftermath(record, shown[fitting:])
        agreed, later = agreed + fitting, later + len(shown) - fitting
        if public := [event.public_n for event in shown[:fitting] if event.public_n]:
            covers.append((public[0], public[-1]))
    detail = f"It agrees with the record on {counted(agreed, 'event')}."
    if whispers:
        detail += f" Records omit whispers, of which it has {whispers}."
    if closed:
        detail += f" Its {counted(closed, 'private event')} could not be compared, since secrets are closed."
    if later:
        detail += (
            f" It goes on for {counted(later, 'event')} past the record's end: download the record again."
        )
    return Check(
        "feed", "unchecked" if closed or later or not agreed else "passed", detail, covers=tuple(covers)
    )
