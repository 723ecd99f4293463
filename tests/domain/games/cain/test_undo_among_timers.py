"""Random hunts in which timers run, secrets are kept, and the Admin often takes moves back."""

from contextlib import suppress
from random import Random

import pytest

from domain.games import GAMES
from domain.games.cain.variations import Admin
from domain.kernel.refusal import Refused
from domain.table import commands as c
from domain.table.replay import replay
from domain.table.snapshot import packed, unpacked
from domain.testing.local_table import HOST, plain
from domain.testing.playing import random_move
from domain.testing.records import require_verified
from tests.domain.games.cain.given import ADMIN, given


def about_clocks(hunt, chance):
    state = hunt.state
    tag = chance.choice(
        [*(one.id for one in (*state.tags, *state.secrets.tags)), "tension", "pressure", "execution"]
    )
    seconds, count = chance.choice([5, 20, 60]), chance.randint(1, 3)
    return chance.choice(
        [
            {
                "type": "cain.set_tag",
                "name": "Fire",
                "length": 4,
                "every_seconds": seconds,
                "hidden": count > 2,
            },
            {"type": "cain.set_timer", "tag": tag, "every_seconds": seconds},
            {"type": "cain.timer", "tag": tag, "do": chance.choice(["pause", "resume", "stop"])},
            {"type": "cain.slash", "tag": tag, "count": count},
            {"type": "cain.clear_tag", "tag": tag},
            {"type": "cain.correct_clock", "tag": tag, "slashes": count - 1, "reason": "Oops"},
            {"type": "cain.reveal", "secret": chance.choice([tag, "cat", "palace"]), "to": [2] * (count > 2)},
            Admin().secret(hunt, chance) or {"type": "cain.fate"},
        ]
    )


def undo(hunt):
    cursors = {who: hunt.position.n(who) for who in (0, 2, 3)}
    views, version = {who: plain(hunt.view(who)) for who in cursors}, len(hunt.entries)
    [action] = hunt.actions(ADMIN, "table.undo")
    hunt.send(ADMIN, action.command)
    assert hunt.due is None or hunt.due > hunt.now, "Something is overdue."
    if action.command.ask.startswith("undo-secret"):
        assert hunt.position.n(0) == cursors[0], [entry.text for entry in hunt.entries[version:]]
    for who, cursor in cursors.items():
        assert hunt.position.n(who) > cursor or plain(hunt.view(who)) == views[who]


@pytest.mark.parametrize("seed", range(4))
def test_no_undo_leaks_leaves_a_tick_owed_or_spoils_the_record(seed):
    chance, undos = Random(seed), 0
    hunt = given(scene=("investigation", "execution")[seed % 2], turn_seconds=90, seed=seed)
    for _ in range(150):
        luck = chance.random()
        hunt.advance(0)  # As the server does, when several deadlines fall due together.
        if hunt.roster.ended:
            break
        if luck < 0.25 and hunt.actions(ADMIN, "table.undo"):
            undo(hunt)
            undos += 1
        elif luck < 0.6:
            with suppress(Refused):
                hunt.send(ADMIN, about_clocks(hunt, chance))
        elif luck < 0.8:
            hunt.advance(chance.choice([3, 11, 47]))
        else:
            random_move(hunt, chance)
    assert undos or hunt.roster.ended
    assert replay(GAMES, None, hunt.entries) == hunt.table == unpacked(GAMES, packed(hunt.table))
    if not hunt.roster.ended:
        hunt.send(HOST, c.Abandon())
    require_verified(hunt)
