"""The request bodies that depend on which games are registered."""

from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, Union

from msgspec import Meta, defstruct

from domain.games import GAMES
from domain.kernel.game import AnyGame
from domain.kernel.messages import Command, Input, Name, Text, Token
from domain.kernel.wording import Words
from domain.table.commands import TABLE_COMMANDS, NoticeSeconds, TurnSeconds
from domain.table.events import Visibility


class NewTable(Input, frozen=True, kw_only=True, tag_field="game"):
    name: Name | None = None
    visibility: Annotated[Visibility, Meta(description="Joining a private table takes its invite.")] = (
        "private"
    )
    turn_seconds: Annotated[TurnSeconds | None, Meta(description="Without it nobody is timed.")] = None
    notice_seconds: Annotated[
        NoticeSeconds | None,
        Meta(
            description="How long the host has to refuse a vote, and a player to answer before she counts as "
            "absent. Without it votes carry at once, and a player has a day."
        ),
    ] = None
    seed: Annotated[
        Text | None,
        Meta(description="For practice: with one seed, equal commands always meet equal dice."),
    ] = None
    campaign: Token | None = None
    rules_version: Annotated[
        Annotated[int, Meta(ge=1, le=2**31 - 1)] | None,
        Meta(description="One of the game's `rules_versions`. By default, the newest."),
    ] = None
    words: Annotated[
        Words | None, Meta(description="For its screens and story. Left out, those of its campaign.")
    ] = None
    options: Any = None


def _new_table_of(game: AnyGame) -> type:
    return defstruct(
        "NewTable",
        [("options", game.options_type | None, None)],
        bases=(NewTable,),
        module=type(game).__module__,
        namespace={"__doc__": f"A new table of {game.title}"},
        tag=game.id,
        frozen=True,
        kw_only=True,
    )


if TYPE_CHECKING:
    AnyNewTable: TypeAlias = NewTable
    AnyCommand: TypeAlias = Command
else:
    # litestar's OpenAPI generator cannot name a union that is written with `|`.
    AnyNewTable = Union[*map(_new_table_of, GAMES.values())]
    AnyCommand = Union[*TABLE_COMMANDS, *(command for game in GAMES.values() for command in game.commands)]
