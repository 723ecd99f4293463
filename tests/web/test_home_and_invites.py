import pytest
from playwright.sync_api import expect

from tests.support.client import Client, seated_table

pytestmark = pytest.mark.long


def test_a_newcomer_sees_every_play_button_and_goes_on_with_enter(server, visit):
    visitor = visit()
    page = visitor.page
    page.set_viewport_size({"width": 1280, "height": 800})
    starts = page.locator(".starts > *").all()
    assert starts
    for start in starts:
        expect(start).to_be_in_viewport(ratio=1)
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Your name").press("Enter")
    visitor.sees("Good evening, Ada")
    expect(starts[0]).to_be_focused()


def test_a_waiting_table_is_not_pushed_off_the_home_page_by_ended_ones(server, visit):
    ada = Client.register(server.url)
    waiting = ada.create(name=f"Waiting for {ada.id}", visibility="public")
    for _ in range(25):
        ada.send(ada.create(visibility="public"), "table.abandon")
    for player, heading in ((ada, "My tables"), (None, "Open tables")):
        section = visit(player=player).page.locator("section", has_text=heading)
        expect(section).to_contain_text(waiting["name"])


@pytest.mark.parametrize(
    "address",
    [
        {"public_url": None, "network_url": "http://192.168.1.20:8000"},
        {"public_url": "https://club.example/games", "network_url": "http://192.168.1.20:8000"},
    ],
    ids=["network", "public"],
)
def test_an_invite_is_built_on_an_address_that_friends_reach(server, visit, address):
    table, (ada,) = seated_table(server.url, ["nun"], start=False)
    place = f"#/table/{table['id']}"
    visitor = visit(place, player=ada)
    page, requested = visitor.page, []
    visitor.sees("Only this machine can open it")
    page.route("**/v1/address", lambda route: route.fulfill(json=address))
    page.reload()
    link = f"{address['public_url'] or address['network_url']}/{place}?invite={table['invite']}"
    expect(page.get_by_label("Invite link")).to_have_value(link)

    page.on("request", lambda request: requested.append(request.url))
    with page.expect_response("**/v1/qr-codes") as drawn:
        page.get_by_text("Show a QR code").click()
    assert drawn.value.request.post_data_json == {"text": link}
    expect(page.get_by_role("img", name="QR code")).to_have_js_property("complete", True)
    assert page.get_by_role("img", name="QR code").evaluate("picture => picture.naturalWidth") > 0
    assert not [url for url in requested if table["invite"] in url]
    visitor.check("invite-qr")
