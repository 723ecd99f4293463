"""Points schemathesis at real tables, spares its account, and keeps its streams and long polls short."""

import gc
import os
import re
from functools import cache
from itertools import cycle
from pathlib import Path

import schemathesis

from domain.games import GAMES
from services.admission.lookalikes import is_blank, reverses_text
from tests.support.client import Client

# The fuzzer keeps millions of objects, which each full collection would visit.
gc.set_threshold(100_000, 20, 100)

WELL_FORMED_ID = re.compile(r"[A-Za-z0-9_-]{1,80}")

# These would change or end the fuzzer's own account, or export all the tables that it has made.
ON_A_THROWAWAY_PLAYER = (
    "/v1/me/login",
    "/v1/me/password",
    "/v1/me/token",
    "/v1/me/deletion",
    "/v1/me/export",
)


def _running_table(player, game):
    table = player.create(game.id, visibility="public")
    roles = [role.id for role in game.roles for _ in range(role.fewest)]
    player.sit(table, roles[0])
    for role in roles[1:]:
        Client.register(player.url).sit(table, role)
    player.send(table, "table.start")
    return table["id"]


@cache
def _tables():
    player = Client(os.environ["FUZZ_URL"], os.environ["FUZZ_TOKEN"])
    return cycle([_running_table(player, game) for game in GAMES.values() for _ in range(3)])


def _is_seconds(value, most):
    try:
        return 0 <= float(value) <= most
    except (TypeError, ValueError):
        return False


def _as_throwaway_player(request):
    """Only where the fuzzer sends its own token: it also checks that a missing or wrong one is refused."""
    if request.headers.get("Authorization") == f"Bearer {os.environ['FUZZ_TOKEN']}":
        request.headers["Authorization"] = f"Bearer {Client.register(os.environ['FUZZ_URL']).token}"
    return request


@schemathesis.hook
def before_call(context, case, kwargs):
    if case.path in ON_A_THROWAWAY_PLAYER:
        kwargs["auth"] = _as_throwaway_player
    given = str((case.path_parameters or {}).get("id", ""))
    if case.path.startswith("/v1/tables/") and WELL_FORMED_ID.fullmatch(given) and given[:4] != "tbl_":
        case.path_parameters["id"] = next(_tables())
    if case.path.startswith("/v1/campaigns/") and WELL_FORMED_ID.fullmatch(given) and given[:4] != "cmp_":
        player = Client(os.environ["FUZZ_URL"], os.environ["FUZZ_TOKEN"])
        case.path_parameters["id"] = player.post("/v1/campaigns", {"name": "Fuzzed"}).json()["id"]
    query = case.query if case.query is not None else {}
    if case.path.endswith("/stream") and _is_seconds(query.get("close_after", 0), 86400):
        case.query = {**query, "close_after": 0}
    if "wait" in query and _is_seconds(query["wait"], 60):
        query["wait"] = 0.01


@cache
def _note(status):
    with Path(os.environ["FUZZ_STATUSES"]).open("a") as noted:
        print(status, file=noted)


@schemathesis.hook
def after_call(context, case, response):
    """Tells the test how commands were answered."""
    if case.path.endswith("/commands"):
        _note(response.status_code)


@schemathesis.hook
def filter_case(context, case):
    """The released contract lists no 409 for two routes that refuse a name which cannot be read."""
    if (
        case.path not in ("/v1/players", "/v1/campaigns")
        or "409" in case.operation.definition.raw["responses"]
    ):
        return True
    names = [case.body.get(field) for field in ("name", "member_name")] if isinstance(case.body, dict) else []
    return not any(
        type(name) is str and name.strip(" ") and (is_blank(name) or reverses_text(name)) for name in names
    )
