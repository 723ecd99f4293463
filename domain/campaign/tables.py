"""What a change at one of its tables does to a campaign. Both are stored in one transaction."""

from collections.abc import Mapping

from domain.campaign import characters, clocks
from domain.campaign import events as e
from domain.campaign.careers import CAREER_GAME, CAREERS, WORDINGS
from domain.campaign.decision import CampaignDecision
from domain.campaign.members import require_master
from domain.campaign.state import Campaign
from domain.kernel.audience import NOBODY
from domain.kernel.refusal import Forbidden, Refused
from domain.kernel.wording import title_of, unless_default
from domain.table.commands import SetWords
from domain.table.roster import Seat
from domain.table.state import Table


def _attendees(table: Table | None) -> frozenset[str]:
    return frozenset() if table is None or table.roster.ended else table.roster.involved


def _checked_out(table: Table | None) -> dict[str, Seat]:
    if table is None or table.roster.ended or table.setup.seeded:
        return {}
    return {seat.character: seat for seat in table.roster.seats if seat.character}


def _names(table: Table | None) -> dict[str, str]:
    return {character: seat.name for character, seat in _checked_out(table).items()}


def concerns_campaign(before: Table | None, after: Table) -> bool:
    return (
        before is None
        or before.roster.ended != after.roster.ended
        or _attendees(before) != _attendees(after)
        or _names(before) != _names(after)
    )


def follow(decision: CampaignDecision, table_id: str, before: Table | None, after: Table) -> None:
    """Works from the difference between two states, so it is the same whichever command made it."""
    if before is None:
        _open(decision, table_id, after)
    was_out, is_out = _checked_out(before), _checked_out(after)
    for character, seat in is_out.items():
        if character not in was_out:
            characters.check_out(decision, seat.player or "", character, table_id)
        elif seat.name != was_out[character].name and not decision.orders:
            characters.follow_rename(decision, character, seat.name)
    for character, seat in was_out.items():
        if before and character not in is_out:
            last = after if seat.number in after.roster.by_number else before
            characters.bring_back(decision, character, table_id, CAREERS.after(last.state, seat.number))
    attendees = _attendees(after)
    if after.roster.ended:
        if table_id in decision.campaign.tables:
            _end(decision, table_id, after)
    elif attendees != _attendees(before):
        if attendees & decision.campaign.removed:
            raise Forbidden("removed-from-campaign", "Someone who was removed cannot come to this table.")
        decision.emit(
            e.TableAttended(table_id, tuple(sorted(attendees))), "The table's company changes.", NOBODY
        )


def practice_only(campaign: Campaign, player: str) -> list[str]:
    """A hunt pays characters and moves clocks, so its host must be trusted with both."""
    return [] if campaign.is_master(player) else [CAREER_GAME]


def _open(decision: CampaignDecision, table_id: str, table: Table) -> None:
    campaign, setup = decision.campaign, table.setup
    if setup.host not in campaign.members:
        raise Refused("no-such-member", "Only a member of the campaign can lay a table in it.")
    if setup.game in practice_only(campaign, setup.host) and not setup.seeded:
        require_master(campaign, setup.host, "lay a hunt, unless it is for practice")
    kind = "practice table" if setup.seeded else "table"
    text = f"{decision.name_of(setup.host)} lays the {kind} “{setup.name}” ({table.game.title})."
    decision.emit(e.TableOpened(table_id, setup.game, setup.name, setup.seeded, setup.host), text)


def hunts(campaign: Campaign) -> list[str]:
    return sorted(table_id for table_id, table in campaign.tables.items() if table.game == CAREER_GAME)


def set_words(decision: CampaignDecision, by: str, words: str, reached: Mapping[str, Table]) -> None:
    """Its open hunts follow, but for those under the table's first rules, which have no such command."""
    require_master(decision.campaign, by, "choose its words")
    title, chosen = title_of(WORDINGS, words), unless_default(words)
    if chosen == decision.campaign.words:
        raise Refused("same-words", f"The campaign uses {title} already.")
    decision.emit(e.WordsSet(words, by), f"From here on, the campaign and its hunts use {title}.")
    for table_id, table in reached.items():
        if table.words != chosen and table.rules.gives_notice and not table.roster.ended:
            decision.orders[table_id] = SetWords(words)


def call_off(decision: CampaignDecision, by: str, table_id: str) -> None:
    """The table's own end follows in the same transaction."""
    campaign = decision.campaign
    require_master(campaign, by, "abandon one of its tables")
    if table_id not in campaign.tables:
        raise Refused("no-such-open-table", "This campaign has no such table, or it has already ended.")
    text = f"{decision.name_of(by)} calls off “{campaign.tables[table_id].name}”."
    decision.emit(e.TableCalledOff(table_id, by), text)


def _end(decision: CampaignDecision, table_id: str, table: Table) -> None:
    setup, outcome = table.setup, table.outcome
    played, won = _ranked(decision.campaign, table)
    text = f"“{setup.name}” is abandoned." if outcome is None else f"“{setup.name}” is over. {outcome.text}"
    ended = e.TableEnded(table_id, setup.game, outcome.result if outcome else None, played, won)
    decision.emit(ended, text, quoting=outcome.text if outcome else "")
    if outcome and setup.game == CAREER_GAME and not setup.seeded:
        clocks.hunt_ended(decision, table_id, outcome.result)


def _ranked(campaign: Campaign, table: Table) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Walking out is a game played and not won. The one who runs the game does not compete in it."""
    if table.outcome is None or table.setup.seeded:
        return (), ()
    seats = [seat for seat in table.roster.seats if seat.role != table.game.keeper]
    players = (seat.player or seat.away for seat in seats)
    played = tuple(player for player in players if player and player in campaign.members)
    winners = {seat.player for seat in seats if seat.number in table.outcome.winners}
    return played, tuple(player for player in played if player in winners)
