"""All that the events of a campaign add up to. It never leaves the server."""

from collections.abc import Mapping
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from domain.campaign.careers import WORDINGS, Career, LibraryEntry
from domain.kernel.audience import PUBLIC, Audience, only
from domain.kernel.wording import Wording

MemberRole: TypeAlias = Literal["owner", "game_master", "member"]

# A campaign has two feeds.
MEMBERS: Final = 0
GAME_MASTERS: Final = 1
FEED_NAMES: Final = ("members", "game-masters")

MASTERS_ONLY: Final = only(GAME_MASTERS)


class Character(Struct, frozen=True):
    """`table` is the hunt that has her checked out. While `pending`, she awaits a game master's approval."""

    id: str
    name: str
    player: str
    career: Career
    table: str | None = None
    pending: bool = False


class Shelved(Struct, frozen=True, omit_defaults=True):
    """An entry of the library. `origins` are its ids in the programs that it was imported from."""

    id: str
    entry: LibraryEntry
    origins: tuple[str, ...] = ()
    # An import replaces such an entry only when told to.
    by_hand: bool = False


class Countdown(Struct, frozen=True):
    """A campaign's clock. `next_at` is its timer's next slash, in milliseconds since 1970."""

    id: str
    name: str
    length: int
    hidden: bool
    on_outcome: dict[str, int]
    slashes: int
    every_seconds: int | None
    next_at: int | None

    @property
    def audience(self) -> Audience:
        return MASTERS_ONLY if self.hidden else PUBLIC


class OpenTable(Struct, frozen=True):
    """`attendees` have any tie to the table, so a removal knows where to evict."""

    game: str
    name: str
    seeded: bool
    attendees: tuple[str, ...] = ()


class Tally(Struct, frozen=True):
    played: int = 0
    won: int = 0


class Campaign(Struct, frozen=True):
    name: str
    created_at: int
    invite_key: bytes = b""
    invites_replaced: int = 0
    # In the order of joining.
    members: Mapping[str, MemberRole] = {}
    # Of everyone who was ever a member, so that past acts keep their attribution.
    names: Mapping[str, str] = {}
    removed: frozenset[str] = frozenset()
    characters: Mapping[str, Character] = {}
    library: Mapping[str, Shelved] = {}
    clocks: Mapping[str, Countdown] = {}
    tables: Mapping[str, OpenTable] = {}
    # By game, then by player.
    standings: Mapping[str, Mapping[str, Tally]] = {}
    # None for the default.
    words: str | None = None

    @property
    def owner(self) -> str | None:
        return next((player for player, role in self.members.items() if role == "owner"), None)

    @property
    def wording(self) -> Wording | None:
        return WORDINGS.get(self.words or "")

    @property
    def called(self) -> list[str]:
        """The names that sentences use without quotes."""
        return [*self.names.values(), *(character.name for character in self.characters.values())]

    def is_master(self, player: str | None) -> bool:
        return self.members.get(player or "") in ("owner", "game_master")

    def feed_of(self, player: str | None) -> int | None:
        """None for anyone but a member."""
        if player not in self.members:
            return None
        return GAME_MASTERS if self.is_master(player) else MEMBERS

    def tables_attended(self, player: str) -> list[str]:
        return sorted(table_id for table_id, table in self.tables.items() if player in table.attendees)
