"""What can be asked of any table."""

from typing import Annotated, Any

from msgspec import Meta

from domain.kernel.careers import Amendment
from domain.kernel.messages import Command, Hex32, Name, SeatNumber, Text, Token
from domain.kernel.wording import Words
from domain.table.events import Motion

MAX_SECONDS = 30 * 24 * 3600
TurnSeconds = Annotated[int, Meta(ge=1, le=MAX_SECONDS)]
NoticeSeconds = Annotated[int, Meta(ge=60, le=MAX_SECONDS)]


class Start(Command, frozen=True, tag="table.start"):
    """Start the game. From anyone but the host, this is a vote."""


class Pause(Command, frozen=True, tag="table.pause"):
    """Stop play and every clock. From anyone but the host, this is a vote."""


class Resume(Command, frozen=True, tag="table.resume"):
    """Go on after a pause. From anyone but the host, this is a vote."""


class Abandon(Command, frozen=True, tag="table.abandon"):
    """End the table with no outcome. From anyone but the host, this is a vote."""


class Withdraw(Command, frozen=True, tag="table.withdraw"):
    """Take back your votes and consents."""


class Say(Command, frozen=True, tag="table.say"):
    """Chat, to all or to one seat."""

    text: Text
    to: Annotated[SeatNumber | None, Meta(description="Whisper to this seat alone.")] = None


class Leave(Command, frozen=True, tag="table.leave"):
    """Get up, or stop watching. In a running game a bot takes over, or the seat is waited for."""


class AddBot(Command, frozen=True, tag="table.add_bot"):
    """Fill a seat in the lobby with a bot. For the host."""

    role: Token


class ClearSeat(Command, frozen=True, tag="table.clear_seat"):
    """Remove a bot or a player from the lobby. For the host."""

    seat: SeatNumber


class PassSeat(Command, frozen=True, tag="table.pass_seat"):
    """Consent to a seat passing to another player.

    It takes its holder or, once her notice has run out, every other player or a campaign's game master.
    """

    to: Annotated[Token, Meta(description="The id of the player who may take the seat.")]
    seat: Annotated[SeatNumber | None, Meta(description="Your own, if left out.")] = None


class TakeSeat(Command, frozen=True, tag="table.take_seat"):
    """Take a seat that was passed to you or that you left, with all that it knew."""

    seat: SeatNumber


class NewInvite(Command, frozen=True, tag="table.new_invite"):
    """Replace the invite, so that the old one stops working. For the host."""


class OpenSecrets(Command, frozen=True, tag="table.open_secrets"):
    """After the end, open the game master's secrets and secret dice to all at the table."""


class Reveal(Command, frozen=True, tag="table.reveal"):
    """Reveal the share of the dice that you committed to: once the game has started, and before you move."""

    share: Hex32


class Decline(Command, frozen=True, tag="table.decline"):
    """Turn down a seat that is offered to you, or your place in a rematch."""


class Refuse(Command, frozen=True, tag="table.refuse"):
    """Refuse what the players are asking for, which clears their votes. For the host."""

    motion: Motion


class GiveNotice(Command, frozen=True, tag="table.give_notice"):
    """Tell a player that play may go on without her, unless she answers within the notice period."""

    seat: SeatNumber


class Stay(Command, frozen=True, tag="table.stay"):
    """Answer a notice: you are still here. Any other command says so too."""


class PlayDefault(Command, frozen=True, tag="table.play_default"):
    """Make the default move for an absent player, where no turn limit will."""

    seat: SeatNumber


class HandToBot(Command, frozen=True, tag="table.hand_to_bot"):
    """Let a bot play an absent player's seat until she comes back."""

    seat: SeatNumber


class PassHost(Command, frozen=True, tag="table.pass_host"):
    """Make the player of this seat the host. For the host."""

    seat: SeatNumber


class SetTurnLimit(Command, frozen=True, tag="table.set_turn_limit"):
    """Set, change or lift the turn limit. Every open decision gets the whole new limit. For the host."""

    turn_seconds: Annotated[TurnSeconds | None, Meta(description="Without it nobody is timed.")] = None


class SetWords(Command, frozen=True, tag="table.set_words"):
    """Choose the words of the screens, and of the story from here on. For the host."""

    words: Words


class ReleaseSeat(Command, frozen=True, tag="table.release_seat"):
    """Take a seat out of a running game for good, if its rules allow. Its character goes home."""

    seat: Annotated[SeatNumber | None, Meta(description="Your own, if left out.")] = None


class Undo(Command, frozen=True, tag="table.undo"):
    """Take back the last move with all that followed from it, or agree that another player may.

    A game master needs nobody's agreement. With the offered `ask`, a repeat never takes back a second move.
    """


class LetStand(Command, frozen=True, tag="table.let_stand"):
    """Refuse a request to take a move back, or drop your own. The move then stands for good."""


TABLE_COMMANDS: tuple[type[Command], ...] = (
    Start,
    Pause,
    Resume,
    Abandon,
    Withdraw,
    Say,
    Leave,
    AddBot,
    ClearSeat,
    PassSeat,
    TakeSeat,
    NewInvite,
    OpenSecrets,
    Reveal,
    Decline,
    Refuse,
    GiveNotice,
    Stay,
    PlayDefault,
    HandToBot,
    PassHost,
    SetTurnLimit,
    SetWords,
    ReleaseSeat,
    Undo,
    LetStand,
)


class Create(Command, frozen=True, tag="table.create"):
    """Stands for the creation in the log of commands; the first event holds its settings."""


class Sit(Command, frozen=True, tag="table.sit"):
    """Takes a seat. A `commit` is bound to the table's id, so it comes with that as `table`."""

    role: str
    name: Name | None = None
    entropy: str | None = None
    sheet: dict[str, Any] | None = None
    character: str | None = None
    commit: Hex32 | None = None
    table: str | None = None
    # She showed the table's invite. It is noted only once the game has started.
    invited: bool = False


class Expire(Command, frozen=True, tag="table.expire"):
    """Resolves the earliest deadline if it has passed."""


class Extend(Command, frozen=True, tag="table.extend"):
    """Excuses deadlines that passed in an outage, which ended at `until`."""

    until: int
    by: int


class Evict(Command, frozen=True, tag="table.evict"):
    """Takes away all of a player's standing at the table."""

    player: str


class Close(Command, frozen=True, tag="table.close"):
    """Abandons the table at the word of its campaign's game master."""


class Amend(Command, frozen=True, tag="table.amend"):
    """Passes on a change that its campaign made to a character who sits here."""

    character: str
    amendment: Amendment


class Upgrade(Command, frozen=True, tag="table.upgrade"):
    """Moves the table to these versions of the game's rules and of the table's own."""

    rules_version: int
    table_rules_version: int


class ExpireNotice(Command, frozen=True, tag="table.expire_notice"):
    """Resolves the earliest notice if it has run out."""


class ExtendNotices(Command, frozen=True, tag="table.extend_notices"):
    """Gives the notices that ran during an outage, which ended at `until`, that time back."""

    until: int
    by: int


class Reassign(Command, frozen=True, tag="table.reassign"):
    """A `table.pass_seat` whose sender the server knows as a game master of the table's campaign."""

    to: str
    seat: int


class Rematch(Command, frozen=True, tag="table.rematch"):
    """Notes, at an ended table, the one that is laid in its place. Like chat then, it is in no record."""

    table: str


SERVER_COMMANDS: tuple[type[Command], ...] = (
    Create,
    Sit,
    Expire,
    Extend,
    Evict,
    Close,
    Upgrade,
    ExpireNotice,
    ExtendNotices,
    Reassign,
    Amend,
)
