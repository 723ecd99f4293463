"""What a game provides so that its characters can last from table to table in a campaign."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from msgspec import Struct

from domain.kernel.library import AnyCatalogue
from domain.kernel.messages import Input

Career = TypeVar("Career", bound=Struct)
Sheet = TypeVar("Sheet", bound=Input)
Advance = TypeVar("Advance", bound=Input)


class AdvanceOffer(Struct, Generic[Advance], frozen=True):
    """An advance that can be bought now. `choices` are those of an `Action`."""

    label: str
    advance: Advance
    choices: dict[str, Any] | None = None


class Amendment(Struct, frozen=True):
    """A campaign's change to a character who is at a table: her new `sheet`, and any new `name`.

    `by` is the name of the member who made it.
    """

    sheet: dict[str, Any]
    name: str | None
    by: str
    reason: str | None


def sheet_sentence(who: str, whose: str, changes: Sequence[str], reason: str | None) -> str:
    """A change to a character, for the story. Only a game master's correction has a `reason`."""
    did = f"{'corrects' if reason else 'changes'} {whose} sheet: {'; '.join(changes)}"
    return f"{who} {did if changes else f'leaves {whose} sheet as it is'}.{f' “{reason}”' if reason else ''}"


class Careers(ABC, Generic[Career, Sheet, Advance]):
    """A career is all that a character carries between tables. A campaign stores it and never looks inside.

    A player writes a sheet to begin a career, and buys advances to improve it. The fields of an advance, a
    past and each kind of change become those of the campaign's command for it.
    """

    # The only role in which a character can sit.
    role: ClassVar[str]
    # A character in a sentence, with its article: "a knight".
    noun: ClassVar[str]
    career_type: ClassVar[type[Struct]]
    sheet_type: ClassVar[type[Input]]
    advance_type: ClassVar[type[Input]]
    # What a veteran brings besides her sheet.
    past_type: ClassVar[type[Input]]
    # The changes: a player's edit and her purchase, and a game master's correction.
    edit_type: ClassVar[type[Input]]
    purchase_type: ClassVar[type[Input]]
    correction_type: ClassVar[type[Input]]
    # The JSON Schema from which a client draws the form for a new sheet.
    sheet_form: ClassVar[dict[str, Any]]
    # What a campaign's library may hold.
    catalogue: ClassVar[AnyCatalogue]

    @abstractmethod
    def begin(self, sheet: Sheet | None, number: int) -> Career:
        """Raises `Refused` for an illegal sheet. Without one, `number` picks a ready-made character."""

    @abstractmethod
    def veteran(self, sheet: Sheet | None, past: Any, number: int) -> Career:
        """Like `begin`, for a character who has played elsewhere."""

    @abstractmethod
    def is_fresh(self, career: Career) -> bool:
        """Whether `begin` could have made it, so that no game master need approve it."""

    @abstractmethod
    def veteran_choices(self) -> dict[str, Any]:
        """The `choices` for her `sheet` and the fields of her past."""

    @abstractmethod
    def changed(self, career: Career, change: Any) -> Career:
        """Raises `Refused`, or returns the career after an edit, a purchase or a correction."""

    @abstractmethod
    def change_offer(self, kind: type[Input], career: Career) -> tuple[Input, dict[str, Any]] | None:
        """A change of that kind that this career can take, and its `choices`."""

    @abstractmethod
    def differences(self, before: Career, after: Career) -> Iterable[str]:
        """Each in a few words, for the story."""

    @abstractmethod
    def advance_offers(self, career: Career) -> Iterable[AdvanceOffer[Advance]]: ...

    @abstractmethod
    def buy(self, career: Career, advance: Advance) -> tuple[Career, str]:
        """Raises `Refused`, or returns the new career and a few words for what was bought."""

    @abstractmethod
    def require_playable(self, name: str, career: Career) -> None:
        """Raises `Refused` if the character can sit at no more tables."""

    @abstractmethod
    def as_sheet(self, career: Career) -> dict[str, Any]:
        """The `sheet` that `Game.seat` is given. Its keys start with `$`, which no player can send."""

    @abstractmethod
    def after(self, state: Any, seat: int) -> Career | None:
        """The career of that seat's character, as the game's state has it."""

    @abstractmethod
    def homecoming(self, name: str, before: Career, after: Career) -> str:
        """The sentence with which the character returns to the roster."""


AnyCareers: TypeAlias = Careers[Any, Any, Any]
