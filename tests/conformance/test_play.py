from collections import defaultdict
from itertools import pairwise

import pytest
from jsonschema_rs import Draft202012Validator
from msgspec import json
from msgspec.structs import replace

from domain.games import GAMES
from domain.kernel.audience import PUBLIC
from domain.kernel.dice import SECRET_PREFIX, face
from domain.table import commands as c
from domain.table.bots import awaited_bot
from domain.table.replay import event_decoder, replay
from tests.conformance.playing import (
    TURN_SECONDS,
    first_move,
    play_out,
    playthrough,
    random_move,
    seatings,
    seats,
    spread,
    viewers,
)
from tests.support.local_table import HOST, LocalTable, command_decoder, plain, refused


def finished(table, move, seed):
    *_, table = play_out(table, move, seed)
    assert set(table.view().outcome.winners) <= set(seats(table))
    assert (table.due, table.awaited) == (None, [])
    assert not any(table.actions(seat) for seat in seats(table))
    return table


@pytest.mark.parametrize("turn_seconds", [None, TURN_SECONDS])
def test_random_play_ends(game, size, turn_seconds):
    for seed in (1, 2):
        table = LocalTable.started(game, *seatings(game)[size], seed=seed, turn_seconds=turn_seconds)
        finished(table, random_move, seed)


def test_always_sending_the_first_action_ends(game, size):
    finished(LocalTable.started(game, *seatings(game)[size]), first_move, 0)


def test_the_bots_moves_are_accepted_and_end_the_game(game, size):
    has_bot = {role.id: role.has_bot for role in game.roles}
    table = LocalTable(game)
    for role in seatings(game)[size]:
        if has_bot[role]:
            table.send(HOST, c.AddBot(role))
        else:
            table.sit(role)
    table.start()

    def move(table, chance):
        if awaited_bot(table.table):
            table.move_bot()
        else:
            first_move(table, chance)

    finished(table, move, 0)


def test_every_offered_command_is_accepted_as_it_stands(game, moments):
    for moment in spread(moments, 20):
        for who in (HOST, *seats(moment)):
            for action in moment.view(who).actions:
                received = command_decoder(game).decode(json.encode(action.command))
                assert plain(received) == plain(action.command)
                assert plain(received)["type"] == action.type
                assert moment.fork().send(who, received), f"“{action.label}” did nothing."


def test_choices_are_titled_schemas_that_the_offered_command_meets(moments):
    for moment in spread(moments, 10):
        for action in (action for seat in seats(moment) for action in plain(moment.view(seat).actions)):
            assert all(schema.get("title") for schema in action["choices"].values()), action
            Draft202012Validator({"properties": action["choices"]}).validate(action["command"])


def test_an_awaited_seat_has_something_to_do(moments):
    for moment in spread(moments, 60):
        assert all(moment.actions(seat) for seat in moment.awaited)


def test_a_stale_ask_is_refused(moments):
    for moment in spread(moments, 10):
        for seat in moment.awaited:
            with refused("stale-ask"):
                moment.fork().send(seat, replace(moment.actions(seat)[0].command, ask="long ago"))


def test_replaying_the_events_gives_the_same_table(moments):
    table, replayed = None, 0
    for moment in moments:
        table, replayed = replay(GAMES, table, moment.entries[replayed:]), len(moment.entries)
        assert table == moment.table


def test_the_same_seed_and_moves_give_the_same_game(game):
    again = playthrough.__wrapped__(game.id, "some")
    assert again[-1].entries == playthrough(game.id, "some")[-1].entries


def test_every_event_survives_encoding_and_has_words(game, moments):
    for entry in moments[-1].entries:
        assert json.encode(event_decoder(game).decode(entry.data)) == bytes(entry.data)
        assert entry.text.strip()


def test_the_state_survives_encoding_and_each_view_fits_its_type(game, moments):
    for moment in spread(moments, 30):
        assert json.decode(json.encode(moment.state), type=game.state_type) == moment.state
        for viewer in viewers(moment):
            sent = json.encode(moment.view(viewer).state)
            assert json.encode(json.decode(sent, type=game.view_type)) == sent


def test_every_die_is_in_rolls_exactly_once_and_follows_from_the_seed(moments):
    table = moments[-1].table
    shown, keys = defaultdict(list), table.seeds.keys
    for roll in (roll for entry in moments[-1].entries for roll in entry.rolls):
        key = keys.secret_rolls if roll.counter.startswith(SECRET_PREFIX) else keys.rolls
        for index, die in enumerate(roll.dice, roll.index):
            assert die == face(key, roll.counter, index, roll.sides)
            shown[roll.counter].append(index)
    drawn = {counter: list(range(count)) for counter, count in table.counters.items() if count}
    assert {counter: sorted(indexes) for counter, indexes in shown.items()} == drawn


def test_a_view_changes_only_when_its_cursor_does(moments):
    for before, after in pairwise(moments):
        if any(entry.audience == PUBLIC for entry in after.entries[len(before.entries) :]):
            continue
        for viewer in viewers(after):
            if before.position.n(viewer or 0) == after.position.n(viewer or 0):
                assert plain(before.view(viewer)) == plain(after.view(viewer))


def test_every_feed_counts_from_one_without_gaps(moments):
    table = moments[-1]
    for viewer in viewers(table):
        assert [event.n for event in table.feed(viewer)] == list(range(1, table.view(viewer).cursor + 1))


def test_the_game_can_be_paused_or_abandoned_at_any_moment(moments):
    for moment in (moment for moment in spread(moments, 10) if moment.status == "playing"):
        table = moment.fork()
        table.send(HOST, c.Pause())
        assert table.advance(100 * TURN_SECONDS) == []
        table.send(HOST, c.Resume())
        assert table.due == (moment.due and moment.due + table.now - moment.now)
        table.send(HOST, c.Abandon())
        assert replay(GAMES, None, table.entries) == table.table
        assert {table.view(viewer).status for viewer in viewers(table)} == {"abandoned"}
