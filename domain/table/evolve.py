"""Folds events into a table, without judging them."""

from functools import lru_cache
from typing import Any

from msgspec import convert, json
from msgspec.structs import replace

from domain.kernel.audience import PUBLIC
from domain.kernel.clock import Clock
from domain.kernel.dice import Keys, Roll, advanced, dice_key, mix_in, with_shares
from domain.kernel.game import AnyGame, Outcome
from domain.kernel.messages import Event
from domain.table import events as e
from domain.table.roster import Consent, Roster, Seat, Status, Vote
from domain.table.rules import TABLE_RULES
from domain.table.state import Seeds, Share, Table


@lru_cache(maxsize=16)
def _shared_options(game: AnyGame, encoded: bytes) -> tuple[dict[str, Any], Any]:
    """As pinned, and decoded. A map is hundreds of kilobytes, and most tables have the same one."""
    pinned = json.decode(encoded)
    return pinned, convert(pinned, game.options_type)


def laid(game: AnyGame, created: e.Created, at: int) -> Table:
    """`game` may be any version: the event says which applies."""
    game, rules = game.versions[created.rules_version], TABLE_RULES[created.table_rules_version or 1]
    pinned, options = _shared_options(game, json.encode(created.options))
    created = replace(created, options=pinned)
    turn_ms = None if created.turn_seconds is None else created.turn_seconds * 1000
    return Table(game, rules, created, options, at, Roster(created.host), game.initial(options, turn_ms))


def evolve(table: Table, event: Event, audience: int, rolls: tuple[Roll, ...], at: int) -> Table:
    table = noting_secret(table, audience)
    if isinstance(event, e.TableEvent):
        return _table_after(table, event, at)
    state = table.game.evolve(table.state, event, table.clock.game_time(at))
    return replace(table, state=state, counters=advanced(table.counters, rolls) if rolls else table.counters)


def noting_secret(table: Table, audience: int) -> Table:
    if audience == PUBLIC or table.roster.status != "lobby":
        return table
    return replace(table, confided_in=table.confided_in | audience)


def _table_after(table: Table, event: e.TableEvent, at: int) -> Table:
    seeds, clock = table.seeds, table.clock
    match event:
        case e.Said(seat=seat):
            sent = table.messages_sent
            return replace(table, messages_sent={**sent, seat: sent.get(seat, 0) + 1})
        case e.IdleCounted():
            return replace(table, missed=event.missed, last_missed=event.last_missed)
        case e.DealsCounted():
            return replace(table, dealt=table.dealt + event.labels)
        case e.SeedsDrawn():
            seed, secret, invite = map(bytes.fromhex, (event.seed, event.secret_seed, event.invite_key))
            return replace(table, seeds=Seeds(seed, secret, invite))
        case e.Extended():
            return replace(table, clock=replace(clock, behind=clock.behind + event.by_ms))
        case e.Started():
            return _keyed(_become(table, "playing", started_at=at))
        case e.ShareRevealed():
            return _keyed(_with_share(table, event.seat, status="revealed", value=event.share))
        case e.ShareLapsed():
            return _with_share(table, event.seat, status="lapsed")
        case e.RulesChanged():
            return under_rules(table, event.rules_version, event.table_rules_version)
        case e.Paused():
            return _become(table, "paused", clock=Clock(clock.behind, at), missed=0)
        case e.Resumed():
            return _become(table, "playing", clock=Clock(at - clock.game_time(at)))
        case e.Finished():
            return _ended(table, "finished", at, Outcome(event.winners, event.text, event.result))
        case e.Abandoned():
            return _ended(table, "abandoned", at, None)
        case e.Seated(seat=seat, entropy=entropy):
            if entropy is not None:
                seeds = replace(seeds, mix=mix_in(seeds.mix, entropy))
            table = _committed(replace(table, seeds=seeds, highest_seat=max(table.highest_seat, seat)), event)
        case e.SeatTaken() if table.started_at is None:
            table = _committed(table, event)
        case e.Unseated(seat=seat):
            table = _committed(replace(table, messages_sent={**table.messages_sent, seat: 0}), event)
    return replace(table, roster=_roster_after(table.roster, event))


def under_rules(table: Table, rules_version: int, table_rules_version: int) -> Table:
    return replace(table, game=table.game.versions[rules_version], rules=TABLE_RULES[table_rules_version])


