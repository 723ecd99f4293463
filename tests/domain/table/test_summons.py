"""What a player is told and when, with the time in hand."""

import pytest

from domain.table import commands as c
from domain.table.summons import Marks, Review, told
from domain.testing.local_table import HOST, LocalTable

HOUR = 3600


class Away:
    """A player who is told things as a channel would tell them."""

    def __init__(self, table, seat, after_seconds=60):
        self.table, self.seat, self.patience_ms = table, seat, after_seconds * 1000
        self.known, self.seen, self.marks = [], table.position.version, Marks()

    def after(self, seconds):
        self.review()
        self.table.advance(seconds)
        self.review()
        now = self.table.now
        due = [one for one in self.known if (one.due(self.patience_ms, now) or now + 1) <= now]
        self.known = told(self.known, [one.key for one in due], now)
        return [one.reason for one in due]

    def review(self):
        table = self.table
        review = Review(table.table, f"p{self.seat}", self.known, self.marks, self.patience_ms)
        review.read(table.entries[self.seen :])
        self.seen = table.position.version
        self.known = review.result(self.seen, table.now)


def nuns(**settings):
    return LocalTable.started("run-nun-run", "nun", "nun", **settings)


def test_a_decision_is_told_after_its_wait_and_once_more_with_a_quarter_left():
    bea = Away(table := nuns(turn_seconds=4 * HOUR), 2)
    assert bea.after(59) == []
    table.send(1, c.Say("Chat does not start her wait again"))
    assert [bea.after(s) for s in (1, 3 * HOUR - 61, 1, HOUR - 1)] == [["turn"], [], ["deadline"], []]
    assert [bea.after(1), bea.after(60)] == [[], ["turn"]]


def test_a_long_limit_is_recalled_a_day_before():
    bea = Away(nuns(turn_seconds=30 * 24 * HOUR), 2)
    assert [bea.after(29 * 24 * HOUR - 1), bea.after(1)] == [["turn"], ["deadline"]]


def test_a_reminder_that_comes_first_is_the_only_notice():
    bea = Away(nuns(turn_seconds=70), 2)
    assert [bea.after(53), bea.after(16)] == [["deadline"], []]


def test_a_pause_holds_back_the_reminder():
    bea = Away(table := nuns(turn_seconds=4 * HOUR), 2)
    assert bea.after(60) == ["turn"]
    table.send(HOST, c.Pause())
    assert bea.after(9 * HOUR) == []
    table.send(HOST, c.Resume())
    assert [bea.after(60), bea.after(3 * HOUR)] == [["turn"], ["deadline"]]


def test_a_question_that_came_again_unseen_under_its_old_name_is_told_again():
    bea = Away(table := nuns(), 2)
    assert bea.after(60) == ["turn"]
    table.send(1, c.Say("Something moves the stream on"))
    bea.marks = Marks(asked=table.position.version)
    assert [bea.after(60), bea.after(60)] == [["turn"], []]


def test_a_run_of_whispers_is_told_once_in_her_wait_and_not_after_she_has_acted():
    bea = Away(table := nuns(), 2, after_seconds=600)
    bea.after(600)

    def whispered(then):
        table.send(1, c.Say("Psst", to=2))
        return bea.after(then)

    assert [whispered(0), whispered(300), whispered(300), whispered(1)] == [["whisper"], [], ["whisper"], []]
    table.send(2, c.Say("I hear you", to=1))
    bea.marks = Marks(acted=table.position.version)
    assert bea.after(HOUR) == []


def test_each_notice_against_her_seat_is_told_and_recalled():
    table = LocalTable("run-nun-run", "nun", "nun", notice_seconds=4 * HOUR)
    bea = Away(table, 2)
    table.send(1, c.GiveNotice(2))
    assert bea.after(0) == ["absence"]
    table.send(2, c.Stay())
    table.send(1, c.GiveNotice(2))
    assert [bea.after(0), bea.after(3 * HOUR), bea.after(2 * HOUR)] == [["absence"], ["deadline"], []]


def test_a_request_to_undo_is_told_to_those_who_must_agree():
    table = nuns()
    ada, bea = Away(table, 1), Away(table, 2)
    table.send(1, table.actions(1, "rnr.split")[0].command)
    table.send(1, c.Undo())
    assert (bea.after(60), ada.after(0)) == (["turn", "undo"], ["turn"])


@pytest.mark.parametrize("answer", [c.Undo(), c.LetStand()])
def test_she_who_waits_for_an_answer_to_her_undo_is_told_that_it_is_still_her_turn(answer):
    table = LocalTable.started("run-nun-run", "nun", "nun", "nun")
    ada, cy = Away(table, 1), Away(table, 3)
    table.send(1, table.actions(1, "rnr.split")[0].command)
    table.send(1, c.Undo())
    table.send(3, c.Undo())
    assert (ada.after(60), cy.after(0)) == (["turn"], ["turn"])
    table.send(2, answer)
    assert (ada.after(59), ada.after(1), ada.after(HOUR), cy.after(0)) == ([], ["turn"], [], [])


def test_she_is_not_told_again_for_dropping_her_own_request():
    ada = Away(table := nuns(), 1)
    table.send(1, table.actions(1, "rnr.split")[0].command)
    table.send(1, c.Undo())
    assert ada.after(60) == ["turn"]
    table.send(1, c.LetStand())
    ada.marks = Marks(acted=table.position.version)
    assert ada.after(HOUR) == []
