"""What happens at any table. People appear by seat and by id, so no account's name is stored."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, Struct, UnsetType

from domain.kernel.messages import Event, SeatNames
from domain.kernel.numbers import counted, duration

Motion: TypeAlias = Literal["start", "pause", "resume", "abandon"]
AbandonReason: TypeAlias = Literal["host", "agreed", "expired", "campaign"]
Visibility: TypeAlias = Literal["private", "public"]
Commit = Annotated[str | UnsetType, Meta(description="To her share of the dice, if she has one.")]
CommitTable = Annotated[str | UnsetType, Meta(description="The id that `commit` is bound to.")]


class TableEvent(Event, frozen=True):
    pass


class Place(Struct, frozen=True):
    """What a rematch keeps of someone at the table before. A bot has no `player`, a mere host no `role`."""

    player: str | None
    role: str | None
    name: str | None
    character: str | None


class Created(TableEvent, frozen=True, tag="table.created"):
    """The first event. It pins the rules, the options and the commitments to both seeds."""

    game: str
    rules_version: int
    name: str
    host: str
    visibility: Visibility
    turn_seconds: int | None
    lobby_seconds: int
    chat_limit: int | None
    seeded: bool
    campaign: str | None
    commitment: str
    secret_commitment: str
    options: dict[str, Any]
    table_rules_version: Annotated[
        int | UnsetType, Meta(description="Of the rules for votes, seats and deadlines. Left out, it is 1.")
    ] = UNSET
    notice_seconds: int | UnsetType = UNSET
    rematch_of: Annotated[str | UnsetType, Meta(description="The table that this one plays again.")] = UNSET
    places: tuple[Place, ...] | UnsetType = UNSET
    words: Annotated[str | UnsetType, Meta(description="Left out for the default.")] = UNSET

    def narrate(self, names: SeatNames) -> str:
        return f"The table “{self.name}” is laid."


class SeedsDrawn(TableEvent, frozen=True, tag="table.seeds_drawn"):
    seed: str
    secret_seed: str
    invite_key: str

    def narrate(self, names: SeatNames) -> str:
        return "The seeds are drawn."


class Seated(TableEvent, frozen=True, tag="table.seated"):
    """Someone sat down in the lobby. A bot has no `player`."""

    seat: int
    role: str
    name: str
    player: str | None
    entropy: str | None
    character: str | None
    commit: Commit = UNSET
    table: CommitTable = UNSET

    def narrate(self, names: SeatNames) -> str:
        return f"{self.name} sits down{'' if self.player else ', played by a bot'}."


class Unseated(TableEvent, frozen=True, tag="table.unseated"):
    """A seat is gone: it was given up or cleared in the lobby, or released from a running game."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} leaves the table."


class SeatRenamed(TableEvent, frozen=True, tag="table.seat_renamed"):
    """Later events call the seat by another name."""

    seat: int
    name: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} is now called {self.name}."


class Left(TableEvent, frozen=True, tag="table.left"):
    """A player left a running game."""

    seat: int
    bot: bool
    may_return: bool

    def narrate(self, names: SeatNames) -> str:
        sequel = "A bot takes over" if self.bot else "The seat is waited for"
        return f"The player of {names[self.seat]} leaves. {sequel}."


class SeatTaken(TableEvent, frozen=True, tag="table.seat_taken"):
    """A seat passed to another player, or its player came back. In the lobby, its commitment is replaced."""

    seat: int
    player: str
    returned: bool
    commit: Commit = UNSET
    table: CommitTable = UNSET

    def narrate(self, names: SeatNames) -> str:
        name = names[self.seat]
        return f"The player of {name} is back." if self.returned else f"{name} has a new player."


class SpectatorJoined(TableEvent, frozen=True, tag="table.spectator_joined"):
    """Someone began to watch."""

    player: str

    def narrate(self, names: SeatNames) -> str:
        return "A spectator arrives."


class SpectatorLeft(TableEvent, frozen=True, tag="table.spectator_left"):
    """Someone with no seat gave up or lost her standing at the table."""

    player: str

    def narrate(self, names: SeatNames) -> str:
        return "A spectator leaves."


