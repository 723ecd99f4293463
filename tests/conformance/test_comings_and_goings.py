"""Random joins, departures, silences, votes and passes, at every game's table.

The watch below keeps its own account, from who sent what and when. It shares nothing with the table's.
"""

import contextlib
from random import Random

import pytest
from msgspec.structs import replace

from domain.games import GAMES
from domain.kernel.refusal import Refused
from domain.table import commands as c
from domain.table.bots import awaited_bot
from domain.table.replay import replay
from domain.table.rules import TABLE_RULES
from domain.table.snapshot import packed, unpacked
from domain.testing.carrying_on import carry_on
from domain.testing.local_table import LocalTable, types
from domain.testing.playing import seatings
from domain.testing.records import record_checks

PEOPLE = [f"p{number}" for number in range(1, 8)]
STEPS = 120


class WatchedTable(LocalTable):
    """Fails if anyone comes by the feed of a seat against a holder who is acting."""

    def __init__(self, *arguments, **settings):
        self.period = 1000 * (settings["notice_seconds"] or 24 * 3600)
        # By player: when she was told, unless she has sent a command since, and her own offers.
        self.told, self.gave = {}, set()
        # By seat, who has read its feed and has not given it up.
        self.owners = {}
        self.ousted = 0
        super().__init__(*arguments, **settings)

    def _store(self, actor, command, decision):
        events = super()._store(actor, command, decision)
        self.told.pop(actor.player, None)
        for event, kind in zip(events, types(events), strict=True):
            if kind == "table.notice_given":
                assert self.feed(event.player)[-1].n >= self.position.n(event.seat), "She was not told."
                self.told[event.player] = self.now
            elif kind == "table.consented" and self.owners.get(event.seat) == actor.player:
                self.gave.add((actor.player, event.seat, event.to))
        if isinstance(command, c.Leave | c.TakeSeat):
            self.owners = {seat: owner for seat, owner in self.owners.items() if owner != actor.player}
        for player in PEOPLE:
            if seat := self.roster.viewer(player).seat:
                self._reads(player, seat)
        return events

    def _reads(self, player, seat):
        owner = self.owners.get(seat, player)
        if owner != player and (owner, seat, player) not in self.gave:
            assert self.now - self.told.get(owner, self.now) >= self.period, f"{owner} was robbed."
            self.ousted += 1
        self.owners[seat] = player


def fidget(table, chance, silent):
    awake = [person for person in PEOPLE if person not in silent]
    person, luck = chance.choice(awake), chance.random()
    if luck < 0.06:
        silent ^= {chance.choice(PEOPLE[1:])}
    elif luck < 0.2:
        table.advance(table.period / 1000 * chance.choice((0.01, 0.5, 0.99, 1)))
    elif awaited_bot(table.table) and luck < 0.5:
        table.move_bot()
    elif luck < 0.7:
        offers = [a for a in table.view(person).actions if a.type != "table.abandon"]
        kinds = sorted({a.type if a.type.startswith("table.") else "move" for a in offers} - {"table.say"})
        kind = chance.choice(kinds) if kinds else None
        if offers := [a for a in offers if a.type == kind or (kind == "move" and "table." not in a.type)]:
            assert table.send(person, chance.choice(offers).command), "An offered command did nothing."
    else:
        seat = chance.choice(list(table.roster.by_number) or [1])
        role = chance.choice([*(role.id for role in table.game.roles), "spectator"])
        attempt(table, person, chance.choice([c.Sit(role), c.TakeSeat(seat), c.Say("Psst", seat)]))
        if luck > 0.85:  # All who are awake gang up on one seat.
            for plotter in sorted(set(awake) - {table.owners.get(seat)}):
                attempt(table, plotter, c.PassSeat(person, seat))
            attempt(table, person, c.TakeSeat(seat))


def attempt(table, person, command):
    with contextlib.suppress(Refused):
        table.send(person, command)


def evening(game, seed):
    chance, silent = Random(seed), set()
    table = WatchedTable(
        game,
        *seatings(game)[chance.choice(("fewest", "some"))],
        seed=seed,
        host=chance.choice(("p1", "p2", "p7")),
        turn_seconds=chance.choice((None, 60)),
        notice_seconds=chance.choice((None, 60, 600)),
        lobby_seconds=10**9,
    )
    for step in range(STEPS):
        if step == 15 and table.status == "lobby":
            attempt(table, table.roster.host, c.Start())
        if not table.roster.ended:
            fidget(table, chance, silent)
    return table, [person for person in table.roster.players if person not in silent]


@pytest.mark.parametrize(
    "seeds", [range(6), pytest.param(range(6, 60), marks=pytest.mark.long)], ids=["few", "many"]
)
def test_no_seat_passes_against_a_holder_who_acts_and_those_who_stay_can_finish(game, seeds):
    ousted = finished = 0
    for seed in seeds:
        table, stayers = evening(game, seed)
        assert replay(GAMES, None, table.entries) == table.table == unpacked(GAMES, packed(table.table))
        ousted += table.ousted
        if stayers and table.status != "lobby":
            carry_on(table, stayers)
            finished += 1
            assert [check for check in record_checks(table) if check.status == "failed"] == [], seed
    assert ousted and finished >= len(seeds) / 3, "The evenings were too quiet to show anything."


def test_the_watch_catches_the_first_rules(game, monkeypatch):
    monkeypatch.delitem(TABLE_RULES, 2)
    monkeypatch.setitem(TABLE_RULES, 1, replace(TABLE_RULES[1], replaced_by=None))
    table = WatchedTable(game, *seatings(game)["some"], notice_seconds=None)
    for player in list(table.roster.players)[1:]:
        table.send(player, c.PassSeat("p7", 1))
    with pytest.raises(AssertionError, match="p1 was robbed"):
        table.send("p7", c.TakeSeat(1))
