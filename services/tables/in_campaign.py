"""What a table takes from its campaign, and what it does to it."""

from msgspec.structs import replace

from domain.campaign.careers import CAREER_GAME, CAREERS
from domain.campaign.characters import to_seat
from domain.campaign.commands import FollowTable
from domain.campaign.decision import CampaignDecision
from domain.campaign.tables import follow
from domain.kernel.refusal import Refused
from domain.table.commands import PassSeat, Reassign, Sit
from domain.table.seating import seat_to_take
from domain.table.state import Table
from infra.postgres import streams
from infra.postgres.appends import Conflict
from services.access import no_such_campaign
from services.app import App
from services.errors import OverLimit
from services.streams.changes import campaign_change
from services.streams.storing import Change, Stored

# The cursor of a campaign's feed has a place for each open table, and must fit in a header.
MAX_OPEN_IN_CAMPAIGN = 200


async def with_character(app: App, table: Table, player: str, command: Sit, character_id: str) -> Sit:
    """The command with her sheet in it, so that the table's record stands without the campaign."""
    setup = table.setup
    if command.sheet is not None:
        raise Refused("sheet-and-character", "A character brings her own sheet. Send one or the other.")
    head = await app.campaigns.fresh(setup.campaign) if setup.campaign else None
    if head is None or (setup.game, command.role) != (CAREER_GAME, CAREERS.role):
        raise Refused("no-characters", f"A character sits only as {CAREERS.noun}, at her campaign's hunts.")
    if table.roster.status != "lobby" and seat_to_take(table, player, command.role):
        # No seat is made: one that is taken over keeps the character that it has.
        return replace(command, character=None)
    character = to_seat(head.state, player, character_id, practice=setup.seeded)
    return replace(command, name=command.name or character.name, sheet=CAREERS.as_sheet(character.career))


async def with_authority(app: App, table: Table, player: str, command: PassSeat) -> PassSeat | Reassign:
    """A game master of the campaign needs no other player's consent, though she must give the same notice."""
    if not table.setup.campaign or command.seat in (None, table.roster.viewer(player).seat):
        return command
    head = await app.campaigns.fresh(table.setup.campaign)
    return Reassign(command.to, command.seat or 0) if head and head.state.is_master(player) else command


async def follow_unless_stale(app: App, decision: CampaignDecision, change: Change[Table]) -> None:
    """The campaign was read after the table. If the table has moved on since, the two need not agree."""
    table_id, before = change.append.stream, change.before
    if before is not None:
        versions = await streams.versions(app.database, [table_id])
        if versions.get(table_id) != before.position.version:
            raise Conflict
    follow(decision, table_id, before.state if before else None, change.state)


async def commit_with_campaign(
    app: App, campaign_id: str, change: Change[Table], *others: Change[Table]
) -> Stored[Table]:
    """Stores a table's change and all that it does to its campaign, or neither: a game pays once."""
    append = change.append
    async with app.campaigns.lock(campaign_id):
        head = await app.campaigns.fresh(campaign_id)
        if head is None:
            raise no_such_campaign()
        if change.before is None and app.settings.limited and len(head.state.tables) >= MAX_OPEN_IN_CAMPAIGN:
            detail = f"The limit is {MAX_OPEN_IN_CAMPAIGN} open tables in a campaign."
            raise OverLimit("table-limit", detail, 60)
        if isinstance(sit := append.command, Sit) and sit.character is not None:
            character = head.state.characters.get(sit.character)
            if character is None or CAREERS.as_sheet(character.career) != sit.sheet:
                raise Conflict  # She changed after her sheet was read.
        decision = CampaignDecision(head.state, append.entries[-1].at)
        await follow_unless_stale(app, decision, change)
        command = FollowTable(append.stream)
        followed = campaign_change(app.campaigns, campaign_id, head, decision, append.player, command)
        return await app.store.commit(change, followed, *others)
