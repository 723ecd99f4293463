"""Component schemas, built by msgspec from the very types that decode requests and encode replies."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import inspect, json

from domain.games import GAMES, PACKAGES
from domain.kernel.messages import Command, Event, Input, type_of

REFERENCE = "#/components/schemas/"

Schema = dict[str, Any]

_PREFIXES = {f"{package}.": GAMES[id].schema_prefix for id, package in PACKAGES.items()}


def _classes_in(node: object, seen: dict[type, None]) -> None:
    if isinstance(node, inspect.StructType | inspect.EnumType):
        if node.cls in seen:
            return
        seen[node.cls] = None
    if isinstance(node, inspect.Type | inspect.Field):
        node = tuple(getattr(node, name) for name in node.__struct_fields__)
    if isinstance(node, tuple):
        for child in node:
            _classes_in(child, seen)


def name_of(cls: type) -> str:
    """Names are part of the contract, so one never depends on which other types exist."""
    if issubclass(cls, Command | Event):
        words = type_of(cls).replace(".", "_").split("_")
        return "".join(map(str.capitalize, words)) + ("Command" if issubclass(cls, Command) else "Event")
    prefix = next((p for package, p in _PREFIXES.items() if f"{cls.__module__}.".startswith(package)), "")
    return prefix + cls.__name__.removeprefix(prefix)


def _subschemas(schema: Schema) -> Iterator[Schema]:
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    for child in (*children, schema.get("items"), schema.get("additionalProperties")):
        if isinstance(child, dict):
            yield from _subschemas(child)


def _components(types: Sequence[Any], **options: Any) -> tuple[Sequence[Schema], dict[str, Schema]]:
    schemas, definitions = json.schema_components(types, **options)
    for definition in definitions.values():
        for node in _subschemas(definition):
            if "pattern" in node:
                node["pattern"] = node["pattern"].replace(r"\Z", "$")  # JSON Schema's spelling.
    return schemas, definitions


def _tidy(schema: Schema, names: Mapping[str, str], *, open_values: bool) -> None:
    for node in _subschemas(schema):
        if "$ref" in node:
            node["$ref"] = REFERENCE + names[node["$ref"]]
        if discriminator := node.get("discriminator"):
            mapping = discriminator["mapping"]
            discriminator["mapping"] = {tag: REFERENCE + names[name] for tag, name in mapping.items()}
            node["oneOf"] = node.pop("anyOf")
        if node.get("required") == []:
            del node["required"]
        if values := node.get("enum"):
            node["type"] = "integer" if isinstance(values[0], int) else "string"
            if open_values and len(values) > 1:
                # A closed list would make a generated client fail on the next value that we add.
                node["examples"] = node.pop("enum")


def build_schemas(types: Sequence[Any]) -> tuple[list[Schema], dict[str, Schema]]:
    """A schema for each of `types`, and the components that they refer to."""
    seen: dict[type, None] = {}
    _classes_in(inspect.multi_type_info(types), seen)
    schemas, definitions = _components([*types, *seen], ref_template="{name}")
    classes = {schema["$ref"]: cls for schema, cls in zip(schemas[len(types) :], seen, strict=True)}
    names = {given: name_of(cls) for given, cls in classes.items()}
    components: dict[str, Schema] = {}
    for given, name in sorted(names.items(), key=lambda item: item[1]):
        if name in components:
            raise TypeError(f"Two types would both be published as {name}; one is {classes[given]}.")
        components[name] = definitions[given] | {"title": name}
        _tidy(components[name], names, open_values=not issubclass(classes[given], Input))
    for schema in schemas[: len(types)]:
        _tidy(schema, names, open_values=False)
    return list(schemas[: len(types)]), components


def standalone_schema(shape: type) -> Schema:
    """The schema of a Struct with its own fields at the top, and any types that they use in `$defs`."""
    (reference,), definitions = _components([shape])
    own: Schema = definitions.pop(reference["$ref"].rpartition("/")[2])
    return own | {"$defs": definitions} if definitions else own
