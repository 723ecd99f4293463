import re
from random import Random

import pytest

from domain.games.cain.wordings import COMMUNITY
from domain.kernel.messages import MAX_NAME
from domain.kernel.refusal import Refused
from domain.table import commands as c
from domain.testing.local_table import HOST, LocalTable, plain, refused
from domain.testing.playing import play_out, random_move
from tests.domain.games.cain.given import ADMIN, given
from tests.support.words import left_over, prose


def said(hunt):
    return hunt.feed(ADMIN)[-1].text


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("An anomaly meets an executioner.", "A sin meets an exorcist."),
        ("Executioners, anomalies, powers and tags", "Exorcists, sins, blasphemies and talismans"),
        ("A mental burst, in Extreme Agony", "A psyche burst, in Divine Agony"),
        ("The anomaly's CAT, an anomaly's power", "The sin's CAT, a sin's domain"),
        ("A stage of powerful restraint: `tag`, tag-1", "A stage of powerful restraint: `tag`, tag-1"),
    ],
)
def test_plurals_capitals_and_articles(ours, theirs):
    assert COMMUNITY.sentence(ours, ()) == theirs


@pytest.mark.parametrize("seed", range(2))
def test_no_default_word_is_left_in_a_story_an_offer_or_a_refusal(seed):
    hunt = LocalTable.started("cain", "admin", "executioner", "executioner", seed=seed, words="community")
    shown, once_offered, chance = set(), [], Random(seed)
    for _ in zip(range(250), play_out(hunt, random_move, seed), strict=False):
        seat = chance.choice(list(hunt.roster.by_number))
        offers = hunt.view(seat).actions
        shown |= set(prose(plain(offers)))
        once_offered += [plain(offer.command) | {"ask": None} for offer in offers]
        try:
            hunt.fork().send(seat, chance.choice(once_offered))
        except Refused as refusal:
            shown.add(refusal.detail)
    story = [event.text for event in hunt.feed(ADMIN)]
    assert left_over(*shown, *story) == set()
    assert any(text.startswith("Only an exorcist") for text in shown) and "talisman" in "".join(story)


def test_the_words_change_nothing_but_words():
    feeds = []
    for words in (None, "community"):
        hunt = given(words=words)
        hunt.roll([6, 6, 5], burst="burst")
        hunt.rule("set_tag", name="Fog", length=2)
        feeds.append(hunt.feed(ADMIN)[1:])
    assert [bytes(event.data) for event in feeds[0]] == [bytes(event.data) for event in feeds[1]]
    assert [feed[-1].text for feed in feeds] == [
        "A new tag: “Fog”, 0 of 2.",
        "A new talisman: “Fog”, 0 of 2.",
    ]


def test_what_users_typed_stays():
    hunt = given(words="community")
    hunt.do(2, "edit_sheet", name="The Executioner", powers=["Raw power"])
    assert "“Raw power” added to her blasphemies" in "".join(event.text for event in hunt.feed(2))
    hunt.do(2, "use_power", power="Raw” power", pay="burst")
    assert said(hunt) == "The Executioner spends a psyche burst on “Raw” power”, and has 2 left."
    hunt.do(2, "use_power", power="The Executioner", pay="burst")
    assert said(hunt).startswith("The Executioner spends a psyche burst on “The Executioner”")
    hunt.send(2, c.Say("An anomaly! Tag it."))
    assert said(hunt).endswith(": An anomaly! Tag it.")
    hunt.rule("set_tag", name="tag", length=2)
    assert said(hunt) == "A new talisman: “tag”, 0 of 2."
    hunt.rule(
        "note", text="The anomaly feeds on the power station, and on every tag that is left out at night."
    )
    offered = prose(plain(hunt.actions(ADMIN)))
    assert {"The Executioner", "Exorcist", "Describe the sin"} <= set(offered)
    assert any(
        re.fullmatch("Note: The anomaly feeds on the power station, .* tag .*…", text) for text in offered
    )
    [edit] = hunt.actions(2, "cain.edit_sheet")
    assert (edit.command.name, edit.command.powers) == ("The Executioner", ("Raw power",))
    hunt.set(bursts=0)
    with pytest.raises(Refused, match=r"1 of The Executioner's psyche bursts.* 1d3 sin can pay"):
        hunt.do(2, "use_power", power="Any", pay="burst")


