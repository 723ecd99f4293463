"""Sitting down, watching and leaving."""

from msgspec import UNSET

from domain.kernel.audience import HIGHEST_SEAT, PUBLIC, reaches
from domain.kernel.game import Role
from domain.kernel.refusal import Forbidden, Refused
from domain.table import events as e
from domain.table.commands import Sit
from domain.table.decision import Decision
from domain.table.lifecycle import carry_agreed, wrong_status
from domain.table.roster import Roster, Seat
from domain.table.state import Table

SPECTATOR = "spectator"


def role_of(table: Table, role_id: str) -> Role:
    for role in table.game.roles:
        if role.id == role_id:
            return role
    known = ", ".join(f"`{role.id}`" for role in table.game.roles)
    raise Refused("no-such-role", f"{table.game.title} has no role “{role_id}”; its roles are: {known}.")


def existing_seat(table: Table, number: int) -> Seat:
    if number not in table.roster.by_number:
        raise Refused("no-such-seat", f"This table has no seat {number}.")
    return table.roster.by_number[number]


def require_host(table: Table, player: str, wanted: str) -> None:
    if player != table.roster.host:
        raise Forbidden("not-the-host", f"Only the host can {wanted}.")


def require_player_or_host(table: Table, player: str, wanted: str) -> None:
    if player != table.roster.host and player not in table.roster.players:
        raise Forbidden("not-seated", f"Only the host and the players can {wanted}.")


def takeable(table: Table, player: str) -> list[Seat]:
    roster = table.roster
    if table.rules.gives_notice:
        return roster.takeable(player)
    return [
        s for s in roster.seats if s in roster.takeable(player) or roster.others_consent(s.number, player)
    ]


def take_over(decision: Decision, seat: Seat, player: str, before: Roster, sit: Sit | None = None) -> None:
    """Whoever loses a seat in her absence stays on as a spectator, so that she finds out what happened."""
    pledge = _pledge(sit) if sit else (UNSET, UNSET)
    decision.emit(e.SeatTaken(seat.number, player, seat.away == player, *pledge), PUBLIC)
    ousted = seat.absent and seat.holder != player and not before.holder_consents(seat.number, player)
    if ousted and seat.holder and seat.holder not in decision.table.roster.members:
        decision.emit(e.SpectatorJoined(seat.holder), PUBLIC)


def seat_to_take(table: Table, player: str, role: str) -> Seat | None:
    """The one that sitting down would take over, in place of making a new one."""
    seats = () if player in table.roster.players else takeable(table, player)
    return next((seat for seat in seats if seat.role == role), None)


def _is_welcome(table: Table, command: Sit, held: int) -> bool:
    # After the start no number is handed out again, since any may have been told a secret.
    if table.started_at is None or table.highest_seat >= HIGHEST_SEAT:
        return False
    return table.game.welcomes(table.state, command.role, held, invited=command.invited)


def sit(decision: Decision, player: str, command: Sit) -> None:
    table, roster = decision.table, decision.table.roster
    if roster.ended:
        raise wrong_status(table, "join")
    held = roster.viewer(player).seat
    if held and not _is_welcome(table, command, held):
        raise Refused("already-seated", f"You already hold seat {held}.")
    if command.commit is not None and (command.role == SPECTATOR or roster.status != "lobby"):
        raise Refused(
            "commit-refused",
            "Only a seat taken in the lobby has a share in the dice. Leave out `commit`.",
        )
    if command.role == SPECTATOR:
        _watch(decision, player)
        return
    role = role_of(table, command.role)
    if seat := seat_to_take(table, player, role.id):
        take_over(decision, seat, player, roster, command)
        return
    if held:
        _remove(decision, held)
    elif roster.status != "lobby" and not _is_welcome(table, command, 0):
        raise Refused(
            "table-started",
            "The game has started, so a seat can only be passed to you. You can join as a spectator.",
        )
    _add_seat(decision, role, player, command)


def _pledge(command: Sit) -> tuple[e.Commit, e.CommitTable]:
    return (command.commit, command.table or "") if command.commit else (UNSET, UNSET)


def _watch(decision: Decision, player: str) -> None:
    spectators, most = decision.table.roster.spectators, decision.table.rules.most_spectators
    if player in spectators:
        raise Refused("already-watching", "You are already a spectator here.")
    if len(spectators) >= most:
        raise Refused("table-full", f"A table lists at most {most} spectators.")
    decision.emit(e.SpectatorJoined(player), PUBLIC)


def add_bot(decision: Decision, player: str, role_id: str) -> None:
    table = decision.table
    require_host(table, player, "add a bot")
    if table.roster.status != "lobby":
        raise wrong_status(table, "add a bot")
    role = role_of(table, role_id)
    if not role.has_bot:
        raise Refused("no-bot", f"There is no bot for the role {role.id}.")
    _add_seat(decision, role, None, Sit(role.id))


def seat_kept_bots(decision: Decision) -> None:
    """Those of the table that this one plays again."""
    for place in decision.table.setup.places or ():
        if place.role and not place.player:
            _add_seat(decision, role_of(decision.table, place.role), None, Sit(place.role, place.name))


def _name_for(table: Table, role: Role, player: str | None, number: int) -> str:
    """For one who chose none: hers from the table before, or else one that nobody here has or is kept."""
    places, taken = table.setup.places or (), {name.casefold() for name in table.roster.names.values()}
    own = [place.name for place in places if player and place.player == player and place.role == role.id]
    kept = {place.name for place in places}
    names = (*own, *(name for name in role.names if name not in kept), *role.names)
    unused = (name for name in names if name and name.casefold() not in taken)
    return next(unused, f"{role.id.capitalize()} {number}")


