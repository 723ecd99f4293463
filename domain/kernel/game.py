"""What a game must provide. Storage, the API, timers, bots and the audit are built on this alone."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Generic, Protocol, TypeAlias, TypeVar, cast, get_args, get_origin

from msgspec import Struct
from msgspec.structs import asdict, replace

from domain.kernel.actions import Action
from domain.kernel.careers import Amendment, AnyCareers
from domain.kernel.clock import Clock, Deadline
from domain.kernel.messages import Command, Event, Input
from domain.kernel.play import Play
from domain.kernel.refusal import Refused
from domain.kernel.wording import Wording

S = TypeVar("S")
V = TypeVar("V")
Options = TypeVar("Options", bound=Input)
T = TypeVar("T")


class Role(Struct, frozen=True):
    """A kind of seat. `names` are given to those who sit without choosing one: `most` at least."""

    id: str
    fewest: int
    most: int
    names: tuple[str, ...]
    has_bot: bool = False


class Viewer(Struct, frozen=True):
    """A seat, or a spectator: seat 0, with no role."""

    seat: int = 0
    role: str | None = None


class Outcome(Struct, frozen=True):
    """How a game ended."""

    winners: tuple[int, ...]
    text: str
    result: str


class NoOptions(Input, frozen=True):
    """This game leaves the host nothing to choose."""


class Chance(Protocol):
    """A bot's source of variety."""

    def random(self) -> float: ...
    def choice(self, options: Sequence[T], /) -> T: ...


