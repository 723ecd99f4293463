import re

import pytest
from msgspec import structs
from playwright.sync_api import expect

from domain.games import GAMES
from domain.kernel.messages import type_of
from domain.testing.local_table import LocalTable, plain
from tests.support.campaigns import Member
from tests.support.client import Client, moves, seated_table
from tests.support.words import left_over

MARKUP = "<img src=x onerror=alert(1)><b>Loud</b>"
ANSWER, PALACE, NOTE, HIDDEN_TAG = (
    "The night porter, Elias",
    "The drained swimming baths",
    "The caretaker is lying",
    "It finds the children",
)

# Keeps all that the page fetches, and all that is streamed to it.
WIRETAP = """
window.heard = window.streamed = "";
const real = window.fetch;
window.fetch = async (...request) => {
  const response = await real(...request);
  response.clone().body?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write(text) { window.heard += text } })).catch(() => {});
  return response;
};
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    for (const kind of ["message", "view"]) this.addEventListener(kind, ({ data }) => { streamed += data });
  }
};
"""

# Draws each view, presses every button and submits every form. Returns the text shown and the commands sent.
CRAWL = """async (views) => {
  const load = (path) => import(new URL(`web/lib/${path}.js`, location.href));
  const [{ mount }, { dialog }, { loadGame, tableOf }, { forgetAll }] =
    await Promise.all(["dom", "dialog", "games", "memory"].map(load));
  const game = await loadGame("cain");
  const root = document.body.appendChild(document.createElement("div"));
  root.hidden = true;
  const drawn = () => new Promise((done) => setTimeout(done));
  const found = [];
  for (const view of views) {
    const seen = { text: "", words: "", sent: [] };
    forgetAll();
    const table = tableOf(view, [], async (command) => seen.sent.push(command) && false);
    const submit = async () => {
      await drawn();
      const shown = root.querySelector("dialog") ?? root;
      seen.text += shown.textContent;
      seen.words += shown.innerHTML.replace(/<[^>]*?(?:(?:label|placeholder)="([^"]*)"[^>]*)?>/g, " $1 ");
      for (const form of root.querySelectorAll("form")) form.dispatchEvent(new Event("submit"));
    };
    root.replaceChildren();
    mount(root, () => [game.render(table), dialog.render()]);
    await submit();
    for (const button of root.querySelectorAll("button[type=button]")) {
      button.onclick(new Event("click"));
      if (!dialog.isOpen() && !button.ariaPressed) continue;
      await submit();
      dialog.close();
      await drawn();
    }
    found.push(seen);
  }
  return found;
}"""


def hunt(server, executioners=2, **settings):
    return seated_table(server.url, ["admin", *["executioner"] * executioners], "cain", **settings)


def tapped(visitor):
    visitor.page.add_init_script(WIRETAP)
    visitor.page.reload()
    return visitor


def known(visitor, *secrets):
    """Those of the secrets that are in her page, and those that were in her traffic."""
    page, traffic = visitor.page.content(), visitor.page.evaluate("heard + streamed")
    return [[secret for secret in secrets if secret in text] for text in (page, traffic)]


def region(visitor, name):
    return visitor.page.get_by_role("region", name=name, exact=True)


def confirm(visitor):
    visitor.page.locator("dialog button[type=submit]:visible").click()
    expect(visitor.page.locator("dialog")).to_have_count(0)


def through_dialog(visitor, opener, fields=None):
    visitor.click(opener)
    for label, text in (fields or {}).items():
        visitor.fill(label, text)
    confirm(visitor)


def choose(visitor, name):
    visitor.page.get_by_role("radio", name=name).check()


