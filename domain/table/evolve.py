"""Folds events into a table, without judging them."""

from functools import lru_cache
from typing import Any

from msgspec import convert, json
from msgspec.structs import replace

from domain.kernel.audience import PUBLIC
from domain.kernel.clock import Clock
from domain.kernel.dice import Keys, advanced, dice_key, mix_in, with_shares
from domain.kernel.feed import Fact
from domain.kernel.game import AnyGame, Outcome
from domain.kernel.wording import unless_default
from domain.table import events as e
from domain.table.evolve_roster import roster_after
from domain.table.roster import Roster, Status
from domain.table.rules import TABLE_RULES
from domain.table.state import Seeds, Share, Table
from domain.table.trail import Request, extended, without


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
    people = [place for place in created.places or () if place.player]
    roster = Roster(
        created.host,
        created.turn_seconds,
        expected=tuple(place for place in people if place.role),
        guests=tuple(place.player for place in people if place.player),
    )
    state = game.initial(options, _ms(created.turn_seconds))
    return Table(game, rules, created, options, at, roster, state, words=created.words or None)


def _ms(seconds: int | None) -> int | None:
    return None if seconds is None else seconds * 1000


def evolve(table: Table, fact: Fact, at: int) -> Table:
    event, audience, rolls = fact.event, fact.audience, fact.rolls
    table = noting_secret(table, audience)
    if isinstance(event, e.TableEvent):
        if audience == PUBLIC:
            table = replace(table, trail=replace(table.trail, public_n=table.trail.public_n + 1))
        if isinstance(event, e.Rewound | e.Undone | e.UndoAsked | e.UndoAgreed | e.MoveStands):
            return _after_undo(table, event, audience, at)
        return _table_after(table, event, at)
    game, now = table.game, table.clock.game_time(at)
    return replace(
        table,
        state=game.evolve(table.state, event, now),
        counters=advanced(table.counters, rolls) if rolls else table.counters,
        trail=extended(table.trail, game, table.state, table.roster, (fact,), now),
    )


def _after_undo(table: Table, event: e.TableEvent, audience: int, at: int) -> Table:
    trail = table.trail
    match event:
        case e.Rewound():
            trail, state = without(trail, table.game, event.steps)
            table = replace(table, state=state)
        case e.Undone():
            trail = replace(trail, undos={**trail.undos, audience: trail.undos.get(audience, 0) + 1})
            if audience == PUBLIC:
                trail = replace(trail, request=None)
                table = replace(table, retimed_at=table.clock.game_time(at))
        case e.UndoAsked():
            trail = replace(trail, request=Request(event.seat, (event.player,)))
        case e.UndoAgreed() if trail.request:
            trail = replace(trail, request=Request(trail.request.seat, (*trail.request.agreed, event.player)))
        case e.MoveStands():
            trail = trail.stopped("stands")
    return replace(table, trail=trail)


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
            return replace(table, dealt=table.dealt + event.labels, trail=table.trail.with_deal())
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
        case e.DefaultPlayed() | e.SeatOffered():
            return table
        case e.Rematched():
            return replace(table, rematch=event.rematch)
        case e.WordsSet():
            # The roster remembers the table's offers, so it is made anew.
            return replace(table, words=unless_default(event.words), roster=replace(table.roster))
        case e.TurnLimitSet():
            return replace(_with_turn_limit(table, event.turn_seconds), retimed_at=clock.game_time(at))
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
        case e.Unseated(seat=seat) if table.started_at is None:
            table = _committed(replace(table, messages_sent={**table.messages_sent, seat: 0}), event)
    if isinstance(event, e.Seated | e.Unseated):
        table = replace(table, trail=table.trail.stopped("fixed"))
    return replace(table, roster=roster_after(table.roster, event, at))


def retimed(table: Table, state: Any, old: int | None, new: int | None) -> Any:
    return table.game.retimed(state, table.options, _ms(old), _ms(new))


def _with_turn_limit(table: Table, seconds: int | None) -> Table:
    """The trail's states get it too, so that no undo brings the old limit back."""
    limits = table.roster.turn_seconds, seconds
    stretches = tuple(replace(one, base=retimed(table, one.base, *limits)) for one in table.trail.stretches)
    return replace(
        table,
        roster=replace(table.roster, turn_seconds=seconds),
        state=retimed(table, table.state, *limits),
        trail=replace(table.trail, stretches=stretches),
    )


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
    notices = tuple(notice for notice in table.roster.notices if not notice.motion)
    return replace(table, roster=replace(table.roster, status=status, votes=(), notices=notices), **changes)


def _ended(table: Table, status: Status, at: int, outcome: Outcome | None) -> Table:
    clock = table.clock if table.clock.stopped_at is not None else Clock(table.clock.behind, at)
    roster = replace(table.roster, status=status, votes=(), consents=(), notices=(), expected=())
    trail = table.trail.stopped("fixed")
    return replace(table, roster=roster, clock=clock, ended_at=at, outcome=outcome, trail=trail)
