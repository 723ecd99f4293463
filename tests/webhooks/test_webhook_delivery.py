import threading
from itertools import pairwise

import pytest
from standardwebhooks import WebhookVerificationError

from tests.support.client import Client, at_once, ok, play_out, problem, seated_table
from tests.support.receiver import ALLOW_LOOPBACK, Receiver, drained
from tests.support.servers import eventually


def say(player, table, count=1, **fields):
    for number in range(count):
        player.send(table, "table.say", text=f"Word {number}", **fields)


def state(player, hook):
    return ok(player.get(f"/v1/webhooks/{hook['id']}"))


def log(player, hook, **paging):
    return ok(player.get(f"/v1/webhooks/{hook['id']}/deliveries", **paging))


def test_a_whole_game_arrives_signed_and_as_the_feed_has_it(hooked, receive):
    table, players = seated_table(hooked.url)
    receiver = receive()
    hook = receiver.subscribe(players[0], table, after=0)
    play_out(table, players)
    drained(players[0], hook)
    feed = players[0].events(table)
    assert [request.verified(hook["secret"]) for request in receiver.requests] == [
        {"type": event["type"], "timestamp": event["at"], "feed": "seat-1", "data": event} for event in feed
    ]
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == len(feed)


def test_an_undo_names_what_it_strikes_to_those_who_were_sent_it(hooked, receive):
    table, (admin, told, other) = seated_table(hooked.url, ["admin", "executioner", "executioner"], "cain")
    admin.send(table, "cain.prepare", palace="A laundry")
    readers = [(admin, "seat"), (told, "seat"), (other, "seat"), (admin, "spectator")]
    receivers = [receive() for _ in readers]
    hooks = [
        one.subscribe(who, table, audience=feed) for one, (who, feed) in zip(receivers, readers, strict=True)
    ]
    [rolled] = admin.send(table, "cain.fate")["events"]
    admin.send(table, "cain.reveal", secret="palace", to=[2])
    admin.send(table, "cain.fate", secret=True)
    for _ in range(3):
        admin.send(table, "table.undo")
    undos = []
    for (who, _), receiver, hook in zip(readers, receivers, hooks, strict=True):
        drained(who, hook)
        sent = [request.verified(hook["secret"]) for request in receiver.requests]
        assert [one["data"]["n"] - hook["cursor"] for one in sent] == [*range(1, len(sent) + 1)]
        named = [one["data"]["data"] for one in sent if one["type"] == "table.undone"]
        undos.append([(one["struck"], one["secrets"], one["rolls"], one["seen"]) for one in named])
    public = ([rolled["public_n"]], [], 1, True)
    assert undos[0] == [([], [1], 1, True), ([], [3, 2], 0, True), public]
    assert undos[1] == [([], [1], 0, True), public]
    assert undos[2] == undos[3] == [public]
    assert [event["type"] for event in receivers[2].events] == ["cain.fate_rolled", "table.undone"]


@pytest.mark.long
def test_a_receiver_that_is_down_for_200_events_and_a_killed_worker_gets_them_all_in_order(deploy):
    def kill_the_sender_once(request):
        if request.json["data"]["n"] == hook["cursor"] + 100 and len(server.workers) == 2:
            server.workers[1].kill()
            server.add_worker()
        return 200

    server = deploy(env=ALLOW_LOOPBACK)
    table, (ada, _) = seated_table(server.url)
    with Receiver(kill_the_sender_once, up=False) as receiver:
        hook = receiver.subscribe(ada, table)
        say(ada, table, 100)
        eventually(lambda: state(ada, hook)["status"] == "failing")
        server.workers[0].kill()
        server.add_worker()
        say(ada, table, 100)
        assert state(ada, hook)["pending"] == 200
        receiver.start()
        assert drained(ada, hook)["status"] == "active"
    feed = ada.events(table, after=hook["cursor"])
    assert len(feed) == 200
    # The one that was in flight at the second kill comes twice, under one id.
    assert [r.verified(hook["secret"])["data"] for r in receiver.requests] == feed[:100] + feed[99:]
    assert receiver.requests[99].headers["webhook-id"] == receiver.requests[100].headers["webhook-id"]


