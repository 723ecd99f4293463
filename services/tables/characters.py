"""Bringing a character from a campaign's roster to a table."""

from msgspec.structs import replace

from domain.campaign.careers import CAREER_GAME, CAREERS
from domain.campaign.characters import to_seat
from domain.kernel.refusal import Refused
from domain.table.commands import Sit
from domain.table.state import Table
from services.app import App


async def with_character(app: App, table: Table, player: str, command: Sit, character_id: str) -> Sit:
    """The command with her sheet in it, so that the table's record stands without the campaign."""
    setup = table.setup
    if command.sheet is not None:
        raise Refused("sheet-and-character", "A character brings her own sheet. Send one or the other.")
    head = await app.campaigns.fresh(setup.campaign) if setup.campaign else None
    if head is None or (setup.game, command.role) != (CAREER_GAME, CAREERS.role):
        raise Refused("no-characters", f"A character sits only as {CAREERS.noun}, at her campaign's hunts.")
    if table.roster.status != "lobby":
        # No seat is made now: one that is taken over keeps the character that it has.
        return replace(command, character=None)
    character = to_seat(head.state, player, character_id, practice=setup.seeded)
    return replace(command, name=command.name or character.name, sheet=CAREERS.as_sheet(character.career))
