"""A folded table as bytes, so that a long one need not be folded from its first event."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat
from typing import Any

from msgspec import UNSET, Raw, Struct, defstruct, json
from msgspec.structs import asdict, fields, replace

from domain.kernel.game import AnyGame
from domain.table.evolve import laid, under_rules
from domain.table.state import Table
from domain.table.trail import Trail

# The options follow from the first event, which is kept as `setup`. The rules are kept as their versions.
# The game's state and the one or two that the trail starts from are kept together, as `states`.
_KEPT = [field for field in fields(Table) if field.name not in ("game", "rules", "options", "state")]


@cache
def _state_fields(game: AnyGame) -> dict[str, Any]:
    return {
        field.name: field.type for field in fields(game.state_type) if field.name not in game.from_options
    }


@cache
def _state_type(game: AnyGame) -> type[Struct]:
    """The game's own, without what the options give."""
    shape = [(name, type, UNSET) for name, type in _state_fields(game).items()]
    return defstruct("State", shape)


@cache
def _decoder(game: AnyGame) -> json.Decoder[Any]:
    shape = [(field.name, field.type) for field in _KEPT]
    return json.Decoder(defstruct("Snapshot", [*shape, ("states", list[_state_type(game)])]))  # type: ignore[misc]


def _with_bases(trail: Trail, bases: Iterable[Any]) -> Trail:
    stretches = (replace(stretch, base=base) for stretch, base in zip(trail.stretches, bases, strict=False))
    return replace(trail, stretches=tuple(stretches))


def packed(table: Table) -> bytes:
    kept = {field.name: getattr(table, field.name) for field in _KEPT}
    kept["trail"] = _with_bases(table.trail, repeat(None))
    kept["states"] = [
        _state_type(table.game)(*[getattr(state, name) for name in _state_fields(table.game)])
        for state in (table.state, *(stretch.base for stretch in table.trail.stretches))
    ]
    return json.encode((table.game.id, (table.game.rules_version, table.rules.version), kept))


def unpacked(games: Mapping[str, AnyGame], snapshot: bytes) -> Table:
    game_id, versions, content = json.decode(snapshot, type=tuple[str, tuple[int, int], Raw])
    kept = _decoder(games[game_id]).decode(content)
    table = under_rules(laid(games[game_id], kept.setup, kept.created_at), *versions)
    parts = asdict(kept)
    state, *bases = (replace(table.state, **asdict(one)) for one in parts.pop("states"))
    parts |= {"setup": table.setup, "state": state, "trail": _with_bases(kept.trail, bases)}
    return replace(table, **parts)