class HostChanged(TableEvent, frozen=True, tag="table.host_changed"):
    """The host passed hosting on, or lost her access, when the first seated player, if any, takes over."""

    seat: int | None
    player: str | None

    def narrate(self, names: SeatNames) -> str:
        return "The table has no host now." if self.seat is None else f"{names[self.seat]} is the host now."


class InviteReplaced(TableEvent, frozen=True, tag="table.invite_replaced"):
    """The old invite no longer works."""

    def narrate(self, names: SeatNames) -> str:
        return "The invite is replaced."


class Voted(TableEvent, frozen=True, tag="table.voted"):
    """A player asked for something that takes the host, or all the other players."""

    seat: int
    player: str
    motion: Motion

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} asks to {self.motion} the game."


class Consented(TableEvent, frozen=True, tag="table.consented"):
    """`player` agreed that `seat` may pass to the player `to`."""

    seat: int
    to: str
    player: str
    by_seat: int | None
    by_master: Annotated[bool | UnsetType, Meta(description="She is a game master of the campaign.")] = UNSET

    def narrate(self, names: SeatNames) -> str:
        if self.by_master:
            return f"A game master of the campaign chooses another player for {names[self.seat]}."
        if self.by_seat == self.seat:
            return f"{names[self.seat]} offers her seat to another player."
        who = "The host" if self.by_seat is None else names[self.by_seat]
        return f"{who} agrees that another player may take over {names[self.seat]}."


class SeatOffered(TableEvent, frozen=True, tag="table.seat_offered"):
    """The others' consents are complete, so the player `to` may take the seat."""

    seat: int
    to: str

    def narrate(self, names: SeatNames) -> str:
        return f"Another player may take over {names[self.seat]} now."


class Declined(TableEvent, frozen=True, tag="table.declined"):
    """A player turned down the seats offered to her, or her place in a rematch."""

    player: str

    def narrate(self, names: SeatNames) -> str:
        return "Someone who was offered a seat declines it."


class VoteAgreed(TableEvent, frozen=True, tag="table.vote_agreed"):
    """All the other players have asked. It carries after `seconds`, unless the host refuses."""

    motion: Motion
    seconds: int

    def narrate(self, names: SeatNames) -> str:
        return f"Unless the host refuses within {duration(self.seconds)}, the vote to {self.motion} carries."


class VoteLapsed(TableEvent, frozen=True, tag="table.vote_lapsed"):
    """An agreed vote will not carry: a player has come, gone or changed her mind. The votes stand."""

    motion: Motion

    def narrate(self, names: SeatNames) -> str:
        return f"The vote to {self.motion} the game no longer has everyone behind it."


class VoteRefused(TableEvent, frozen=True, tag="table.vote_refused"):
    """The host refused, and the votes are cleared."""

    motion: Motion

    def narrate(self, names: SeatNames) -> str:
        return f"The host refuses to {self.motion} the game."


class NoticeGiven(TableEvent, frozen=True, tag="table.notice_given"):
    """`player`, who holds the seat, counts as absent unless she sends a command within `seconds`."""

    seat: int
    player: str
    seconds: int

    def narrate(self, names: SeatNames) -> str:
        return (
            f"Is {names[self.seat]} still there? Unless she answers within {duration(self.seconds)}, "
            "the others may play on without her or pass her seat on."
        )


class Stayed(TableEvent, frozen=True, tag="table.stayed"):
    """A player answered her notice. The others' consents to pass her seat on are void."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} is still here."


class NoticeRanOut(TableEvent, frozen=True, tag="table.notice_ran_out"):
    """The seat's player counts as absent, until she sends a command."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} has not answered, so the others need not wait for her."


class NoticesExtended(TableEvent, frozen=True, tag="table.notices_extended"):
    """The server was down until `until_ms`, so every notice that was running by then lasts longer."""

    until_ms: int
    by_ms: int

    def narrate(self, names: SeatNames) -> str:
        return f"The server was down, so every notice is extended by {round(self.by_ms / 1000)} seconds."


class DefaultPlayed(TableEvent, frozen=True, tag="table.default_played"):
    """The others stopped waiting for an absent player. Her default move follows."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"Play goes on without {names[self.seat]}."


class HandedToBot(TableEvent, frozen=True, tag="table.handed_to_bot"):
    """A bot plays for an absent player. She stays at the table, and may take the seat back."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"A bot plays {names[self.seat]} until her player is back."


