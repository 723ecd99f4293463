from domain.games import GAMES
from domain.games.nuns_on_the_run.maps.board import board_of
from domain.table.evolve import _shared_options
from domain.table.snapshot import packed, unpacked
from domain.testing.local_table import LocalTable


def test_a_snapshot_holds_the_map_once_and_loads_where_no_board_is_known():
    table = LocalTable.started("nuns-on-the-run", "novice", "guard")
    snapshot, board = packed(table.table), table.state.board
    assert snapshot.count(b'"patrols"') == 1
    board_of.cache_clear()
    _shared_options.cache_clear()
    loaded = unpacked(GAMES, snapshot)
    assert loaded == table.table and loaded.state.board is not board
