"""Signed records of ended tables, which `vespers verify` checks offline."""

from typing import Annotated

from litestar import get
from litestar.params import FromPath
from msgspec import Meta, Struct

from api.http.access import Access
from api.http.downloads import Download
from api.http.parameters import Invite, MaybeCaller, Query, Services
from api.http.replies import reply
from api.http.request import Request
from domain.audit.receipt import Receipt
from domain.audit.record import Record
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.messages import Input
from services.access import Visitor, visit
from services.history.receipts import receipt_of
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


@get(
    "/v1/tables/{id:str}/record",
    operation_id="getRecord",
    guards=[Access(token="optional", narrow=True)],
    responses={200: reply(Record)},
    errors=(409,),
)
async def get_record(
    app: Services, request: Request, grant: MaybeCaller, id: FromPath[str], params: Query[RecordQuery]
) -> Download:
    """Download the signed record

    409 until the table ends. It is the same file for all who may see the table. Whispers are left out, and
    so are a game master's secrets until she opens them.
    """
    head = await visit(app, id, Visitor(grant, params.invite))
    return Download(request, record_of(app, head, request.who), "application/json", f"{head.id}.json")


@get("/v1/tables/{id:str}/receipt", operation_id="getReceipt", guards=[Access(token="optional", narrow=True)])
async def get_receipt(
    app: Services, grant: MaybeCaller, id: FromPath[str], params: Query[RecordQuery]
) -> Receipt:
    """Get a signed receipt

    The server's signature on the table's public events so far. Keep it, and give it to
    `vespers verify --receipt` with the record, which must agree with it.
    """
    return await receipt_of(app.database, await visit(app, id, Visitor(grant, params.invite)))


@get("/v1/keys", operation_id="listSigningKeys", guards=[Access(token="ignored")])
async def list_signing_keys(app: Services) -> SigningKeyPage:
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