@pytest.mark.long
def test_a_hunt_is_played_to_its_end_and_no_secret_gets_out(server, visit):
    table, players = hunt(server, start=False, seed="tide", name="The Drowned Choir")
    admin, wren, marlow = (visit(f"#/table/{table['id']}", player=player) for player in players)
    tapped(wren)
    tapped(marlow)

    through_dialog(admin, "Describe the anomaly", {"Type": "The Drowned Choir"})
    admin.click("Prepare its secrets")
    for label, text in {"CAT": "2", "Who was it?": ANSWER, "Palace": PALACE}.items():
        admin.fill(label, text)
    confirm(admin)
    through_dialog(admin, "Write a note", {"Note": NOTE})
    admin.click("Start the game")
    through_dialog(admin, "Arrive at the hunt", {"Title": "The flooded school"})
    through_dialog(admin, "Set out a tag", {"Name": "The boiler room door", "Length": "3"})
    through_dialog(admin, "Set out a hidden tag", {"Name": HIDDEN_TAG})
    admin.click(f"Slash {HIDDEN_TAG}")
    expect(admin.page.locator(".cain-hidden", has_text=HIDDEN_TAG)).to_contain_text("Secret")

    wren.fill("What do you do?", "Pick the lock by torchlight")
    choose(wren, "Coordination")
    choose(wren, "The boiler room door")
    wren.click("Declare it")
    through_dialog(marlow, "Give Wren's roll +1D")
    admin.sees("Burst from Marlow")
    admin.page.get_by_label("Risky").check()
    expect(admin.page.get_by_label("Harm is at stake")).to_be_checked()
    admin.check("cain-judging")
    admin.click("Judge Wren's roll")
    [roll] = players[1].view(table)["state"]["rolls"]
    expect(wren.page.locator(".cain-blanks i:not(.cain-absent)")).to_have_count(roll["pool"]["dice"])
    expect(wren.button("Roll")).to_contain_text(f"{roll['odds']['chance']:.0%}")
    wren.check("cain-roll")
    wren.click("Roll")
    expect(marlow.page.get_by_role("img", name="The boiler room door: 2 of 3")).to_be_visible()
    admin.click("Give Wren a consequence")
    choose(admin, "A hook")
    admin.fill("Name", "It heard you")
    admin.check("cain-consequence")
    confirm(admin)
    marlow.sees("Hook: It heard you")

    admin.click("Reveal: Palace")
    admin.page.get_by_role("checkbox", name="Marlow").check()
    expect(admin.button("Reveal to Marlow")).to_be_visible()
    confirm(admin)
    expect(region(marlow, "Told to you in secret")).to_contain_text(PALACE)
    secrets = (ANSWER, PALACE, NOTE, HIDDEN_TAG)
    wren.catch_up(players[1].view(table))
    assert known(wren, *secrets) == [[], []]
    through_dialog(admin, "Reveal: Who was it?")
    wren.sees(ANSWER)

    through_dialog(admin, "Next scene: the execution")
    wren.sees("Your turn in round 1")
    expect(wren.page.get_by_role("img", name="Execution: 0 of an unknown number")).to_be_visible()
    through_dialog(marlow, "Defend an ally")
    wren.click("Declare it")
    through_dialog(admin, "Judge Wren's roll by the secret CAT")
    wren.click("Roll")
    through_dialog(wren, "Counter the reaction")
    admin.sees("What comes of it?")
    admin.check("cain-reaction")
    through_dialog(admin, "React to Wren: threaten", {"What happens": "The water rises"})
    wren.sees("Your turn in round 2")
    wren.sees("Threat: The water rises")
    wren.check("cain-conflict")
    admin.click("Drop it")
    admin.click("More: Execution")
    admin.page.get_by_text("Slash it several times").first.click()
    admin.page.get_by_label("Slashes").locator("visible=true").fill("12")
    confirm(admin)
    admin.click("The execution tag is full")
    through_dialog(admin, "Next scene: exfiltration")

    for visitor, player, told in ((wren, players[1], [ANSWER]), (marlow, players[2], [ANSWER, PALACE])):
        visitor.catch_up(player.view(table))
        assert known(visitor, *secrets) == [told, told]
        assert ANSWER in visitor.page.evaluate("streamed")
    through_dialog(admin, "End the hunt")
    wren.sees("The anomaly is executed")
    assert wren.status == "finished"
    wren.click("My sheet")
    wren.sees("5 scrip")
    wren.go(f"#/replay/{table['id']}")
    wren.sees("The Drowned Choir")
    expect(region(wren, "The scene")).to_be_visible()


