"""The events are the whole truth: they give the table again, and a record that verifies."""

from collections import defaultdict

from msgspec import json

from domain.games import GAMES
from domain.kernel.dice import SECRET_PREFIX, face
from domain.kernel.game import AnyGame
from domain.table.replay import event_decoder, replay
from domain.table.snapshot import packed, unpacked
from domain.testing.local_table import LocalTable
from domain.testing.playing import (
    playthrough,
    spread,
    viewers,
)
from domain.testing.records import require_verified


class StorageChecks:
    def test_replaying_the_events_gives_the_same_table(self, moments: list[LocalTable]) -> None:
        table, replayed = None, 0
        for moment in moments:
            table, replayed = replay(GAMES, table, moment.entries[replayed:]), len(moment.entries)
            assert table == moment.table

    def test_the_same_seed_and_moves_give_the_same_game(self, game: AnyGame) -> None:
        again = playthrough.__wrapped__(game, "some")
        assert again[-1].entries == playthrough(game, "some")[-1].entries

    def test_every_event_survives_encoding_and_has_words(
        self, game: AnyGame, moments: list[LocalTable]
    ) -> None:
        for entry in moments[-1].entries:
            assert json.encode(event_decoder(game).decode(entry.data)) == bytes(entry.data)
            assert entry.text.strip()

    def test_the_state_survives_encoding_and_each_view_fits_its_type(
        self, game: AnyGame, moments: list[LocalTable]
    ) -> None:
        for moment in spread(moments, 30):
            assert unpacked(GAMES, packed(moment.table)).state == moment.state
            for viewer in viewers(moment):
                sent = json.encode(moment.view(viewer).state)
                assert json.encode(json.decode(sent, type=game.view_type)) == sent

    def test_every_die_is_in_rolls_exactly_once_and_follows_from_the_seed(
        self, moments: list[LocalTable]
    ) -> None:
        table = moments[-1].table
        keys = table.seeds.keys
        shown: defaultdict[str, list[int]] = defaultdict(list)
        for roll in (roll for entry in moments[-1].entries for roll in entry.rolls):
            key = keys.secret_rolls if roll.counter.startswith(SECRET_PREFIX) else keys.rolls
            for index, die in enumerate(roll.dice, roll.index):
                assert die == face(key, roll.counter, index, roll.sides)
                shown[roll.counter].append(index)
        drawn = {counter: list(range(count)) for counter, count in table.counters.items() if count}
        assert {counter: sorted(indexes) for counter, indexes in shown.items()} == drawn

    def test_a_snapshot_is_the_whole_table(self, moments: list[LocalTable]) -> None:
        for moment in spread(moments, 12):
            assert unpacked(GAMES, packed(moment.table)) == moment.table

    def test_the_record_of_a_played_game_verifies(self, moments: list[LocalTable]) -> None:
        require_verified(moments[-1])
