"""A client with no rules fills in `choices`. Whatever it picks is played or refused, and never breaks."""

import random
from itertools import cycle

import pytest

from domain.games import GAMES
from domain.kernel.refusal import Refused
from domain.table.replay import replay
from domain.testing.local_table import HOST, plain
from tests.domain.games.cain.given import given


def filled(schema, chance):
    if "oneOf" in schema:
        return chance.choice(schema["oneOf"])["const"]
    return {
        "boolean": lambda: chance.random() < 0.5,
        "integer": lambda: chance.randint(schema["minimum"], min(schema["maximum"], 7)),
        "string": lambda: chance.choice(["Debt", "Fire"]),
        "array": lambda: [filled(schema["items"], chance) for _ in range(chance.randint(0, 2))],
        "object": lambda: {name: filled(part, chance) for name, part in schema["properties"].items()},
    }[schema["type"]]()


def wander(seed, steps=500):
    """Favours what play is waiting for, so that it gets deep into rolls and conflicts."""
    chance = random.Random(seed)
    hunt = given(3, seed=seed, turn_seconds=60, options={"auto_judge": seed % 2 == 1})
    for _ in range(steps):
        if hunt.status == "paused":
            hunt.send(HOST, {"type": "table.resume"})
        if hunt.status == "finished":
            break
        offers = [(seat, action) for seat in range(1, 5) for action in hunt.actions(seat)]
        for seat, action in chance.sample(offers, min(3, len(offers))):
            assert hunt.fork().send(seat, action.command)
        urgent = [(s, a) for s, a in offers if a.help.due or a.type in ("cain.declare", "cain.counter")]
        seat, action = chance.choice(urgent if urgent and chance.random() < 0.7 else offers)
        picks = {name: filled(s, chance) for name, s in action.choices.items() if chance.random() < 0.3}
        try:
            hunt.send(seat, plain(action.command) | picks)
        except Refused as refusal:
            assert picks, refusal.detail
        hunt.advance(chance.choice([0, 1, 1, 1, 20]))
    return hunt


@pytest.mark.parametrize("seed", range(4))
def test_forms_filled_at_random_never_break_a_hunt(seed):
    hunt = wander(seed)
    assert replay(GAMES, None, hunt.entries) == hunt.table
    for one in hunt.state.executioners:
        assert 0 <= one.stress < one.stress_cap and min(one.bursts, one.kit, one.pathos) >= 0


@pytest.mark.parametrize("executioners", [1, 6])
def test_first_actions_sent_by_each_seat_in_turn_end_the_hunt(executioners):
    hunt = given(executioners, "briefing")
    for seat, _ in zip(cycle(range(1, executioners + 2)), range(9000), strict=False):
        for action in hunt.actions(seat)[:1]:
            hunt.send(seat, action.command)
        if hunt.status == "finished":
            break
    assert hunt.status == "finished"