def _committed(table: Table, event: e.Seated | e.SeatTaken | e.Unseated) -> Table:
    """Until the start, a seat has the commitment of whoever holds it."""
    shares = {seat: share for seat, share in table.shares.items() if seat != event.seat}
    if not isinstance(event, e.Unseated) and event.commit:
        shares[event.seat] = Share(event.commit, event.table or "")
    return replace(table, shares=shares)


def _with_share(table: Table, seat: int, **changes: Any) -> Table:
    return replace(table, shares={**table.shares, seat: replace(table.shares[seat], **changes)})


def _keyed(table: Table) -> Table:
    seeds = table.seeds
    mix = with_shares(seeds.mix, {seat: share.value for seat, share in table.shares.items() if share.value})
    keys = Keys(
        rolls=dice_key(seeds.seed, mix),
        secret_rolls=dice_key(seeds.secret_seed, mix),
        deals=dice_key(seeds.seed, seeds.mix),
        by_seat=bool(table.shares),
    )
    return replace(table, seeds=replace(seeds, keys=keys))


def _become(table: Table, status: Status, **changes: Any) -> Table:
    return replace(table, roster=replace(table.roster, status=status, votes=()), **changes)


def _ended(table: Table, status: Status, at: int, outcome: Outcome | None) -> Table:
    clock = table.clock if table.clock.stopped_at is not None else Clock(table.clock.behind, at)
    roster = replace(table.roster, status=status, votes=(), consents=())
    return replace(table, roster=roster, clock=clock, ended_at=at, outcome=outcome)


def _roster_after(roster: Roster, event: e.TableEvent) -> Roster:
    match event:
        case e.Seated():
            seat = Seat(event.seat, event.role, event.name, event.player, event.character, not event.player)
            roster = _without(roster, event.player)
            return replace(roster, seats=tuple(sorted((*roster.seats, seat), key=lambda s: s.number)))
        case e.Unseated():
            roster = _vacated(roster, event.seat)
            return replace(roster, seats=tuple(s for s in roster.seats if s.number != event.seat))
        case e.Left():
            seat = roster.by_number[event.seat]
            away = seat.player if event.may_return else None
            # Her offer of her own seat stands for as long as she could come back to it.
            offers = [c for c in roster.consents if (c.player, c.seat) == (away, seat.number)]
            roster = _without(roster, seat.player)
            roster = replace(roster, consents=(*roster.consents, *offers))
            return _with_seat(roster, replace(seat, player=None, bot=event.bot, away=away))
        case e.SeatTaken():
            seat = replace(roster.by_number[event.seat], player=event.player, bot=False, away=None)
            return _with_seat(_without(_vacated(roster, event.seat), event.player), seat)
        case e.SpectatorJoined():
            return replace(roster, spectators=(*roster.spectators, event.player))
        case e.SpectatorLeft():
            return _without(roster, event.player)
        case e.HostChanged():
            return replace(roster, host=event.player)
        case e.InviteReplaced():
            return replace(roster, invites_replaced=roster.invites_replaced + 1)
        case e.Voted():
            return replace(roster, votes=(*roster.votes, Vote(event.player, event.motion)))
        case e.Consented():
            kept = (c for c in roster.consents if (c.player, c.seat) != (event.player, event.seat))
            return replace(roster, consents=(*kept, Consent(event.player, event.seat, event.to)))
        case e.Withdrew():
            return _without_votes(roster, event.player)
        case e.SecretsOpened():
            return replace(roster, secrets_opened=True)
    raise TypeError(event)


def _with_seat(roster: Roster, seat: Seat) -> Roster:
    return replace(roster, seats=tuple(seat if s.number == seat.number else s for s in roster.seats))


def _vacated(roster: Roster, number: int) -> Roster:
    roster = _without(roster, roster.by_number[number].player)
    return replace(roster, consents=tuple(c for c in roster.consents if c.seat != number))


def _without_votes(roster: Roster, player: str | None) -> Roster:
    return replace(
        roster,
        votes=tuple(vote for vote in roster.votes if vote.player != player),
        consents=tuple(consent for consent in roster.consents if consent.player != player),
    )


def _without(roster: Roster, player: str | None) -> Roster:
    """Drops every tie of a player but her seat and her being host."""
    if player is None:
        return roster
    roster = _without_votes(roster, player)
    return replace(
        roster,
        seats=tuple(replace(s, away=None) if s.away == player else s for s in roster.seats),
        spectators=tuple(spectator for spectator in roster.spectators if spectator != player),
        consents=tuple(consent for consent in roster.consents if consent.to != player),
    )