WRITING = ("Zq tag", "Zq” tag", "Zq tag.\n\nZq power ` “ zq tag", " Zq tag " + "zq power " * 15)


def written_in(value, schema, chance):
    """With default words, each after “zq”, in every field that takes free text."""
    schema = schema.get("anyOf", [schema])[0]
    if "maxLength" in schema:
        fitting = [text for text in WRITING if "\n" not in text or schema["maxLength"] > MAX_NAME]
        return f"{chance.randrange(99)} {chance.choice(fitting)}"[: schema["maxLength"]]
    if "items" in schema and (item := written_in(None, schema["items"], chance)):
        return [item]
    if isinstance(value, dict):
        parts = schema.get("properties", {}).items()
        return value | {key: new for key, part in parts if (new := written_in(value.get(key), part, chance))}
    return value


def test_no_writing_is_reworded_in_a_story_an_offer_or_a_refusal():
    hunt, chance, shown = given(words="community"), Random(0), set()
    for _ in range(300):
        seat = chance.choice(list(hunt.roster.by_number))
        offers = [offer for offer in plain(hunt.actions(seat)) if offer["type"] != "cain.end_hunt"]
        shown.update(prose(offers), (str(offer["command"]) for offer in offers))
        for offer in chance.sample(offers, min(1, len(offers))):
            try:
                hunt.send(seat, written_in(offer["command"], {"properties": offer["choices"]}, chance))
            except Refused as refusal:
                shown.add(refusal.detail)
    shown.update(event.text for event in hunt.feed(ADMIN))
    assert sum("Zq tag" in text for text in shown) > 50
    assert [text for text in shown if re.search("zq”? (talis|blasph|domain)", text, re.I)] == []


def test_one_tables_words_do_not_reach_another():
    theirs, ours = given(words="community"), given()
    labels = [hunt.actions(ADMIN, "cain.describe_anomaly")[0].label for hunt in (theirs, ours, theirs)]
    assert labels == ["Describe the sin", "Describe the anomaly", "Describe the sin"]


def test_an_offer_is_not_worded_again_for_writing_that_it_does_not_quote():
    hunts = [given(words="community") for _ in range(2)]
    for hunt, text in zip(hunts, ("The power is out.", "A tag on the door."), strict=True):
        hunt.rule("note", text=text)
    first, second = (hunt.actions(ADMIN, "cain.describe_anomaly")[0] for hunt in hunts)
    assert first.choices is second.choices and first.label == "Describe the sin"


def test_an_anomalys_power_is_a_domain():
    hunt = given(words="community")
    hunt.rule("prepare", powers=["Rust"])
    assert "Domains" in prose(plain(hunt.actions(ADMIN, "cain.prepare")))
    hunt.rule("reveal", secret=next(item.id for item in hunt.state.secrets.items if item.kind == "power"))
    assert any("a domain" in event.text for event in hunt.feed())


def test_the_host_changes_the_words_from_here_on():
    hunt = given()
    before = [event.text for event in hunt.feed()]
    with refused("not-the-host"):
        hunt.send(2, c.SetWords("community"))
    for words, code in ("default", "same-words"), ("latin", "no-such-words"):
        with refused(code):
            hunt.send(HOST, c.SetWords(words))
    for words, noun in ("community", "talisman"), ("default", "tag"):
        [offer] = hunt.actions(HOST, "table.set_words")
        hunt.send(HOST, offer.command)
        hunt.rule("set_tag", name="Fog", length=2)
        assert hunt.view().words == words and said(hunt).startswith(f"A new {noun}")
    assert [event.text for event in hunt.feed()][: len(before)] == before
    with refused("no-such-words"):
        LocalTable("run-nun-run", words="community")
