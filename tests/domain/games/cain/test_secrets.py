import pytest

from domain.games import GAMES
from domain.kernel.audience import PUBLIC
from domain.kernel.refusal import Refused
from domain.table import commands as c
from domain.table.replay import replay
from domain.testing.local_table import HOST, plain, types
from domain.testing.playing import playthrough
from tests.domain.games.cain.given import ADMIN, Hunt, given


def fought(cat):
    hunt = given(scene="execution", palace=True, options={"auto_judge": True})
    hunt.rule("prepare", cat=cat)
    hunt.rule("reveal", secret="answer-1")
    hunt.rule("slash", tag="execution", count=6)
    hunt.declare(tag="execution", power="burst")
    hunt.do(2, "roll", [4, 1, 3])
    hunt.do(2, "counter", [3], trauma=1)
    hunt.declare(3, tag="execution", power="burst")
    return hunt


def test_no_proposal_odds_or_slash_gives_away_a_hidden_cat():
    weak, strong = fought(0), fought(7)
    assert weak.all_that_reaches(3) == strong.all_that_reaches(3)
    assert [a.command.difficulty for a in strong.actions(ADMIN, "cain.judge")] == ["normal", "impossible"]


def test_the_admin_alone_learns_that_the_tag_is_full_and_tells_the_table():
    hunt = fought(0)
    assert (hunt.seen(ADMIN).secrets.execution_slashes, hunt.seen(ADMIN).secrets.execution_full) == (7, False)
    hunt.rule("slash", tag="execution")
    assert hunt.seen(2).anomaly.presence == "confronted"
    assert types(hunt.send(ADMIN, hunt.actions(ADMIN)[0].command)) == ["cain.anomaly_defeated"]


def test_a_hidden_tag_is_refused_like_one_that_does_not_exist_and_shifts_no_id_or_die():
    with_secrets, without = given(), given()
    with_secrets.rule("set_tag", name="Fuse", length=3, hidden=True, every_seconds=1)
    with_secrets.rule("fate", secret=True)
    details = []
    for hunt in (with_secrets, without):
        hunt.advance(2)
        hunt.rule("set_tag", name="Door", length=3)
        hunt.rule("fate")
        with pytest.raises(Refused) as refusal:
            hunt.declare(tag="hidden-1")
        details.append((refusal.value.code, refusal.value.detail))
    assert details[0] == details[1]
    assert with_secrets.all_that_reaches(2) == without.all_that_reaches(2)


def test_a_revealed_tag_keeps_its_slashes_and_its_next_tick():
    hunt = given()
    hunt.rule("set_tag", name="Fuse", length=3, hidden=True, every_seconds=10)
    hunt.advance(14)
    (before,) = hunt.seen(ADMIN).tags
    hunt.rule("reveal", secret=before.id)
    (after,) = hunt.seen().tags
    assert (after.id, after.slashes, after.next_tick) == ("tag-1", 1, before.next_tick)


def test_a_secret_revealed_to_one_reaches_nobody_else():
    hunt = given()
    hunt.rule("prepare", cat=4, palace="A drowned chapel")
    before = hunt.all_that_reaches(3)
    hunt.rule("reveal", secret="palace", to=[2])
    hunt.rule("reveal", secret="cat", to=[2])
    seen = hunt.seen(2)
    assert (seen.my_findings[0].text, seen.anomaly.execution.length) == ("A drowned chapel", 12)
    assert hunt.all_that_reaches(3) == before


def test_secrets_pass_with_the_admins_seat_and_stay_closed_until_she_opens_them():
    hunt = given()
    hunt.rule("note", text="MARKER")
    hunt.send(ADMIN, c.PassSeat("heir"))
    hunt.send("heir", c.TakeSeat(ADMIN))
    hunt.send(HOST, c.Abandon())
    assert "MARKER" in str(hunt.seen("heir"))
    assert not any("MARKER" in str(hunt.all_that_reaches(who)) for who in ("p1", 2, None))
    hunt.send("heir", c.OpenSecrets())
    assert "MARKER" in str(hunt.seen(None))


def test_an_admin_who_leaves_the_lobby_takes_her_secrets_with_her():
    hunt = Hunt("cain", "admin")
    hunt.rule("prepare", palace="MARKER")
    hunt.send(ADMIN, c.Leave())
    hunt.sit("admin", "next")
    assert "MARKER" not in str(hunt.all_that_reaches("next"))


def test_old_notes_leave_the_state_but_not_the_feed():
    hunt = given()
    for number in range(50):
        hunt.rule("note", text=f"Note {number}")
    assert len(hunt.state.secrets.items) == 12
    assert sum(event.type == "cain.noted" for event in hunt.feed(ADMIN)) == 50


@pytest.mark.parametrize("size", ["fewest", "some", "most"])
def test_the_public_events_alone_give_the_spectators_view(size):
    for moment in playthrough(GAMES["cain"], size)[::25]:
        public = moment.fork()
        public.table = replay(GAMES, None, [entry for entry in moment.entries if entry.audience == PUBLIC])
        assert plain(public.view().state) == plain(moment.view().state)
