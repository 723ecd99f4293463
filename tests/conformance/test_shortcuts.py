"""What is done for speed must change nothing."""

from msgspec import json

from domain.table.view import table_view
from domain.testing.playing import spread


def test_spliced_actions_are_the_same_bytes(moments):
    for moment in spread(moments, 12):
        for player in moment.roster.members:
            given = ("table", moment.table, moment.position, player, {})
            assert json.encode(table_view(*given, encoded=True)) == json.encode(table_view(*given))
