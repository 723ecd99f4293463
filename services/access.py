"""Who may see a table or a campaign at all. What she then sees is up to her seat or role."""

import hmac
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from domain.campaign.state import Campaign
from domain.table.creation import invite
from domain.table.state import Table
from infra.postgres import players
from infra.postgres.players import Grant as Grant
from services.app import App
from services.errors import NotFound
from services.streams.cache import Head

View = TypeVar("View", bound=Struct)


class Visitor(Struct, frozen=True):
    """Whoever is asking, and what she showed."""

    grant: Grant | None = None
    invite: str | None = None
    spectating: bool = False

    @property
    def player(self) -> str | None:
        return self.grant.player if self.grant else None

    @property
    def viewer(self) -> str | None:
        """Whose view and feed she is shown. None for the spectators'."""
        return self.grant.player if self.grant and not self.spectating else None

    def is_invited(self, table: Table) -> bool:
        return self.invite is not None and hmac.compare_digest(self.invite.encode(), invite(table).encode())

    def reaches(self, head: Head[Table]) -> bool:
        """False if her token is for another table or campaign."""
        return self.grant is None or self.grant.covers(head.id, head.state.setup.campaign)


def no_such_table() -> NotFound:
    return NotFound("no-such-table", "There is no such table, or it is private and you need its invite.")


async def may_see(app: App, head: Head[Table], visitor: Visitor) -> bool:
    """Asked once `head` has been read, so a token that is good now was good for all that it holds."""
    table, grant = head.state, visitor.grant
    await app.players.confirm(grant)
    if not visitor.reaches(head):
        return False
    if table.setup.visibility == "public":
        return True
    belongs = visitor.player in table.roster.admitted
    # A removal evicts her from open tables in its own transaction, so their rosters can be trusted.
    if table.setup.campaign is not None and (not belongs or table.ended_at is not None):
        campaign = await app.campaigns.fresh(table.setup.campaign) if grant else None
        if campaign and visitor.player in campaign.state.members:
            return True
        if campaign and visitor.player in campaign.state.removed:
            return False
    return belongs or visitor.is_invited(table)


async def visit(app: App, table_id: str, visitor: Visitor) -> Head[Table]:
    """The table as it is now. A private one looks to a stranger like one that does not exist."""
    head = await app.tables.fresh(table_id)
    if head is None or not await may_see(app, head, visitor):
        raise no_such_table()
    return head


async def withheld_from(app: App, grant: Grant | None) -> dict[str, object]:
    """What replaces fields of a streamed view.

    A ticket shows the actions of the token that made it. It travels in a URL, so it never shows the invite.
    """
    if grant is None or not grant.read_only:
        return {}
    if grant.is_ticket and not await players.is_read_only(app.database, grant.parent):
        return {"invite": None}
    return {"invite": None, "actions": []}


def for_reading(view: View) -> View:
    """A table's or campaign's view for a read-only token. With the invite, its holder could join and act."""
    return replace(view, invite=None, actions=[])


def no_such_campaign() -> NotFound:
    return NotFound("no-such-campaign", "There is no such campaign, or you need its invite to join it.")


def require_reach(grant: Grant, campaign_id: str) -> None:
    if not grant.covers(None, campaign_id):
        raise no_such_campaign()


async def has_access(app: App, campaign_id: str, player: str | None) -> bool:
    head = await app.campaigns.fresh(campaign_id)
    return head is not None and player in head.state.members


async def visit_campaign(app: App, campaign_id: str, grant: Grant) -> Head[Campaign]:
    """The campaign as it is now. To anyone but a member it looks like one that does not exist."""
    require_reach(grant, campaign_id)
    head = await app.campaigns.fresh(campaign_id)
    await app.players.confirm(grant)
    if head is None or grant.player not in head.state.members:
        raise no_such_campaign()
    return head
