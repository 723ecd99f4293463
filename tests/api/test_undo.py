"""Taking a move back, through a server and Postgres."""

from tests.support.client import at_once, ok, problem, seated_table
from tests.support.in_process import within


def hunt(server):
    table, (admin, player) = seated_table(server.url, ["admin", "executioner"], "cain")
    admin.send(table, "cain.set_tag", name="Fire", length=6)
    return table, admin, player


def offered_undo(who, table):
    return next(action["command"] for action in who.view(table)["actions"] if action["type"] == "table.undo")


def test_two_taps_at_once_take_back_one_move_and_a_fresh_process_agrees(server):
    table, admin, player = hunt(server)
    admin.send(table, "cain.slash", tag="tag-1")
    before = player.view(table)["state"]
    admin.send(table, "cain.slash", tag="tag-1", count=3)
    problem(player.attempt(table, "table.undo"), 403, "not-the-keeper")
    undo = offered_undo(admin, table)
    replies = at_once(lambda who: who.attempt(table, undo), [admin, admin])
    assert sorted(reply.status_code for reply in replies) == [200, 409]
    assert player.view(table)["state"] == before

    async def loaded(app):
        return (await app.tables.fresh(table["id"])).state

    fresh = within(server, loaded)
    assert (fresh.state.tag("tag-1").slashes, len(fresh.trail.steps)) == (1, 2)


def test_the_replay_and_each_transcript_strike_what_that_seat_saw(server):
    table, admin, player = hunt(server)
    admin.send(table, "cain.note", text="Keep")
    admin.send(table, "cain.note", text="Drop\n\nthis")
    admin.send(table, "table.say", text="Psst", to=2)
    admin.send(table, "table.undo")
    admin.send(table, "cain.fate", question="Rain?")
    rolled = admin.send(table, "cain.slash", tag="tag-1")["view"]
    admin.send(table, "table.undo")
    admin.send(table, "table.undo")
    path = f"/v1/tables/{table['id']}"
    assert ok(admin.get(f"{path}/replay", n=rolled["cursor"]))["state"] == rolled["state"]
    assert ok(admin.get(f"{path}/replay"))["state"] == admin.view(table)["state"] != rolled["state"]

    def struck(reader):
        text = reader.get(f"{path}/transcript").text
        return [item.split("*(taken back)* ")[1] for item in text.split("\n- ") if "(taken back)" in item]

    note, roll, slash = struck(admin)
    assert note == "~~Note: Drop~~  \n  >   \n  > ~~this~~"
    assert roll.startswith("~~The Admin rolls. “Rain?”") and "Fire" in slash
    assert struck(player) == [roll, slash]
    admin.send(table, "table.abandon")
    admin.send(table, "table.open_secrets")
    assert struck(player) == [note, roll, slash]
