"""The roster: characters who last from table to table."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from domain.campaign import events as e
from domain.campaign.careers import CAREERS, Career
from domain.campaign.commands import CHANGES, AddCharacter, Newcomer
from domain.campaign.decision import CampaignDecision
from domain.campaign.library import folded
from domain.campaign.members import require_master, require_member
from domain.campaign.state import Campaign, Character
from domain.kernel.careers import Amendment, sheet_sentence
from domain.kernel.messages import part_of
from domain.kernel.refusal import Forbidden, Refused
from domain.table.commands import Amend
from domain.table.state import Table

MAX_CHARACTERS_EACH = 20


def _existing(campaign: Campaign, character_id: str) -> Character:
    if character_id not in campaign.characters:
        raise Refused("no-such-character", "This campaign's roster has no such character.")
    return campaign.characters[character_id]


def _own(campaign: Campaign, player: str, character_id: str) -> Character:
    character = _existing(campaign, character_id)
    if character.player != player:
        raise Forbidden("not-your-character", f"{character.name} is another player's character.")
    return character


def _in_charge_of(campaign: Campaign, player: str, character_id: str) -> Character:
    if campaign.is_master(player):
        return _existing(campaign, character_id)
    return _own(campaign, player, character_id)


def _at_home(character: Character) -> Character:
    if character.table is not None:
        raise Refused("character-checked-out", f"{character.name} is at a hunt, at table {character.table}.")
    return character


def has_room(campaign: Campaign, player: str) -> bool:
    return sum(character.player == player for character in campaign.characters.values()) < MAX_CHARACTERS_EACH


def _require_room(campaign: Campaign, player: str) -> None:
    if not has_room(campaign, player):
        raise Refused("roster-full", f"A member has at most {MAX_CHARACTERS_EACH} characters. Retire one.")


def add(decision: CampaignDecision, player: str, command: AddCharacter, new_id: str) -> None:
    campaign, name = decision.campaign, command.name.strip()
    _require_room(campaign, player)
    career = CAREERS.begin(command.sheet, len(campaign.characters))
    text = f"{name} joins the roster, played by {decision.name_of(player)}."
    decision.emit(e.CharacterAdded(f"chr_{new_id}", name, player, career), text)


def admit(decision: CampaignDecision, by: str, command: Any, new_id: str) -> None:
    campaign = decision.campaign
    require_master(campaign, by, "admit a veteran")
    career = CAREERS.veteran(command.sheet, part_of(command, CAREERS.past_type), len(campaign.characters))
    _enrol(decision, by, Newcomer(command.name.strip(), career, command.player), f"chr_{new_id}")


def bring(decision: CampaignDecision, by: str, newcomer: Newcomer, new_id: str) -> tuple[Character, bool]:
    """An imported character, and whether she is new: her player may have one of that name already."""
    campaign, player = decision.campaign, newcomer.player or by
    if player != by:
        require_master(campaign, by, "import a character for another member")
    for known in campaign.characters.values():
        if known.player == player and folded(known.name) == folded(newcomer.name):
            return known, False
    _enrol(decision, by, newcomer, character_id := f"chr_{new_id}")
    return decision.campaign.characters[character_id], True


def _enrol(decision: CampaignDecision, by: str, newcomer: Newcomer, character_id: str) -> None:
    campaign, name, player = decision.campaign, newcomer.name, newcomer.player or by
    require_member(campaign, player)
    _require_room(campaign, player)
    added, hers = e.CharacterAdded(character_id, name, player, newcomer.career), decision.name_of(player)
    if campaign.is_master(by):
        text = f"{decision.name_of(by)} admits the veteran {name} to the roster, played by {hers}."
        decision.emit(replace(added, by=by), text)
    elif CAREERS.is_fresh(newcomer.career):
        decision.emit(added, f"{name} joins the roster, played by {hers}.")
    else:
        text = f"{hers} brings the veteran {name}, who awaits a game master's approval."
        decision.emit(replace(added, pending=True), text)


def approve(decision: CampaignDecision, by: str, character_id: str) -> None:
    require_master(decision.campaign, by, "approve a veteran")
    character = _existing(decision.campaign, character_id)
    if not character.pending:
        raise Refused("already-approved", f"{character.name} needs no approval.")
    text = f"{decision.name_of(by)} approves the veteran {character.name}."
    decision.emit(e.CharacterApproved(character.id, by), text)


def _career_now(character: Character, tables: Mapping[str, Table]) -> Career:
    """While she is at a table, the truth about her is there."""
    table = tables.get(character.table or "")
    seats = [seat.number for seat in table.roster.seats if seat.character == character.id] if table else []
    return CAREERS.after(table.state, seats[0]) if table and seats else character.career


def change(decision: CampaignDecision, by: str, command: Any, tables: Mapping[str, Table]) -> None:
    """An edit, a purchase or a correction. If she is at a table, it changes there too."""
    campaign, reason = decision.campaign, getattr(command, "reason", None)
    if reason is None:
        character = _own(campaign, by, command.character)
    else:
        require_master(campaign, by, "correct a character")
        character = _existing(campaign, command.character)
    before = _career_now(character, tables)
    career = CAREERS.changed(before, part_of(command, CHANGES[type(command)]))
    name = (getattr(command, "name", None) or character.name).strip()
    renamed = name != character.name
    changes = (*[f"the name “{name}”"] * renamed, *CAREERS.differences(before, career))
    text = sheet_sentence(decision.name_of(by), f"{character.name}'s", changes, reason)
    decision.emit(e.CharacterChanged(character.id, name, career, changes, by, reason), text)
    if character.table is not None:
        amendment = Amendment(
            CAREERS.as_sheet(career), name if renamed else None, decision.name_of(by), reason
        )
        decision.orders[character.table] = Amend(character.id, amendment)


def follow_rename(decision: CampaignDecision, character_id: str, name: str) -> None:
    """Her table has renamed her, and tells who did."""
    character = decision.campaign.characters[character_id]
    event = e.CharacterChanged(character.id, name, character.career, (f"the name “{name}”",), None, None)
    decision.emit(event, f"At her hunt, {character.name} is now called {name}.")


def advance(decision: CampaignDecision, player: str, command: Any) -> None:
    character = _at_home(_own(decision.campaign, player, command.character))
    bought = part_of(command, CAREERS.advance_type)
    career, what = CAREERS.buy(character.career, bought)
    text = f"{character.name} buys an advance: {what}."
    decision.emit(e.AdvanceBought(character.id, bought, career, player), text)


def give(decision: CampaignDecision, by: str, character_id: str, player: str) -> None:
    campaign = decision.campaign
    character = _at_home(_in_charge_of(campaign, by, character_id))
    require_member(campaign, player)
    if player != character.player:
        _require_room(campaign, player)
    text = f"{character.name} is now played by {decision.name_of(player)}."
    decision.emit(e.CharacterGiven(character.id, player, by), text)


def retire(decision: CampaignDecision, by: str, character_id: str) -> None:
    character = _at_home(_in_charge_of(decision.campaign, by, character_id))
    decision.emit(e.CharacterRetired(character.id, by), f"{character.name} leaves the roster.")


def to_seat(campaign: Campaign, player: str, character_id: str, *, practice: bool) -> Character:
    """The character, if this player may seat her now. A practice table takes only a copy."""
    if player not in campaign.members:
        raise Forbidden("not-a-member", "Only a member of the campaign can bring one of its characters.")
    character = _own(campaign, player, character_id)
    CAREERS.require_playable(character.name, character.career)
    if character.pending and not practice:
        raise Refused("awaiting-approval", f"A game master has yet to approve {character.name}.")
    return character if practice else _at_home(character)


def check_out(decision: CampaignDecision, player: str, character_id: str, table_id: str) -> None:
    character = to_seat(decision.campaign, player, character_id, practice=False)
    text = f"{character.name} sets out for “{decision.campaign.tables[table_id].name}”."
    decision.emit(e.CharacterCheckedOut(character.id, table_id), text)


def bring_back(decision: CampaignDecision, character_id: str, table_id: str, career: Career) -> None:
    character = decision.campaign.characters[character_id]
    decision.emit(
        e.CharacterReturned(character.id, table_id, career),
        CAREERS.homecoming(character.name, character.career, career),
    )
