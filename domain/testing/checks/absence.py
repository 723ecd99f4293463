"""No player can trap the others by falling silent."""

from itertools import combinations

import pytest

from domain.games import GAMES
from domain.kernel.game import AnyGame
from domain.table import commands as c
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.table.timing import deadlines
from domain.testing.carrying_on import carry_on
from domain.testing.local_table import HOST
from domain.testing.playing import TURN_SECONDS, playthrough, spread


class AbsenceChecks:
    @pytest.mark.parametrize("turn_seconds", [None, TURN_SECONDS])
    def test_whichever_seats_fall_silent_the_rest_can_reach_an_outcome(
        self, game: AnyGame, turn_seconds: int | None
    ) -> None:
        moments = playthrough(game, "some")[:-1]
        players = list(moments[0].roster.players)
        groups = [group for size in range(1, len(players)) for group in combinations(players, size)]
        for number, present in enumerate(groups):
            # Each group is left alone at another point of the game, from the lobby on.
            table = moments[number * len(moments) // len(groups)].fork()
            if turn_seconds is None:
                table.send(HOST, c.SetTurnLimit())
            carry_on(table, present)

    def test_a_default_moves_no_other_seat(self, game: AnyGame) -> None:
        for moment in spread([m for m in playthrough(game, "some") if len(m.awaited) > 1], 5):
            table, absent = moment.fork(), moment.awaited[0]
            table.send(HOST, c.SetTurnLimit())
            table.send(HOST, c.GiveNotice(absent))
            while table.roster.notices:
                table.expire()
            for action in table.actions(HOST, "table.play_default"):
                others = set(table.awaited) - {absent}
                events = table.send(HOST, action.command)
                moved = {getattr(event, "seat", None) for event in events}
                assert table.roster.ended or others & moved <= set(table.awaited), events

    def test_a_new_turn_limit_applies_in_full_from_that_moment(self, game: AnyGame) -> None:
        for moment in (moment for moment in spread(playthrough(game, "some"), 5) if moment.awaited):
            table = moment.fork()
            timed = {one.seats for one in deadlines(table.table) if one.seats}
            table.send(HOST, c.SetTurnLimit())
            assert not any(one.seats for one in deadlines(table.table))
            table.now += 10_000_000
            table.send(HOST, c.SetTurnLimit(5))
            waits = [one for one in deadlines(table.table) if one.seats]
            assert {one.seats for one in waits} == timed
            assert all(table.now < table.table.clock.real_time(one.at) <= table.now + 5000 for one in waits)
            assert replay(GAMES, None, table.entries) == table.table == unpacked(GAMES, packed(table.table))
