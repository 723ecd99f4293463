"""An offer's `choices`, made from its command's own type, so that no field is ever left out."""

from functools import cache, lru_cache
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct, inspect

from domain.games.cain.words import BOON_WORDS, CONSEQUENCE_WORDS
from domain.kernel.actions import Action, Odds, labelled_choice, offer
from domain.kernel.messages import Command

Schema: TypeAlias = dict[str, Any]
# Values and their labels, in a form that can key a cache.
Labels: TypeAlias = tuple[tuple[Any, str], ...]
Group: TypeAlias = Literal[
    "roll", "conflict", "sheet", "sheets", "clocks", "hunt", "anomaly", "dice", "secrets"
]

remembered = lru_cache(maxsize=2048)

_LABELS = {
    **BOON_WORDS,
    "burst": "a mental burst",
    "automatic": "no roll needed",
    "setup": "set up",
    "xp": "XP",
    "d3": "three sides",
    "d6": "six sides",
}
_LABELS_BY_TITLE = {
    "Consequence": CONSEQUENCE_WORDS,
    **{title: _LABELS | {"strain": "1d3 strain"} for title in ("Pay with", "+1D, paid with")},
    "Use a power, paid with": _LABELS | {"strain": "1d3 strain"},
}


class Help(Struct, frozen=True):
    """Where an action belongs on a screen."""

    group: Group
    secret: Annotated[bool, Meta(description="As offered, it reaches nobody but the Admin.")] = False
    due: Annotated[bool, Meta(description="It answers a question that play is waiting on.")] = False


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:].replace("_", " ")


def _schema(shape: inspect.Type, title: str) -> Schema:
    match shape:
        case inspect.Metadata():
            extra = shape.extra_json_schema or {}
            title = extra.get("title", title)
            return _schema(shape.type, title) | {key: extra[key] for key in ("description",) if key in extra}
        case inspect.UnionType():
            return _schema(next(one for one in shape.types if not isinstance(one, inspect.NoneType)), title)
        case inspect.LiteralType():
            words = _LABELS_BY_TITLE.get(title, _LABELS)
            return labelled_choice(title, {v: _sentence(words.get(str(v), str(v))) for v in shape.values})
        case inspect.BoolType():
            return {"title": title, "type": "boolean"}
        case inspect.IntType():
            return {"title": title, "type": "integer", "minimum": shape.ge, "maximum": shape.le}
        case inspect.StrType():
            return {"title": title, "type": "string", "minLength": 1, "maxLength": shape.max_length}
        case inspect.VarTupleType():
            items = _schema(shape.item_type, title)
            return {"title": title, "type": "array", "items": items, "maxItems": shape.max_length}
        case inspect.DictType(key_type=inspect.LiteralType(values=keys)):
            fields = {key: _schema(shape.value_type, _sentence(str(key))) for key in keys}
            return {"title": title, "type": "object", "properties": fields}
        case inspect.StructType():
            # A form asks for a description beside its name, if at all.
            asked = [field for field in shape.fields if field.name != "descriptions"]
            fields = {field.name: _schema(field.type, _sentence(field.name)) for field in asked}
            required = [field.name for field in shape.fields if field.required]
            return {"title": title, "type": "object", "properties": fields, "required": required}
    raise TypeError(shape)


@cache
def choices_of(kind: type[Struct]) -> dict[str, Schema]:
    fields: dict[str, Schema] = _schema(inspect.type_info(kind), "")["properties"]
    return {name: schema for name, schema in fields.items() if name != "ask"}


def _narrowed(schema: Schema, labels: Labels) -> Schema:
    choice = labelled_choice(schema["title"], dict(labels))
    if schema.get("type") == "array":
        return schema | {"items": choice}
    return choice | {key: schema[key] for key in ("description",) if key in schema}


def form(
    label: str,
    command: Command,
    group: Group,
    fixed: str = "",
    *,
    private: bool = False,
    due: bool = False,
    odds: Odds | None = None,
    warning: str | None = None,
    **allowed: Labels,
) -> Action:
    """Every field is a choice but those named in `fixed`, and those for which nothing is `allowed`."""
    left_out = fixed.split()
    choices = {
        name: _narrowed(schema, allowed[name]) if name in allowed else schema
        for name, schema in choices_of(type(command)).items()
        if name not in left_out and allowed.get(name, True)
    }
    return offer(label, command, choices, odds=odds, warning=warning, help=Help(group, private, due))


def only_values(kind: type[Command], field: str, *values: object) -> Labels:
    """Some of a field's usual options, under their usual labels."""
    options = choices_of(kind)[field]["oneOf"]
    return tuple((option["const"], option["title"]) for option in options if option["const"] in values)
