"""Folds the events about people into the roster, without judging them."""

from msgspec.structs import replace

from domain.table import events as e
from domain.table.roster import Consent, Notice, Roster, Seat, Vote


def roster_after(roster: Roster, event: e.TableEvent, at: int) -> Roster:
    match event:
        case e.Seated():
            seat = Seat(event.seat, event.role, event.name, event.player, event.character, not event.player)
            roster = _without(roster, event.player)
            return replace(roster, seats=tuple(sorted((*roster.seats, seat), key=lambda s: s.number)))
        case e.Unseated():
            if roster.status != "lobby":
                roster = replace(roster, former=(*roster.former, roster.by_number[event.seat]))
            roster = _vacated(roster, event.seat)
            return replace(roster, seats=tuple(s for s in roster.seats if s.number != event.seat))
        case e.SeatRenamed():
            return _with_seat(roster, replace(roster.by_number[event.seat], name=event.name))
        case e.Left():
            return _left(roster, event.seat, bot=event.bot, may_return=event.may_return)
        case e.HandedToBot():
            return _left(roster, event.seat, bot=True, may_return=True, absent=True)
        case e.SeatTaken():
            seat = replace(
                roster.by_number[event.seat], player=event.player, bot=False, away=None, absent=False
            )
            return _with_seat(_without(_vacated(roster, event.seat), event.player), seat)
        case e.SpectatorJoined():
            return replace(roster, spectators=(*roster.spectators, event.player))
        case e.SpectatorLeft():
            return _without(roster, event.player)
        case e.HostChanged():
            return replace(roster, host=event.player)
        case e.InviteReplaced():
            return replace(roster, invites_replaced=roster.invites_replaced + 1, guests=())
        case e.Voted():
            return replace(roster, votes=(*roster.votes, Vote(event.player, event.motion)))
        case e.Consented():
            kept = (c for c in roster.consents if (c.player, c.seat) != (event.player, event.seat))
            consent = Consent(event.player, event.seat, event.to, bool(event.by_master))
            return replace(roster, consents=(*kept, consent))
        case e.Declined():
            declined = tuple(dict.fromkeys((*roster.declined, event.player)))
            return replace(_without_offers(roster, event.player), declined=declined)
        case e.Withdrew():
            return _without_votes(roster, event.player)
        case e.SecretsOpened():
            return replace(roster, secrets_opened=True)
    return _after_notice(roster, event, at)


def _after_notice(roster: Roster, event: e.TableEvent, at: int) -> Roster:
    match event:
        case e.NoticeGiven():
            return replace(
                roster, notices=(*roster.notices, Notice(at, at + event.seconds * 1000, event.seat))
            )
        case e.VoteAgreed():
            notice = Notice(at, at + event.seconds * 1000, motion=event.motion)
            return replace(roster, notices=(*roster.notices, notice))
        case e.VoteLapsed() | e.VoteRefused():
            if isinstance(event, e.VoteRefused):
                roster = replace(roster, votes=tuple(v for v in roster.votes if v.motion != event.motion))
            return replace(roster, notices=tuple(n for n in roster.notices if n.motion != event.motion))
        case e.NoticeRanOut():
            seat = roster.by_number[event.seat]
            return _with_seat(_without_notice(roster, event.seat), replace(seat, absent=True))
        case e.Stayed():
            seat = roster.by_number[event.seat]
            kept = tuple(c for c in roster.consents if c.seat != seat.number or c.player == seat.player)
            roster = replace(_without_notice(roster, event.seat), consents=kept)
            return _with_seat(roster, replace(seat, absent=False))
        case e.NoticesExtended(until_ms=ended):
            notices = [
                replace(n, since=ended, until=n.until + event.by_ms) if n.since < ended else n
                for n in roster.notices
            ]
            return replace(roster, notices=tuple(notices))
    raise TypeError(event)


def _left(roster: Roster, number: int, *, bot: bool, may_return: bool, absent: bool = False) -> Roster:
    seat = roster.by_number[number]
    away = seat.player if may_return else None
    # Her offer of her own seat stands for as long as she could come back to it.
    offers = [c for c in roster.consents if (c.player, c.seat) == (away, number)]
    roster = _without(_without_notice(roster, number), seat.player)
    roster = replace(roster, consents=(*roster.consents, *offers))
    return _with_seat(roster, replace(seat, player=None, bot=bot, away=away, absent=absent))


def _without_notice(roster: Roster, number: int) -> Roster:
    return replace(roster, notices=tuple(notice for notice in roster.notices if notice.seat != number))


def _with_seat(roster: Roster, seat: Seat) -> Roster:
    return replace(roster, seats=tuple(seat if s.number == seat.number else s for s in roster.seats))


def _vacated(roster: Roster, number: int) -> Roster:
    roster = _without(_without_notice(roster, number), roster.by_number[number].player)
    return replace(roster, consents=tuple(c for c in roster.consents if c.seat != number))


def _without_votes(roster: Roster, player: str | None) -> Roster:
    return replace(
        roster,
        votes=tuple(vote for vote in roster.votes if vote.player != player),
        consents=tuple(consent for consent in roster.consents if consent.player != player),
    )


def _without_offers(roster: Roster, player: str) -> Roster:
    return replace(
        roster,
        consents=tuple(consent for consent in roster.consents if consent.to != player),
        expected=tuple(place for place in roster.expected if place.player != player),
    )


def _without(roster: Roster, player: str | None) -> Roster:
    """Drops every tie of a player but her seat and her being host."""
    if player is None:
        return roster
    roster = _without_offers(_without_votes(roster, player), player)
    return replace(
        roster,
        seats=tuple(replace(s, away=None, absent=False) if s.away == player else s for s in roster.seats),
        spectators=tuple(spectator for spectator in roster.spectators if spectator != player),
    )
