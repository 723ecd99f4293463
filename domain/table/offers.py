"""The table commands that a viewer may send now."""

from collections.abc import Iterator

from domain.kernel.actions import Action, labelled_choice, offer, text_choice
from domain.kernel.messages import MAX_TEXT
from domain.kernel.numbers import duration
from domain.kernel.wording import word_offers
from domain.table import absence, lifecycle, notices, passing, seating, undo
from domain.table import commands as c
from domain.table.decide import may_chat
from domain.table.events import Motion
from domain.table.roster import Consent, Vote
from domain.table.state import Table
from domain.table.upgrades import as_upgraded

_MOTIONS: dict[Motion, c.Start | c.Pause | c.Resume | c.Abandon] = {
    "start": c.Start(),
    "resume": c.Resume(),
    "pause": c.Pause(),
    "abandon": c.Abandon(),
}

_TURN_LIMITS = (30, 60, 120, 300, 3600, 86_400, 604_800)


def table_actions(table: Table, player: str | None) -> list[Action]:
    roster = table.roster
    if player is None:
        return []
    if player not in roster.members:
        return [*_offered(table, player), *_withdrawal(table, player)]
    key = ("actions", player, may_chat(table, roster.viewer(player).seat), seating.releasable(table, player))
    if key not in roster.memo:
        table = as_upgraded(table)
        kinds = (_answer, _motions, _others, _passes, _releases, _notices)
        roster.memo[key] = [action for kind in kinds for action in kind(table, player)]
    actions: list[Action] = roster.memo[key]
    # These depend on the course of the game, so they are not kept with the rest.
    if table.trail.stretches:
        actions = [*actions, *undo.offers(table, player)]
    return [*actions, *_defaults(table, player)] if roster.deserted else actions


def _answer(table: Table, player: str) -> Iterator[Action]:
    if (seat := table.roster.doubted.get(player)) and seat.player:
        yield offer("I am still here", c.Stay())


def _motions(table: Table, player: str) -> Iterator[Action]:
    roster = table.roster
    hosting = player == roster.host
    for motion, command in _MOTIONS.items() if _has_a_say(table, player) else ():
        if not lifecycle.obstacle(table, motion) and (hosting or Vote(player, motion) not in roster.votes):
            yield offer(
                f"{motion.capitalize()} the game" if hosting else f"Ask to {motion} the game",
                command,
                warning="The game ends for everyone, with no outcome." if motion == "abandon" else None,
            )
        if hosting and any(vote.motion == motion for vote in roster.votes):
            yield offer(f"Refuse to {motion} the game", c.Refuse(motion))


def _has_a_say(table: Table, player: str) -> bool:
    """Her first command brings back one who was absent, and what she may do then is not known yet."""
    roster = table.roster
    return (player == roster.host or player in roster.players) and not roster.is_absent(player)


def _offered(table: Table, player: str) -> Iterator[Action]:
    roster = table.roster
    for seat in roster.takeable(player):
        yield offer(
            "Take my seat back" if seat.away == player else f"Take over {seat.name}",
            c.TakeSeat(seat.number),
            warning="You give up your own seat for good." if player in roster.players else None,
        )
    if player in roster.offered and not roster.is_absent(player):
        yield offer("Decline the seat", c.Decline())


def _withdrawal(table: Table, player: str) -> Iterator[Action]:
    roster = table.roster
    if any(v.player == player for v in roster.votes) or any(k.player == player for k in roster.consents):
        yield offer("Take back my vote", c.Withdraw())


def _others(table: Table, player: str) -> Iterator[Action]:
    roster = table.roster
    own = roster.viewer(player)
    if roster.ended and own.role is not None and own.role == table.game.keeper and not roster.secrets_opened:
        yield offer("Open my secrets to the table", c.OpenSecrets(), warning="This cannot be undone.")
    if not (own.seat and roster.is_absent(player)):
        yield from _offered(table, player)
    if own.seat and may_chat(table, own.seat):
        choices = {"text": text_choice("Message", MAX_TEXT)}
        if others := {seat.number: seat.name for seat in roster.seats if seat.player not in (None, player)}:
            choices["to"] = labelled_choice("Whisper to", others)
        yield offer("Say something", c.Say("Hello"), choices)
    if roster.ended:
        return
    if player == roster.host and _has_a_say(table, player):
        yield from _hosting(table)
    if not roster.is_absent(player):
        yield from _withdrawal(table, player)
    if own.seat or player in roster.doubted:
        yield offer("Leave the table", c.Leave())
    elif player in roster.spectators:
        yield offer("Stop watching", c.Leave())


