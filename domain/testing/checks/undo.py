"""A move that is taken back leaves the game as it was. The checks of secrets cover undos too."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from domain.games import GAMES
from domain.kernel.audience import PUBLIC, reaches
from domain.kernel.game import AnyGame
from domain.kernel.messages import OWN_NOTE, type_of
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.table.timing import deadlines
from domain.testing.local_table import LocalTable, plain
from domain.testing.playing import playthrough, seats, spread, viewers
from domain.testing.records import require_verified
from domain.testing.undoing import playthrough_with_undos, take_back


def _moves(game: AnyGame) -> Iterator[tuple[LocalTable, int, LocalTable]]:
    """A table, a seat, and the table just after a move of hers, at moments all through a game."""
    chance = Random(0)
    for before in spread(playthrough(game, "some"), 30):
        for seat in seats(before) if before.status == "playing" and _has_time(before) else ():
            if actions := before.actions(seat):
                after = before.fork()
                after.send(seat, chance.choice(actions).command)
                after.now += 1
                if not after.entries[-1].type.endswith(OWN_NOTE) and not after.roster.ended:
                    yield before, seat, after


def _has_time(table: LocalTable) -> bool:
    return table.due is None or table.due > table.now + 1


def _asks(table: LocalTable, seat: int) -> set[str]:
    return {action.command.ask for action in table.actions(seat)}


class UndoChecks:
    def test_a_move_can_be_taken_back_unless_it_drew_a_die_or_showed_something(self, game: AnyGame) -> None:
        telling = set(map(type_of, game.revealing))
        for before, seat, moved in _moves(game):
            seen = [entry for entry in moved.entries[len(before.entries) :] if reaches(entry.audience, seat)]
            public = any(entry.audience == PUBLIC for entry in seen)
            if not (public or game.keeper):
                continue
            showed = any(entry.rolls or entry.type in telling for entry in seen)
            allowed = moved.table.dealt == before.table.dealt and bool(game.keeper or not showed)
            table = moved.fork()
            assert take_back(table) == allowed, [entry.text for entry in seen]
            if not allowed:
                continue
            assert table.table.counters == moved.table.counters
            assert not _asks(table, seat) & (_asks(before, seat) | _asks(moved, seat))
            assert table.state == before.state
            if public:
                whole = {one.at - one.opened for one in game.deadlines(table.state) if one.seats}
                now = table.table.clock.game_time(table.now)
                assert {one.at - now for one in deadlines(table.table) if one.seats} == whole

    def test_a_game_with_undos_is_stored_whole_and_verifies(self, game: AnyGame) -> None:
        moments = playthrough_with_undos(game)
        table, replayed = None, 0
        for moment in moments:
            table, replayed = replay(GAMES, table, moment.entries[replayed:]), len(moment.entries)
            assert table == moment.table
        for moment in spread(moments, 12):
            assert unpacked(GAMES, packed(moment.table)) == moment.table
        require_verified(moments[-1])

    def test_an_undo_that_she_is_not_told_of_leaves_her_view_alone(self, game: AnyGame) -> None:
        for before, after in pairwise(playthrough_with_undos(game)):
            for viewer in viewers(after):
                if before.position.n(viewer or 0) == after.position.n(viewer or 0):
                    assert plain(before.view(viewer)) == plain(after.view(viewer))
