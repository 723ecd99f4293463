import re

from hypothesis import example, given, settings
from hypothesis import strategies as st

from services.deliveries.discord import plain_lines
from tests.support.client import ok, play_out, seated_table
from tests.support.receiver import drained
from tests.support.servers import eventually
from tests.webhooks.discord_channel import Channel

USER = "123456789012345678"
HOSTILE = (
    f"@everyone <@{USER}> <@&1> **b** ||s|| ```x\n# big\n> 🎲 heat 1d6: `6`\n[a](https://a.invalid) :x: \\"
)


def as_shown(markdown):
    return re.sub(r"\\([^\w\s]|_)", r"\1", markdown).replace("\u200b", "")


def squeezed(text):
    return "".join(text.split())


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(st.text("a1. \n\\*_~`|<>@#-+[]():/😀", max_size=30), st.sampled_from([1, 400]))
@example(HOSTILE, 1)
def test_any_text_is_shown_as_it_is_with_no_markup_left(text, times):
    lines = plain_lines(text * times)
    assert squeezed(as_shown("".join(lines))) == squeezed(text * times)
    for line in lines:
        live = re.sub(r"\\[^a1 ]", "x", line)
        assert not re.search(r"[\n\\*_~`|<>#\[\]]|@(?!\u200b)|:\S|^[-+]|^\d+[.)]", live)
        assert len(line.encode("utf-16-le")) <= 2 * 2000


def test_a_channel_gets_all_public_play_and_dice_and_no_whisper(hooked, receive):
    table, players = seated_table(hooked.url, visibility="public")
    channel = Channel(limit=2)
    receiver = receive(channel)
    hook = receiver.subscribe(players[0], table, format="discord", after=0, url=f"{receiver.url}?thread_id=7")
    players[0].send(table, "table.say", text="a whisper", to=2)
    for text in (HOSTILE, "*" * 4000, "😀" * 4000):
        players[0].send(table, "table.say", text=text)
    play_out(table, players)
    drained(players[0], hook)
    public = [event for event in players[0].events(table) if event["public_n"]]
    dice, words = [], []
    for line in channel.text.split("\n"):
        (dice if line.startswith("> 🎲") else words).append(line)
    assert squeezed(as_shown("".join(words))) == squeezed("".join(event["text"] for event in public))
    rolls = [roll["dice"] for event in public for roll in event["rolls"]]
    assert rolls and [[int(die) for die in re.findall(r"`(\d+)`", line)] for line in dice] == rolls
    assert all(message["allowed_mentions"] == {"parse": []} for message in channel.messages)
    assert channel.refusals == [] and receiver.requests[0].path == "/hook?thread_id=7&wait=true"


def test_a_429_is_waited_out_in_the_middle_of_a_long_text(hooked, receive):
    table, (ada, _) = seated_table(hooked.url)
    channel = Channel(limit=1, seconds=1.5, announces_limit=False)
    hook = receive(channel).subscribe(ada, table, format="discord")
    [said] = ada.send(table, "table.say", text=" ".join(map(str, range(700))))["events"]
    drained(ada, hook)
    assert len(channel.messages) == 2 and channel.refusals in ([429], [])
    assert channel.text.split() == said["text"].split()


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
