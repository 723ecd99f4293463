"""A campaign that plays with the community's words."""

from tests.api.test_cain_club import exit_code
from tests.support.campaigns import EXECUTION, Member
from tests.support.client import ok, problem
from tests.support.words import left_over, prose


def test_a_campaigns_hunts_follow_its_words_and_their_records_verify(server, tmp_path):
    owner = Member.found(server.url)
    ada = owner.invite("Ada")
    earlier, nuns = owner.lay("cain"), owner.lay()
    problem(ada.try_to("set_words", words="community"), 403)
    problem(owner.try_to("set_words", words="latin"), 409, "no-such-words")
    owner.do("set_words", words="community")
    tables = [earlier, owner.lay("cain"), owner.lay("cain", words="default"), nuns, owner.lay()]
    assert [owner.view(table)["words"] for table in tables] == ["community"] * 2 + ["default"] * 3

    character = ada.add_character("The Executioner")
    owner.do("correct_character", character=character, strain=4, xp=4, reason="Miscounted")
    shown = prose(ada.look()["actions"]) + prose(owner.look()["actions"])
    assert "The Executioner: spend 4 XP on a new blasphemy" in shown
    for table in tables[:2]:
        owner.seat(table, "admin")
        ada.seat(table, "executioner", character=character)
        owner.send(table, "table.start")
        owner.send(table, "cain.spotlight", seats=[2])
        assert not ada.send(table, "table.say", text="Ready.")["view"]["state"]["spotlight"]
        for command in EXECUTION:
            owner.send(table, command)
        path = f"/v1/tables/{table['id']}"
        transcript = ada.get(f"{path}/transcript").text
        assert "The sin is executed" in transcript and "The Executioner is paid" in transcript
        shown += [transcript, ada.view(table)["outcome"]["text"]]
        shown += [event["text"] for event in ok(ada.get(f"{path}/replay/events"))["events"]]
        closed = exit_code(ada, table, tmp_path)
        owner.send(table, "table.open_secrets")
        assert (closed, exit_code(ada, table, tmp_path)) == (3, 0)

    story = [event["text"] for event in ada.feed()]
    assert any(line.startswith("The Executioner is back") and "2 sin." in line for line in story)
    assert left_over(*(text.replace("The Executioner", "") for text in shown + story)) == set()
