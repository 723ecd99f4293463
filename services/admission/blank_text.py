"""Text that must say something cannot be made of spaces and invisible characters."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import Struct, inspect, json

from domain.kernel.actions import Action
from domain.kernel.messages import Command, type_of
from domain.kernel.refusal import Refused
from services.admission.lookalikes import is_blank


def _needs_text(shape: object) -> bool:
    """Whether it is, or lists or holds, a string with a least length. So does a sheet of no stated shape."""
    match shape:
        case inspect.StrType():
            return bool(shape.min_length)
        case inspect.AnyType():
            return True
        case inspect.Metadata():
            return _needs_text(shape.type)
        case inspect.UnionType():
            return any(map(_needs_text, shape.types))
        case inspect.TupleType():
            return any(map(_needs_text, shape.item_types))
        case inspect.CollectionType():
            return _needs_text(shape.item_type)
        case inspect.DictType():
            return _needs_text(shape.value_type)
    return isinstance(shape, inspect.StructType)


@cache
def _text_fields(kind: type) -> tuple[str, ...]:
    shape = inspect.type_info(kind)
    assert isinstance(shape, inspect.StructType)
    return tuple(field.name for field in shape.fields if _needs_text(field.type))


def _blanks(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """Each blank text within `value`, after its path."""
    parts: Iterable[tuple[object, object]] = ()
    if isinstance(value, str):
        if is_blank(value):
            yield path, value
    elif isinstance(value, Struct):
        parts = [(name, getattr(value, name)) for name in _text_fields(type(value))]
    elif isinstance(value, Mapping):
        parts = value.items()
    elif isinstance(value, list | tuple | set | frozenset):
        parts = enumerate(value)
    for name, part in parts:
        yield from _blanks(part, f"{path}.{name}")


def blank_text(field: str) -> Refused:
    return Refused("blank-text", "Write something that can be seen: this is only blank space.", field)


def require_text(command: Command, offers: Callable[[], Iterable[Action]]) -> None:
    """Refuses blank text anywhere in a command, unless one of the sender's `offers` holds that very text.

    An offer can repeat a blank that was stored long ago, such as the name of a hook, and must be accepted.
    """
    offered = b""
    for name in _text_fields(type(command)):
        value = getattr(command, name)
        if value is None or (type(value) is str and not is_blank(value)):
            continue
        for path, blank in _blanks(value, name):
            offered = offered or json.encode(
                [(offer.command, offer.choices) for offer in offers() if offer.type == type_of(command)]
            )
            if json.encode(blank) not in offered:
                raise blank_text(path)
