"""Who is at a table, and what they have agreed to. All of it is public to those who can see the table."""

from functools import cached_property
from typing import Any, Literal, TypeAlias

from msgspec import Struct

from domain.kernel.game import Viewer
from domain.table.events import Motion, Place

Status: TypeAlias = Literal["lobby", "playing", "paused", "finished", "abandoned"]

_SPECTATOR = Viewer()


class Seat(Struct, frozen=True):
    """With neither `player` nor `bot`, the seat is waited for. `away` left it and may come back.

    With `absent`, its `player` has let a notice run out, or is `away` because a bot was given her seat.
    """

    number: int
    role: str
    name: str
    player: str | None
    character: str | None
    bot: bool
    away: str | None = None
    absent: bool = False

    @property
    def holder(self) -> str | None:
        return self.player or self.away

    @property
    def deserted(self) -> bool:
        return not self.bot and (self.absent or self.player is None)


class Vote(Struct, frozen=True):
    player: str
    motion: Motion


class Consent(Struct, frozen=True):
    player: str
    seat: int
    to: str
    by_master: bool = False


class Notice(Struct, frozen=True):
    """Time to object: for the player of `seat` to answer or, with `motion`, for the host to refuse it.

    Both times are real. Outages that ended by `since` have been made up for.
    """

    since: int
    until: int
    seat: int = 0
    motion: Motion | None = None


class Roster(Struct, frozen=True, dict=True):
    """In a rematch, `expected` have yet to sit down, and `guests` need no invite until it is replaced.

    `former` are the seats that were given up after the start, as they then stood.
    """

    host: str | None
    turn_seconds: int | None = None
    status: Status = "lobby"
    seats: tuple[Seat, ...] = ()
    spectators: tuple[str, ...] = ()
    votes: tuple[Vote, ...] = ()
    consents: tuple[Consent, ...] = ()
    notices: tuple[Notice, ...] = ()
    declined: tuple[str, ...] = ()
    expected: tuple[Place, ...] = ()
    guests: tuple[str, ...] = ()
    invites_replaced: int = 0
    secrets_opened: bool = False
    former: tuple[Seat, ...] = ()

    @cached_property
    def by_number(self) -> dict[int, Seat]:
        return {seat.number: seat for seat in self.seats}

    @cached_property
    def names(self) -> dict[int, str]:
        return {seat.number: seat.name for seat in self.seats}

    @cached_property
    def roles(self) -> dict[int, str]:
        return {seat.number: seat.role for seat in self.seats}

    @cached_property
    def bots(self) -> frozenset[int]:
        return frozenset(seat.number for seat in self.seats if seat.bot)

    @cached_property
    def players(self) -> dict[str, Viewer]:
        return {seat.player: Viewer(seat.number, seat.role) for seat in self.seats if seat.player}

    @cached_property
    def members(self) -> frozenset[str]:
        """Everyone who has joined the table. It is in her list, and its events are in her stream."""
        kept = [seat.away for seat in self.seats if seat.absent and seat.away]
        return frozenset([*self.players, *self.spectators, *kept, *([self.host] if self.host else [])])

    @cached_property
    def offers(self) -> list[tuple[int, str]]:
        """Each seat that may be taken now by another player, with that player."""
        proposed = dict.fromkeys((consent.seat, consent.to) for consent in self.consents)
        return [offer for offer in proposed if self._may_pass(*offer)]

    @cached_property
    def offered(self) -> frozenset[str]:
        """Those for whom a seat is waiting. Being offered one makes nobody a member."""
        places = self.expected if self.status == "lobby" else ()
        expected = [place.player for place in places if place.player and place.player != self.host]
        return frozenset([*expected, *(heir for _, heir in self.offers)])

    @cached_property
    def asked(self) -> frozenset[str]:
        """Those who have something to decline."""
        return self.offered.union(consent.to for consent in self.consents)

    @cached_property
    def admitted(self) -> frozenset[str]:
        """Everyone to whom a private table is not a 404."""
        return self.members.union(self.offered, self.guests, (p.player for p in self.expected if p.player))

    @cached_property
    def involved(self) -> frozenset[str]:
        """Everyone whom an eviction would affect."""
        away = (seat.away for seat in self.seats if seat.away)
        return self.admitted.union(self.asked, away, (consent.player for consent in self.consents))

    @cached_property
    def doubted(self) -> dict[str, Seat]:
        """The players who have been given notice and have not answered, in time or since."""
        noticed = {notice.seat for notice in self.notices}
        doubts = [seat for seat in self.seats if seat.absent or seat.number in noticed]
        return {} if self.ended else {seat.holder: seat for seat in doubts if seat.holder}

    @cached_property
    def present(self) -> set[str]:
        """The seated players who count in a vote."""
        return {seat.player for seat in self.seats if seat.player and not seat.absent}

    @cached_property
    def deserted(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.deserted]

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """For parts of views that depend on the roster alone, which seldom changes."""
        return {}

    @property
    def ended(self) -> bool:
        return self.status in ("finished", "abandoned")

    def viewer(self, player: str | None) -> Viewer:
        return self.players.get(player or "", _SPECTATOR)

    def is_absent(self, player: str) -> bool:
        return player in self.doubted and self.doubted[player].absent

    def count(self, role: str) -> int:
        return sum(seat.role == role for seat in self.seats)

    def notice_of(self, motion: Motion) -> Notice | None:
        return next((notice for notice in self.notices if notice.motion == motion), None)

    def consenters(self, seat: int) -> set[str]:
        """Those who can pass on a seat without its holder: every other player who is present.

        With none, the host can pass on a seat that nobody plays. Another would give her its secrets.
        """
        held = self.by_number[seat]
        unplayed = not held.player or held.absent
        return (self.present - {held.player}) or ({self.host} if self.host and unplayed else set())

    def holder_consents(self, seat: int, heir: str) -> bool:
        holder = self.by_number[seat].holder
        return any((c.player, c.seat, c.to) == (holder, seat, heir) for c in self.consents)

    def others_consent(self, seat: int, heir: str) -> bool:
        given = [consent for consent in self.consents if (consent.seat, consent.to) == (seat, heir)]
        others = self.consenters(seat)
        return any(c.by_master for c in given) or (bool(others) and others <= {c.player for c in given})

    def _may_pass(self, seat: int, heir: str) -> bool:
        held = self.by_number[seat]
        unplayed = not held.player or held.absent
        return self.holder_consents(seat, heir) or (unplayed and self.others_consent(seat, heir))

    def takeable(self, player: str) -> list[Seat]:
        if self.ended:
            return []
        return [seat for seat in self.seats if seat.away == player or (seat.number, player) in self.offers]
