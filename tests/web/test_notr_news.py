"""What the page of Nuns on the Run tells a player: warnings, news, playback, hints and numbers."""

import pytest
from playwright.sync_api import expect

from domain.games.nuns_on_the_run.terms import SUBMISSIONS_PER_PHASE
from tests.domain.games.nuns_on_the_run.given import NUMBERS, PACES
from tests.support.client import Client, seated_table
from tests.support.drawn_map import drawn
from tests.web.test_notr_page import GAME, confirm, mark, offer, space

pytestmark = pytest.mark.long


def test_a_novice_is_warned_then_shown_her_catch_and_told_of_the_turn_that_she_lost(server, visit):
    options = {"map": drawn(), "numbers": NUMBERS | {"sneak_noise": 7, "walk_noise": 7, "run_noise": 7}}
    table, (novice, guard) = seated_table(server.url, ["novice", "guard"], GAME, options=options)

    def go(*path):
        novice.send(table, "notr.move", pace=PACES[len(path)], path=path)

    def patrol(**paths):
        for name, path in paths.items():
            guard.send(table, "notr.guard", guard=name, path=path)

    to_16 = list(range(10 + table["state"]["me"]["cell"], 17))
    go(*to_16[:3])
    go(*to_16[3:])
    patrol(abbess=[20, 19, 18], prioress=[20, 40])
    moving, still = (visit(f"#/table/{table['id']}", player=novice) for _ in range(2))
    moving.page.emulate_media(reduced_motion="no-preference")
    moving.page.clock.install()
    moving.sees("A guard could catch you on 16")
    expect(space(moving, 16)).to_contain_class("notr-foreseen")
    expect(space(moving, 12)).not_to_contain_class("notr-foreseen")
    expect(moving.page.locator(".notr-drawing .notr-behind .notr-line")).not_to_have_attribute("d", "")
    confirm(still)

    # Her page's timers stand still, so that each beat can be looked at.
    moving.catch_up(novice.view(table))
    moving.page.clock.pause_at(moving.page.evaluate("Date.now()") / 1000 + 1)
    patrol(abbess=[17], prioress=[39])
    captions = []
    while not moving.page.locator(".notr-effect-caught").count():
        moving.page.clock.run_for(100)
        captions += moving.page.locator(".notr-caption").all_inner_texts()
        assert len(captions) < 100
    assert list(dict.fromkeys(captions))[:2] == ["The Abbess walks along 17.", "The Prioress walks along 39."]
    moving.sees("The Abbess, from 17, sees Novice Anna on space 16 and catches her!")
    moving.button("Skip").click()
    moving.page.clock.run_for(10)
    expect(moving.page.locator(".notr-effect")).to_have_count(0)
    moving.page.close()

    planner = still.page.get_by_role("region", name="Your move", exact=True)
    expect(planner).to_contain_text("The Abbess stopped on 17, saw you on 16 (Hall) and caught you.")
    expect(planner).to_contain_text("Being caught is not the end.")
    assert still.button("Skip").count() == 0
    still.check("notr-caught")
    go(15, 14, 13)
    patrol(abbess=[16], prioress=[38])
    patrol(abbess=[17], prioress=[37])
    expect(planner).to_contain_text("Turn 4. No guard could see you on 13 (Hall), so you were sent to bed.")
    still.sees("Caught by the Abbess, who saw her from 17!")


def test_a_newcomer_on_a_phone_gets_pointers_hints_and_a_reason_when_her_move_is_final(server, visit):
    table, (player, *_) = seated_table(server.url, ["novice", "novice", "guard"], GAME)
    visitor = visit(f"#/table/{table['id']}", player=player, phone=True)
    visitor.button("Out of view. The Abbess").click()
    expect(space(visitor, 26)).to_be_in_viewport()
    expect(visitor.button("Out of view. The Abbess")).to_have_count(0)
    visitor.button("Out of view. You,").click()

    visitor.sees("Fetch your key")
    visitor.click("Got it")
    visitor.page.reload()
    visitor.sees("Choose a white space.")
    expect(visitor.page.get_by_role("note")).to_have_count(0)

    sneak = offer(table, "Sneak")["command"]
    for _ in range(SUBMISSIONS_PER_PHASE - 1):
        player.send(table, sneak)
    visitor.sees("only 1 more time")
    player.send(table, sneak)
    visitor.sees("so this move stands")
    expect(visitor.page.locator(".notr-chosen")).to_have_attribute("data-space", str(sneak["path"][0]))


def test_a_guard_sees_the_possible_wishes_and_must_choose_again_when_her_card_is_taken(server, visit):
    table, (novice, abbess, prioress) = seated_table(server.url, ["novice", "guard", "guard"], GAME)
    for _ in range(2):
        novice.send(table, "notr.move", pace="stand", path=[])
    visitor = visit(f"#/table/{table['id']}", player=prioress)
    expect(mark(visitor, "Possible key")).to_have_count(8)
    expect(mark(visitor, "Possible wish")).to_have_count(8)
    assert covered_names(visitor) == []

    visitor.page.get_by_role("radio", name="Take patrol card 3").check()
    abbess.send(table, "notr.guard", guard="abbess", path=[24, 27], card=3)
    visitor.sees("card 3 is no longer free")
    expect(visitor.page.locator(".notr-go")).to_have_count(0)
    visitor.check("notr-card-taken")
    visitor.page.get_by_role("radio", name="Take patrol card 4").click()
    confirm(visitor)
    assert [guard["card"] for guard in prioress.view(table)["state"]["guards"]] == [3, 4]


def covered_names(visitor):
    return visitor.page.evaluate(
        """() => {
          const boxes = (selector) => [...document.querySelectorAll(selector)].map(
            (node) => Object.assign(node.getBoundingClientRect(), { name: node.textContent }));
          const depth = (a, b) =>
            Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
          const pieces = boxes(".notr-marks .notr-figure, .notr-marks .notr-token circle");
          return boxes(".notr-room").filter((a) => pieces.some((b) => depth(a, b) > 4)).map((a) => a.name);
        }"""
    )


def test_the_form_and_the_lobby_show_the_numbers_for_the_count_of_novices(server, visit):
    host = Client.register(server.url)
    visitor = visit(f"#/new/{GAME}", player=host)
    visitor.page.get_by_text("More options").click()
    visitor.sees("by holding all 4 novices at once")
    visitor.choose("Show the numbers for", "1 novice")
    visitor.sees("sooner with 2 catches")
    in_form = visitor.page.locator(".notr-numbers").inner_text()
    visitor.page.get_by_label("Gently, for a first game").check()
    visitor.check("notr-form")
    visitor.click("Create the table")

    visitor.sees("The bots at this table are gentle.")
    assert visitor.page.locator(".notr-numbers").inner_text() == in_form
    table = {"id": visitor.page.url.split("/")[-1]}
    for _ in range(2):
        host.send(table, "table.add_bot", role="novice")
    visitor.sees("The rules for 3 novices")
    percent = host.view(table)["state"]["numbers_by_novices"][2]["sight_percent"]
    visitor.sees(f"{percent}% of the map")
    visitor.check("notr-lobby")


def test_only_a_first_quick_game_has_gentle_bots_unless_she_asks(server, visit):
    visitor = visit(player=Client.register(server.url))
    visitor.click("Play novice with bots")
    visitor.sees("The bots at this table are gentle.")
    visitor.go("#/")
    expect(visitor.page.get_by_label("Gentle bots")).not_to_be_checked()
