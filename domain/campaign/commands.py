"""What can be asked of a campaign."""

from typing import Annotated

from msgspec import Meta, Struct

from domain.campaign.careers import CAREERS, CATALOGUE, Career, LibraryEntry, Sheet
from domain.campaign.state import MemberRole
from domain.kernel.messages import Command, Input, Line, Name, Text, Token, command_with
from domain.kernel.wording import Words

MAX_CLOCK_LENGTH = 100
MAX_TIMER_SECONDS = 365 * 24 * 3600


PlayerId = Annotated[Token, Meta(description="A player's id.")]
CharacterId = Annotated[Token, Meta(description="A character's id.")]
ClockId = Annotated[Token, Meta(description="A clock's id.")]
EntryId = Annotated[Token, Meta(description="The id of an entry of the library.")]
Slashes = Annotated[int, Meta(ge=-MAX_CLOCK_LENGTH, le=MAX_CLOCK_LENGTH)]
EverySeconds = Annotated[
    Annotated[int, Meta(ge=1, le=MAX_TIMER_SECONDS)] | None,
    Meta(description="One slash every so many seconds. Without it the clock has no timer."),
]


class Rename(Command, frozen=True, tag="campaign.rename"):
    """Rename the campaign. For the owner."""

    name: Name


class SetWords(Command, frozen=True, tag="campaign.set_words"):
    """Choose the words of the campaign and of its hunts, open and future. For game masters."""

    words: Words


class SetMyName(Command, frozen=True, tag="campaign.set_my_name"):
    """Choose what the campaign's lasting history calls you from now on."""

    name: Name


class Say(Command, frozen=True, tag="campaign.say"):
    """Write to all members, or as a game master to the game masters."""

    text: Text
    hidden: Annotated[bool, Meta(description="For game masters only.")] = False


class NewInvite(Command, frozen=True, tag="campaign.new_invite"):
    """Replace the invite, so that the old one stops working. For game masters."""


class SetRole(Command, frozen=True, tag="campaign.set_role"):
    """Change a member's role. For the owner, who becomes a game master when she names another owner."""

    player: PlayerId
    role: MemberRole


class RemoveMember(Command, frozen=True, tag="campaign.remove_member"):
    """End a member's or a guest's access to the campaign and its tables. For game masters."""

    player: PlayerId


class Leave(Command, frozen=True, tag="campaign.leave"):
    """Leave the campaign and its open tables."""


class AddCharacter(Command, frozen=True, tag="campaign.add_character"):
    """Add a CAIN executioner of yours to the roster."""

    name: Name
    sheet: Annotated[Sheet | None, Meta(description="Without it she gets a ready-made one.")] = None


_CHARACTER = ("character", CharacterId)
_NEW_NAME = ("name", Name | None, None)

# Each of these goes on with fields that the game names.
AdmitVeteran = command_with(
    __name__,
    "AdmitVeteran",
    "campaign.admit_veteran",
    "Add an executioner who has hunted elsewhere, with any legal CAT, XP and skills. For game masters.",
    [
        ("name", Name),
        ("player", Annotated[PlayerId | None, Meta(description="Without it she is yours.")], None),
        ("sheet", Sheet | None, None),
    ],
    CAREERS.past_type,
)
BuyAdvance = command_with(
    __name__,
    "BuyAdvance",
    "campaign.buy_advance",
    "Spend 4 XP between hunts. An ability or a power needs `text`, and a skill needs `skill`.",
    [_CHARACTER],
    CAREERS.advance_type,
)
EditCharacter = command_with(
    __name__,
    "EditCharacter",
    "campaign.edit_character",
    "Change your character's name or words, even while she is at a hunt. What is left out stays.",
    [_CHARACTER, _NEW_NAME],
    CAREERS.edit_type,
)
BuyGear = command_with(
    __name__,
    "BuyGear",
    "campaign.buy_gear",
    "Spend your character's scrip on gear.",
    [_CHARACTER],
    CAREERS.purchase_type,
)
CorrectCharacter = command_with(
    __name__,
    "CorrectCharacter",
    "campaign.correct_character",
    "Correct anything about a character, even while she is at a hunt. For game masters.",
    [_CHARACTER, ("reason", Line), _NEW_NAME],
    CAREERS.correction_type,
)
# The commands that change a character, and the game's part of each.
CHANGES: dict[type[Command], type[Input]] = {
    EditCharacter: CAREERS.edit_type,
    BuyGear: CAREERS.purchase_type,
    CorrectCharacter: CAREERS.correction_type,
}


