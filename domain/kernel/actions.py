from fractions import Fraction
from functools import cache, cached_property
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct, json
from msgspec.structs import fields

from domain.kernel.clock import Timestamp
from domain.kernel.messages import Command, type_of

_encode = json.Encoder().encode


class Odds(Struct, frozen=True):
    """An exact chance of success."""

    chance: Annotated[float, Meta(description="From 0 to 1.")]
    fraction: Annotated[str, Meta(description="The same in lowest terms.", examples=["7/12"])]


def odds(chance: Fraction) -> Odds:
    return Odds(float(chance), f"{chance.numerator}/{chance.denominator}")


class Action(Struct, frozen=True, omit_defaults=True, dict=True):
    """Something that this viewer may do now."""

    type: str
    label: str
    command: Annotated[
        Any, Meta(description="Accepted as it stands; see `Command`.", extra_json_schema={"type": "object"})
    ]
    deadline: Timestamp | None
    choices: Annotated[
        dict[str, Any],
        Meta(
            description="Each changeable field, with a JSON Schema of its legal values. "
            "Where `command` leaves one out, its `default` applies, if it has one."
        ),
    ]
    odds: Odds | None = None
    warning: Annotated[str | None, Meta(description="A consequence to show before sending.")] = None
    help: Annotated[
        Any, Meta(description="Game-specific guidance.", extra_json_schema={"type": "object"})
    ] = None

    @cached_property
    def encoded(self) -> Raw:
        return Raw(_encode(self))

    @cached_property
    def around_ask(self) -> tuple[bytes, bytes]:
        """An offer's JSON up to its command's `ask`, and from after its `deadline`."""
        whole = _encode(self)
        cut = len(_encode({"type": self.type, "label": self.label, "command": self.command})) - len("}}")
        return whole[:cut] + b',"ask":', whole[cut + len('},"deadline":null') :]


@cache
def _defaults(kind: type) -> tuple[tuple[str, Any], ...]:
    """Those that a form must be told, since a command's JSON leaves out a field that is at its default."""
    found = ((field.name, field.default) for field in fields(kind))
    return tuple(
        (name, value) for name, value in found if isinstance(value, str | int) and value is not False
    )


def offer(
    label: str,
    command: Command,
    choices: dict[str, Any] | None = None,
    *,
    odds: Odds | None = None,
    warning: str | None = None,
    help: object = None,
) -> Action:
    """The table fills in `ask` and the deadline, so a game may cache what this returns."""
    for name, default in _defaults(type(command)):
        if choices and name in choices and getattr(command, name) == default:
            choices = {**choices, name: {**choices[name], "default": default}}
    return Action(type_of(command), label, command, None, choices or {}, odds, warning, help)


def text_choice(title: str, max_length: int) -> dict[str, Any]:
    return {"title": title, "type": "string", "minLength": 1, "maxLength": max_length}


def number_choice(title: str, least: int, most: int) -> dict[str, Any]:
    return {"title": title, "type": "integer", "minimum": least, "maximum": most}


def labelled_choice(title: str, labels: dict[Any, str]) -> dict[str, Any]:
    return {"title": title, "oneOf": [{"const": value, "title": label} for value, label in labels.items()]}
