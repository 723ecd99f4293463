"""Each kind of channel against its stand-in, and what a player can do with her channels."""

from base64 import b64encode

import pytest
from msgspec.structs import replace

from infra.outgoing.sender import Answer
from infra.postgres.channels import Channel
from services.notifications.attempts import outcome
from tests.support.client import Client, at_once, ok, problem, seated_table
from tests.support.inboxes import KINDS, Discord, Ntfy, Program, Push, b64, settle
from tests.support.servers import eventually

AWKWARD = "=?utf-8?b?eA==?= @everyone *Crêpe*"


def after_test(player, inbox):
    assert ok(player.post(f"{inbox.route}/test"))["status"] == "active"
    return eventually(lambda: not (channel := ok(player.get(inbox.route)))["testing"] and channel)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_names_the_table_and_links_to_it(hooked, inbox, kind):
    table, (ada, bea) = seated_table(hooked.url, start=False, name=AWKWARD)
    hers = inbox(kind).add(bea, **({"user": "123456789012345678"} if kind is Discord else {}))
    ada.send(table, "table.start")

    notice, link = hers.hears("your turn"), f"{hooked.url}/#/table/{table['id']}"
    if kind is Discord:
        assert notice["allowed_mentions"] == {"parse": [], "users": ["123456789012345678"]}
        assert notice["body"].startswith("<@123456789012345678>") and f"<{link}>" in notice["body"]
        assert "@everyone" not in notice["body"] and r"\*Crêpe\*" in notice["body"]
    else:
        assert (notice["title"], notice["url"]) == (AWKWARD, link)
        assert notice["body"] == "The game has begun. It is your turn."
    if kind is Push:
        assert notice.keys() == {"title", "body", "url", "tag"}
        assert table["id"] not in str(hers.requests[0].headers) and b"turn" not in hers.requests[0].body
    tested = after_test(bea, hers)
    assert tested["last_error"] is None and tested["last_sent_at"]
    assert len(hers.requests) == 2 and "This is a test" in hers.said[1]


def test_many_tables_with_the_longest_names_are_one_message_that_fits_every_kind(hooked, inbox):
    ada = Client.register(hooked.url)
    for _ in range(6):
        table = ada.create(name="🕯" * 60)
        ada.sit(table)
        ada.send(table, "table.start")
    for hers in [inbox(kind).add(ada) for kind in KINDS]:
        hers.hears("And 3 more tables.")
        assert len(hers.requests) == 1
    assert len(hers.notices[0]["tables"]) == 6 and hers.notices[0]["url"] == f"{hooked.url}/#/"


@pytest.mark.parametrize(
    ("kind", "status", "reason"),
    [
        (Push, 410, "subscription has ended"),
        (Ntfy, 403, "login"),
        (Discord, 404, "deleted"),
        (Program, 410, "410"),
    ],
)
def test_a_dead_channel_is_disabled_with_the_reason_and_can_be_resumed(hooked, inbox, kind, status, reason):
    table, (ada, _) = seated_table(hooked.url)
    hers = inbox(kind)
    hers.refusal = status
    hers.add(ada)
    assert reason in eventually(lambda: ok(ada.get(hers.route))["disabled_because"])
    assert hooked.sql(f"SELECT count(*) FROM channel_outboxes WHERE stream = '{table['id']}'") == "0"

    hers.refusal = None
    assert ok(ada.post(f"{hers.route}/resume"))["status"] == "active"
    hers.hears("your turn")
    assert len(hers.requests) == 2


def test_a_refused_notice_waits_as_asked_and_keeps_its_id(hooked, inbox):
    _, (ada, _) = seated_table(hooked.url)
    hers = inbox(Program)
    hers.refusal = (429, {"Retry-After": 1}, b"")
    hers.add(ada)
    eventually(lambda: ok(ada.get(hers.route))["status"] == "failing")
    hers.refusal = None
    hers.hears("your turn")
    first, second = hers.requests[:2]
    assert second.at - first.at >= 1 and first.headers["webhook-id"] == second.headers["webhook-id"]
    eventually(lambda: ok(ada.get(hers.route))["status"] == "active")


def test_what_ntfy_holds_back_is_not_lost(hooked, inbox):
    table, (ada, bea) = seated_table(hooked.url)
    hers = inbox(Ntfy, burst=1, seconds=0.8).add(bea)
    hers.hears("your turn")
    ada.send(table, "table.say", text="Psst", to=2)
    hers.hears("whisper")


def test_a_failed_test_says_why_and_is_not_tried_again(hooked, inbox):
    ada = Client.register(hooked.url)
    channel = after_test(ada, inbox(Ntfy, up=False).add(ada))
    assert (channel["last_error"], channel["status"]) == ("The connection could not be made.", "active")


