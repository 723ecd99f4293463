"""The one entrance for a campaign's commands."""

from collections.abc import Mapping
from typing import Any

from domain.campaign import characters, clocks, imports, library, members, tables
from domain.campaign import commands as c
from domain.campaign import events as e
from domain.campaign.careers import CATALOGUE
from domain.campaign.decision import CampaignDecision
from domain.campaign.state import MASTERS_ONLY, Campaign
from domain.kernel.audience import NOBODY, PUBLIC
from domain.kernel.messages import Command, part_of
from domain.kernel.refusal import Refused
from domain.table.commands import Close, Evict
from domain.table.state import Table


def create(owner: str, command: c.Create, randomness: bytes, now: int) -> CampaignDecision:
    name = command.name.strip() or command.name
    decision = CampaignDecision(Campaign(name, now), now)
    decision.emit(e.Created(name, owner), f"The campaign “{name}” begins.")
    decision.emit(e.InviteKeyDrawn(randomness.hex()), "The invite's key is drawn.", NOBODY)
    members.join(decision, owner, command.member_name)
    return decision


def decide(
    campaign: Campaign,
    player: str,
    command: Command,
    now: int,
    new_id: str,
    reached: Mapping[str, Table] | None = None,
) -> CampaignDecision:
    """Raises `Refused`, or returns the events. `player` is a member, or joins with the invite.

    `new_id` names whatever the command makes. It is random, since a counter would count hidden clocks.
    `reached` holds the tables that `tables_reached` names.
    """
    try:
        return _decided(CampaignDecision(campaign, now), player, command, new_id, reached or {})
    except Refused as refusal:
        if campaign.wording is None:
            raise
        raise campaign.wording.refusal(refusal, command, campaign.called) from None


def _decided(
    decision: CampaignDecision, player: str, command: Command, new_id: str, reached: Mapping[str, Table]
) -> CampaignDecision:
    campaign = decision.campaign
    decision.orders = _table_orders(campaign, player, command)
    match command:
        case c.Join():
            members.join(decision, player, command.name)
        case c.Rename():
            members.require_owner(campaign, player, "rename it")
            decision.emit(e.Renamed(command.name, player), f"The campaign is now called “{command.name}”.")
        case c.SetWords():
            tables.set_words(decision, player, command.words, reached)
        case c.Say():
            _say(decision, player, command)
        case c.SetMyName():
            members.rename(decision, player, command.name)
        case c.NewInvite():
            members.new_invite(decision, player)
        case c.SetRole():
            members.set_role(decision, player, command.player, command.role)
        case c.RemoveMember():
            members.remove(decision, player, command.player)
        case c.Leave():
            members.leave(decision, player)
        case c.AddCharacter():
            characters.add(decision, player, command, new_id)
        case c.AdmitVeteran():
            characters.admit(decision, player, command, new_id)
        case c.EditCharacter() | c.BuyGear() | c.CorrectCharacter():
            characters.change(decision, player, command, reached)
        case c.BuyAdvance():
            characters.advance(decision, player, command)
        case c.ApproveCharacter():
            characters.approve(decision, player, command.character)
        case c.GiveCharacter():
            characters.give(decision, player, command.character, command.player)
        case c.RetireCharacter():
            characters.retire(decision, player, command.character)
        case c.AddEntry() | c.EditEntry():
            entry = part_of(command, CATALOGUE.entry_type)
            library.save(decision, player, getattr(command, "entry", None), entry, new_id)
        case c.RemoveEntries():
            library.remove(decision, player, command.entries)
        case c.Import():
            imports.take_in(decision, player, command, new_id)
        case c.AddClock():
            clocks.add(decision, player, command, new_id)
        case c.SlashClock():
            clocks.slash(decision, player, command.clock, command.slashes)
        case c.SetTimer():
            clocks.set_timer(decision, player, command.clock, command.every_seconds)
        case c.RevealClock():
            clocks.reveal(decision, player, command.clock)
        case c.RemoveClock():
            clocks.remove(decision, player, command.clock)
        case c.AbandonTable():
            tables.call_off(decision, player, command.table)
        case _:
            raise TypeError(command)
    return decision


# The commands that can have orders for tables.
REACHING_TABLES: tuple[type[Command], ...] = (c.Leave, c.RemoveMember, c.AbandonTable, c.SetWords, *c.CHANGES)


def tables_reached(campaign: Campaign, player: str, command: Any) -> list[str]:
    """Those for which this command would have orders, in order of their ids."""
    if isinstance(command, c.SetWords):
        return tables.hunts(campaign) if campaign.is_master(player) else []
    if type(command) not in c.CHANGES:
        return list(_table_orders(campaign, player, command))
    character = campaign.characters.get(command.character) if player in campaign.members else None
    return [character.table] if character and character.table else []


def _table_orders(campaign: Campaign, player: str, command: Command) -> dict[str, Command]:
    match command:
        case c.Leave():
            return dict.fromkeys(campaign.tables_attended(player), Evict(player))
        case c.RemoveMember() if campaign.is_master(player):
            return dict.fromkeys(campaign.tables_attended(command.player), Evict(command.player))
        case c.AbandonTable() if campaign.is_master(player) and command.table in campaign.tables:
            return {command.table: Close()}
    return {}


def _say(decision: CampaignDecision, player: str, command: c.Say) -> None:
    if command.hidden:
        members.require_master(decision.campaign, player, "write to the game masters alone")
    speaker = decision.name_of(player) + (", to the game masters" if command.hidden else "")
    audience = MASTERS_ONLY if command.hidden else PUBLIC
    decision.emit(e.Said(command.text, command.hidden, player), f"{speaker}: {command.text}", audience)
