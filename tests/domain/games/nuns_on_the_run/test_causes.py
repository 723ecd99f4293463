"""Whole games, each checked against its opened logs by a referee who shares only the map's geometry."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from msgspec.structs import replace

from domain.games.nuns_on_the_run.bots.simulation import POLICIES
from domain.kernel.game import Viewer
from domain.table.commands import Resume
from domain.testing.local_table import HOST, LocalTable, plain
from tests.domain.games.nuns_on_the_run.given import LOUD, QUIET, Night, placed

SEEDS = range(18)


@cache
def played(seed):
    """Bots, with some moves left to chance and some to the clock. Also the public state after each."""
    chance, count = Random(seed), 1 + seed % 6
    table = LocalTable.started("nuns-on-the-run", *["novice"] * count, "guard", seed=seed, turn_seconds=60)
    moments = []
    while table.status != "finished":
        if table.status == "paused":
            table.send(HOST, Resume())
        elif chance.random() < 0.03:
            table.expire()
        else:
            seat = chance.choice(table.awaited)
            viewer, policy = Viewer(seat, table.roster.roles[seat]), chance.choice(["bot"] * 4 + ["random"])
            view = table.game.view(table.state, viewer, None)
            table.send(seat, POLICIES[policy](view, viewer, table.table.options, chance))
        moments.append((table.position.n(0), table.game.view(table.state, Viewer(), None)))
    return table, moments


class Referee:
    """Follows the public story, and works out from the logs what it must say and what they must note."""

    def __init__(self, table):
        self.board = table.state.board
        self.stories = {story["seat"]: story for story in plain(table.view().state.revealed)}
        self.unread = {seat: iter(story["log"]) for seat, story in self.stories.items()}
        self.notes = {seat: [] for seat in self.stories}
        self.line, self.holding, self.veiled_in, self.caught_in = {}, set(), {}, {}
        self.due, self.noises = [], []

    def follow(self, event):
        kind, data = event["type"].removeprefix("notr."), event["data"]
        if kind in ("listened", "caught") or (kind == "seen" and data["guards"]):
            assert self.due, f"Nothing in the logs causes {event['text']}"
            wanted = self.due.pop(0)
            assert {name: data.get(name) for name in wanted} == wanted
        elif hasattr(self, kind):
            assert self.due == []
            getattr(self, kind)(data)

    def sees(self, guard, space):
        percent = self.numbers["sight_percent"]
        if guard["ran"]:
            percent = percent * self.numbers["run_sight_percent"] // 100
        return space in self.board.sight(guard["space"], percent)

    def stop(self, seat):
        return [self.line[seat]["start"], *self.line[seat]["path"]][-1]

    def exposed(self, seat, space):
        hidden = self.veiled_in.get(seat) == self.turn or space == self.stories[seat]["cell"]
        return not hidden and seat not in self.caught_in

    def note(self, seat, kind, space, guard=None, **more):
        by = {"guard": guard, "guard_space": self.guards[guard]["space"]} if guard else {}
        self.notes[seat][-1].append({"kind": kind, "space": space, **by, **more})

    def next_line(self, seat):
        self.line[seat] = next(self.unread[seat])
        self.notes[seat].append([])
        return self.line[seat]

    def began(self, data):
        self.numbers = data["numbers"]
        self.guards = {name: {"space": data["guard_start"], "ran": False} for name in ("abbess", "prioress")}
        self.alerts = {name: set() for name in self.guards}

    def phase_began(self, data):
        self.turn = data["turn"]

    def paced(self, data):
        seat = data["seat"]
        line = self.next_line(seat)
        if data["timed_out"]:
            self.note(seat, "out_of_time", line["start"])
        if line.get("blessing", {}).get("kind") == "veil":
            self.veiled_in[seat] = self.turn
        if "item" in line.get("took", ()):
            self.holding.add(seat)
        if "noise" in line:
            carry = self.numbers["run_carry"] * (line["pace"] == "run")
            self.noises.append((self.turn, seat, line["noise"], carry))
        for space in line["path"]:
            names = [name for name, guard in self.guards.items() if self.sees(guard, space)]
            if names and self.exposed(seat, space):
                watchers = [{"guard": name, "space": self.guards[name]["space"]} for name in names]
                self.due.append({"type": "notr.seen", "seat": seat, "space": space, "watchers": watchers})
                for name in names:
                    self.note(seat, "seen", space, name)
                    self.alerts[name].add(("seen", seat, space))

    def returned(self, data):
        seat = data["seat"]
        space, caught_in = self.stop(seat), self.caught_in.pop(seat)
        watched = any(self.sees(guard, space) for guard in self.guards.values())
        watched = watched and space != self.stories[seat]["cell"]
        assert data["cause"] == ("third_turn" if watched else "out_of_sight")
        assert not watched or self.turn == caught_in + 3
        self.next_line(seat)
        self.note(seat, "marched_to_bed" if watched else "sent_to_bed", space)

    def guard_moved(self, data):
        name = data["guard"]
        assert self.alerts[name] or not data["chasing"]
        self.guards[name] = data | {"space": [self.guards[name]["space"], *data["path"]][-1]}
        self.alerts[name] = set()

    def listen(self, name, die):
        guard, numbers = self.guards[name], self.numbers
        reach = die // (numbers["run_hearing_divisor"] if guard["ran"] else 1)
        far, heard = self.board.distances(guard["space"]), []
        for turn, seat, space, carry in dict.fromkeys(self.noises):
            if turn == self.turn and far[space] <= reach + carry:
                heard.append({"seat": seat, "space": space, "steps": far[space], "carry": carry})
                self.note(seat, "heard", space, name, steps=far[space])
                self.alerts[name].add(("heard", seat, space))
        spaces = sorted({noise["space"] for noise in heard})
        self.due.append({"guard": name, "space": guard["space"], "noises": heard, "heard": spaces})

    def catch(self):
        for seat in self.stories:
            space = self.stop(seat)
            for name, guard in self.guards.items():
                met = space in guard["path"]
                if self.exposed(seat, space) and (met or self.sees(guard, space)):
                    self.caught_in[seat] = self.turn
                    self.due.append(
                        {"seat": seat, "space": space, "guard": name, "guard_space": guard["space"]}
                        | {"cause": "walked_into" if met else "in_sight"}
                    )
                    self.note(seat, "walked_into" if met else "caught_in_sight", space, name)
                    if seat in self.holding:
                        self.holding.remove(seat)
                        self.note(seat, "lost_wish", space)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_catch_sighting_and_alert_has_a_stated_cause_that_agrees_with_the_opened_logs(seed):
    table, moments = played(seed)
    referee, views = Referee(table), dict(moments)
    for event in plain(table.feed()):
        if event["type"] == "notr.listened":
            referee.listen(event["data"]["guard"], event["rolls"][0]["dice"][0])
        referee.follow(event)
        if event["type"] == "notr.listened" and event["data"]["guard"] == "prioress":
            referee.catch()
        for guard in views[event["n"]].guards if event["n"] in views else ():
            assert {(a.cause, a.seat, a.space) for a in guard.alerted_by} == referee.alerts[guard.guard]
            assert set(guard.alerts) == {alert.space for alert in guard.alerted_by}
    assert referee.due == []
    for seat, story in referee.stories.items():
        assert [line.get("notes", []) for line in story["log"]] == referee.notes[seat]


def test_those_games_hold_every_kind_of_cause():
    logs = [story.log for seed in SEEDS for story in played(seed)[0].state.revealed]
    kinds = Counter(note.kind for log in logs for line in log for note in line.notes)
    assert len(kinds) == 8, kinds


@pytest.mark.parametrize("seed", SEEDS)
def test_nobody_is_caught_on_a_space_that_she_was_not_warned_of(seed):
    table, moments = played(seed)
    warnings = {view.turn: view for _, view in moments if view.phase == "novices"}
    turn = glimpsed = None
    for event in plain(table.feed()):
        data = event["data"]
        if event["type"] == "notr.phase_began" and data["phase"] == "novices":
            turn, glimpsed = data["turn"], False
        elif event["type"] == "notr.seen" and data["guards"]:
            glimpsed = True
        elif event["type"] == "notr.caught":
            warned = warnings[turn]
            assert data["space"] in warned.threatened + (warned.threatened_if_alerted if glimpsed else ())


def test_the_warning_covers_her_patrol_and_then_all_that_an_alert_would_open():
    state = Night().given_abbess(15, card=3).view().state
    near = [
        [space for space in spaces if space % 20 in range(11, 17)]
        for spaces in (state.threatened, state.threatened_if_alerted)
    ]
    assert near == [[12, 13, 14, 15, 16], [11, 34, 35, 36]]
    assert Night().view().state.threatened == ()


def test_the_warning_allows_for_cards_that_come_back_if_the_other_guard_moves_first():
    night = Night().given_abbess(16).given(used_cards=(1, 2, 3))
    assert 12 not in night.view().state.threatened
    night.given(guards=(night.abbess, replace(night.abbess, guard="prioress")))
    assert 12 in night.view().state.threatened
    night.given_novice(1, 12).all_stand().guard("prioress", 17, card=4)
    assert placed(night.guard("abbess", 15, 14, card=3)) == [("caught", 12)]


def caught_with(**secrets):
    night = Night(2, turn_seconds=60).given_abbess(17).given_novice(1, 13, has_key=True, **secrets)
    night.move(2)
    night.move(1, 14, dice=[LOUD])
    night.abbess_goes(16, listen=2)
    return night


def test_her_news_runs_from_the_last_move_that_she_chose_to_her_next():
    night = caught_with(has_item=True)
    night.move(2)
    night.advance(60)
    night.abbess_goes(17)
    night.all_stand().abbess_goes(18)
    assert [(news.turn, news.text) for news in night.me().news] == [
        (2, "Your die showed 6, so you made a noise on 14 (Hall)."),
        (2, "The Abbess, on 16, heard your noise on 14, 2 steps away."),
        (2, "The Abbess stopped on 16, saw you on 14 (Hall) and caught you."),
        (2, "You lost your wish and must fetch it again. You keep the key."),
        (3, "You ran out of time, and stood still on 14 (Hall)."),
        (4, "No guard could see you on 14 (Hall), so you were sent to bed. That was your move."),
    ]
    night.move(2)
    night.move(1, 11, dice=[QUIET])
    assert night.me().news == ()


def test_a_table_of_version_1_still_tells_her_of_a_catch_and_of_bed():
    night = Night(2, rules_version=1, options={"numbers": {}}).given_abbess(17).given_novice(1, 14)
    night.all_stand().abbess_goes(16)
    assert [news.kind for news in night.me().news] == ["caught"]
    night.all_stand().abbess_goes(17)
    assert [news.kind for news in night.me().news] == ["sent_to_bed"]


def test_only_she_learns_that_she_lost_her_wish():
    with_wish, without = caught_with(has_item=True), caught_with()
    for who in (2, 3, None):
        assert plain([with_wish.feed(who), with_wish.view(who)]) == plain(
            [without.feed(who), without.view(who)]
        )
    assert "notr.wish_lost" in [event.type for event in with_wish.feed(1)]


def test_a_heard_echo_is_told_like_any_noise():
    nights = Night(blessing="veil").given_abbess(20), Night(blessing="echo").given_abbess(20)
    nights[0].given_novice(1, 11).move(1, 12, 13, 14, dice=[LOUD])
    nights[1].given_novice(1, 11).move(1, 12, 13, 12, blessing={"kind": "echo", "space": 14})
    rolled, echoed = (night.abbess_goes(19, listen=6) for night in nights)
    assert rolled == echoed
    assert [news.kind for news in nights[1].me().news] == ["noise", "heard"]


@pytest.mark.parametrize(("version", "words"), [(1, "no novice has her wish"), (2, "brought her wish home")])
def test_dawn_does_not_deny_a_wish_that_she_holds_but_version_1_keeps_its_words(version, words):
    night = Night(rules_version=version, options={"numbers": {}}).given(turn=15)
    night.given_novice(1, 31, has_key=True, has_item=True).all_stand().abbess_goes(20)
    assert words in night.view().outcome.text
    assert words in next(e.text for e in night.feed() if e.type == "notr.guards_won")
