"""Signed receipts. The hashing is done when one is asked for, so commands pay nothing."""

from collections import OrderedDict

from msgspec.structs import replace

from domain.audit.canonical import canonical
from domain.audit.receipt import Chain, Receipt
from domain.kernel.audience import SPECTATORS
from domain.kernel.feed import visible
from domain.table.state import Table
from infra.postgres import keys, streams
from infra.postgres.copies import cache_of_events
from infra.postgres.database import Database
from infra.signing import KeyPair
from services.history.records import signature
from services.streams.cache import Head

# Few enough that hashing them holds up no other request.
EVENTS_PER_QUERY = 100
MOST_CACHED = 10_000

# Events never change, so a chain is never stale: only, perhaps, short.
_chains: OrderedDict[str, Chain] = cache_of_events()


async def receipt_of(database: Database, head: Head[Table]) -> Receipt:
    chain = _chains.get(head.id) or Chain(head.id)
    while not chain.ended and chain.public_n < head.position.public_n:
        entries = await streams.feed_after(database, head.id, SPECTATORS, chain.public_n, EVENTS_PER_QUERY)
        chain = chain.after(visible(entries, head.id, SPECTATORS))
    _chains[head.id] = chain
    _chains.move_to_end(head.id)
    if len(_chains) > MOST_CACHED:
        _chains.popitem(last=False)
    return signed_receipt(chain, await keys.current(database))


def signed_receipt(chain: Chain, key: KeyPair) -> Receipt:
    receipt = chain.receipt()
    return replace(receipt, signature=signature(key, canonical(receipt)))
