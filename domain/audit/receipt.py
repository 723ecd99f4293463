"""A receipt: the server's signed word on what a table's public events have been so far."""

import hashlib
from collections.abc import Iterable
from typing import Annotated, Final

from msgspec import Meta, Struct

from domain.audit.canonical import canonical
from domain.audit.record import ENDINGS, RecordedEvent, Signature
from domain.kernel.feed import FeedEvent

RECEIPT_FORMAT: Final = "vespers-receipt/1"

_HASHED = ("public_n", "at", "type", "seat", "text", "rolls", "data")


class Receipt(Struct, frozen=True, omit_defaults=True):
    """The server's signed word on a table's public events, up to `public_n`."""

    format: Annotated[str, Meta(examples=[RECEIPT_FORMAT])]
    table: str
    public_n: Annotated[int, Meta(ge=1)]
    hash: Annotated[str, Meta(description="In hex: SHA-256, chained over those events in canonical form.")]
    signature: Signature | None = None


class Chain(Struct, frozen=True):
    """The hash of a table's first `public_n` public events.

    It stops at the table's ending. So no receipt outruns an honest record, however early that was saved.
    """

    table: str
    public_n: int = 0
    hash: bytes = b""
    ended: bool = False

    def after(self, events: Iterable[FeedEvent | RecordedEvent]) -> "Chain":
        """`events` are the next public ones."""
        public_n, digest, ended = self.public_n, self.hash, self.ended
        for event in events:
            if ended:
                break
            hashed = {name: getattr(event, name) for name in _HASHED} | {"table": self.table}
            digest = hashlib.sha256(digest + canonical(hashed)).digest()
            public_n, ended = public_n + 1, event.type in ENDINGS
        return Chain(self.table, public_n, digest, ended)

    def receipt(self) -> Receipt:
        """Not yet signed."""
        return Receipt(RECEIPT_FORMAT, self.table, self.public_n, self.hash.hex())