class TurnLimitSet(TableEvent, frozen=True, tag="table.turn_limit_set"):
    """The host changed the turn limit. Open decisions get all of it, from now."""

    turn_seconds: int | None

    def narrate(self, names: SeatNames) -> str:
        if self.turn_seconds is None:
            return "The host lifts the turn limit."
        return f"The host sets the turn limit to {duration(self.turn_seconds)}."


class WordsSet(TableEvent, frozen=True, tag="table.words_set"):
    """The host, or the table's campaign, chose other words for the screens and for the story from here on."""

    words: str
    title: str

    def narrate(self, names: SeatNames) -> str:
        return f"From here on, the table uses {self.title}."


class Rematched(TableEvent, frozen=True, tag="table.rematched"):
    """After the ending, `player` had the table laid again, as `rematch`."""

    seat: int | None
    player: str
    rematch: str

    def narrate(self, names: SeatNames) -> str:
        return f"{'A player' if self.seat is None else names[self.seat]} lays the table for another game."


class Withdrew(TableEvent, frozen=True, tag="table.withdrew"):
    """A player took back her votes and consents."""

    seat: int | None
    player: str

    def narrate(self, names: SeatNames) -> str:
        return f"{'The host' if self.seat is None else names[self.seat]} takes back her vote."


class Said(TableEvent, frozen=True, tag="table.said"):
    """Chat. With `to`, only the two seats know of it."""

    seat: int
    text: str
    to: int | None

    def narrate(self, names: SeatNames) -> str:
        whisper = "" if self.to is None else f", whispering to {names[self.to]}"
        return f"{names[self.seat]}{whisper}: {self.text}"


class Started(TableEvent, frozen=True, tag="table.started"):
    """Play began. No more entropy can be added."""

    def narrate(self, names: SeatNames) -> str:
        return "The game begins."


class ShareRevealed(TableEvent, frozen=True, tag="table.share_revealed"):
    """A seat revealed the share that it committed to. Every later die depends on it."""

    seat: int
    share: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} adds her share to the dice."


class ShareLapsed(TableEvent, frozen=True, tag="table.share_lapsed"):
    """A seat moved before revealing its share, which now never counts."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} plays on without adding her share to the dice."


class RulesChanged(TableEvent, frozen=True, tag="table.rules_changed"):
    """The table's rules were withdrawn, and these versions apply from here on."""

    rules_version: int
    table_rules_version: int

    def narrate(self, names: SeatNames) -> str:
        return (
            f"The rules have been corrected. Play goes on under version {self.rules_version} of the game "
            f"and version {self.table_rules_version} of the table's rules."
        )


class Paused(TableEvent, frozen=True, tag="table.paused"):
    """Play and every clock stand still."""

    reason: Literal["host", "agreed", "idle"]

    def narrate(self, names: SeatNames) -> str:
        if self.reason == "idle":
            return "Three deadlines in a row passed without a move, so the game is paused."
        return "The game is paused."


class Resumed(TableEvent, frozen=True, tag="table.resumed"):
    """Play goes on, each deadline with the time that it had left."""

    def narrate(self, names: SeatNames) -> str:
        return "The game goes on."


class Extended(TableEvent, frozen=True, tag="table.extended"):
    """A deadline passed while the server was down, so every deadline moved."""

    by_ms: int

    def narrate(self, names: SeatNames) -> str:
        return f"The server was down, so every deadline is extended by {round(self.by_ms / 1000)} seconds."


class IdleCounted(TableEvent, frozen=True, tag="table.idle_counted"):
    missed: int
    last_missed: int

    def narrate(self, names: SeatNames) -> str:
        return f"Deadlines missed in a row: {self.missed}."


class DealsCounted(TableEvent, frozen=True, tag="table.deals_counted"):
    """No other event says which labels a deal has used up."""

    labels: tuple[str, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"Dealt: {', '.join(self.labels)}."


class UndoAsked(TableEvent, frozen=True, tag="table.undo_asked"):
    """A player asked to take back her last move. Play goes on, and the next move voids the request."""

    seat: int
    player: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} asks to take her last move back."


