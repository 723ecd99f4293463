"""What happens in a campaign. `by` is the id of the player who did it."""

from typing import Annotated, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from domain.campaign.careers import Advance, Career
from domain.campaign.state import Countdown, MemberRole, Shelved
from domain.kernel.messages import Event
from domain.kernel.wording import Ours

SlashCause: TypeAlias = Literal["hand", "timer", "hunt"]


class Created(Event, frozen=True, tag="campaign.created"):
    """The first event."""

    name: str
    by: str


class InviteKeyDrawn(Event, frozen=True, tag="campaign.invite_key_drawn"):
    key: str


class Renamed(Event, frozen=True, tag="campaign.renamed"):
    """The campaign has a new name."""

    name: str
    by: str


class WordsSet(Event, frozen=True, tag="campaign.words_set"):
    """A game master chose other words for the screens, and for the story from here on."""

    words: str
    by: str


class Said(Event, frozen=True, tag="campaign.said"):
    """A message. Only game masters know of a hidden one."""

    text: str
    hidden: bool
    by: str


class InviteReplaced(Event, frozen=True, tag="campaign.invite_replaced"):
    """The old invite no longer works."""

    by: str


class MemberJoined(Event, frozen=True, tag="campaign.member_joined"):
    """`name` is hers in this campaign, not her account's."""

    player: str
    name: str
    role: MemberRole


class MemberRenamed(Event, frozen=True, tag="campaign.member_renamed"):
    """A member chose another name."""

    player: str
    name: str


class RoleSet(Event, frozen=True, tag="campaign.role_set"):
    """A member has a new role."""

    player: str
    role: MemberRole
    by: str


class MemberLeft(Event, frozen=True, tag="campaign.member_left"):
    """A member left of her own accord."""

    player: str


class MemberRemoved(Event, frozen=True, tag="campaign.member_removed"):
    """A member or a guest lost her access to the campaign and its tables."""

    player: str
    by: str


class CharacterAdded(Event, frozen=True, tag="campaign.character_added"):
    """An executioner joined the roster. A veteran was admitted `by` a game master, or is `pending`."""

    character: str
    name: str
    player: str
    career: Career
    by: str | UnsetType = UNSET
    pending: bool | UnsetType = UNSET


class CharacterApproved(Event, frozen=True, tag="campaign.character_approved"):
    """A veteran whom her player imported may now hunt."""

    character: str
    by: str


class CharacterChanged(Event, frozen=True, tag="campaign.character_changed"):
    """A character changed. A correction has a `reason`. A rename made at her hunt has no `by`."""

    character: str
    name: str
    career: Career
    changes: tuple[Ours, ...]
    by: str | None
    reason: str | None


class AdvanceBought(Event, frozen=True, tag="campaign.advance_bought"):
    """`career` is hers with the advance."""

    character: str
    advance: Advance
    career: Career
    by: str


class CharacterGiven(Event, frozen=True, tag="campaign.character_given"):
    """A character has a new player."""

    character: str
    player: str
    by: str


class CharacterRetired(Event, frozen=True, tag="campaign.character_retired"):
    """A character left the roster."""

    character: str
    by: str


class CharacterCheckedOut(Event, frozen=True, tag="campaign.character_checked_out"):
    """A character sat down at a hunt, and can be at no other."""

    character: str
    table: str


class CharacterReturned(Event, frozen=True, tag="campaign.character_returned"):
    """A character is back. `career` is hers as the hunt left it."""

    character: str
    table: str
    career: Career


class LibraryChanged(Event, frozen=True, tag="campaign.library_changed"):
    """So many entries were added, changed and removed. Only game masters know of a `hidden` change."""

    added: int
    changed: int
    removed: int
    hidden: bool
    by: str


class EntriesShelved(Event, frozen=True, tag="campaign.entries_shelved"):
    entries: tuple[Shelved, ...]


class EntriesDropped(Event, frozen=True, tag="campaign.entries_dropped"):
    entries: tuple[str, ...]


class ImportReport(Struct, frozen=True):
    """What an import did. The numbers count entries of the library."""

    warnings: Annotated[tuple[str, ...], Meta(description="What the file lacks, or Vespers cannot hold.")]
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    kept: Annotated[int, Meta(description="Written or edited here, and so not replaced.")] = 0
    character: Annotated[str | None, Meta(description="Her id, if the file held a character.")] = None
    pending: Annotated[bool, Meta(description="She awaits a game master's approval.")] = False


class Imported(Event, frozen=True, tag="campaign.imported"):
    """Ends every import, and keeps its answer for a request that is repeated."""

    report: ImportReport


class ClockAdded(Event, frozen=True, tag="campaign.clock_added"):
    """Only game masters know of a hidden clock, or of anything that happens to it."""

    clock: Countdown
    by: str


class ClockSlashed(Event, frozen=True, tag="campaign.clock_slashed"):
    """`slashes` is the new total. A hunt's slash names its `table`."""

    clock: str
    slashes: int
    cause: SlashCause
    next_at: int | None
    by: str | None
    table: str | None


class ClockFilled(Event, frozen=True, tag="campaign.clock_filled"):
    """A clock is full. It stays listed until a game master clears it."""

    clock: str


class TimerSet(Event, frozen=True, tag="campaign.timer_set"):
    """A clock's timer was started, changed or stopped."""

    clock: str
    every_seconds: int | None
    next_at: int | None
    by: str


class ClockRevealed(Event, frozen=True, tag="campaign.clock_revealed"):
    """A hidden clock became public, as it now stands."""

    clock: Countdown
    by: str


class ClockRemoved(Event, frozen=True, tag="campaign.clock_removed"):
    """A clock was cleared away."""

    clock: str
    by: str


class TableOpened(Event, frozen=True, tag="campaign.table_opened"):
    """A table was laid. Its play follows in the campaign's feed."""

    table: str
    game: str
    name: str
    seeded: bool
    by: str


class TableAttended(Event, frozen=True, tag="campaign.table_attended"):
    table: str
    attendees: tuple[str, ...]


class TableCalledOff(Event, frozen=True, tag="campaign.table_called_off"):
    """A game master abandoned a table. `campaign.table_ended` follows."""

    table: str
    by: str


class TableEnded(Event, frozen=True, tag="campaign.table_ended"):
    """`result` is null for an abandoned table. `played` and `won` are the members that it ranks."""

    table: str
    game: str
    result: str | None
    played: tuple[str, ...]
    won: tuple[str, ...]


CAMPAIGN_EVENTS: tuple[type[Event], ...] = (
    Created,
    Renamed,
    WordsSet,
    Said,
    InviteReplaced,
    MemberJoined,
    MemberRenamed,
    RoleSet,
    MemberLeft,
    MemberRemoved,
    CharacterAdded,
    CharacterApproved,
    CharacterChanged,
    AdvanceBought,
    CharacterGiven,
    CharacterRetired,
    CharacterCheckedOut,
    CharacterReturned,
    LibraryChanged,
    ClockAdded,
    ClockSlashed,
    ClockFilled,
    TimerSet,
    ClockRevealed,
    ClockRemoved,
    TableOpened,
    TableCalledOff,
    TableEnded,
)

# These reach no feed.
SERVER_EVENTS: tuple[type[Event], ...] = (
    InviteKeyDrawn,
    TableAttended,
    EntriesShelved,
    EntriesDropped,
    Imported,
)
