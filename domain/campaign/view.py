"""A campaign as one member may see it. These types share no base with the state's."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from domain.campaign.careers import Career
from domain.campaign.members import invite
from domain.campaign.offers import campaign_actions
from domain.campaign.state import FEED_NAMES, MEMBERS, Campaign, Character, Countdown, MemberRole
from domain.campaign.tables import practice_only
from domain.kernel.actions import Action
from domain.kernel.audience import reaches
from domain.kernel.clock import Timestamp, timestamp
from domain.kernel.feed import Position
from domain.kernel.wording import DEFAULT_WORDS, Words
from domain.table.view import Person


class CampaignMember(Struct, frozen=True):
    """A member of a campaign."""

    player: Person
    name: Annotated[str, Meta(description="Her name in this campaign, as events use it.")]
    role: MemberRole


class CampaignCharacter(Struct, frozen=True):
    """A CAIN executioner on a campaign's roster."""

    id: str
    name: str
    player: Annotated[str, Meta(description="Her player's id, even if that player has gone.")]
    table: Annotated[str | None, Meta(description="The hunt that has her checked out.")]
    career: Annotated[Career, Meta(description="As it stood when she was last between hunts.")]
    pending: Annotated[
        bool, Meta(description="Her player imported her, and no game master has approved yet.")
    ]


class CampaignClock(Struct, frozen=True):
    """A clock that outlasts any one table."""

    id: str
    name: str
    length: int
    slashes: int
    next_tick: Timestamp | None
    every_seconds: int | None
    hidden: Annotated[bool, Meta(description="Only game masters know of it.")]
    on_outcome: Annotated[dict[str, int], Meta(description="Slashes by the `result` of a hunt.")]


class CampaignTable(Struct, frozen=True):
    """A table of the campaign that has not ended."""

    id: str
    game: str
    name: str
    seeded: bool


class CampaignView(Struct, frozen=True):
    """A campaign as this member may see it."""

    id: str
    name: str
    created_at: Timestamp
    words: Words
    owner: Annotated[str | None, Meta(description="The owner's player id.")]
    invite: Annotated[str | None, Meta(description="For the owner and the game masters.")]
    you: Annotated[CampaignMember | None, Meta(description="Null once you have left.")]
    members: list[CampaignMember]
    characters: list[CampaignCharacter]
    clocks: list[CampaignClock]
    tables: list[CampaignTable]
    practice_only: Annotated[
        list[str], Meta(description="The games at which you may lay only a practice table here.")
    ]
    feed: Annotated[str, Meta(description="`members` or `game-masters`: whose numbering `cursor` is.")]
    cursor: Annotated[int, Meta(description="The last `n` of the campaign's own events in that feed.")]
    actions: list[Action]


def character_view(character: Character) -> CampaignCharacter:
    return CampaignCharacter(
        character.id, character.name, character.player, character.table, character.career, character.pending
    )


def _clock_view(clock: Countdown) -> CampaignClock:
    return CampaignClock(
        id=clock.id,
        name=clock.name,
        length=clock.length,
        slashes=clock.slashes,
        next_tick=None if clock.next_at is None else timestamp(clock.next_at),
        every_seconds=clock.every_seconds,
        hidden=clock.hidden,
        on_outcome=clock.on_outcome,
    )


def campaign_view(
    campaign_id: str,
    campaign: Campaign,
    position: Position,
    player: str,
    accounts: Mapping[str, str | None],
) -> CampaignView:
    feed = campaign.feed_of(player) or MEMBERS
    members = {
        member: CampaignMember(Person(member, accounts.get(member)), campaign.names[member], role)
        for member, role in campaign.members.items()
    }
    return CampaignView(
        id=campaign_id,
        name=campaign.name,
        created_at=timestamp(campaign.created_at),
        words=campaign.words or DEFAULT_WORDS,
        owner=campaign.owner,
        invite=invite(campaign) if campaign.is_master(player) else None,
        you=members.get(player),
        members=list(members.values()),
        characters=[character_view(character) for character in campaign.characters.values()],
        clocks=[_clock_view(clock) for clock in campaign.clocks.values() if reaches(clock.audience, feed)],
        tables=[CampaignTable(id_, t.game, t.name, t.seeded) for id_, t in campaign.tables.items()],
        practice_only=practice_only(campaign, player),
        feed=FEED_NAMES[feed],
        cursor=position.n(feed),
        actions=campaign_actions(campaign, player),
    )
