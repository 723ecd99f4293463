"""What litestar cannot know of an operation: what its guard, strict query and problem documents imply.

A route may add `errors`, `headers`, `example` and `reply_example` as options. One that reads its own request
says what it reads with `query`, `accepts`, `body_optional` and `keyed`.
"""

from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from api.http.access import PATH_VALUE, Access
from api.http.problems import PROBLEM_JSON, problem
from api.http.replies import BYTES
from api.http.streaming import EVENT_STREAM
from api.openapi.schemas import REFERENCE, Schema, standalone_schema
from services.streams.idempotency import KEY_PATTERN

_ERRORS = {
    400: ("BadRequest", "invalid-body", "The request is malformed."),
    401: ("Unauthorized", "bad-token", "The token is missing or not valid."),
    403: ("Forbidden", "not-the-host", "You, or this token, may not do that."),
    404: ("NotFound", "no-such-table", "It does not exist, or is not yours to see."),
    409: ("Conflict", "table-paused", "The rules refuse it. Nothing has changed."),
    413: ("TooLarge", "too-large", "The body is too large."),
    422: ("KeyReused", "key-reused", "The Idempotency-Key was used with another body."),
    429: ("TooManyRequests", "rate-limit", "A rate limit or quota is reached."),
    503: ("ServiceUnavailable", "unavailable", "Try again, with the same Idempotency-Key: it may be stored."),
}
_KEY = {"Idempotency-Key": "Your own name for this request. A repeat is answered, not carried out again."}
_PATTERNS = {"Idempotency-Key": {"pattern": f"^{KEY_PATTERN}$"}}
_RETRY_AFTER = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
_TEXT = {"type": "string"}
_FRAME = {"event": _TEXT, "id": _TEXT, "data": _TEXT | {"contentMediaType": "application/json"}}


def error_responses() -> dict[str, Schema]:
    responses = {}
    for status, (name, code, text) in _ERRORS.items():
        content = {"schema": {"$ref": f"{REFERENCE}Problem"}, "example": problem(status, code, text)}
        headers = {"headers": {"Retry-After": _RETRY_AFTER}} if status in (429, 503) else {}
        responses[name] = {"description": text, **headers, "content": {PROBLEM_JSON: content}}
    return responses


def _query_parameter(name: str, field: Schema) -> Schema:
    # A query has no null: a parameter is simply left out.
    schema = field.pop("anyOf", [{}])[0] | {key: value for key, value in field.items() if value is not None}
    described = {"description": schema.pop("description")} if "description" in schema else {}
    return {"name": name, "in": "query", **described, "schema": schema | (_TEXT if "enum" in schema else {})}


def complete(paths: Schema, path: str, handler: Any, reference: Callable[[Any], str]) -> None:
    opt, takes = handler.opt, handler.parsed_fn_signature.parameters
    operation = paths[path][next(iter(handler.http_methods)).lower()]
    operation["summary"], _, operation["description"] = operation["description"].partition("\n\n")
    access = next((guard for guard in handler.guards or () if isinstance(guard, Access)), None)
    ways = {"bearer": True, "ticket": access.tickets} if access and access.token != "ignored" else {}
    optional: list[Schema] = [{}] if access and access.token == "optional" else []
    operation["security"] = [{way: []} for way, taken in ways.items() if taken] + optional

    parameters = operation.setdefault("parameters", [])
    for parameter in parameters:
        parameter["schema"]["pattern"] = f"^{PATH_VALUE.pattern}$"
    if query := takes["params"].annotation if "params" in takes else opt.get("query"):
        parameters += [_query_parameter(*field) for field in standalone_schema(query)["properties"].items()]
    headers = (_KEY if "key" in takes or opt.get("keyed") else {}) | opt.get("headers", {})
    for name, text in headers.items():
        parameters.append(
            {"name": name, "in": "header", "description": text, "schema": _TEXT | _PATTERNS.get(name, {})}
        )
    if "accepts" in opt:
        content = {"application/json": {"schema": {"$ref": reference(opt["accepts"])}}}
        operation["requestBody"] = {"required": not opt.get("body_optional"), "content": content}
    if "example" in opt:
        operation["requestBody"]["content"]["application/json"]["example"] = opt["example"]

    responses = operation["responses"]
    success = responses[str(handler.status_code)]
    success["description"] = HTTPStatus(handler.status_code).phrase
    if handler.media_type == EVENT_STREAM:
        success["content"] = {EVENT_STREAM: {"schema": {"type": "object", "properties": _FRAME}}}
    elif handler.media_type.startswith(("image/", "application/zip")):
        as_bytes = {"schema": _TEXT | {"format": "binary"}}
        success["content"] = {handler.media_type: as_bytes, BYTES: as_bytes}
    if "reply_example" in opt:
        next(iter(success["content"].values()))["example"] = opt["reply_example"]()
    if "304" in responses:
        success["headers"] = {"ETag": {"required": True, "schema": _TEXT}}
    if handler.status_code == 201 and "{" not in path:  # Links lead to all that can be done with a creation.
        ids = [
            o["operationId"]
            for p, item in paths.items()
            if p.startswith(f"{path}/{{id}}")
            for o in item.values()
        ]
        success["links"] = {id: {"operationId": id, "parameters": {"id": "$response.body#/id"}} for id in ids}
    implied = {400: access, 401: ways, 403: ways, 404: "{" in path, 409: "Last-Event-ID" in headers}
    implied |= {413: "requestBody" in operation, 422: _KEY.keys() & headers, 429: access, 503: access}
    for status, (name, *_) in _ERRORS.items():
        if implied[status] or status in opt.get("errors", ()):
            responses[str(status)] = {"$ref": f"#/components/responses/{name}"}
