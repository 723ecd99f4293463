"""What happens at any table. People appear by seat and by id, so no account's name is stored."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import UNSET, Meta, UnsetType

from domain.kernel.messages import Event, SeatNames

Motion: TypeAlias = Literal["start", "pause", "resume", "abandon"]
AbandonReason: TypeAlias = Literal["host", "agreed", "expired", "campaign"]
Visibility: TypeAlias = Literal["private", "public"]
Commit = Annotated[str | UnsetType, Meta(description="To her share of the dice, if she has one.")]
CommitTable = Annotated[str | UnsetType, Meta(description="The id that `commit` is bound to.")]


class TableEvent(Event, frozen=True):
    pass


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
    """A seat in the lobby was given up or cleared."""

    seat: int

    def narrate(self, names: SeatNames) -> str:
        return f"{names[self.seat]} leaves the table."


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
    """The host lost her access. The first seated player, if any, takes over."""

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

    def narrate(self, names: SeatNames) -> str:
        if self.by_seat == self.seat:
            return f"{names[self.seat]} offers her seat to another player."
        who = "The host" if self.by_seat is None else names[self.by_seat]
        return f"{who} agrees that another player may take over {names[self.seat]}."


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
)

# These reach no feed.
SERVER_EVENTS: tuple[type[Event], ...] = (SeedsDrawn, IdleCounted, DealsCounted)
