"""Sitting down, watching, leaving, and passing a seat on."""

from msgspec import UNSET

from domain.kernel.audience import HIGHEST_SEAT, PUBLIC, reaches
from domain.kernel.game import Role
from domain.kernel.refusal import Forbidden, Refused
from domain.table import events as e
from domain.table.commands import PassSeat, Sit
from domain.table.decision import Decision
from domain.table.lifecycle import carry_agreed, wrong_status
from domain.table.roster import Consent, Seat
from domain.table.state import Table

SPECTATOR = "spectator"


def _role(table: Table, role_id: str) -> Role:
    for role in table.game.roles:
        if role.id == role_id:
            return role
    known = ", ".join(role.id for role in table.game.roles)
    raise Refused("no-such-role", f"{table.game.title} has no role “{role_id}”; its roles are: {known}.")


def existing_seat(table: Table, number: int) -> Seat:
    if number not in table.roster.by_number:
        raise Refused("no-such-seat", f"This table has no seat {number}.")
    return table.roster.by_number[number]


def _require_host(table: Table, player: str, wanted: str) -> None:
    if player != table.roster.host:
        raise Forbidden("not-the-host", f"Only the host can {wanted}.")


def sit(decision: Decision, player: str, command: Sit) -> None:
    table, roster = decision.table, decision.table.roster
    if roster.ended:
        raise wrong_status(table, "join")
    if player in roster.players:
        raise Refused("already-seated", f"You already hold seat {roster.players[player].seat}.")
    if command.commit is not None and (command.role == SPECTATOR or roster.status != "lobby"):
        raise Refused(
            "commit-refused",
            "Only a seat taken in the lobby has a share in the dice. Leave out `commit`.",
        )
    if command.role == SPECTATOR:
        _watch(decision, player)
        return
    role = _role(table, command.role)
    for seat in roster.takeable(player):
        if seat.role == role.id:
            decision.emit(e.SeatTaken(seat.number, player, seat.away == player, *_pledge(command)), PUBLIC)
            return
    if roster.status != "lobby":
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
    _require_host(table, player, "add a bot")
    if table.roster.status != "lobby":
        raise wrong_status(table, "add a bot")
    role = _role(table, role_id)
    if not role.has_bot:
        raise Refused("no-bot", f"There is no bot for the role {role.id}.")
    _add_seat(decision, role, None, Sit(role.id))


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
    unused = (name for name in role.names if name.casefold() not in taken)
    name = (command.name or "").strip() or next(unused, f"{role.id.capitalize()} {number}")
    if name.casefold() in taken:
        raise Refused("name-taken", f"Someone at this table is already called “{name}”.")
    seated = e.Seated(number, role.id, name, player, command.entropy, command.character, *_pledge(command))
    decision.emit(seated, PUBLIC)
    decision.play(table.game.seat, number, command.sheet)


def clear_seat(decision: Decision, player: str, number: int) -> None:
    _require_host(decision.table, player, "clear a seat")
    if decision.table.roster.status != "lobby":
        raise wrong_status(decision.table, "clear a seat")
    _get_up(decision, existing_seat(decision.table, number), may_return=False)


def leave(decision: Decision, player: str) -> None:
    roster = decision.table.roster
    if roster.ended:
        raise wrong_status(decision.table, "leave")
    if player in roster.players:
        _get_up(decision, roster.by_number[roster.players[player].seat], may_return=True)
    elif player in roster.spectators:
        decision.emit(e.SpectatorLeft(player), PUBLIC)
    else:
        raise Refused("not-seated", "You neither sit nor watch at this table.")


def _get_up(decision: Decision, seat: Seat, *, may_return: bool) -> None:
    table = decision.table
    if table.roster.status == "lobby":
        decision.play(table.game.unseat, seat.number)
        decision.emit(e.Unseated(seat.number), PUBLIC)
    else:
        bot = _role(table, seat.role).has_bot and not table.roster.ended
        decision.emit(e.Left(seat.number, bot, may_return), PUBLIC)
    carry_agreed(decision)


def evict(decision: Decision, player: str) -> None:
    roster = decision.table.roster
    unseated = {*roster.spectators, *(seat.away for seat in roster.seats)}
    if not roster.ended and player in {roster.host, *roster.players, *unseated}:
        decision.emit(e.InviteReplaced(), PUBLIC)  # She may know it, and could come back under another name.
    if player == roster.host:
        heirs = ((viewer.seat, heir) for heir, viewer in roster.players.items() if heir != player)
        decision.emit(e.HostChanged(*next(heirs, (None, None))), PUBLIC)
    if player in roster.players:
        _get_up(decision, roster.by_number[roster.players[player].seat], may_return=False)
    elif player in {*unseated, *(consent.to for consent in roster.consents)}:
        decision.emit(e.SpectatorLeft(player), PUBLIC)


def pass_seat(decision: Decision, player: str, command: PassSeat) -> None:
    table, roster = decision.table, decision.table.roster
    own = roster.viewer(player).seat
    if roster.ended:
        raise wrong_status(table, "pass a seat on")
    if not own and command.seat is None:
        raise Forbidden("not-seated", "You hold no seat to pass on.")
    seat = existing_seat(table, command.seat or own).number
    if seat != own and player not in roster.consenters(seat):
        raise Forbidden("not-seated", "Only its holder, or all the other players, can pass a seat on.")
    if command.to in roster.players:
        raise Refused("already-seated", "That player already holds a seat at this table.")
    if Consent(player, seat, command.to) in roster.consents:
        raise Refused("already-voted", "You have already agreed to that.")
    decision.emit(e.Consented(seat, command.to, player, own or None), PUBLIC)


def take_seat(decision: Decision, player: str, number: int) -> None:
    seat = existing_seat(decision.table, number)
    if seat not in decision.table.roster.takeable(player):
        raise Refused(
            "no-consent",
            "To take this seat you must hold no other, and its player or all the rest must have agreed.",
        )
    decision.emit(e.SeatTaken(number, player, seat.away == player), PUBLIC)


def new_invite(decision: Decision, player: str) -> None:
    _require_host(decision.table, player, "replace the invite")
    decision.emit(e.InviteReplaced(), PUBLIC)
