"""Names and text that cannot be seen, names that look the same, and changing one's own."""

import pytest

from tests.support.campaigns import Member
from tests.support.client import Client, at_once, ok, play_out, problem, seated_table

INVISIBLE = "\u200b"
SKILLS = {"force": 2, "covert": 2, "interfacing": 0, "surveillance": 0, "negotiation": 0}


def refused(response, code, field):
    problem(response, 409, code)
    assert response.json()["field"] == field
    return response.json()["message"]


def try_to_sit(player, table, role="nun", **seat):
    return player.post(f"/v1/tables/{table['id']}/seats", {"role": role, "invite": table["invite"], **seat})


@pytest.mark.parametrize(("name", "code"), [(INVISIBLE, "blank-text"), ("\u202eëoZ", "hidden-characters")])
def test_a_name_that_cannot_be_read_is_refused(server, name, code):
    ada = Member.found(server.url)
    joining = {"invite": ok(ada.get(ada.path))["invite"], "name": name}
    refused(Client(server.url).post("/v1/players", {"name": name}), code, "name")
    refused(ada.post("/v1/me/name", {"name": name}), code, "name")
    refused(ada.post("/v1/tables", {"game": "cain", "name": name}), code, "name")
    refused(try_to_sit(ada, ada.create(), name=name), code, "name")
    refused(ada.post("/v1/campaigns", {"name": name}), code, "name")
    refused(ada.post("/v1/campaigns", {"name": "Lent", "member_name": name}), code, "member_name")
    refused(Client.register(server.url).post(f"{ada.path}/members", joining), code, "name")
    for verb in ("rename", "set_my_name", "add_character"):
        refused(ada.post(f"{ada.path}/commands", {"type": f"campaign.{verb}", "name": name}), code, "name")


def test_a_twin_cannot_sit_beside_her(server):
    zoe, twin = Client.register(server.url), Client.register(server.url)
    table = zoe.create()
    zoe.sit(table, name="Zoë")
    for name in ("Zoë", f"Zo{INVISIBLE}ë", "Z\u043eë"):
        assert "Zoë" in refused(try_to_sit(twin, table, name=name), "name-taken", "name")
    # A bot would be given this name next, and would be her twin.
    assert "gives out" in refused(try_to_sit(twin, table, name="Sister  Agnes"), "name-taken", "name")
    assert twin.sit(table, name="Sister Agnes")["you"]


def test_a_twin_cannot_come_first_to_a_rematch_and_keep_her_out(server):
    zoe, twin = Client.register(server.url), Client.register(server.url)
    table = zoe.create()
    zoe.sit(table, name="Zoë")
    zoe.send(table, "table.start")
    play_out(table, [zoe])
    again = ok(zoe.post(f"/v1/tables/{table['id']}/rematch", {}))
    refused(try_to_sit(twin, again, name=f"Zo{INVISIBLE}ë"), "name-taken", "name")
    assert zoe.sit(again)["seats"][0]["name"] == "Zoë"


def test_of_twins_who_come_at_once_through_two_processes_one_sits(two_apis):
    urls = [api.url for api in two_apis.apis]
    players = [Client.register(urls[number % 2]) for number in range(6)]
    table = players[0].create()
    names = {player: f"Zo{INVISIBLE * number}ë" for number, player in enumerate(players)}
    replies = at_once(lambda player: try_to_sit(player, table, name=names[player]), players)
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 5


def test_a_twin_cannot_join_a_campaign_or_rename_herself_in_it(server):
    owner = Member.found(server.url)
    owner.do("set_my_name", name="Zoë")
    bea = owner.invite("Bea")
    joining = {"invite": ok(owner.get(owner.path))["invite"], "name": f"Zo{INVISIBLE}ë"}
    refused(Client.register(server.url).post(f"{owner.path}/members", joining), "name-taken", "name")
    renaming = {"type": "campaign.set_my_name", "name": "Z\u043eë"}
    refused(bea.post(f"{bea.path}/commands", renaming), "name-taken", "name")
    ok(owner.post(f"{owner.path}/commands", renaming))


@pytest.mark.parametrize("blank", ["  ", f"\n{INVISIBLE}"], ids=ascii)
def test_blank_text_is_refused_and_changes_nothing(server, blank):
    table, (ada, _) = seated_table(server.url)
    memory = {"kind": "object", "text": blank}
    refused(ada.attempt(table, "table.say", text=blank), "blank-text", "text")
    refused(ada.attempt(table, "rnr.confess", text=blank), "blank-text", "text")
    refused(ada.attempt(table, "rnr.roll", attempt="Run", memory=memory), "blank-text", "memory.text")
    assert ada.view(table) == table

    owner = Member.found(server.url)
    hunt = owner.create("cain")
    sheet = {"skills": SKILLS, "powers": ["Flight", blank]}
    refused(try_to_sit(owner, hunt, "executioner", sheet=sheet), "blank-text", "sheet.powers.1")
    owner.sit(hunt, "executioner", entropy=blank)
    advance = {"kind": "power", "text": blank}
    refused(owner.attempt(hunt, "cain.advance", advance=advance), "blank-text", "advance.text")
    buying = {"type": "campaign.buy_advance", "character": owner.add_character("Vesna"), **advance}
    for command in (buying, {"type": "campaign.say", "text": blank}):
        refused(owner.post(f"{owner.path}/commands", command), "blank-text", "text")


def test_a_new_account_name_shows_at_once_and_leaves_the_story_alone(server):
    ada = Member.found(server.url)
    table = ada.create()
    ada.sit(table, name="Sister Ada")
    paths = (f"/v1/tables/{table['id']}", ada.path)
    before, events = [ada.get(path).headers["etag"] for path in paths], ada.events(table)
    assert ok(ada.post("/v1/me/name", {"name": "Adelaide"}))["name"] == "Adelaide"
    view, campaign = (
        ok(ada.get(path, {"If-None-Match": tag})) for path, tag in zip(paths, before, strict=True)
    )
    assert (view["seats"][0]["name"], view["seats"][0]["player"]["name"]) == ("Sister Ada", "Adelaide")
    assert campaign["members"][0]["player"]["name"] == ok(ada.get("/v1/me"))["name"] == "Adelaide"
    assert ada.events(table) == events
    minted = Client(server.url, ok(ada.post("/v1/tokens", {}))["token"])
    problem(minted.post("/v1/me/name", {"name": "Mallory"}), 403, "narrow-token")