def test_no_event_falls_between_subscribing_appending_and_two_workers(hooked, receive):
    table, players = seated_table(hooked.url)
    receivers = [receive() for _ in range(4)]
    jobs = [lambda p=player: say(p, table, 20) for player in players]
    jobs += [lambda r=receiver: r.subscribe(players[0], table) for receiver in receivers]
    for receiver, hook in zip(receivers, at_once(lambda job: job(), jobs)[2:], strict=True):
        drained(players[0], hook)
        assert receiver.events == players[0].events(table, after=hook["cursor"])


def test_stalled_receivers_hold_up_neither_timers_nor_other_receivers(hooked, receive):
    let_go = threading.Event()
    stalled, prompt = receive(lambda request: let_go.wait(60) and 200), receive()
    table, (ada, _) = seated_table(hooked.url, start=False, turn_seconds=1)
    slow = [stalled.subscribe(ada, table, after=0) for _ in range(20)]
    eventually(lambda: len(stalled.requests) == 20)
    prompt.subscribe(ada, table)
    started = ada.send(table, "table.start")["view"]["cursor"]
    eventually(lambda: any(event["n"] > started for event in prompt.events))
    assert all(log(ada, hook)["items"] == [] for hook in slow), "their first requests are still open"
    let_go.set()


def test_failures_are_logged_and_retried_after_a_wait_under_the_same_id(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    elsewhere = receive()
    answers = iter([(307, {"Location": elsewhere.url}, b""), (503, {"Retry-After": "1.5"}, b"")])
    receiver = receive(lambda request: next(answers, 204))
    hook = receiver.subscribe(ada, table)
    say(ada, table, 2)
    drained(ada, hook)
    first, second = (b.at - a.at for a, b in pairwise(receiver.requests[:3]))
    assert first >= 0.8 and second >= 1.5 and not elsewhere.requests
    assert len({request.headers["webhook-id"] for request in receiver.requests[:3]}) == 1
    page = log(ada, hook, limit=3)
    attempts = page["items"] + log(ada, hook, cursor=page["next"])["items"]
    assert [(a["status"], a["first_n"] - hook["cursor"]) for a in attempts] == [
        (204, 2),
        (204, 1),
        (503, 1),
        (307, 1),
    ]
    assert "Redirects are not followed" in attempts[-1]["error"] and attempts[0]["error"] is None


def test_410_disables_a_webhook_and_resuming_loses_nothing(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    receiver = receive(lambda request: 410)
    hook = receiver.subscribe(ada, table)
    say(ada, table)
    assert "410" in eventually(lambda: state(ada, hook)["disabled_because"])
    say(ada, table)
    receiver.answer = lambda request: 200
    ok(ada.post(f"/v1/webhooks/{hook['id']}/resume"))
    drained(ada, hook)
    assert len(receiver.requests) == 3 and receiver.events == ada.events(table, after=hook["cursor"])


def test_a_range_can_be_sent_again(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    receiver = receive()
    hook = receiver.subscribe(ada, table, after=0)
    last = drained(ada, hook)["cursor"]
    path = f"/v1/webhooks/{hook['id']}/redeliveries"
    assert ok(ada.post(path, {"first_n": 2, "last_n": 3}))["cursor"] == last
    say(ada, table)
    drained(ada, hook)
    assert [event["n"] for event in receiver.events[last:]] == [2, 3, last + 1]
    assert receiver.requests[last].headers["webhook-id"] == receiver.requests[1].headers["webhook-id"]
    problem(ada.post(path, {"first_n": 999}), 409, "no-such-event")


def test_a_redelivery_asked_for_during_a_request_is_not_lost(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    receiver = receive()
    hook = receiver.subscribe(ada, table)
    path = f"/v1/webhooks/{hook['id']}/redeliveries"

    def ask_for_more(request):
        if len(receiver.requests) == 1:
            ok(ada.post(path, {"first_n": 1, "last_n": 1}))
        return 200

    receiver.answer = ask_for_more
    ok(ada.post(path, {"first_n": 2, "last_n": 3}))
    drained(ada, hook)
    assert [event["n"] for event in receiver.events] == [2, 1, 2, 3]


def test_both_secrets_sign_during_a_rotation_and_only_the_new_one_after(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    receiver = receive()
    hook = receiver.subscribe(ada, table)
    secrets = [hook["secret"]]
    for rotation in ({}, {"overlap_seconds": 0}):
        secrets.append(ok(ada.post(f"/v1/webhooks/{hook['id']}/secret", rotation))["secret"])
        say(ada, table)
        drained(ada, hook)
    during, after = receiver.requests
    assert during.verified(secrets[0]) == during.verified(secrets[1])
    assert after.verified(secrets[2])
    with pytest.raises(WebhookVerificationError):
        after.verified(secrets[1])


def test_a_hidden_event_leaves_no_trace_in_a_webhook_outside_its_audience(hooked, receive):
    table, (ada, bea, cat) = seated_table(hooked.url, roles=("nun",) * 3)
    inside, outside, public = receive(), receive(), receive()
    hooks = [
        inside.subscribe(bea, table),
        outside.subscribe(cat, table),
        public.subscribe(ada, table, audience="spectator"),
    ]
    row_versions = (
        f"SELECT xmin, ctid FROM webhooks WHERE id IN ('{hooks[1]['id']}', '{hooks[2]['id']}') ORDER BY id"
    )
    before = hooked.sql(row_versions)
    say(ada, table, 3, to=2)
    drained(bea, hooks[0])
    assert len(inside.events) == 3 and hooked.sql(row_versions) == before
    say(ada, table)
    for receiver, owner, hook in ((outside, cat, hooks[1]), (public, ada, hooks[2])):
        drained(owner, hook)
        [request] = receiver.requests
        assert request.headers["webhook-id"] == f"{hook['id']}_{hook['cursor'] + 1}"
        assert [attempt["number"] for attempt in log(owner, hook)["items"]] == [1]


def pass_the_seat(server, table, bea):
    heir = Client.register(server.url)
    bea.send(table, "table.pass_seat", seat=2, to=heir.id)
    heir.send(table, "table.take_seat", seat=2)


@pytest.mark.parametrize(
    "lose_access",
    [
        pass_the_seat,
        lambda server, table, bea: bea.send(table, "table.leave"),
        lambda server, table, bea: server.sql(f"UPDATE players SET disabled_at = 1 WHERE id = '{bea.id}'"),
        lambda server, table, bea: server.sql(f"DELETE FROM players WHERE id = '{bea.id}'"),
    ],
    ids=["passed", "left", "disabled", "deleted"],
)
def test_a_webhook_ends_with_its_owners_access_and_drops_what_was_waiting(hooked, receive, lose_access):
    table, (ada, bea, _) = seated_table(hooked.url, roles=("nun",) * 3, visibility="public")
    let_go = threading.Event()
    receiver = receive(lambda request: let_go.wait(60) and 200)
    hook = receiver.subscribe(bea, table)
    say(ada, table, 2, to=2)
    eventually(lambda: receiver.requests)
    lose_access(hooked, table, bea)
    let_go.set()
    eventually(lambda: not hooked.sql(f"SELECT id FROM webhooks WHERE id = '{hook['id']}'"))
    assert len(receiver.requests) == 1
    say(ada, table)
    assert hooked.sql(f"SELECT hooked FROM streams WHERE id = '{table['id']}'") == "f"


def test_a_disabled_webhook_tells_a_former_holder_nothing_of_her_old_seat(hooked, receive):
    table, (ada, bea) = seated_table(hooked.url, visibility="public")
    hooks = [receive(lambda request: 410).subscribe(bea, table, after=0) for _ in range(2)]
    watching = receive().subscribe(bea, table, audience="spectator")
    eventually(lambda: all(state(bea, hook)["status"] == "disabled" for hook in hooks))
    pass_the_seat(hooked, table, bea)
    say(ada, table, to=2)
    problem(bea.get(f"/v1/webhooks/{hooks[0]['id']}"), 404, "no-such-webhook")
    assert [hook["id"] for hook in ok(bea.get("/v1/webhooks"))["items"]] == [watching["id"]]
