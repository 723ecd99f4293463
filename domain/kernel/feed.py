"""Events as they are stored, numbered per feed, and the one filter through which they leave."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct, json

from domain.kernel.audience import NOBODY, PUBLIC, SPECTATORS, Audience, reaches
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.dice import Roll
from domain.kernel.messages import Event, type_of

_encode = json.Encoder().encode


class Fact(Struct, frozen=True):
    """A decided event, not yet stored. A table notes on a rule's first event what its `cause` was."""

    event: Event
    audience: Audience
    text: str
    rolls: tuple[Roll, ...] = ()
    cause: str = ""


class Position(Struct, frozen=True):
    """How far a stream and each of its feeds have come. `version` never leaves the server."""

    version: int = 0
    public_n: int = 0
    private_n: tuple[int, ...] = ()

    def n(self, feed: int) -> int:
        if SPECTATORS < feed <= len(self.private_n):
            return self.public_n + self.private_n[feed - 1]
        return self.public_n


class Entry(Position, frozen=True, kw_only=True):
    """A stored event, with the position that it brought its stream to."""

    at: int
    audience: int
    type: str
    seat: int | None
    text: str
    rolls: tuple[Roll, ...]
    data: Raw
    cause: str = ""


def counted_for(private_n: tuple[int, ...], audience: int) -> tuple[int, ...]:
    """Each seat's count, with one more for those in a private `audience`."""
    counts = [*private_n, *[0] * (audience.bit_length() - 1 - len(private_n))]
    while (seat := audience.bit_length() - 1) > SPECTATORS:
        counts[seat - 1] += 1
        audience ^= 1 << seat
    return tuple(counts)


def number(facts: Iterable[Fact], after: Position, at: int) -> list[Entry]:
    version, public_n, private_n = after.version, after.public_n, after.private_n
    entries = []
    for fact in facts:
        version += 1
        if fact.audience == PUBLIC:
            public_n += 1
        elif fact.audience != NOBODY:
            private_n = counted_for(private_n, fact.audience)
        entries.append(
            Entry(
                version,
                public_n,
                private_n,
                at=at,
                audience=fact.audience,
                type=type_of(fact.event),
                seat=getattr(fact.event, "seat", None),
                text=fact.text,
                rolls=fact.rolls,
                data=Raw(_encode(fact.event)),
                cause=fact.cause,
            )
        )
    return entries


class FeedEvent(Struct, frozen=True):
    """An event as one feed shows it."""

    table: str
    n: Annotated[int, Meta(description="Counts from 1 without gaps in this feed.")]
    public_n: Annotated[int | None, Meta(description="Its `n` in the spectators' feed; null if private.")]
    at: Timestamp
    type: str
    seat: Annotated[int | None, Meta(description="The seat that it is about, if any.")]
    text: str
    rolls: tuple[Roll, ...]
    data: Annotated[
        Any, Meta(description="By `type`; see `EventData`.", extra_json_schema={"type": "object"})
    ]


def visible(entries: Iterable[Entry], stream: str, feed: int) -> list[FeedEvent]:
    return [
        FeedEvent(
            stream,
            entry.n(feed),
            entry.public_n if entry.audience == PUBLIC else None,
            timestamp(entry.at),
            entry.type,
            entry.seat,
            entry.text,
            entry.rolls,
            entry.data,
        )
        for entry in entries
        if reaches(entry.audience, feed)
    ]


def feed_name(feed: int) -> str:
    return "spectator" if feed == SPECTATORS else f"seat-{feed}"
