from tests.support.client import Client, ok, problem
from tests.support.receiver import drained
from tests.support.servers import eventually
from tests.webhooks.discord_channel import Channel


def campaign_of_two(url):
    owner, member = Client.register(url, "Ada"), Client.register(url, "Bea")
    campaign = ok(owner.post("/v1/campaigns", {"name": "Lent"}))
    ok(member.post(f"/v1/campaigns/{campaign['id']}/members", {"invite": campaign["invite"]}))
    return campaign, owner, member


def order(sender, campaign, command, **fields):
    ok(sender.post(f"/v1/campaigns/{campaign['id']}/commands", {"type": f"campaign.{command}", **fields}))


def all_drained(player, hook):
    drained(player, hook)
    hooks = ok(player.get("/v1/webhooks", campaign=hook["campaign"]))["items"]
    return [drained(player, each) for each in hooks]


def test_each_member_gets_her_own_feed_and_the_public_play_of_every_table(hooked, receive):
    campaign, owner, member = campaign_of_two(hooked.url)
    earlier = owner.create(campaign=campaign["id"])
    owner.sit(earlier)
    masters, members = receive(), receive()
    masters_hook, hook = masters.subscribe(owner, campaign), members.subscribe(member, campaign)
    secret = ok(member.post(f"/v1/webhooks/{hook['id']}/secret", {"overlap_seconds": 0}))["secret"]
    order(owner, campaign, "say", text="Hush", hidden=True)
    later = owner.create(campaign=campaign["id"])
    owner.sit(later)
    member.sit(later)
    owner.send(later, "table.say", text="Hush", to=2)
    owner.send(earlier, "table.say", text="Hello")
    all_drained(owner, masters_hook)
    assert [each["parent"] for each in all_drained(member, hook)] == [hook["id"], hook["id"], None]
    events = [request.verified(secret)["data"] for request in members.requests]
    assert "Hush" not in str(events) and str([e["text"] for e in masters.events]).count("Hush") == 1
    assert [e["type"] for e in events if e["table"] == earlier["id"]] == ["table.said"]
    public = [e["text"] for e in owner.events(later) if e["public_n"]]
    assert [e["text"] for e in events if e["table"] == later["id"]] == public


def test_a_prepared_anomaly_reaches_no_hook_but_a_game_masters_own(hooked, receive):
    campaign, owner, member = campaign_of_two(hooked.url)
    channel, hers = Channel(), receive()
    hooks = receive(channel).subscribe(owner, campaign, format="discord"), hers.subscribe(member, campaign)
    order(owner, campaign, "add_entry", kind="anomaly", name="Hush", description="Hush")
    order(owner, campaign, "add_entry", kind="gear", name="Chalk")
    for player, hook in zip((owner, member), hooks, strict=True):
        drained(player, hook)
    for heard in (channel.text, str(hers.events)):
        assert "Chalk" in heard and "Hush" not in heard and "anomaly" not in heard


def test_a_shared_channel_gets_no_secret_of_a_game_master_and_names_the_table(hooked, receive):
    campaign, owner, _ = campaign_of_two(hooked.url)
    channel = Channel()
    hook = receive(channel).subscribe(owner, campaign, format="discord")
    order(owner, campaign, "say", text="Hush", hidden=True)
    owner.create(campaign=campaign["id"], name="Friday")
    all_drained(owner, hook)
    assert "Hush" not in channel.text and "-# Friday\n" in channel.text


def test_a_campaigns_channel_pings_a_member_in_whichever_seat_at_old_tables_and_new(hooked, receive):
    campaign, owner, member = campaign_of_two(hooked.url)
    earlier = owner.create(campaign=campaign["id"], game="cain")
    channel, user = Channel(), "123456789012345678"
    receiver, mentions = receive(channel), [{"player": member.id, "user": user}]
    hook = receiver.subscribe(owner, campaign, format="discord", mentions=mentions)
    assert (hook["member_mentions"], hook["mentions"], hook["turn_notices"]) == (mentions, [], True)
    later = owner.create(campaign=campaign["id"], game="cain")
    for table, arrivals in ((earlier, (owner, member)), (later, (member, owner))):
        for player in arrivals:
            player.sit(table, role="admin" if player is member else "executioner")
        owner.send(table, "table.start")
        all_drained(owner, hook)
    pings = [message for message in channel.messages if message["allowed_mentions"].get("users")]
    assert [message["allowed_mentions"]["users"] for message in pings] == [[user], [user]]
    assert all(message["content"].endswith(f"<@{user}>") for message in pings)

    def subscribing(**who):
        body = {"url": receiver.url, "format": "discord", "mentions": [{**who, "user": user}]}
        return owner.post(f"/v1/campaigns/{campaign['id']}/webhooks", body)

    problem(subscribing(seat=1), 409, "mentions-need-a-table")
    problem(subscribing(player=Client.register(hooked.url).id), 409, "no-such-member")
    assert "either a `seat` or a `player`" in subscribing().text
    assert "either a `seat` or a `player`" in subscribing(seat=1, player=member.id).text


