"""A problem with one field names it, and has a sentence to show beside it."""

import pytest

from tests.support.client import Client, ok, problem

LOGIN = {"login": "a-free-login", "password": "seven psalms"}
TABLE = {"game": "run-nun-run"}
FAULTS = [
    ("/v1/me/login", LOGIN | {"password": "x" * 201}, "password", "Use at most 200 characters."),
    ("/v1/me/login", LOGIN | {"password": "short"}, "password", "Use at least 8 characters."),
    ("/v1/me/login", LOGIN | {"login": "Zoë"}, "login", "This needs text of 3 to 64 ASCII letters"),
    ("/v1/me/login", {"login": "ada"}, "password", "Fill this in."),
    ("/v1/players", {"name": ""}, "name", "Fill this in."),
    ("/v1/players", {"name": None}, "name", "Fill this in."),
    ("/v1/players", {"name": 5}, "name", "Give this as text."),
    ("/v1/players", {"name": "Ada", "colour": 1}, "colour", "There is no such field."),
    ("/v1/tables", TABLE | {"turn_seconds": 0}, "turn_seconds", "The least allowed is 1."),
    ("/v1/tables", TABLE | {"turn_seconds": 1.5}, "turn_seconds", "Give a whole number."),
    ("/v1/tables", TABLE | {"visibility": "secret"}, "visibility", "Choose one of the options on offer."),
    ("/v1/tables", TABLE | {"name": ["a"]}, "name", "Give this as text."),
    ("/v1/tables", {"game": "cain", "options": {"execution_base": 31}}, "options.execution_base", "is 30."),
]


@pytest.fixture(scope="module")
def ada(server):
    return Client.register(server.url)


@pytest.mark.parametrize(("path", "body", "field", "sentence"), FAULTS)
def test_a_bad_value_is_placed_and_explained(ada, path, body, field, sentence):
    response = ada.post(path, body)
    assert problem(response, 400, "invalid-body").startswith("The body is not valid")
    assert response.json()["field"] == field
    assert sentence in response.json()["message"] and "`" not in response.json()["message"]


def test_so_are_an_item_of_a_list_a_query_and_a_refusal(server, ada):
    hunt = ada.create("cain")
    assert ada.attempt(hunt, "cain.prepare", powers=["Flight", ""]).json()["field"] == "powers.1"
    assert ada.get("/v1/tables", limit=0).json()["field"] == "limit"
    bea = Client.register(server.url)
    ok(bea.post("/v1/me/login", LOGIN | {"login": bea.id}))
    taken = ada.post("/v1/me/login", LOGIN | {"login": bea.id}).json()
    assert (taken["field"], taken["message"]) == ("login", taken["detail"])
    change = {"current_password": "not mine", "password": "nine lessons"}
    assert bea.post("/v1/me/password", change).json()["field"] == "current_password"


def test_a_problem_with_no_one_field_names_none(ada):
    for response in (ada.post("/v1/players", []), ada.get("/v1/tables/tbl_none")):
        assert response.json().keys() == {"type", "title", "status", "detail"}
