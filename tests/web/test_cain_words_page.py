"""The community's words, on every screen of a hunt and its campaign."""

import pytest
from playwright.sync_api import expect

from tests.support.campaigns import EXECUTION, Member
from tests.support.words import left_over

pytestmark = pytest.mark.long

# With what is folded away, and what only a screen reader or an empty field says.
ALL_TEXT = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const found = [];
  while (texts.nextNode()) found.push(texts.currentNode.data);
  for (const name of ["aria-label", "placeholder", "title"])
    for (const one of document.querySelectorAll(`[${name}]`)) found.push(one.getAttribute(name));
  return found.join("\\n");
}"""


def theirs(visitor, word):
    visitor.sees(word)
    assert left_over(visitor.page.evaluate(ALL_TEXT).replace("The Executioner", "")) == set()


def test_a_campaign_chooses_them_for_its_own_page_and_its_hunts(server, visit):
    owner = Member.found(server.url)
    ada = owner.invite("Ada")
    character = ada.add_character("The Executioner")
    owner.do("add_entry", kind="anomaly", name="The Choir", anomaly={"powers": ["Rust"]})
    master = visit(f"#/campaign/{owner.campaign}", player=owner)
    master.click("Campaign menu")
    master.click("Use the community's words")
    master.confirm("Use the community's words")
    owner.do("add_entry", kind="power", name="Brine")
    master.click("Browse its")
    master.sees("the blasphemy “Brine”")
    master.check("campaign-words")
    master.click("Add an entry")
    master.choose("Kind", "Sin")
    master.sees("Domains")
    # The line from before the choice stays as it was written.
    assert len(left_over(master.page.evaluate(ALL_TEXT).replace("The Executioner", ""))) == 1

    master.go(f"#/new/cain?campaign={owner.campaign}")
    theirs(master, "Exorcist")
    master.check("new-table-words")
    table = owner.lay("cain")
    owner.seat(table, "admin")
    player = visit(f"#/table/{table['id']}", player=ada)
    theirs(player, "Exorcist")
    ada.seat(table, "executioner", character=character)
    theirs(player, "The Executioner reports for duty")
    theirs(master.go(f"#/table/{table['id']}"), "Describe the sin")
    owner.send(table, "table.start")
    player.click("My sheet")
    theirs(player, "Divine Agony")
    player.check("cain-words")
    player.click("Rules")
    theirs(player, "You are exorcists, sent after a sin")
    for command in EXECUTION:
        owner.send(table, command)
        master.catch_up(owner.view(table))
        theirs(master, "Sin · known to all")
    theirs(master.go(f"#/replay/{table['id']}"), "The sin is executed")

    master.go("#/new/cain")
    expect(master.page.get_by_role("radio", name="Executioner")).to_be_visible()