class Game(ABC, Generic[S, V, Options]):
    """Pure rules over an immutable state `S`, seen by each viewer as a `V`. Times are game time.

    An instance is one version of the rules. The newest is handed the earlier ones, each a subclass that
    overrides what was different then: `GAME = Chess(ChessVersion1())`. All versions share their types, so a
    field or option that only later versions have defaults to `msgspec.UNSET`, which is never written.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    author: ClassVar[str]
    summary: ClassVar[str]
    rules_version: ClassVar[int] = 1
    # What this version changed, in a sentence for hosts.
    rules_changes: ClassVar[str] = "The first rules."
    # This version's numbers and switches, which the rules read as `play.rules`.
    rules: ClassVar[Any] = None
    # Withdraws this version, as for a security fix: its unfinished tables move on to that one, by an event.
    replaced_by: ClassVar[int | None] = None
    # What a player loses by running out of time, in a sentence for those who are about to join.
    missed_turn: ClassVar[str] = "If your time runs out, a move is made for you."
    # Begins the names of its types in the OpenAPI document. By default it follows from `id`.
    schema_prefix: ClassVar[str]
    roles: ClassVar[tuple[Role, ...]]
    # These three are taken from `Game[State, View, Options]`.
    state_type: ClassVar[type[Struct]]
    view_type: ClassVar[type[Struct]]
    options_type: ClassVar[type[Input]]
    # Fields of the state that `initial` sets for good, such as a board. Snapshots leave them out.
    from_options: ClassVar[tuple[str, ...]] = ()
    commands: ClassVar[tuple[type[Command], ...]]
    events: ClassVar[tuple[type[Event], ...]]
    lobby_commands: ClassVar[tuple[type[Command], ...]] = ()
    # The shape of the `sheet` that `seat` accepts, and the types found in `Action.help`, for publishing.
    sheet_type: ClassVar[type[Input] | None] = None
    other_schemas: ClassVar[tuple[type[Struct], ...]] = ()
    # The role whose secrets outlast the game until she opens them. Without one, the end opens all.
    keeper: ClassVar[str | None] = None
    # With a keeper: the sides of each label that a public event may roll. A closed record is held to it,
    # and to `Event.shows_truly`. Such a roll belongs to its event's `seat`, if the event has one.
    public_dice: ClassVar[Mapping[str, int]] = {}
    # When a seat can be taken out of a running game, for whoever tries at another time.
    releasing: ClassVar[str] = "Under this table's rules every seat stays to the end."
    # Events that may tell someone what was hidden from her. Only a keeper takes back a move that had one.
    revealing: ClassVar[frozenset[type[Event]]] = frozenset()
    # A secret move that has only these events stands when another seat's earlier move is taken back.
    independent: ClassVar[frozenset[type[Event]]] = frozenset()
    # Whether anyone can tell what `questions` a seat faces, so that a shared channel may ping her for each.
    public_questions: ClassVar[bool] = False
    # By id: other words for its terms, which a table can choose. A released one never changes.
    wordings: ClassVar[Mapping[str, Wording]] = {}
    # For a game whose characters last from table to table in a campaign.
    careers: ClassVar[AnyCareers | None] = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is Game:
                cls.state_type, cls.view_type, cls.options_type = get_args(base)
        if hasattr(cls, "id") and not hasattr(cls, "schema_prefix"):
            cls.schema_prefix = cls.id.title().replace("-", "")

    def __init__(self, *earlier: "Game[S, V, Options]") -> None:
        self.versions = {game.rules_version: game for game in (*earlier, self)}
        for game in earlier:
            game.versions = self.versions

    @cached_property
    def command_types(self) -> frozenset[type[Command]]:
        return frozenset(self.commands)

    def pin(self, options: Options) -> Options:
        """Checks the host's options and fills in all that a later release might default differently."""
        return options

    def pictures(self, options: Options) -> Collection[str]:
        """The ids of the stored pictures that the options name, which a new table then keeps."""
        return ()

    @abstractmethod
    def initial(self, options: Options, turn_ms: int | None) -> S:
        """The state in the lobby."""

    def seat(self, play: Play[S], seat: int, sheet: dict[str, Any] | None) -> None:
        """Someone has sat down, perhaps with a character sheet: in the lobby or as `welcomes` allows."""
        if sheet is not None:
            raise Refused("no-sheets", f"{self.title} has no character sheets.")

    def unseat(self, play: Play[S], seat: int) -> None:
        """Someone is getting up in the lobby, or her seat is released. No later event may name it."""

    def rejoin(self, play: Play[S], seat: int, former: int) -> None:
        """The campaign's character who has just been seated left this game before, from seat `former`."""

    def welcomes(self, state: S, role: str, held: int, *, invited: bool) -> bool:
        """Whether the running game makes a new seat for someone, who gives up seat `held` for it, if any.

        It goes by public facts alone, and may raise `Refused` to say what she lacks.
        """
        return False

    def releasable(self, state: S, by: int) -> tuple[int, ...]:
        """The seats that seat `by` may take out of the running game now. This is public."""
        return ()

    def amend(self, play: Play[S], seat: int, amendment: Amendment) -> None:
        """The campaign has changed the character in this seat."""
        raise Refused("character-checked-out", "She can be changed once she is back from her table.")

    @abstractmethod
    def start(self, play: Play[S]) -> None: ...

    @abstractmethod
    def decide(self, play: Play[S], seat: int, command: Command) -> None:
        """Emits events, or raises `Refused`: only for what that seat can see, and never after rolling."""

    def hear(self, play: Play[S], seat: int) -> None:
        """An awaited seat has said something to the whole table, which may be all that was asked of it."""

    def reveals(self, event: Event) -> bool:
        """For a game in which an event's fields decide that, and not only its type."""
        return type(event) in self.revealing

    @abstractmethod
    def evolve(self, state: S, event: Event, now: int) -> S:
        """Applies an event unquestioned, so that old games still load after the rules change."""

    def ask(self, state: S, seat: int, command: Command) -> str:
        """Names the decision that such a command would answer now, from what that seat knows.

        With this default, a command that comes late counts for the next decision, if the rules allow it.
        """
        return "move"

    @abstractmethod
    def awaited(self, state: S) -> Collection[int]:
        """The seats that play waits for. This is public."""

    def questions(self, state: S, viewer: Viewer, options: Options) -> Collection[str]:
        """Names each decision that this awaited seat faces, from what it knows. A new name brings a notice.

        There are none if she is merely free to act, which is public. By default it is the `ask` of her
        first action.
        """
        first = self.actions(self.view(state, viewer, Clock()), viewer, options)[:1]
        return [self.ask(state, viewer.seat, action.command) for action in first]

    def deadlines(self, state: S) -> Sequence[Deadline]:
        """When the game acts by itself. With none, nobody ever runs out of time."""
        return ()

    def expire(self, play: Play[S], deadline: Deadline) -> None:
        """Resolves one of `deadlines`, the earliest, so that it is gone."""
        raise NotImplementedError(f"{self.title} has deadlines, so it needs `expire`.")

    def retimed(self, state: S, options: Options, old_ms: int | None, turn_ms: int | None) -> S:
        """The host has changed the turn limit. By default, this changes whatever `initial` makes of it."""
        old, new = (asdict(cast(Struct, self.initial(options, limit))) for limit in (old_ms, turn_ms))
        changed = {name: value for name, value in new.items() if value != old[name]}
        return cast(S, replace(cast(Struct, state), **changed))

    def has_default(self, state: S, seat: int) -> bool:
        """Whether `play_default` can decide for this awaited seat. This is public."""
        return True

    def play_default(self, play: Play[S], viewer: Viewer, options: Options) -> None:
        """Decides for this seat alone, whose player is absent. By default it takes its first action."""
        view = self.view(play.state, viewer, Clock())
        self.decide(play, viewer.seat, self.actions(view, viewer, options)[0].command)

    def postpone_secret(self, play: Play[S], until: int, by: int) -> None:
        """After an outage, moves hidden deadlines due by `until`, telling only those who know of them."""

    def restart_timer(self, play: Play[S], deadline: Deadline) -> None:
        """An undo has brought this timer back, overdue. Give it a whole period, or it makes up the time."""

    @abstractmethod
    def outcome(self, state: S, names: dict[int, str]) -> Outcome | None:
        """`result` is a short stable word for the kind of ending, to search and rank by."""

    def close(self, play: Play[S]) -> None:
        """The started game is finishing or being abandoned: reveal what the end reveals."""

    def open_secrets(self, play: Play[S]) -> None:
        """The keeper opens her secrets after the end."""

    @abstractmethod
    def view(self, state: S, viewer: Viewer, clock: Clock) -> V:
        """May change only with an event that reaches this viewer."""

    @abstractmethod
    def actions(self, view: V, viewer: Viewer, options: Options) -> Sequence[Action]:
        """All that a seat may do. The first moves the game toward its end."""

    def bot(self, view: V, viewer: Viewer, options: Options, chance: Chance) -> Command:
        """The move of an awaited bot."""
        command: Command = self.actions(view, viewer, options)[0].command
        return command


AnyGame: TypeAlias = Game[Any, Any, Any]
