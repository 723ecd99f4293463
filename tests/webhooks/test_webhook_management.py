import pytest

from infra.outgoing.sender import Answer
from infra.postgres.webhooks import Subscription
from services.deliveries import subscriptions
from services.deliveries.attempts import outcome
from services.deliveries.messages import Message, Request, judge
from tests.support.client import Client, ok, problem, seated_table
from tests.support.receiver import ALLOW_LOOPBACK, Receiver

HOUR = 3600 * 1000


def test_a_webhook_is_its_owners_alone_and_never_shows_its_url_or_secret_again(hooked, receive):
    table, (ada, bea) = seated_table(hooked.url)
    receiver = receive()
    hooks = [receiver.subscribe(ada, table, url=f"{receiver.url}/hush", label=name) for name in "AB"]
    first = ok(ada.get("/v1/webhooks", table=table["id"], limit=1))
    listed = first["items"] + ok(ada.get("/v1/webhooks", cursor=first["next"]))["items"]
    assert listed == [hook | {"secret": None} for hook in reversed(hooks)] and "hush" not in str(hooks)
    path = f"/v1/webhooks/{hooks[0]['id']}"
    assert ok(bea.get("/v1/webhooks"))["items"] == []
    for response in (
        bea.get(path),
        bea.get(f"{path}/deliveries"),
        bea.post(f"{path}/secret", {}),
        bea.request("DELETE", path),
    ):
        problem(response, 404, "no-such-webhook")
    assert ada.request("DELETE", path).status_code == 204
    problem(ada.get(path), 404)


def test_nobody_subscribes_to_more_than_she_may_see(hooked, receive):
    private, _ = seated_table(hooked.url)
    public, (ada, _) = seated_table(hooked.url, visibility="public")
    stranger, receiver = Client.register(hooked.url), receive()

    def ask(player, table, **options):
        return player.post(f"/v1/tables/{table['id']}/webhooks", {"url": receiver.url, **options})

    problem(ask(stranger, private), 404, "no-such-table")
    problem(ask(stranger, public, audience="seat"), 409, "not-seated")
    problem(ask(ada, public, audience="seat", format="discord"), 409, "shared-channel")
    problem(ask(ada, public, turn_notices=True), 409, "wrong-format")
    assert ok(ask(stranger, public))["feed"] == ok(ask(ada, public, format="discord"))["feed"] == "spectator"


def test_limits_hold_per_player_and_a_finished_webhook_makes_room(deploy):
    server = deploy(workers=0, env=ALLOW_LOOPBACK | {"VESPERS_RATE_LIMIT": "on"})
    table, (ada, bea) = seated_table(server.url)
    with Receiver() as receiver:
        path, body = f"/v1/tables/{table['id']}/webhooks", {"url": receiver.url}
        problem(ada.post(path, {"url": "http://127.0.0.2/"}), 409, "address-not-allowed")
        problem(ada.post(path, {"url": "https://discord.com/api/webhooks/1/a"}), 409, "wrong-format")
        for _ in range(subscriptions.MOST_PER_PLAYER_AND_STREAM):
            ok(ada.post(path, body))
        problem(ada.post(path, body), 429, "webhook-limit")
        ok(bea.post(path, body))
        server.sql(
            f"""INSERT INTO webhooks
            SELECT (jsonb_populate_record(w, jsonb_build_object('id', 'whk_' || n))).*
            FROM webhooks w, generate_series(2, {subscriptions.MOST_PER_PLAYER}) n
            WHERE player = '{bea.id}'"""
        )
        other = f"/v1/tables/{bea.create()['id']}/webhooks"
        problem(bea.post(other, body), 429, "webhook-limit")
        ada.send(table, "table.abandon")
        server.sql("UPDATE webhooks SET cursor = head")
        ok(bea.post(other, body))


def test_waits_grow_to_an_hour_and_after_three_days_the_webhook_is_disabled():
    hook = Subscription(
        stream="t", id="w", player="p", feed=0, format="standard", url="", created_at=0, head=1
    )
    parcel, waits = Message(request=Request("", {}, b""), first_n=1, last_n=1, done_n=1), []
    while not hook.disabled:
        at = hook.not_before
        hook, _ = outcome(hook, parcel, Answer(500), at, at)
        waits.append(hook.not_before - at)
    assert waits[0] <= 1000 < waits[10] < waits[20] and 0.8 * HOUR <= max(waits) <= HOUR
    assert 72 * HOUR <= at <= 73 * HOUR and hook.pending == 1


@pytest.mark.parametrize(
    ("asked", "wait"),
    [
        ("2", 2000),
        ("Thu, 01 Jan 1970 00:01:00 GMT", 60_000),
        ("inf", 24 * HOUR),
        ("nan", 0),
        ("-1", 0),
        ("soon", 0),
    ],
)
def test_retry_after_is_read_in_both_forms_and_bounded(asked, wait):
    assert judge(Answer(429, {"retry-after": asked}), 0).wait_ms == wait