def free_number(table: Table, role: Role) -> int | None:
    if table.roster.count(role.id) >= role.most:
        return None
    # A number that was told a secret is never reused, or its next holder would read it. Skipping one shows
    # that there was a secret, so no number is reused until all have been handed out once.
    if table.highest_seat < HIGHEST_SEAT:
        return table.highest_seat + 1
    free = (n for n in range(1, HIGHEST_SEAT + 1) if n not in table.roster.by_number)
    return next((n for n in free if not reaches(table.confided_in, n)), None)


def _add_seat(decision: Decision, role: Role, player: str | None, command: Sit) -> None:
    table, roster = decision.table, decision.table.roster
    # Keys with a `$` are how the server hands a game what a campaign vouches for.
    if command.character is None and any(key.startswith("$") for key in command.sheet or ()):
        raise Refused("illegal-sheet", "Only a campaign can seat a character with a past.")
    number = free_number(table, role)
    if number is None:
        raise Refused("table-full", f"Every seat of role {role.id} is taken; there are {role.most}.")
    taken = {name.casefold() for name in roster.names.values()}
    name = (command.name or "").strip() or _name_for(table, role, player, number)
    if name.casefold() in taken:
        raise Refused("name-taken", f"Someone at this table is already called “{name}”.", "name")
    entropy = command.entropy if table.started_at is None else None  # The dice are fixed at the start.
    seated = e.Seated(number, role.id, name, player, entropy, command.character, *_pledge(command))
    decision.emit(seated, PUBLIC)
    decision.play(table.game.seat, number, command.sheet)
    if command.character and (earlier := [s for s in roster.former if s.character == command.character]):
        decision.play(table.game.rejoin, number, earlier[-1].number)


def clear_seat(decision: Decision, player: str, number: int) -> None:
    require_host(decision.table, player, "clear a seat")
    if decision.table.roster.status != "lobby":
        raise wrong_status(decision.table, "clear a seat")
    get_up(decision, existing_seat(decision.table, number), may_return=False)


def leave(decision: Decision, player: str) -> None:
    roster = decision.table.roster
    if roster.ended:
        raise wrong_status(decision.table, "leave")
    if player in roster.players:
        get_up(decision, roster.by_number[roster.players[player].seat], may_return=True)
    elif player in roster.spectators or player in roster.doubted:
        decision.emit(e.SpectatorLeft(player), PUBLIC)
    else:
        raise Refused("not-seated", "You neither sit nor watch at this table.")


def releasable(table: Table, player: str) -> tuple[int, ...]:
    own = table.roster.viewer(player).seat
    running = table.started_at is not None and table.ended_at is None
    return table.game.releasable(table.state, own) if own and running else ()


def release_seat(decision: Decision, player: str, number: int | None) -> None:
    """Its player stays on as a spectator."""
    table = decision.table
    if player not in table.roster.players:
        raise Forbidden("not-seated", "Only a seated player can release a seat.")
    if table.started_at is None or table.roster.ended:
        raise wrong_status(table, "release a seat")
    seat = existing_seat(table, number or table.roster.viewer(player).seat)
    if seat.number not in releasable(table, player):
        raise Refused("not-releasable", f"You cannot release {seat.name} now. {table.game.releasing}")
    _remove(decision, seat.number)
    if seat.player and seat.player not in decision.table.roster.members:
        decision.emit(e.SpectatorJoined(seat.player), PUBLIC)
    carry_agreed(decision)


def _remove(decision: Decision, number: int) -> None:
    decision.play(decision.table.game.unseat, number)
    decision.emit(e.Unseated(number), PUBLIC)


def get_up(decision: Decision, seat: Seat, *, may_return: bool) -> None:
    table = decision.table
    if table.roster.status == "lobby":
        _remove(decision, seat.number)
    else:
        bot = role_of(table, seat.role).has_bot and not table.roster.ended
        decision.emit(e.Left(seat.number, bot, may_return), PUBLIC)
    carry_agreed(decision)


def evict(decision: Decision, player: str) -> None:
    roster = decision.table.roster
    unseated = {*roster.spectators, *(seat.away for seat in roster.seats)}
    unseated |= {*roster.guests, *(place.player for place in roster.expected)}
    # The first rules left a host's consent standing, and their records must still verify.
    consenters = [consent.player for consent in roster.consents if decision.table.rules.gives_notice]
    if not roster.ended and player in {roster.host, *roster.players, *unseated}:
        decision.emit(e.InviteReplaced(), PUBLIC)  # She may know it, and could come back under another name.
    if player == roster.host:
        heirs = ((viewer.seat, heir) for heir, viewer in roster.players.items() if heir != player)
        decision.emit(e.HostChanged(*next(heirs, (None, None))), PUBLIC)
    if player in roster.players:
        get_up(decision, roster.by_number[roster.players[player].seat], may_return=False)
    elif player in {*unseated, *roster.asked, *consenters}:
        decision.emit(e.SpectatorLeft(player), PUBLIC)


def new_invite(decision: Decision, player: str) -> None:
    require_host(decision.table, player, "replace the invite")
    decision.emit(e.InviteReplaced(), PUBLIC)