class ApproveCharacter(Command, frozen=True, tag="campaign.approve_character"):
    """Let a veteran whom her player imported go hunting. For game masters."""

    character: CharacterId


class GiveCharacter(Command, frozen=True, tag="campaign.give_character"):
    """Hand a character to another member, between hunts. For her player or a game master."""

    character: CharacterId
    player: PlayerId


class RetireCharacter(Command, frozen=True, tag="campaign.retire_character"):
    """Take a character off the roster, between hunts. For her player or a game master."""

    character: CharacterId


AddEntry = command_with(
    __name__,
    "AddEntry",
    "campaign.add_entry",
    "Add to the library. For game masters.",
    [],
    CATALOGUE.entry_type,
)
EditEntry = command_with(
    __name__,
    "EditEntry",
    "campaign.edit_entry",
    "Write an entry of the library anew, whole and with the same `kind`. For game masters.",
    [("entry", EntryId)],
    CATALOGUE.entry_type,
)


class RemoveEntries(Command, frozen=True, tag="campaign.remove_entries"):
    """Take entries out of the library. Sheets keep what they copied. For game masters."""

    entries: Annotated[tuple[EntryId, ...], Meta(min_length=1)]


class AddClock(Command, frozen=True, tag="campaign.add_clock"):
    """Start a clock. Each `on_` field is the slashes for a hunt that ends that way. For game masters."""

    name: Name
    length: Annotated[int, Meta(ge=1, le=MAX_CLOCK_LENGTH)]
    hidden: Annotated[bool, Meta(description="For game masters only.")] = False
    every_seconds: EverySeconds = None
    on_executed: Slashes = 0
    on_spared: Slashes = 0
    on_failed: Slashes = 0


class SlashClock(Command, frozen=True, tag="campaign.slash_clock"):
    """Slash a clock, or with a negative number take slashes back. For game masters."""

    clock: ClockId
    slashes: Slashes = 1


class SetTimer(Command, frozen=True, tag="campaign.set_timer"):
    """Start, change or stop a clock's timer. For game masters."""

    clock: ClockId
    every_seconds: EverySeconds = None


class RevealClock(Command, frozen=True, tag="campaign.reveal_clock"):
    """Show a hidden clock to all members. For game masters."""

    clock: ClockId


class RemoveClock(Command, frozen=True, tag="campaign.remove_clock"):
    """Clear a clock away. For game masters."""

    clock: ClockId


class AbandonTable(Command, frozen=True, tag="campaign.abandon_table"):
    """End one of the campaign's open tables with no outcome, whoever hosts it. For game masters."""

    table: Annotated[Token, Meta(description="A table's id.")]


CAMPAIGN_COMMANDS: tuple[type[Command], ...] = (
    Rename,
    SetWords,
    SetMyName,
    Say,
    NewInvite,
    SetRole,
    RemoveMember,
    Leave,
    AddCharacter,
    AdmitVeteran,
    BuyAdvance,
    *CHANGES,
    ApproveCharacter,
    GiveCharacter,
    RetireCharacter,
    AddEntry,
    EditEntry,
    RemoveEntries,
    AddClock,
    SlashClock,
    SetTimer,
    RevealClock,
    RemoveClock,
    AbandonTable,
)


# The rest come from the server, or from routes of their own.


class Create(Command, frozen=True, tag="campaign.create"):
    name: str
    member_name: str | None = None


class Join(Command, frozen=True, tag="campaign.join"):
    name: Name | None = None


class Arrival(Struct, frozen=True):
    """An entry from a file, with its ids in the program that wrote it."""

    entry: LibraryEntry
    origins: tuple[str, ...] = ()


class Newcomer(Struct, frozen=True):
    """A character from a file, with a career that the game has found legal."""

    name: str
    career: Career
    player: str | None = None


class Import(Command, frozen=True, tag="campaign.import"):
    """What a file held: a character, or entries."""

    entries: tuple[Arrival, ...] = ()
    character: Newcomer | None = None
    warnings: tuple[str, ...] = ()
    replace: bool = False


class Tick(Command, frozen=True, tag="campaign.tick"):
    """Slashes the clocks whose timers are due."""


class FollowTable(Command, frozen=True, tag="campaign.follow_table"):
    """Stands for a command at a table, which is stored there in the same transaction."""

    table: str