def test_only_many_failures_over_days_disable_a_channel():
    day = 86_400_000
    channel = Channel(player="", id="", kind="ntfy", url="", site="", after_seconds=0, created_at=0, maker="")
    twice = outcome(outcome(channel, Answer(502), 0), Answer(502), 4 * day)
    assert twice.disabled is None and twice.not_before < 4 * day + 10_000
    assert "3 days" in outcome(replace(twice, failures=50), Answer(502), 4 * day).disabled


def test_bad_channels_are_refused_with_the_cause(hooked, inbox):
    ada, push, ntfy = Client.register(hooked.url), inbox(Push), inbox(Ntfy)
    keys = push.keys
    for body, code in [
        # Only 127.0.0.1 is allowed here.
        ({"kind": "ntfy", "url": f"http://127.0.0.2:{ntfy.port}/topic"}, "address-not-allowed"),
        ({"kind": "ntfy", "url": "my-topic"}, "bad-url"),
        ({"kind": "ntfy", "url": f"http://127.0.0.1:{ntfy.port}/"}, "bad-url"),
        ({"kind": "ntfy", "url": ntfy.url, "keys": keys}, "wrong-kind"),
        ({"kind": "ntfy", "url": ntfy.url, "user": "123456789012345678"}, "wrong-kind"),
        ({"kind": "push", "url": push.url}, "bad-subscription"),
        ({"kind": "push", "url": push.url, "keys": keys | {"auth": "AAAA"}}, "bad-subscription"),
        ({"kind": "push", "url": push.url, "keys": keys | {"p256dh": b64(b"\4" * 65)}}, "bad-subscription"),
    ]:
        response = ada.post("/v1/me/channels", body)
        assert body["url"] not in problem(response, 409, code)
    assert ok(ada.get("/v1/me/channels"))["items"] == []


def test_addresses_and_keys_are_never_shown_again_and_go_with_the_account(hooked, inbox):
    table, (ada, bea) = seated_table(hooked.url)
    inboxes = [inbox(kind).add(ada) for kind in KINDS]
    other = ada.create()
    assert ada.request("PUT", f"/v1/me/muted-tables/{other['id']}").status_code == 204
    settle(hooked, ada)

    listed, exported = ada.get("/v1/me/channels"), ada.get("/v1/me/export")
    assert ok(exported)["channels"] == ok(listed)["items"] and len(ok(listed)["items"]) == 4
    assert [muted["table"] for muted in ok(exported)["muted_tables"]] == [other["id"]]
    secrets = [one.path for one in inboxes] + [*inboxes[0].keys.values(), inboxes[-1].channel["secret"]]
    assert not [secret for secret in secrets if secret in listed.text + exported.text + hooked.logs()]
    problem(bea.get(inboxes[0].route), 404, "no-such-channel")
    narrow = Client(hooked.url, ok(ada.post("/v1/tokens", {"label": "Bot", "table": table["id"]}))["token"])
    problem(narrow.get("/v1/me/channels"), 403)

    assert ada.post("/v1/me/deletion", {}).status_code == 204
    for kept in ("channels", "channel_outboxes", "muted_tables"):
        assert hooked.sql(f"SELECT count(*) FROM {kept} WHERE player = '{ada.id}'") == "0"


def test_adding_a_url_again_repeats_nothing(hooked, inbox):
    _, (ada, _) = seated_table(hooked.url)
    hers = inbox(Push).add(ada)
    hers.hears("your turn")
    settle(hooked, ada)
    first = hers.channel["id"]
    assert hers.add(ada).channel["id"] == first
    settle(hooked, ada)
    assert len(hers.requests) == 1


def test_players_at_one_table_can_change_their_channels_at_the_same_moment(hooked, inbox):
    _, players = seated_table(hooked.url, ["nun"] * 4, start=False)
    for _ in range(3):
        at_once(lambda both: both[1].add(both[0]), [(player, inbox(Ntfy)) for player in players])
    assert [len(ok(player.get("/v1/me/channels"))["items"]) for player in players] == [3] * 4


def test_a_login_in_an_ntfy_url_is_sent_and_never_shown(hooked, inbox):
    ada, hers = Client.register(hooked.url), inbox(Ntfy)
    hers.add(ada, url=hers.url.replace("//", "//ada:sesame@"))
    assert after_test(ada, hers)["origin"] == f"http://127.0.0.1:{hers.port}"
    assert hers.requests[0].headers["authorization"] == f"Basic {b64encode(b'ada:sesame').decode()}"


def test_a_table_costs_nothing_until_someone_at_it_has_a_channel(hooked, inbox):
    table, (ada, _) = seated_table(hooked.url)

    def is_hooked():
        ada.send(table, "table.say", text="Hello")
        return hooked.sql(f"SELECT hooked FROM streams WHERE id = '{table['id']}'") == "t"

    assert not is_hooked()
    hers = inbox(Program).add(ada)
    assert is_hooked()
    assert ada.request("DELETE", hers.route).status_code == 204
    assert not is_hooked()
