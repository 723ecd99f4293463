"""What a game provides so that a campaign can keep a library of the group's own material."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from domain.kernel.messages import Input

Entry = TypeVar("Entry", bound=Input)


class Catalogue(ABC, Generic[Entry]):
    """An entry has a `kind`, a `name` and a `group`, which may be None. A campaign looks at nothing else."""

    entry_type: ClassVar[type[Input]]
    # The kinds that exist only for game masters.
    secret_kinds: ClassVar[frozenset[str]]

    @abstractmethod
    def check(self, entry: Entry) -> None:
        """Raises `Refused` for an entry whose fields do not suit its kind."""

    @abstractmethod
    def noun(self, kind: str, count: int) -> str:
        """The kind in a sentence, for that many."""


AnyCatalogue: TypeAlias = Catalogue[Any]
