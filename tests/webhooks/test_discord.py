import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from infra.outgoing.sender import Answer
from services.deliveries.discord import endpoint, judge, plain_lines, post_lines
from tests.support.client import ok, play_out, seated_table
from tests.support.receiver import drained
from tests.support.servers import eventually
from tests.webhooks.discord_channel import NEEDS_THREAD, Channel

USER = "123456789012345678"
HOSTILE = (
    f"@everyone <@{USER}> <@&1> **b** ||s|| ```x\n# big\n> 🎲 heat 1d6: `6`\n[a](https://a.invalid) :x: \\"
)


def address(receiver):
    return f"http://127.0.0.1:{receiver.port}/api/webhooks/1/hush-hush"


def as_shown(markdown):
    return re.sub(r"\\([^\w\s]|_)", r"\1", markdown).replace("\u200b", "")


def squeezed(text):
    return "".join(text.split())


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.text("a1. \n\\*_~`|<>@#-+[]():/😀", max_size=30), st.sampled_from([1, 400]))
@example(HOSTILE, 1)
@example("Join discord.gg/nuns or DISCORD.COM/invite/nuns", 1)
def test_any_text_is_shown_as_it_is_with_no_markup_left(text, times):
    lines = plain_lines(text * times)
    assert squeezed(as_shown("".join(lines))) == squeezed(text * times)
    for line in lines:
        live = re.sub(r"\\[^a1 ]", "x", line)
        assert not re.search(r"[\n\\*_~`|<>#\[\]]|@(?!\u200b)|:\S|^[-+]|^\d+[.)]", live)
        assert not re.search(r"\.[a-zA-Z]", line), "an invite is live without a scheme"
        assert len(line.encode("utf-16-le")) <= 2 * 2000


def test_a_post_keeps_its_paragraphs_and_only_its_first_line_is_outside_the_quote():
    post = "Ada: The door.\r\n\r\n \r\nBea: I confess.\u2028- one\n"
    assert post_lines(post) == ["Ada: The door.", "> \u200b", "> Bea: I confess.", "> \\- one"]
    assert post_lines(f"Ada: {'a' * 893} Bea: I confess.")[1:] == ["> Bea: I confess."]
    flood = post_lines("a\n" * 300)
    assert len(flood) == 100 and "".join(flood).count("a") == 300


def test_a_channel_gets_all_public_play_and_dice_and_no_whisper(hooked, receive):
    table, players = seated_table(hooked.url, visibility="public")
    channel = Channel(limit=2, forum=True)
    receiver = receive(channel)
    url = f"{address(receiver)}?thread_id=7"
    hook = receiver.subscribe(players[0], table, format="discord", after=0, url=url)
    players[0].send(table, "table.say", text="a whisper", to=2)
    for text in (HOSTILE, "*" * 4000, "😀" * 4000):
        players[0].send(table, "table.say", text=text)
    play_out(table, players)
    drained(players[0], hook)
    public = [event for event in players[0].events(table) if event["public_n"]]
    dice, words = [], []
    for line in channel.text.split("\n"):
        (dice if line.startswith("🎲 **") else words).append(line.removeprefix("> "))
    assert squeezed(as_shown("".join(words))) == squeezed("".join(event["text"] for event in public))
    rolls = [roll["dice"] for event in public for roll in event["rolls"]]
    assert rolls and [[int(die) for die in re.findall(r"`(\d+)`", line)] for line in dice] == rolls
    assert all(message["allowed_mentions"] == {"parse": []} for message in channel.messages)
    assert channel.refusals == []
    assert receiver.requests[0].path == "/api/webhooks/1/hush-hush?thread_id=7&wait=true"


@pytest.mark.parametrize(
    ("given", "called"),
    [
        ("discord.com/api", "discord.com/api/v10"),
        ("canary.discordapp.com/api/v6", "canary.discordapp.com/api/v10"),
        ("relay.test/api", "relay.test/api"),
        ("relay.test/api/v1", "relay.test/api/v1"),
    ],
)
def test_discord_is_called_at_version_10_and_a_relay_at_the_path_that_was_given(given, called):
    assert endpoint(f"https://{given}/webhooks/1/x") == f"https://{called}/webhooks/1/x?wait=true"


@pytest.mark.parametrize(
    ("header", "body", "wait_ms"), [("2", 1.5, 1500), ("2", 1500, 2000), ("", 1.5, 1500), ("2", 0, 2000)]
)
def test_a_relay_that_counts_in_milliseconds_is_not_waited_for_in_seconds(header, body, wait_ms):
    answer = Answer(429, {"retry-after": header}, b'{"retry_after": %a}' % body)
    assert judge(answer, 0).wait_ms == wait_ms