def _hosting(table: Table) -> Iterator[Action]:
    roster = table.roster
    if roster.status == "lobby":
        for role in table.game.roles:
            if role.has_bot and seating.free_number(table, role):
                yield offer(f"Add a bot {role.id}", c.AddBot(role.id))
        if others := {seat.number: seat.name for seat in roster.seats if seat.player != roster.host}:
            yield offer("Clear a seat", c.ClearSeat(max(others)), {"seat": labelled_choice("Seat", others)})
    yield offer("Replace the invite", c.NewInvite(), warning="The old invite stops working.")
    if heirs := {s.number: s.name for s in roster.seats if s.player in roster.present - {roster.host}}:
        yield offer("Pass hosting on", c.PassHost(min(heirs)), {"seat": labelled_choice("To", heirs)})
    limits = {seconds: duration(seconds) for seconds in _TURN_LIMITS if seconds != roster.turn_seconds}
    choices = {"turn_seconds": labelled_choice("Time for each turn", limits)}
    label = "Change the turn limit" if roster.turn_seconds else "Set a turn limit"
    yield offer(label, c.SetTurnLimit(300 if 300 in limits else 120), choices)
    if roster.turn_seconds:
        yield offer("Lift the turn limit", c.SetTurnLimit())
    yield from word_offers(table.game.wordings, table.words, c.SetWords)


def _passes(table: Table, player: str) -> Iterator[Action]:
    """Any player's id is accepted as `to`; those offered are the spectators and anyone already proposed."""
    roster = table.roster
    for seat in roster.seats if not roster.ended and _has_a_say(table, player) else ():
        if player != seat.player and player not in roster.consenters(seat.number):
            continue
        proposed = [consent.to for consent in roster.consents if consent.seat == seat.number]
        stepping_up = seat.deserted and passing.is_open_to_players(table, seat)
        heirs = [
            heir
            for heir in dict.fromkeys(
                [*proposed, *roster.spectators, *(roster.players if stepping_up else ())]
            )
            if heir != seat.player
            and not roster.is_absent(heir)
            and (heir not in roster.declined or heir in roster.members)
            and passing.is_news(table, Consent(player, seat.number, heir))
        ]
        if heirs:
            yield offer(
                "Pass my seat on" if player == seat.player else f"Agree to pass {seat.name} on",
                c.PassSeat(heirs[0], seat.number),
                {"to": {"title": "To", "type": "string", "format": "player", "examples": heirs}},
                warning="The new player learns everything that this seat knows.",
            )


def _releases(table: Table, player: str) -> Iterator[Action]:
    roster, seats = table.roster, seating.releasable(table, player)
    warning = "The seat is gone for good, and a campaign's character goes back to its roster unpaid."
    if (own := roster.viewer(player).seat) in seats:
        yield offer("Withdraw from the game", c.ReleaseSeat(own), warning=warning)
    if others := {number: roster.names[number] for number in seats if number != own}:
        choices = {"seat": labelled_choice("Who", others)}
        yield offer("Let someone withdraw", c.ReleaseSeat(min(others)), choices, warning=warning)


def _notices(table: Table, player: str) -> Iterator[Action]:
    roster = table.roster
    if roster.ended or not _has_a_say(table, player):
        return
    others = {s.number: s.name for s in roster.seats if s.player != player and notices.can_be_given(table, s)}
    if others:
        period = duration(notices.period(table))
        yield offer(
            "Ask if a player is still there",
            c.GiveNotice(min(others)),
            {"seat": labelled_choice("Who", others)},
            warning=f"Unless she answers within {period}, you may play on without her.",
        )
    for seat in roster.deserted:
        if not absence.obstacle_to_bot(table, seat):
            yield offer(f"Let a bot play {seat.name}", c.HandToBot(seat.number))


def _defaults(table: Table, player: str) -> Iterator[Action]:
    for seat in table.roster.deserted if _has_a_say(table, player) else ():
        if not absence.obstacle_to_default(table, seat):
            yield offer(f"Play the default for {seat.name}", c.PlayDefault(seat.number))
