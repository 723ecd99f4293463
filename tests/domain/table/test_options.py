from domain.games import GAMES
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.testing.local_table import LocalTable


def test_tables_with_equal_options_hold_one_map_however_they_are_loaded():
    first, second = LocalTable("nuns-on-the-run").table, LocalTable("nuns-on-the-run")
    for table in (second.table, replay(GAMES, None, second.entries), unpacked(GAMES, packed(second.table))):
        assert table.options is first.options
        assert table.setup.options is first.setup.options
    other = LocalTable("nuns-on-the-run", options={"guards_win": "all_caught"}).table
    assert (first.options.guards_win, other.options.guards_win) == ("auto", "all_caught")
