"""Every check of a record. One that cannot be made says so, and never counts as passed."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from domain.audit.closed_rerun import ClosedRerun
from domain.audit.dice_check import check_dice
from domain.audit.feed_check import check_feed
from domain.audit.findings import Check, Wrong, counted, quoted
from domain.audit.reading import SignedReceipt, SignedRecord
from domain.audit.receipt_check import check_receipts
from domain.audit.record import Record
from domain.audit.rerun import Rerun
from domain.audit.share_check import check_shares
from domain.audit.signatures import SignatureTest, signer_of
from domain.audit.structure import check_seeds, check_structure, field, game_of
from domain.kernel.feed import FeedEvent
from domain.kernel.game import AnyGame


def verify(
    signed: SignedRecord,
    is_signed: SignatureTest,
    keys: Collection[str] = (),
    feeds: Sequence[Sequence[FeedEvent]] = (),
    receipts: Sequence[SignedReceipt] = (),
) -> list[Check]:
    """Raises `Unreadable` for a receipt that is damaged, or is not of this table."""
    record = signed.record
    receipt_checks = list(check_receipts(record, receipts, is_signed, keys))
    return [
        _made("signature", partial(_check_signature, signed, is_signed, keys)),
        _made("structure", partial(check_structure, record)),
        _made("seed", partial(check_seeds, record)),
        _made("shares", partial(check_shares, record)),
        _made("dice", partial(check_dice, record)),
        *_rules_checks(record),
        *(_made("feed", partial(check_feed, record, feed)) for feed in feeds),
        *receipt_checks,
    ]


def _made(name: str, check: Callable[[], Check]) -> Check:
    try:
        return check()
    except Wrong as wrong:
        return Check(name, "failed", wrong.detail, wrong.event)


def _check_signature(signed: SignedRecord, is_signed: SignatureTest, keys: Collection[str]) -> Check:
    key = signer_of("record", signed.record.signature, signed.message, is_signed)
    if keys and key not in keys:
        raise Wrong(f"The record is signed by {key}, which is not a key that you gave.")
    whose = "a key that you gave" if keys else "the key in the record. To know whose that is, give --key"
    return Check("signature", "passed", f"Made by {key}, {whose}.")


def _rules_checks(record: Record) -> list[Check]:
    game = game_of(record)
    if game is None:
        checks = [Check("rules", "unchecked", f"No game {quoted(record.game)} is installed to run it again.")]
    else:
        checks = [_made("rules", partial(_rerun if record.secrets_open else _rerun_closed, record, game))]
    if not record.secrets_open:
        detail = "The game master has not opened them: her moves, secret dice and seed are not in the record."
        checks.append(Check("secrets", "unchecked", detail))
    return checks


def _rerun(record: Record, game: AnyGame) -> Check:
    rerun = Rerun(record, game)
    rerun.run()
    seals = sum(field(event, "seal") is not None for event in record.events)
    versions = dict.fromkeys((record.rules_version, rerun.table.game.rules_version))
    under = " and then ".join(map(str, versions))
    detail = f"Run again under rules version {under}, the commands give the same events"
    if seals or rerun.dealt:
        detail += (
            f", with {counted(rerun.dealt, 'card')} dealt from the seed and {counted(seals, 'seal')} opened"
        )
    return Check("rules", "passed", f"{detail}.")


def _rerun_closed(record: Record, game: AnyGame) -> Check:
    rerun = ClosedRerun(record, game)
    rerun.run()
    odd = rerun.unexplained
    borne_out = len(record.commands) - rerun.withheld - rerun.moves.undos - len(odd)
    detail = (
        f"Only in part. Seats, chat and each event's wording hold, and {counted(borne_out, 'command')} gave "
        f"the same public events again; {rerun.withheld:,} of the game master's are withheld."
    )
    if rerun.moves.undos:
        detail += f" She took back {counted(rerun.moves.undos, 'public move')}, each the last that stood."
    if odd:
        listed = ", ".join(map(str, odd[:10])) + ", …" * (len(odd) > 10)
        detail += (
            f" {counted(len(odd), 'command')} did NOT, from event {listed}. A closed secret can explain that,"
            " and so can a forgery: ask her to open her secrets."
        )
    return Check("rules", "unchecked", detail, odd[0] if odd else None)
