"""A table as one viewer may see it. These types share no base with the state's."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any

from msgspec import UNSET, Meta, Raw, Struct, UnsetType, json
from msgspec.structs import replace

from domain.kernel.actions import Action
from domain.kernel.audience import reaches
from domain.kernel.clock import Deadline, Timestamp, timestamp
from domain.kernel.feed import Position, feed_name
from domain.kernel.game import Outcome, Viewer
from domain.kernel.wording import DEFAULT_WORDS, Words
from domain.table.creation import invite
from domain.table.events import Motion, Place, Visibility
from domain.table.offers import table_actions
from domain.table.roster import Roster, Status
from domain.table.state import ShareStatus, Table
from domain.table.timing import deadlines, lobby_expiry
from domain.table.undo import pending, requested_move, unanswered

_encode = json.Encoder().encode


class You(Struct, frozen=True):
    """The viewer's own seat."""

    seat: int
    role: str


class Person(Struct, frozen=True):
    """An account. Its name is looked up, never stored with the table, and is null once it is deleted."""

    id: str
    name: str | None


class SeatView(Struct, frozen=True):
    """A seat. With no `player` and no `bot`, it is waited for."""

    seat: int
    role: str
    name: Annotated[str, Meta(description="The seat's name at this table, as events use it.")]
    bot: bool
    awaited: bool
    player: Person | None
    share: Annotated[
        ShareStatus | UnsetType | None,
        Meta(description="Its share in the dice; null without a `commit`. Lists of tables leave it out."),
    ] = UNSET


class VoteView(Struct, frozen=True):
    """A player's standing request, which carries when all but the host have made it."""

    seat: int
    motion: Motion
    carries_at: Annotated[
        Timestamp | None, Meta(description="Set once all have asked, while the host may still refuse.")
    ] = None


class NoticeView(Struct, frozen=True):
    """A player who has been asked whether she is still there, and has not answered."""

    seat: int
    player: str
    until: Annotated[Timestamp | None, Meta(description="Null once it has run out, and she is absent.")]


class UndoView(Struct, frozen=True):
    """A player's request to take back her last move. It holds nobody up, and lapses with the next move."""

    seat: int
    move: Annotated[str, Meta(description="The start of the move's first line, in quotation marks.")]
    awaited: Annotated[list[int], Meta(description="The seats that have yet to agree.")]


class TableView(Struct, frozen=True):
    """A table as this viewer may see it."""

    id: str
    game: str
    rules_version: Annotated[int, Meta(description="The version of the game's rules now in force.")]
    name: str
    status: Status
    visibility: Visibility
    campaign: str | None
    host: Annotated[str | None, Meta(description="The host's player id.")]
    invite: Annotated[str | None, Meta(description="For the host and the seated players.")]
    turn_seconds: int | None
    notice_seconds: Annotated[
        int | None, Meta(description="Without it votes carry at once, and a player's notice is a day.")
    ]
    words: Words
    seeded: Annotated[bool, Meta(description="A practice table, whose dice follow from a chosen seed.")]
    commitment: Annotated[str, Meta(description="SHA-256 of the seed of the dice, in hex.")]
    seed: Annotated[str | None, Meta(description="In hex, once the table has ended.")]
    secrets_open: Annotated[bool, Meta(description="Whether every seat's view can be replayed.")]
    you: You | None
    seats: list[SeatView]
    spectators: list[Person]
    votes: list[VoteView]
    notices: list[NoticeView]
    undo: UndoView | None
    expected: Annotated[Sequence[Place], Meta(description="In a rematch, those who have yet to sit down.")]
    rematch: Annotated[str | None, Meta(description="The table that was laid to play this one again.")]
    feed: Annotated[str, Meta(description="Whose numbering `cursor` is. Start again when it changes.")]
    cursor: Annotated[int, Meta(description="The last `n` of that feed.")]
    deadline: Annotated[Timestamp | None, Meta(description="The next one that is not hidden from you.")]
    expires_at: Annotated[Timestamp | None, Meta(description="When a lobby that has not started ends.")]
    outcome: Outcome | None
    state: Annotated[
        Any, Meta(description="By `game`; see `GameState`.", extra_json_schema={"type": "object"})
    ]
    actions: list[Action]


def awaited(table: Table) -> Collection[int]:
    return table.game.awaited(table.state) if table.roster.status == "playing" else ()


def seat_views(table: Table, accounts: Mapping[str, str | None]) -> list[SeatView]:
    waiting, shares = awaited(table), table.shares
    return [
        SeatView(
            seat.number,
            seat.role,
            seat.name,
            seat.bot,
            seat.number in waiting,
            Person(seat.player, accounts.get(seat.player)) if seat.player else None,
            shares[seat.number].status if seat.number in shares else None,
        )
        for seat in table.roster.seats
    ]