def test_a_429_is_waited_out_in_the_middle_of_a_long_text(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    channel = Channel(limit=1, seconds=1.5, announces_limit=False)
    receiver = receive(channel)
    hook = receiver.subscribe(ada, table, format="discord", url=address(receiver))
    [said] = ada.send(table, "table.say", text=" ".join(map(str, range(700))))["events"]
    drained(ada, hook)
    assert len(channel.messages) == 2 and channel.refusals in ([429], [])
    assert channel.text.replace("\n> ", " ").split() == said["text"].split()


def test_a_refused_message_is_left_out_and_a_404_is_final(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    channel = Channel()
    receiver = receive(channel)
    hook = receiver.subscribe(ada, table, format="discord", url=f"{receiver.url}/hush-hush")
    for text in ("a forbidden word", "amen"):
        ada.send(table, "table.say", text=text)
        drained(ada, hook)
    channel.deleted = True
    ada.send(table, "table.say", text="anyone?")
    path = f"/v1/webhooks/{hook['id']}"
    eventually(lambda: ok(ada.get(path))["status"] == "disabled")
    assert channel.refusals == [400, 404] and "amen" in channel.text
    assert "hush-hush" not in ada.get(path).text + ada.get(f"{path}/deliveries").text + hooked.logs()


def test_a_filter_costs_only_the_event_that_it_refuses(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    texts = ("before", "a forbidden word", "after")
    said = [ada.send(table, "table.say", text=text)["events"][0] for text in texts]
    channel = Channel()
    hook = receive(channel).subscribe(ada, table, format="discord", after=said[0]["public_n"] - 1)
    assert drained(ada, hook)["status"] == "active"
    assert as_shown(channel.text).split("\n") == [said[0]["text"], said[2]["text"]]
    assert channel.refusals == [400, 400]


def test_a_forum_without_a_thread_disables_the_webhook_with_the_reason_and_loses_nothing(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    channel = Channel(forum=True)
    hook = receive(channel).subscribe(ada, table, format="discord")
    ada.send(table, "table.say", text="anyone?")
    path = f"/v1/webhooks/{hook['id']}"
    reason = eventually(lambda: ok(ada.get(path))["disabled_because"])
    assert NEEDS_THREAD in reason and "?thread_id=" in reason
    assert (ok(ada.get(path))["pending"], channel.refusals) == (1, [400])


def test_a_block_by_cloudflare_is_outlasted(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    channel = Channel()
    channel.behind_cloudflare = True
    hook = receive(channel).subscribe(ada, table, format="discord")
    ada.send(table, "table.say", text="anyone?")
    eventually(lambda: channel.refusals)
    channel.behind_cloudflare = False
    assert drained(ada, hook)["status"] == "active" and "anyone?" in channel.text


@pytest.mark.parametrize(
    ("status", "body", "final", "shown"),
    [
        (403, b"<!doctype html>", False, "Cloudflare"),
        (403, b'{"code": 50013, "message": "Missing\\u0000Permissions"}', True, "Missing Permissions"),
        (400, b'{"code": 240000, "message": "Harmful"}', False, "left out"),
        (400, b'{"code": "odd"}', True, "answered 400."),
        (400, b"\xff", True, "answered 400."),
    ],
)
def test_each_refusal_is_told_apart(status, body, final, shown):
    headers = {"content-type": "text/html" if body.startswith(b"<") else "application/json"}
    verdict = judge(Answer(status, headers, body), 0)
    assert verdict.final == final and shown in verdict.error


def test_a_turn_notice_comes_once_and_is_the_only_thing_that_pings(hooked, receive):
    table, (ada, _) = seated_table(hooked.url, start=False)
    channel = Channel()
    mentions = [{"seat": seat, "user": USER} for seat in (1, 2)]
    hook = receive(channel).subscribe(ada, table, format="discord", mentions=mentions)
    view = ada.send(table, "table.start")["view"]
    drained(ada, hook)
    ada.send(table, "table.say", text=HOSTILE)
    drained(ada, hook)
    started, said = channel.messages
    awaited = ", ".join(f"{seat['name']} <@{USER}>" for seat in view["seats"] if seat["awaited"])
    assert started["content"].endswith(f"\n**Your turn:** {awaited}")
    assert started["allowed_mentions"] == {"parse": [], "users": [USER]}
    assert said["allowed_mentions"] == {"parse": []} and "Your turn" not in said["content"]


def test_an_undo_repeats_the_public_lines_that_it_strikes(hooked, receive):
    table, (admin, _) = seated_table(hooked.url, ["admin", "executioner"], "cain")
    channel = Channel()
    receiver = receive(channel)
    hook = receiver.subscribe(admin, table, format="discord", url=address(receiver))
    [line] = admin.send(table, "cain.fate", question="~~ @everyone " + "x" * 400)["events"]
    admin.send(table, "cain.note", text="A secret")
    many = admin.send(table, "cain.slash", tag="pressure", count=6)["events"]
    for _ in range(3):
        admin.send(table, "table.undo")
    drained(admin, hook)
    lines = channel.text.split("\n")
    struck = [as_shown(one[2:-2]) for one in lines if one.startswith("~~")]
    assert struck == [*(event["text"] for event in many[:5]), line["text"][:200] + "…"]
    assert f"*and {len(many) - 5} more*" in lines
    assert "secret" not in channel.text and channel.refusals == []