def test_whom_a_channel_pings_can_change_while_a_hunt_is_open(hooked, receive):
    campaign, admin, player = campaign_of_two(hooked.url)
    channel, mentions = Channel(), [{"player": player.id, "user": "2" * 18}]
    hook = receive(channel).subscribe(admin, campaign, format="discord")
    table = admin.create(campaign=campaign["id"], game="cain")
    admin.sit(table, role="admin")
    player.sit(table, role="executioner")
    admin.send(table, "table.start")
    branch, _ = all_drained(admin, hook)

    def put(mentions, hook=hook, sender=admin):
        return sender.request("PUT", f"/v1/webhooks/{hook['id']}/mentions", json={"mentions": mentions})

    def pings():
        admin.send(table, "cain.spotlight", seats=[2])
        all_drained(admin, hook)
        return channel.messages[-1]["allowed_mentions"].get("users")

    assert ok(put(mentions))["member_mentions"] == mentions
    problem(put([], sender=player), 404, "no-such-webhook")
    problem(put([{"seat": 1, "user": "1" * 18}], branch), 409, "mentions-need-a-table")
    problem(put([{"player": "ply_nobody", "user": "1" * 18}]), 409, "no-such-member")
    problem(put(mentions, receive().subscribe(player, campaign), player), 409, "wrong-format")
    assert pings() == ["2" * 18]
    ok(put([], branch))
    assert pings() is None and "Your turn" in channel.messages[-1]["content"]
    assert ok(admin.get(f"/v1/webhooks/{hook['id']}"))["member_mentions"] == []


def test_each_new_question_pings_one_who_was_awaited_already(hooked, receive):
    campaign, admin, player = campaign_of_two(hooked.url)
    channel, users = Channel(), {admin.id: "1" * 18, player.id: "2" * 18}
    mentions = [{"player": one, "user": user} for one, user in users.items()]
    hook = receive(channel).subscribe(admin, campaign, format="discord", mentions=mentions)
    table = admin.create(campaign=campaign["id"], game="cain")
    admin.sit(table, role="admin")
    player.sit(table, role="executioner")
    for sender, command, fields, pinged in (
        (admin, "table.start", {}, [admin]),
        (admin, "cain.scene", {}, []),
        (admin, "cain.spotlight", {"seats": [2]}, [player]),
        (admin, "cain.note", {"text": "She will open it."}, []),
        (admin, "table.say", {"text": "Take your time."}, []),
        (admin, "cain.spotlight", {"seats": [2], "text": "Well?"}, [player]),
        (player, "table.say", {"text": "I knock."}, [admin]),
        (player, "cain.declare", {"intent": "I force it.", "skill": "force"}, [admin]),
        (player, "table.say", {"text": "Gently."}, []),
    ):
        sent = len(channel.messages)
        sender.send(table, command, **fields)
        all_drained(admin, hook)
        pings = [user for one in channel.messages[sent:] for user in one["allowed_mentions"].get("users", ())]
        assert pings == [users[one.id] for one in pinged], (command, fields)


def test_a_campaigns_channel_hears_its_hunts_in_its_words(hooked, receive):
    campaign, owner, member = campaign_of_two(hooked.url)
    order(owner, campaign, "set_words", words="community")
    channel = Channel()
    hook = receive(channel).subscribe(owner, campaign, format="discord")
    table = owner.create(campaign=campaign["id"], game="cain")
    owner.sit(table, role="admin")
    member.sit(table, role="executioner")
    owner.send(table, "table.start")
    owner.send(table, "cain.scene", title="An anomaly")
    all_drained(owner, hook)
    assert "The exorcists arrive, each with 3 psyche bursts" in channel.text and "An anomaly" in channel.text


def test_removal_ends_a_members_webhook_and_its_branches(hooked, receive):
    campaign, owner, member = campaign_of_two(hooked.url)
    table = owner.create(campaign=campaign["id"], visibility="public")
    owner.sit(table)
    receiver = receive()
    receiver.subscribe(member, campaign)
    order(owner, campaign, "remove_member", player=member.id)
    owner.send(table, "table.say", text="She is gone")
    eventually(lambda: not hooked.sql(f"SELECT id FROM webhooks WHERE player = '{member.id}'"))
    assert receiver.requests == []
    problem(member.post(f"/v1/campaigns/{campaign['id']}/webhooks", {"url": receiver.url}), 404)


def test_a_game_masters_webhook_ends_when_she_steps_down(hooked, receive):
    campaign, owner, member = campaign_of_two(hooked.url)
    order(owner, campaign, "set_role", player=member.id, role="game_master")
    receiver = receive()
    hook = receiver.subscribe(member, campaign)
    assert hook["feed"] == "game-masters"
    order(owner, campaign, "set_role", player=member.id, role="member")
    order(owner, campaign, "say", text="Hush", hidden=True)
    eventually(lambda: not hooked.sql(f"SELECT id FROM webhooks WHERE id = '{hook['id']}'"))
    assert receiver.requests == []
