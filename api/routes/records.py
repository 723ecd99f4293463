"""Signed records of ended tables, which `vespers verify` checks offline."""

from typing import Annotated

from msgspec import Meta, Struct

from api.http.endpoint import endpoint
from api.http.parameters import Invite
from api.http.replies import Reply
from domain.audit.record import Record
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input
from services.access import Grant, Visitor, visit
from services.app import App
from services.history.records import record_of, signing_keys


class RecordQuery(Input, frozen=True):
    invite: Invite = None


class SigningKey(Struct, frozen=True):
    """A key that signs records, or once did."""

    algorithm: Annotated[str, Meta(examples=["Ed25519"])]
    public_key: Annotated[str, Meta(description="In hex.")]
    created_at: Timestamp
    retired_at: Annotated[Timestamp | None, Meta(description="What it signed stays valid.")]


class SigningKeyPage(Struct, frozen=True):
    """Every key, the current one first."""

    items: list[SigningKey]
    next: str | None


@endpoint("GET", "/v1/tables/{id}/record", "getRecord", errors=(409,), narrow_tokens=True, returns=Record)
async def get_record(app: App, grant: Grant | None, id: str, query: RecordQuery) -> Reply:
    """Download the signed record

    409 until the table ends. It is the same file for all who may see the table. Whispers are left out, and
    so are a game master's secrets until she opens them.
    """
    head = await visit(app, id, Visitor(grant, query.invite))
    disposition = f'attachment; filename="{head.id}.json"'.encode()
    return Reply(await record_of(app, head), headers=[(b"content-disposition", disposition)])


@endpoint("GET", "/v1/keys", "listSigningKeys")
async def list_signing_keys(app: App) -> SigningKeyPage:
    """List the keys that sign records

    Give one, or this reply saved as a file, to `vespers verify --key`.
    """
    items = [
        SigningKey(
            "Ed25519",
            key.public_key.hex(),
            timestamp(key.created_at),
            None if key.retired_at is None else timestamp(key.retired_at),
        )
        for key in await signing_keys(app)
    ]
    return SigningKeyPage(items, None)
