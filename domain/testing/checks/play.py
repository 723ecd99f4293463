"""Any legal play ends, and a client that knows no rules can play by the offered actions."""

from random import Random

import pytest
from jsonschema_rs import Draft202012Validator
from msgspec import json
from msgspec.structs import replace

from domain.games import GAMES
from domain.kernel.game import AnyGame
from domain.table import commands as c
from domain.table.bots import awaited_bot
from domain.table.replay import replay
from domain.testing.local_table import HOST, LocalTable, Who, command_decoder, plain, refused
from domain.testing.playing import (
    TURN_SECONDS,
    Step,
    first_move,
    play_out,
    random_move,
    seatings,
    seats,
    spread,
    viewers,
)


def finished(table: LocalTable, move: Step, seed: int) -> None:
    for _ in play_out(table, move, seed):
        pass
    outcome = table.view().outcome
    assert outcome is not None and set(outcome.winners) <= set(seats(table))
    assert (table.due, table.awaited) == (None, [])
    assert not any(table.actions(seat) for seat in seats(table))


class PlayChecks:
    @pytest.mark.parametrize("turn_seconds", [None, TURN_SECONDS])
    def test_random_play_ends(self, game: AnyGame, size: str, turn_seconds: int | None) -> None:
        for seed in (1, 2):
            table = LocalTable.started(game, *seatings(game)[size], seed=seed, turn_seconds=turn_seconds)
            finished(table, random_move, seed)

    def test_always_sending_the_first_action_ends(self, game: AnyGame, size: str) -> None:
        finished(LocalTable.started(game, *seatings(game)[size]), first_move, 0)

    def test_the_bots_moves_are_accepted_and_end_the_game(self, game: AnyGame, size: str) -> None:
        has_bot = {role.id: role.has_bot for role in game.roles}
        table = LocalTable(game)
        for role in seatings(game)[size]:
            if has_bot[role]:
                table.send(HOST, c.AddBot(role))
            else:
                table.sit(role)
        table.start()

        def move(table: LocalTable, chance: Random) -> None:
            if awaited_bot(table.table):
                table.move_bot()
            else:
                first_move(table, chance)

        finished(table, move, 0)

    def test_every_offered_command_is_accepted_as_it_stands(
        self, game: AnyGame, moments: list[LocalTable]
    ) -> None:
        for moment in spread(moments, 20):
            senders: list[Who] = [HOST, *seats(moment)]
            for who in senders:
                for action in moment.view(who).actions:
                    received = command_decoder(game).decode(json.encode(action.command))
                    assert plain(received) == plain(action.command)
                    assert plain(received)["type"] == action.type
                    assert moment.fork().send(who, received), f"“{action.label}” did nothing."

    def test_choices_are_titled_schemas_that_the_offered_command_meets(
        self, moments: list[LocalTable]
    ) -> None:
        for moment in spread(moments, 10):
            for action in (action for seat in seats(moment) for action in plain(moment.view(seat).actions)):
                assert all(schema.get("title") for schema in action["choices"].values()), action
                Draft202012Validator({"properties": action["choices"]}).validate(action["command"])

    def test_an_awaited_seat_has_something_to_do(self, moments: list[LocalTable]) -> None:
        for moment in spread(moments, 60):
            assert all(moment.actions(seat) for seat in moment.awaited)

    def test_a_stale_ask_is_refused(self, moments: list[LocalTable]) -> None:
        for moment in spread(moments, 10):
            for seat in moment.awaited:
                with refused("stale-ask"):
                    moment.fork().send(seat, replace(moment.actions(seat)[0].command, ask="long ago"))

    def test_the_game_can_be_paused_or_abandoned_at_any_moment(self, moments: list[LocalTable]) -> None:
        for moment in (moment for moment in spread(moments, 10) if moment.status == "playing"):
            table = moment.fork()
            table.send(HOST, c.Pause())
            assert table.advance(100 * TURN_SECONDS) == []
            table.send(HOST, c.Resume())
            assert table.due == (moment.due and moment.due + table.now - moment.now)
            table.send(HOST, c.Abandon())
            assert replay(GAMES, None, table.entries) == table.table
            assert {table.view(viewer).status for viewer in viewers(table)} == {"abandoned"}
