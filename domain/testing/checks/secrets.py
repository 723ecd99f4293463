"""Nobody learns what the rules do not tell her."""

import warnings
from itertools import pairwise

import pytest

from domain.kernel.audience import PUBLIC
from domain.kernel.game import AnyGame
from domain.kernel.messages import type_of
from domain.testing.hidden_dice import vary_hidden_dice
from domain.testing.local_table import LocalTable, plain
from domain.testing.playing import SIZES, playthrough, viewers
from domain.testing.twins import WANTED_MOMENTS, play_twins
from domain.testing.variation import Variation, own_variations


class SecretChecks:
    # The twin test fails unless it compared at least this many moments at which a secret differed.
    fewest_moments = 1

    def test_a_view_changes_only_when_its_cursor_does(self, moments: list[LocalTable]) -> None:
        for before, after in pairwise(moments):
            if any(entry.audience == PUBLIC for entry in after.entries[len(before.entries) :]):
                continue
            for viewer in viewers(after):
                if before.position.n(viewer or 0) == after.position.n(viewer or 0):
                    assert plain(before.view(viewer)) == plain(after.view(viewer))

    def test_every_feed_counts_from_one_without_gaps(self, moments: list[LocalTable]) -> None:
        table = moments[-1]
        for viewer in viewers(table):
            assert [event.n for event in table.feed(viewer)] == list(range(1, table.view(viewer).cursor + 1))

    def test_a_view_shows_no_hidden_die_or_card(self, moments: list[LocalTable]) -> None:
        vary_hidden_dice(moments[0], moments[-1])

    def test_a_game_with_secrets_says_how_to_vary_them(self, game: AnyGame) -> None:
        entries = (entry for size in SIZES for entry in playthrough(game, size)[-1].entries)
        hidden = {entry.type for entry in entries if entry.audience != PUBLIC}
        secret = sorted(hidden.intersection(map(type_of, game.events)))
        if secret and not own_variations(game):
            pytest.fail(f"{', '.join(secret)}: not public, so the package needs VARIATIONS in variations.py.")

    def test_twins_look_the_same_to_everyone_else(self, game: AnyGame, variation: Variation) -> None:
        differed = play_twins(game, variation)
        found = f"The variation {variation.name} made the twins differ at {differed} moments before a reveal."
        if differed < self.fewest_moments:
            pytest.fail(f"{found} It must change a secret.")
        if differed < WANTED_MOMENTS:
            warnings.warn(f"{found} That is thin evidence.", stacklevel=1)
