"""The OpenAPI document. litestar writes the operations, and `schemas.py` the types that they refer to."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from litestar import Litestar
from litestar.openapi import OpenAPIConfig, spec
from litestar.plugins import OpenAPISchemaPlugin
from msgspec import Struct

from api.http.problems import Problem
from api.openapi.operations import complete, error_responses
from api.openapi.schemas import REFERENCE, Schema, build_schemas, name_of
from domain.games import GAMES

_INTRODUCTION = """\
Vespers applies the rules of tabletop games, and shows each player her own part of the truth.

1. `POST /v1/players` gives you a token. The page at `/docs` then uses it for you.
2. `POST /v1/tables` lays a table, and `POST /v1/tables/{id}/seats` seats you at it.
3. Every view lists your `actions`. Send any of their commands to `POST /v1/tables/{id}/commands`.

Requests are strict: an unknown field is refused. Replies are open: expect new fields, values, events and
games. So a view's `state`, an action's `command` and an event's `data` are plain objects here, and
`GameState`, `Command` and `EventData` say what they hold.
"""


@dataclass
class _Reference(spec.Schema):
    ref: str = ""


class _Components(OpenAPISchemaPlugin):
    """Gives litestar references only: its own schemas lack discriminators, strictness and some bounds."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self.unions = {shape: name for m in modules for name, shape in getattr(m, "UNIONS", {}).items()}
        self.used: list[Any] = [*self.unions, Problem]

    def is_plugin_supported_field(self, field: Any) -> bool:
        return field.annotation in self.unions or bool(field.is_subclass_of(Struct))

    def to_openapi_schema(self, field_definition: Any, schema_creator: Any) -> spec.Schema:
        return _Reference(ref=self.reference(field_definition.annotation))

    def reference(self, shape: Any) -> str:
        self.used.append(shape)
        return REFERENCE + (self.unions.get(shape) or name_of(shape))


def _schemas(found: _Components) -> dict[str, Schema]:
    views = {game.id: {"$ref": REFERENCE + name_of(game.view_type)} for game in GAMES.values()}
    sheets = [game.sheet_type for game in GAMES.values() if game.sheet_type]
    others = [shape for game in GAMES.values() for shape in (game.view_type, *game.other_schemas)]
    built, components = build_schemas([*found.used, *others, *sheets])
    by_game = ", ".join(f"`{name_of(game.view_type)}` for {game.id}" for game in GAMES.values())
    components["GameState"] = {"description": f"A view's `state`: {by_game}.", "anyOf": [*views.values()]}
    # Which sheet fits depends on the table, so the game checks it, not the decoder.
    components["NewSeat"]["properties"]["sheet"]["anyOf"] = [
        *built[len(built) - len(sheets) :],
        {"type": "null"},
    ]
    del components["EitherMention"]
    for body in ("NewWebhook", "NewMentions"):
        components[body]["properties"]["mentions"]["items"] = {
            "anyOf": [{"$ref": REFERENCE + name} for name in ("DiscordMention", "DiscordMemberMention")]
        }
    return components | dict(zip(found.unions.values(), built, strict=False))


def document(build: Callable[..., Litestar], modules: Mapping[str, ModuleType]) -> Schema:
    config = OpenAPIConfig("Vespers", "1", description=_INTRODUCTION, use_handler_docstrings=True)
    app = build(openapi_config=config, plugins=[found := _Components(modules.values())])
    document = app.openapi_schema.to_schema()
    for route in app.routes:
        for handler in filter(lambda h: h.operation_id, getattr(route, "route_handlers", ())):
            complete(document["paths"], route.path_format, handler, found.reference)
    used = [operation["tags"][0] for path in document["paths"].values() for operation in path.values()]
    tags = dict.fromkeys(["players", "games", "tables", "feeds", *used])
    document["tags"] = [{"name": tag, "description": modules[tag].__doc__} for tag in tags]
    bearer, ticket = {"type": "http", "scheme": "bearer"}, {"type": "apiKey", "in": "query", "name": "ticket"}
    parts = {"securitySchemes": {"bearer": bearer, "ticket": ticket}, "responses": error_responses()}
    return document | {"components": parts | {"schemas": _schemas(found)}}
