"""Folds events into a campaign, without judging them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec import json
from msgspec.structs import replace

from domain.campaign import events as e
from domain.campaign.state import Campaign, Character, OpenTable, Tally
from domain.kernel.feed import Entry
from domain.kernel.messages import Event
from domain.kernel.wording import unless_default
from domain.table.replay import union

T = TypeVar("T")

_decode = json.Decoder(union((*e.CAMPAIGN_EVENTS, *e.SERVER_EVENTS))).decode


def replay(campaign: Campaign | None, entries: Iterable[Entry]) -> Campaign:
    """Folds `entries` onto `campaign`. Without one, they start with the stream's first."""
    remaining = iter(entries)
    if campaign is None:
        first = next(remaining)
        campaign = Campaign(json.decode(first.data, type=e.Created).name, first.at)
    for entry in remaining:
        campaign = evolve(campaign, _decode(entry.data))
    return campaign


def evolve(campaign: Campaign, event: Event) -> Campaign:
    match event:
        case (
            e.Created() | e.ClockFilled() | e.TableCalledOff() | e.Said() | e.LibraryChanged() | e.Imported()
        ):
            return campaign
        case e.InviteKeyDrawn():
            return replace(campaign, invite_key=bytes.fromhex(event.key))
        case e.InviteReplaced():
            return replace(campaign, invites_replaced=campaign.invites_replaced + 1)
        case e.WordsSet():
            return replace(campaign, words=unless_default(event.words))
        case e.Renamed():
            return replace(campaign, name=event.name)
        case e.MemberJoined():
            return replace(
                campaign,
                members={**campaign.members, event.player: event.role},
                names={**campaign.names, event.player: event.name},
                removed=campaign.removed - {event.player},
            )
        case e.MemberRenamed():
            return replace(campaign, names={**campaign.names, event.player: event.name})
        case e.RoleSet():
            return replace(campaign, members={**campaign.members, event.player: event.role})
        case e.MemberLeft():
            return replace(campaign, members=_without(campaign.members, event.player))
        case e.MemberRemoved():
            members = _without(campaign.members, event.player)
            return replace(campaign, members=members, removed=campaign.removed | {event.player})
        case e.CharacterAdded():
            character = Character(
                event.character, event.name, event.player, event.career, pending=event.pending is True
            )
            return replace(campaign, characters={**campaign.characters, character.id: character})
        case e.CharacterApproved():
            return _with_character(campaign, event.character, pending=False)
        case e.CharacterChanged():
            return _with_character(campaign, event.character, name=event.name, career=event.career)
        case e.AdvanceBought():
            return _with_character(campaign, event.character, career=event.career)
        case e.CharacterGiven():
            return _with_character(campaign, event.character, player=event.player)
        case e.CharacterCheckedOut():
            return _with_character(campaign, event.character, table=event.table)
        case e.CharacterReturned():
            return _with_character(campaign, event.character, table=None, career=event.career)
        case e.CharacterRetired():
            return replace(campaign, characters=_without(campaign.characters, event.character))
        case e.EntriesShelved():
            return replace(campaign, library={**campaign.library, **{one.id: one for one in event.entries}})
        case e.EntriesDropped():
            gone = set(event.entries)
            return replace(
                campaign, library={id_: one for id_, one in campaign.library.items() if id_ not in gone}
            )
        case e.ClockAdded(clock=clock) | e.ClockRevealed(clock=clock):
            # A revealed clock goes last, or its place would tell members when it began.
            return replace(campaign, clocks={**_without(campaign.clocks, clock.id), clock.id: clock})
        case e.ClockSlashed():
            return _with_clock(campaign, event.clock, slashes=event.slashes, next_at=event.next_at)
        case e.TimerSet():
            return _with_clock(
                campaign, event.clock, every_seconds=event.every_seconds, next_at=event.next_at
            )
        case e.ClockRemoved():
            return replace(campaign, clocks=_without(campaign.clocks, event.clock))
        case e.TableOpened():
            table = OpenTable(event.game, event.name, event.seeded)
            return replace(campaign, tables={**campaign.tables, event.table: table})
        case e.TableAttended():
            table = replace(campaign.tables[event.table], attendees=event.attendees)
            return replace(campaign, tables={**campaign.tables, event.table: table})
        case e.TableEnded():
            return replace(_ranked(campaign, event), tables=_without(campaign.tables, event.table))
    raise TypeError(event)


def _without(mapping: Mapping[str, T], key: str) -> dict[str, T]:
    return {other: value for other, value in mapping.items() if other != key}


def _with_character(campaign: Campaign, character: str, **changes: Any) -> Campaign:
    changed = replace(campaign.characters[character], **changes)
    return replace(campaign, characters={**campaign.characters, character: changed})


def _with_clock(campaign: Campaign, clock: str, **changes: Any) -> Campaign:
    return replace(campaign, clocks={**campaign.clocks, clock: replace(campaign.clocks[clock], **changes)})


def _ranked(campaign: Campaign, ended: e.TableEnded) -> Campaign:
    if not ended.played:
        return campaign
    tallies = dict(campaign.standings.get(ended.game, {}))
    for player in ended.played:
        before = tallies.get(player, Tally())
        tallies[player] = Tally(before.played + 1, before.won + (player in ended.won))
    return replace(campaign, standings={**campaign.standings, ended.game: tallies})
