import json

import pytest

from tests.clients.compatibility import breaking_changes
from tests.releases.contracts import CONTRACTS
from tests.support.servers import ROOT

CURRENT = (ROOT / "openapi/vespers.json").read_text()
SAY = ("components", "schemas", "TableSayCommand")
VIEW = ("components", "schemas", "TableView")
EVENTS = ("paths", "/v1/tables/{id}/events", "get")
REMOVE = object()


def changed(*edits):
    document = json.loads(CURRENT)
    for *path, last, value in edits:
        node = document
        for step in path:
            node = node[step]
        if value is REMOVE:
            del node[last]
        else:
            node[last] = value
    return document


@pytest.mark.parametrize("release", CONTRACTS)
def test_nothing_breaks_clients_of_a_release(release):
    released = json.loads(CONTRACTS[release].read_text())
    assert breaking_changes(released, json.loads(CURRENT)) == []


BREAKS = {
    "a route removed": ("paths", "/v1/games", REMOVE),
    "an operation renamed": (*EVENTS, "operationId", "readEvents"),
    "a token now needed": (*EVENTS, "security", [{"bearer": []}]),
    "a parameter removed": (*EVENTS, "parameters", 1, REMOVE),
    "a parameter now required": (*EVENTS, "parameters", 1, "required", True),
    "a command removed": ("components", "schemas", "Command", "oneOf", 0, REMOVE),
    "a request field removed": (*SAY, "properties", "to", REMOVE),
    "a request field now required": (*SAY, "required", ["type", "text", "to"]),
    "a shorter limit": (*SAY, "properties", "text", "maxLength", 10),
    "a value no longer accepted": (
        "components",
        "schemas",
        "RnrGraceCommand",
        "properties",
        "remove",
        "enum",
        ["heat"],
    ),
    "a reply field removed": (*VIEW, "properties", "cursor", REMOVE),
    "a reply field now optional": (*VIEW, "required", ["id"]),
    "a reply field retyped": (*VIEW, "properties", "cursor", {"type": "string"}),
    "a reply field now nullable": (
        *VIEW,
        "properties",
        "id",
        {"anyOf": [{"type": "string"}, {"type": "null"}]},
    ),
    "a field of a game's state removed": (
        "components",
        "schemas",
        "RnrNunView",
        "properties",
        "heat",
        REMOVE,
    ),
}


@pytest.mark.parametrize("edit", BREAKS.values(), ids=BREAKS)
def test_it_catches(edit):
    assert breaking_changes(json.loads(CURRENT), changed(edit))


def test_it_allows_additions():
    grown = changed(
        (*VIEW, "properties", "weather", {"type": "string"}),
        (*SAY, "properties", "loudly", {"type": "boolean"}),
        (*SAY, "properties", "text", "maxLength", 9000),
    )
    assert breaking_changes(changed(("paths", "/v1/games", REMOVE)), grown) == []
