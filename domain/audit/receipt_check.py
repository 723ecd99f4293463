"""Receipts that a player kept, against the record."""

from collections.abc import Collection, Iterator, Sequence

from domain.audit.findings import Check, Unreadable, Wrong, counted, quoted
from domain.audit.reading import SignedReceipt
from domain.audit.receipt import Chain
from domain.audit.record import Record
from domain.audit.signatures import SignatureTest, signer_of


def check_receipts(
    record: Record, receipts: Sequence[SignedReceipt], is_signed: SignatureTest, keys: Collection[str]
) -> Iterator[Check]:
    """Raises `Unreadable` for a receipt that is no evidence about this record, for it or against it."""
    public = [event for event in record.events if event.seen_by is None]
    chain = Chain(record.table)
    for signed in sorted(receipts, key=lambda signed: signed.receipt.public_n):
        receipt, key = signed.receipt, _signer(record, signed, is_signed, keys)
        chain = chain.after(public[chain.public_n : receipt.public_n])
        same_key = record.signature is not None and key == record.signature.public_key
        covered = f"the first {counted(receipt.public_n, 'public event')}"
        if (chain.public_n, chain.hash.hex()) != (receipt.public_n, receipt.hash):
            cause = "has others" if chain.public_n == receipt.public_n else f"ends after {chain.public_n:,}"
            proof = "One key signed both, so it" if same_key else f"If {key} is the server's key too, it"
            detail = f"It vouches for {covered}, and the record {cause}. {proof} has signed two histories."
            yield Check("receipt", "failed", detail)
        elif same_key or keys:
            yield Check("receipt", "passed", f"It agrees on {covered}.", covers=((1, receipt.public_n),))
        else:
            yield Check(
                "receipt",
                "unchecked",
                f"It agrees on {covered}, but is signed by {key}, not by the record's key. "
                "If the server has changed its key since, give its /v1/keys as --key.",
            )


def _signer(record: Record, signed: SignedReceipt, is_signed: SignatureTest, keys: Collection[str]) -> str:
    receipt = signed.receipt
    try:
        key = signer_of("receipt", receipt.signature, signed.message, is_signed)
    except Wrong as wrong:
        raise Unreadable(wrong.detail) from wrong
    if receipt.table != record.table:
        raise Unreadable(f"It is of table {quoted(receipt.table)}, not of {quoted(record.table)}.")
    if keys and key not in keys:
        raise Unreadable(f"It is signed by {key}, which is not a key that you gave.")
    return key