def table_view(
    table_id: str,
    table: Table,
    position: Position,
    player: str | None,
    accounts: Mapping[str, str | None],
    replaying: Viewer | None = None,
    *,
    encoded: bool = False,
) -> TableView:
    """The view of `player` or, with `replaying`, what that seat saw, without actions or invite.

    With `encoded`, the actions are ready JSON: the same bytes on the wire, for less work.
    """
    setup, roster = table.setup, table.roster
    viewer = replaying or roster.viewer(player)
    state = table.game.view(table.state, viewer, table.clock)
    known = [deadline for deadline in deadlines(table) if reaches(deadline.audience, viewer.seat)]
    expiry = lobby_expiry(table)
    may_invite = not replaying and player is not None and (viewer.seat or player == roster.host)
    if may_invite and "invite" not in roster.memo:
        roster.memo["invite"] = invite(table)
    return TableView(
        id=table_id,
        game=setup.game,
        rules_version=table.game.rules_version,
        name=setup.name,
        status=roster.status,
        visibility=setup.visibility,
        campaign=setup.campaign,
        host=roster.host,
        invite=roster.memo["invite"] if may_invite else None,
        turn_seconds=roster.turn_seconds,
        notice_seconds=setup.notice_seconds or None,
        words=table.words or DEFAULT_WORDS,
        seeded=setup.seeded,
        commitment=setup.commitment,
        seed=table.seeds.seed.hex() if roster.ended else None,
        secrets_open=table.secrets_open,
        you=You(viewer.seat, viewer.role) if viewer.role else None,
        seats=seat_views(table, accounts),
        spectators=[Person(spectator, accounts.get(spectator)) for spectator in roster.spectators],
        votes=_votes(roster) if roster.votes else [],
        notices=_notices(roster) if roster.doubted else [],
        undo=_undo(table) if table.trail.request else None,
        expected=roster.expected,
        rematch=table.rematch,
        feed=feed_name(viewer.seat),
        cursor=position.n(viewer.seat),
        deadline=_earliest(table, known),
        expires_at=None if expiry is None else timestamp(expiry),
        outcome=table.outcome,
        state=state,
        actions=[] if replaying else _actions(table, player, state, known, encoded),
    )


def _votes(roster: Roster) -> list[VoteView]:
    carrying = {notice.motion: timestamp(notice.until) for notice in roster.notices}
    return [VoteView(roster.viewer(v.player).seat, v.motion, carrying.get(v.motion)) for v in roster.votes]


def _notices(roster: Roster) -> list[NoticeView]:
    running = {notice.seat: timestamp(notice.until) for notice in roster.notices}
    return [NoticeView(s.number, player, running.get(s.number)) for player, s in roster.doubted.items()]


def _undo(table: Table) -> UndoView | None:
    if (request := pending(table)) is None:
        return None
    seats = sorted(table.roster.viewer(player).seat for player in unanswered(table, request))
    return UndoView(request.seat, requested_move(table), seats)


def _earliest(table: Table, among: Sequence[Deadline]) -> str | None:
    return table.clock.shown(min([deadline.at for deadline in among])) if among else None


def _actions(
    table: Table, player: str | None, view: Any, known: Sequence[Deadline], encoded: bool
) -> list[Any]:
    game, state, status, viewer = table.game, table.state, table.roster.status, table.roster.viewer(player)
    seat, ask, retake = viewer.seat, game.ask, table.trail.retake(viewer.seat)
    offers = game.actions(view, viewer, table.options) if seat and status in ("playing", "lobby") else ()
    if status == "lobby":
        offers = [offer for offer in offers if isinstance(offer.command, game.lobby_commands)]
    if table.words and (wording := table.wording):
        typed = wording.typed_in(view, table.roster.names)
        offers = [wording.offer(offer, typed) for offer in offers]
    deadline = _earliest(table, [one for one in known if seat in one.seats]) if known else None
    if not encoded:
        asks = [replace(offer.command, ask=ask(state, seat, offer.command) + retake) for offer in offers]
        stamped = [replace(o, command=c, deadline=deadline) for o, c in zip(offers, asks, strict=True)]
        return stamped + table_actions(table, player)
    # Offers are most of a view's bytes, and games cache them, so each is encoded once and spliced. That
    # saves 25 µs of a CAIN view's 119, about 6% of a command, and 7 µs or so in the other games.
    between = b'},"deadline":' + _encode(deadline)
    spliced = []
    for offer in offers:
        before, after = offer.around_ask
        asked = _encode(ask(state, seat, offer.command) + retake)
        spliced.append(Raw(b"".join((before, asked, between, after))))
    return spliced + [action.encoded for action in table_actions(table, player)]
