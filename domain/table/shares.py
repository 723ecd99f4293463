"""Players' shares in the dice: promised on sitting down, and revealed once seating has closed.

Nothing waits for a share. docs/audit.md gives the protocol and what it proves.
"""

from domain.kernel.audience import PUBLIC
from domain.kernel.dice import share_commitment
from domain.kernel.refusal import Forbidden, Refused
from domain.table.decision import Decision
from domain.table.events import ShareLapsed, ShareRevealed
from domain.table.lifecycle import wrong_status


def reveal(decision: Decision, player: str, value: str) -> None:
    table = decision.table
    seat = table.roster.viewer(player).seat
    if not seat:
        raise Forbidden("not-seated", "Only a seated player has a share in the dice.")
    if table.started_at is None:
        raise wrong_status(table, "reveal your share before the start")
    share = table.shares.get(seat)
    if share is None:
        raise Refused("no-commitment", "This seat was taken without a `commit`, so it has no share.")
    if share_commitment(share.table, value) != share.commit:
        raise Refused("wrong-share", "That is not the share that this seat committed to.")
    if share.status == "lapsed":
        raise Refused("share-lapsed", "This seat moved before revealing its share, so it no longer counts.")
    if share.status == "committed":
        decision.emit(ShareRevealed(seat, value), PUBLIC)


def lapse_if_moved(decision: Decision, seat: int) -> None:
    """After a player's move. One that nobody else sees must not show through the lapse."""
    share = decision.table.shares.get(seat)
    if share and share.status == "committed" and any(fact.audience == PUBLIC for fact in decision.facts):
        decision.emit_first(ShareLapsed(seat), PUBLIC)  # It changes no die.
