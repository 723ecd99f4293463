"""What the host can change about a table once it is laid."""

from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused
from domain.kernel.wording import title_of, unless_default
from domain.table import events as e
from domain.table.decision import Decision
from domain.table.lifecycle import wrong_status
from domain.table.seating import existing_seat, require_host


def _require_host_of_open_table(decision: Decision, player: str, wanted: str) -> None:
    require_host(decision.table, player, wanted)
    if decision.table.roster.ended:
        raise wrong_status(decision.table, wanted)


def refuse(decision: Decision, player: str, motion: e.Motion) -> None:
    require_host(decision.table, player, "refuse a vote")
    if not any(vote.motion == motion for vote in decision.table.roster.votes):
        raise Refused("no-vote", f"Nobody is asking to {motion} the game.")
    decision.emit(e.VoteRefused(motion), PUBLIC)


def pass_host(decision: Decision, player: str, number: int) -> None:
    _require_host_of_open_table(decision, player, "pass hosting on")
    seat = existing_seat(decision.table, number)
    if seat.player in (None, player) or seat.absent:
        raise Refused("no-holder", "Hosting can pass only to another player who is at her seat.")
    decision.emit(e.HostChanged(number, seat.player), PUBLIC)


def set_words(decision: Decision, player: str | None, words: str) -> None:
    """Without `player`, it is the campaign's choice."""
    table = decision.table
    if player:
        _require_host_of_open_table(decision, player, "choose the table's words")
    title = title_of(table.game.wordings, words)
    if unless_default(words) == table.words:
        raise Refused("same-words", f"The table uses {title} already.")
    decision.emit(e.WordsSet(words, title), PUBLIC)


def set_turn_limit(decision: Decision, player: str, seconds: int | None) -> None:
    _require_host_of_open_table(decision, player, "change the turn limit")
    if seconds == decision.table.roster.turn_seconds:
        raise Refused("same-limit", "That is the turn limit already.")
    decision.emit(e.TurnLimitSet(seconds), PUBLIC)
