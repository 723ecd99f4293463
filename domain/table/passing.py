"""Passing a seat on, with all that it knows: consenting, accepting and declining."""

from msgspec import UNSET

from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Forbidden, Refused
from domain.table import events as e
from domain.table import notices
from domain.table.commands import PassSeat, Reassign
from domain.table.decision import Decision
from domain.table.lifecycle import wrong_status
from domain.table.roster import Consent, Roster, Seat
from domain.table.seating import existing_seat, role_of, take_over, takeable
from domain.table.state import Table


def is_open_to_players(table: Table, seat: Seat) -> bool:
    """Play cannot go on without its game master, so another player may give up her own seat for that one."""
    return table.rules.gives_notice and seat.role == table.game.keeper and table.started_at is not None


def is_news(table: Table, consent: Consent) -> bool:
    """A consent from before notices existed is given again, to start one."""
    seat = table.roster.by_number[consent.seat]
    return consent not in table.roster.consents or _needs_notice(table, seat, consent.player)


def _needs_notice(table: Table, seat: Seat, player: str) -> bool:
    return table.rules.gives_notice and seat.player != player and notices.can_be_given(table, seat)


def pass_seat(decision: Decision, player: str, command: PassSeat | Reassign) -> None:
    table, roster = decision.table, decision.table.roster
    own, by_master = roster.viewer(player).seat, isinstance(command, Reassign)
    if roster.ended:
        raise wrong_status(table, "pass a seat on")
    if not own and command.seat is None:
        raise Forbidden("not-seated", "You hold no seat to pass on.")
    seat = existing_seat(table, command.seat or own)
    if seat.number != own and not by_master and player not in roster.consenters(seat.number):
        raise Forbidden("not-seated", "Only its holder, or all the other players, can pass a seat on.")
    if command.to == seat.player or (command.to in roster.players and not is_open_to_players(table, seat)):
        raise Refused("already-seated", "That player already holds a seat at this table.")
    if command.to in roster.declined and command.to not in roster.members:
        raise Refused("declined", "She has declined. To be asked again, she must first join as a spectator.")
    if not is_news(table, Consent(player, seat.number, command.to, by_master)):
        raise Refused("already-voted", "You have already agreed to that.")
    decision.emit(e.Consented(seat.number, command.to, player, own or None, by_master or UNSET), PUBLIC)
    if _needs_notice(table, seat, player):
        notices.tell(decision, seat)


def announce_offers(decision: Decision, before: Roster) -> None:
    """A holder's own consent is an offer in itself. Others' become one only later, so that is an event."""
    roster = decision.table.roster
    for offer in roster.offers:
        if offer not in before.offers and not roster.holder_consents(*offer):
            decision.emit(e.SeatOffered(*offer), PUBLIC)


def take_seat(decision: Decision, player: str, number: int) -> None:
    table, roster = decision.table, decision.table.roster
    seat = existing_seat(table, number)
    if seat not in takeable(table, player):
        if seat.player and not seat.absent and any(c.seat == number for c in roster.consents):
            raise Refused(
                "no-consent",
                "Unless its player offers it to you, this seat is hers until her notice runs out.",
            )
        raise Refused(
            "no-consent",
            "To take this seat you must hold no other, and its player or all the rest must have agreed.",
        )
    if own := roster.viewer(player).seat:
        # She stays at the table, so no vote carries as if she had gone.
        decision.emit(e.Left(own, role_of(table, roster.roles[own]).has_bot, may_return=False), PUBLIC)
    take_over(decision, seat, player, roster)


def decline(decision: Decision, player: str) -> None:
    if player not in decision.table.roster.asked:
        raise Refused("no-offer", "No seat at this table is being offered to you.")
    decision.emit(e.Declined(player), PUBLIC)