class UndoAgreed(TableEvent, frozen=True, tag="table.undo_agreed"):
    """Another player agreed to that."""

    seat: int
    player: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} agrees that the move may be taken back."


class MoveStands(TableEvent, frozen=True, tag="table.move_stands"):
    """The request to take back the move of seat `mover` was refused, or dropped by herself."""

    seat: int
    mover: int

    def narrate(self, names: SeatNames) -> str:
        if self.seat == self.mover:
            return f"{names[self.seat]} lets her move stand after all."
        return f"{names[self.seat]} does not agree, so the move of {names[self.mover]} stands."


class Undone(TableEvent, frozen=True, tag="table.undone"):
    """A move was taken back, and the events named here no longer hold.

    A public one names the public events. Each seat gets a private one for the secret events that it saw.
    """

    seat: int
    mover: Annotated[int | None, Meta(description="Whose move it was; null if a public one has just said.")]
    rolls: Annotated[int, Meta(description="How many rolls the struck events had.")]
    seen: Annotated[bool, Meta(description="They showed dice or a secret, which cannot be unseen.")]
    struck: Annotated[tuple[int, ...], Meta(description="Public events, by `public_n`.")] = ()
    secrets: Annotated[
        tuple[int, ...],
        Meta(
            description="Private events, counted back among this feed's private events, where 1 is the "
            "latest. The count leaves out the types `table.*` and `*.own_note`."
        ),
    ] = ()

    def narrate(self, names: SeatNames) -> str:
        if self.mover is None:
            words = "Its secret side is taken back too."
        else:
            kind = "last" if self.struck else "secret"
            move = (
                f"her {kind} move" if self.mover == self.seat else f"the {kind} move of {names[self.mover]}"
            )
            words = f"{names[self.seat]} takes back {move}."
        rolls = f" That strikes {counted(self.rolls, 'roll')}." if self.rolls else ""
        return f"{words}{rolls}{' What it showed has been seen.' if self.seen else ''}"


class Rewound(TableEvent, frozen=True, tag="table.rewound"):
    """The state is as if these steps of the trail, counted back from its last, had not happened."""

    steps: tuple[int, ...]

    def narrate(self, names: SeatNames) -> str:
        return f"Left out: {counted(len(self.steps), 'step')}."


class Finished(TableEvent, frozen=True, tag="table.finished"):
    """The game reached its end, and the seed of its dice is revealed."""

    winners: tuple[int, ...]
    text: str
    result: str
    seed: str

    def narrate(self, names: SeatNames) -> str:
        return self.text


class Abandoned(TableEvent, frozen=True, tag="table.abandoned"):
    """The table ended with no outcome, and the seed of its dice is revealed."""

    reason: AbandonReason
    seed: str

    def narrate(self, names: SeatNames) -> str:
        return "The lobby has expired." if self.reason == "expired" else "The table is abandoned."


class SecretsOpened(TableEvent, frozen=True, tag="table.secrets_opened"):
    """The game master opened her secrets, and the seed of her secret dice."""

    seat: int
    secret_seed: str

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} opens her secrets to the table."


TABLE_EVENTS: tuple[type[Event], ...] = (
    Created,
    Seated,
    Unseated,
    SeatRenamed,
    Left,
    SeatTaken,
    SpectatorJoined,
    SpectatorLeft,
    HostChanged,
    InviteReplaced,
    Voted,
    Consented,
    Withdrew,
    Said,
    Started,
    ShareRevealed,
    ShareLapsed,
    RulesChanged,
    Paused,
    Resumed,
    Extended,
    Finished,
    Abandoned,
    SecretsOpened,
    SeatOffered,
    Declined,
    VoteAgreed,
    VoteLapsed,
    VoteRefused,
    NoticeGiven,
    Stayed,
    NoticeRanOut,
    NoticesExtended,
    DefaultPlayed,
    HandedToBot,
    TurnLimitSet,
    WordsSet,
    Rematched,
    UndoAsked,
    UndoAgreed,
    MoveStands,
    Undone,
)

# These reach no feed.
SERVER_EVENTS: tuple[type[Event], ...] = (SeedsDrawn, IdleCounted, DealsCounted, Rewound)