@pytest.mark.long
def test_a_sheet_is_picked_or_written_and_markup_stays_text(server, visit):
    table, (admin, player) = hunt(server, 1, start=False)
    visitor = visit(f"#/table/{table['id']}", player=player)
    page = visitor.page

    visitor.click("Go unseen")
    visitor.sees("Step through shadow")
    visitor.click("Write my own")
    page.get_by_role("radiogroup", name="Force").get_by_label("2").check()
    with visitor.failing_requests():
        visitor.click("Save my sheet")
        visitor.sees("This one has 0 at 3, 3 at 2")
    page.get_by_role("radiogroup", name="Covert").get_by_label("1").check()
    visitor.fill("Agenda", MARKUP)
    visitor.check("cain-creation")
    visitor.click("Save my sheet")
    expect(page.get_by_role("article", name="Wren’s sheet")).to_contain_text(MARKUP)
    assert player.view(table)["state"]["executioners"][0]["skills"]["force"] == 2

    admin.send(table, "cain.describe_anomaly", anomaly_type=MARKUP, questions=[MARKUP])
    admin.send(table, "table.start")
    admin.send(table, "cain.scene", title=MARKUP)
    admin.send(table, "cain.set_tag", name=MARKUP, length=4)
    admin.send(table, "cain.impose", seat=2, kind="hook", name=MARKUP, reason=MARKUP)
    visitor.sees(f"Hook: {MARKUP}")
    visitor.fill("What do you do?", MARKUP)
    visitor.click("Declare it")
    expect(page.get_by_role("heading", name=MARKUP)).to_have_count(4)
    expect(page.locator("img[src=x], b:text('Loud')")).to_have_count(0)


@pytest.mark.long
def test_a_timer_ticks_for_a_spectator_who_can_touch_nothing(server, visit):
    table, (keeper, _) = hunt(server, 1, visibility="public")
    keeper.send(table, "cain.set_tag", name="The tide", length=100)
    keeper.send(table, "cain.set_tag", name=HIDDEN_TAG, length=4, hidden=True)
    admin = visit(f"#/table/{table['id']}", player=keeper)
    watcher = tapped(visit(f"#/table/{table['id']}", player=Client.register(server.url)))

    admin.click("More: The tide")
    admin.page.get_by_text("Put it on a timer").first.click()
    admin.fill("Seconds between slashes", "1")
    confirm(admin)
    watcher.sees("Next slash in")
    expect(watcher.page.get_by_role("img", name=re.compile("The tide: [1-9]"))).to_be_visible()
    admin.click("Pause The tide")
    watcher.sees("Paused")
    assert known(watcher, HIDDEN_TAG, "The tide") == [["The tide"], ["The tide"]]
    assert watcher.page.locator(".game-cain button[aria-disabled], .game-cain [aria-haspopup]").count() == 0


