"""The record of an ended table. docs/audit.md is its specification."""

from typing import Annotated, Any, Final

from msgspec import Meta, Struct

from domain.kernel.clock import Timestamp
from domain.kernel.dice import Roll

FORMAT: Final = "vespers-record/1"
FORMAT_WITH_SHARES: Final = "vespers-record/2"
FORMATS: Final = (FORMAT, FORMAT_WITH_SHARES)
ENDINGS: Final = ("table.finished", "table.abandoned")
# After the ending, records leave these out.
AFTERTALK: Final = ("table.said", "table.rematched")

_OBJECT = {"type": "object"}
_OBJECT_OR_NULL = {"type": ["object", "null"]}


class RecordedCommand(Struct, frozen=True):
    """A command. With neither `player` nor `bot_seat`, the server sent it."""

    at: Timestamp
    player: str | None
    bot_seat: int | None
    command: Annotated[
        Any, Meta(description="Null while it is a game master's secret.", extra_json_schema=_OBJECT_OR_NULL)
    ]
    events: Annotated[int, Meta(ge=0, description="How many of the record's events it caused.")]


class RecordedEvent(Struct, frozen=True):
    """An event, with the seats that saw it."""

    n: Annotated[int, Meta(description="Counts from 1 without gaps in this record.")]
    public_n: Annotated[int | None, Meta(description="Its `n` in the spectators' feed; null if private.")]
    seen_by: Annotated[tuple[int, ...] | None, Meta(description="The seats that saw it; null if public.")]
    at: Timestamp
    type: str
    seat: int | None
    text: str
    rolls: tuple[Roll, ...]
    data: Annotated[Any, Meta(description="By `type`; see `EventData`.", extra_json_schema=_OBJECT)]


class Signature(Struct, frozen=True):
    """Made over the RFC 8785 form of what it signs, without this field."""

    algorithm: Annotated[str, Meta(examples=["Ed25519"])]
    public_key: Annotated[str, Meta(description="In hex; one of `GET /v1/keys`.")]
    value: Annotated[str, Meta(description="In hex.")]


class Record(Struct, frozen=True, omit_defaults=True):
    """All that happened at an ended table, but for whispers, closed secrets and talk after the ending."""

    format: Annotated[str, Meta(description="2 if a seat had a share in the dice.", examples=[*FORMATS])]
    table: str
    game: str
    rules_version: Annotated[int, Meta(description="The version that the table began with.")]
    seeded: Annotated[bool, Meta(description="A practice table, whose dice follow from a chosen seed.")]
    secrets_open: Annotated[bool, Meta(description="If false, the record holds only public events.")]
    seed: Annotated[str, Meta(description="In hex.")]
    secret_seed: Annotated[str | None, Meta(description="In hex, once secrets are open.")]
    entropy: Annotated[list[str], Meta(description="What the players added, in the order that they sat.")]
    map: Annotated[
        Any, Meta(description="The board, if the game has one.", extra_json_schema=_OBJECT_OR_NULL)
    ]
    commands: list[RecordedCommand]
    events: list[RecordedEvent]
    signature: Signature | None = None
