import json

import jsonschema_rs
import pytest

from api.application import document_bytes
from tests.support.client import Client, play_out, seated_table
from tests.support.servers import ROOT

DOCUMENT = json.loads(document_bytes())
OPERATIONS = [operation for path in DOCUMENT["paths"].values() for operation in path.values()]


def validate(value, schema):
    jsonschema_rs.validate({**schema, "components": DOCUMENT["components"]}, value)


def named(name):
    return {"$ref": f"#/components/schemas/{name}"}


def test_the_committed_document_is_current():
    assert (ROOT / "openapi/vespers.json").read_bytes() == document_bytes(), "run `make openapi`"


def test_the_server_serves_the_document_and_a_page_to_try_it(server):
    visitor = Client(server.url)
    assert visitor.get("/openapi.json").content == document_bytes()
    assert "swagger-ui-bundle.js" in visitor.get("/docs").text
    assert visitor.get("/docs/assets/swagger-ui-bundle.js").status_code == 200


@pytest.mark.parametrize("operation", OPERATIONS, ids=lambda operation: operation["operationId"])
def test_an_operation_is_described_and_its_examples_fit_their_schemas(operation):
    assert operation["summary"] and operation["description"]
    assert [other["operationId"] for other in OPERATIONS].count(operation["operationId"]) == 1
    for part in (operation.get("requestBody", {}), *operation["responses"].values()):
        for content in part.get("content", {}).values():
            if "example" in content:
                validate(content["example"], content["schema"])


def test_every_union_maps_its_tags():
    unions = {name: schema for name, schema in DOCUMENT["components"]["schemas"].items() if "oneOf" in schema}
    assert {"Command", "EventData"} <= unions.keys()
    for union in unions.values():
        assert sorted(union["discriminator"]["mapping"].values()) == sorted(m["$ref"] for m in union["oneOf"])


def test_the_open_parts_of_replies_fit_their_published_schemas(server):
    table, players = seated_table(server.url)
    for action in table["actions"]:
        validate(action["command"], named("Command"))
    validate(play_out(table, players)["state"], named("GameState"))
    for event in players[0].events(table):
        validate(event["data"], named("EventData"))
    with pytest.raises(jsonschema_rs.ValidationError):
        validate({"type": "table.say", "text": "hi", "colour": 1}, named("Command"))
