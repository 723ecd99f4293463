"""What a game provides so that its characters can last from table to table in a campaign."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from msgspec import Struct

from domain.kernel.messages import Input

Career = TypeVar("Career", bound=Struct)
Sheet = TypeVar("Sheet", bound=Input)
Advance = TypeVar("Advance", bound=Input)


class AdvanceOffer(Struct, Generic[Advance], frozen=True):
    """An advance that can be bought now. `choices` are those of an `Action`."""

    label: str
    advance: Advance
    choices: dict[str, Any] | None = None


class Careers(ABC, Generic[Career, Sheet, Advance]):
    """A career is all that a character carries between tables. A campaign stores it and never looks inside.

    A player writes a sheet to begin a career, and buys advances to improve it.
    """

    # The only role in which a character can sit.
    role: ClassVar[str]
    # A character in a sentence, with its article: "a knight".
    noun: ClassVar[str]
    career_type: ClassVar[type[Struct]]
    sheet_type: ClassVar[type[Input]]
    advance_type: ClassVar[type[Input]]
    # The JSON Schema from which a client draws the form for a new sheet.
    sheet_form: ClassVar[dict[str, Any]]

    @abstractmethod
    def begin(self, sheet: Sheet | None, number: int) -> Career:
        """Raises `Refused` for an illegal sheet. Without one, `number` picks a ready-made character."""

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
        """The career of that seat's character, from the game's state when its table has ended."""

    @abstractmethod
    def homecoming(self, name: str, before: Career, after: Career) -> str:
        """The sentence with which the character returns to the roster."""


AnyCareers: TypeAlias = Careers[Any, Any, Any]
