"""What a game's types must be like for the API to publish them and for its state to be cached."""

from typing import Any

from msgspec import Struct, inspect

from domain.kernel.game import AnyGame


def parts(*types: Any) -> list[Any]:
    """Every type that these are made of."""
    found: dict[int, Any] = {}
    pending: list[Any] = list(inspect.multi_type_info(types))
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending += part
        elif isinstance(part, inspect.Type | inspect.Field) and id(part) not in found:
            found[id(part)] = part
            pending += [getattr(part, name) for name in part.__struct_fields__]
    return list(found.values())


def structs(*types: Any) -> set[type[Struct]]:
    return {part.cls for part in parts(*types) if isinstance(part, inspect.StructType)}


def wire_types(game: AnyGame) -> tuple[type, ...]:
    return (game.view_type, game.options_type, *game.commands, *game.events, *game.other_schemas)


class TypeChecks:
    def test_every_wire_type_has_a_description(self, game: AnyGame) -> None:
        assert [cls for cls in structs(*wire_types(game)) if not cls.__doc__] == []

    def test_no_fixed_tuple_or_number_keyed_dict_goes_on_the_wire(self, game: AnyGame) -> None:
        for part in parts(*wire_types(game)):
            assert not isinstance(part, inspect.TupleType)
            assert not (isinstance(part, inspect.DictType) and isinstance(part.key_type, inspect.IntType))

    def test_the_state_is_frozen(self, game: AnyGame) -> None:
        assert [cls for cls in structs(game.state_type) if not cls.__struct_config__.frozen] == []

    def test_no_state_type_can_pass_for_a_view_type(self, game: AnyGame) -> None:
        """msgspec would encode the extra fields of a subclass."""
        bases = {base for cls in structs(game.state_type) for base in cls.__mro__[1:]} - set(Struct.__mro__)
        assert not structs(game.view_type) & (bases | {game.state_type})

    def test_every_role_has_a_name_for_each_seat(self, game: AnyGame) -> None:
        assert all(len(set(role.names)) >= role.most >= role.fewest for role in game.roles)
