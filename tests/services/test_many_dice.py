"""A table with more dice than one query reads."""

from msgspec import json

from infra.postgres import history, replays
from services.history.replays import dice_at
from services.tables.rebuilding import _rebuild
from tests.support.client import ok, play_out, seated_table
from tests.support.in_process import within


def test_dice_that_are_read_in_pieces_add_up_the_same(server, monkeypatch):
    table, [ada, bea] = seated_table(server.url)
    play_out(table, [ada, bea])
    at_table, hers = ok(ada.get(f"/v1/tables/{table['id']}/dice")), ok(ada.get(f"/v1/players/{ada.id}/dice"))
    assert at_table["dice"]
    for module in (history, replays):
        monkeypatch.setattr(module, "ROLLS_PER_QUERY", 1)

    async def use(app):
        await _rebuild(app.database, table["id"])
        return await dice_at(app, await app.tables.fresh(table["id"]), ada.id)

    assert json.decode(json.encode(within(server, use))) == at_table
    assert ok(ada.get(f"/v1/players/{ada.id}/dice")) == hers