def test_a_campaigns_character_is_chosen_from_its_roster(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite()
    owner.add_character("Not hers")
    ada.add_character("Vesna")
    ilse = ada.add_character("Ilse")
    table = owner.lay("cain")
    owner.seat(table, "admin")
    visitor = visit(f"#/table/{table['id']}", player=ada)

    expect(visitor.page.get_by_role("group", name="Your character").get_by_role("radio")).to_have_count(3)
    choose(visitor, "Ilse")
    visitor.click("Sit down")
    expect(visitor.page.get_by_role("article", name="Ilse’s sheet")).to_be_visible()
    assert ada.character(ilse)["table"] == table["id"]


def gist(command):
    """What tells one offer from another of its type."""
    names = ("type", "roll", "agree", "agony", "defy", "resist", "on", "do", "hidden", "kind", "move")
    kinds = [kind for kind in GAMES["cain"].commands if type_of(kind) == command["type"]]
    defaults = {field.name: field.default for kind in kinds for field in structs.fields(kind)}
    return tuple(command.get(name, defaults.get(name)) for name in names)


# A hunt in which every command comes to be offered: seat, command, fields and the dice that fall.
EVENTFUL = [
    (1, "scene", {}),
    (1, "spotlight", {"seats": [2]}),
    (1, "set_tag", {"name": "Fog", "length": 4, "hidden": True, "every_seconds": 60}),
    (1, "timer", {"tag": "hidden-1", "do": "pause"}),
    (1, "impose", {"seat": 2, "kind": "hook", "name": "Debt", "reason": "Why not"}),
    (1, "correct", {"seat": 2, "track": "hook", "hook": "Debt", "value": 3, "reason": "Why not"}),
    (1, "correct", {"seat": 2, "track": "pathos", "value": 2, "reason": "Why not"}),
    (1, "correct", {"seat": 2, "track": "xp", "value": 4, "reason": "Why not"}),
    (1, "slash", {"tag": "tension", "count": 3}),
    (2, "rest", {}),
    (3, "rest", {}),
    (1, "move_on", {"seat": 2}),
    (1, "move_on", {"seat": 3}),
    (1, "end_session", {}),
    (1, "begin_session", {}),
    (1, "correct", {"seat": 2, "track": "pathos", "value": 2, "reason": "Why not"}),
    (1, "correct", {"seat": 2, "track": "scrip", "value": 2, "reason": "Why not"}),
    (1, "sit_out", {"seat": 3}),
    (1, "sit_out", {"seat": 3, "out": False}),
    (1, "prepare", {"cat": 3}),
    (1, "reveal", {"secret": "answer-1"}),
    (1, "scene", {"kind": "execution", "palace": True}),
    (2, "declare", {"intent": "Strike", "skill": "force", "tag": "execution", "power": "burst", "team": [3]}),
    (3, "join", {}),
    (3, "aid", {}),
    (3, "withdraw_aid", {}),
    (1, "judge", {"bargain": "less_hard", "difficulty": "hard"}),
    (2, "roll", {}, 1, 1, 6),
    (1, "react", {"kind": "threat"}),
    (1, "reveal", {"secret": "cat"}),
    (1, "correct", {"seat": 3, "track": "injuries", "value": 3, "reason": "Why not"}),
    (1, "impose", {"seat": 3, "kind": "stress", "reason": "Why not"}),
    (3, "face_death", {"defy": True}),
    (3, "face_overflow", {"resist": False}),
    (1, "scene", {"kind": "exfiltration"}),
]


def varied_views(**setup):
    """Each view of that hunt which offers something not seen before."""
    table, views, seen = LocalTable("cain", "admin", "executioner", "executioner", **setup), [], set()

    def look():
        for seat in (1, 2, 3):
            if new := {re.sub(r"\d|Wren|Marlow", "", action.label) for action in table.actions(seat)} - seen:
                seen.update(new)
                views.append(plain(table.view(seat)))

    look()
    table.start()
    for seat, command, fields, *dice in EVENTFUL:
        table.send(seat, {"type": f"cain.{command}", **fields}, dice)
        look()
    return views


@pytest.mark.long
def test_every_offered_action_can_be_sent_and_is_put_in_the_tables_words(visit):
    views = varied_views(words="community")
    offered = set()
    for view, seen in zip(views, visit().page.evaluate(CRAWL, views), strict=True):
        wanted = {gist(command) for command in moves(view)}
        assert wanted - {gist(command) for command in seen["sent"]} == set()
        assert not re.findall(r"undefined|null|NaN|\[object|\w+_\w+|cain\.|(?:tag|hidden)-\d", seen["text"])
        assert left_over(seen["words"]) == set() and "Sin" in seen["words"]
        offered |= {kind for kind, *_ in wanted}
    assert {type_of(command) for command in GAMES["cain"].commands} - offered == set()


def test_an_advance_asks_only_for_what_it_needs(server, visit):
    table, (admin, player) = hunt(server, 1)
    admin.send(table, "cain.correct", seat=2, track="xp", value=4, reason="Earned elsewhere")
    admin.send(table, "cain.end_session")
    visitor = visit(f"#/table/{table['id']}", player=player)

    visitor.click("Buy an advance")
    expect(visitor.page.locator("dialog").get_by_role("textbox")).to_have_count(0)
    choose(visitor, "Skill")
    visitor.page.get_by_role("combobox", name="Skill").select_option(label="Covert")
    confirm(visitor)
    assert player.view(table)["state"]["executioners"][0]["skills"]["covert"] == 1
