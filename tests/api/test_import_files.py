"""Reading the files that a group brings, as people really save them and as they go wrong."""

import json
from unicodedata import normalize

import pytest

from api.games.cain.imports.reading import read_file
from api.games.cain.imports.text import plain
from domain.kernel.refusal import Refused
from services.errors import Malformed, TooLarge
from tests.support import foundry_exports as foundry


def saved(data, **how):
    return json.dumps(data, ensure_ascii=False, **how).encode()


def library(*entries, format="vespers-library/1"):
    return saved({"format": format, "game": "cain", "entries": entries})


def read(data, known=None):
    return read_file(saved(data), known or {})


def world():
    return {origin: one.entry for one in read(foundry.world()).entries for origin in one.origins}


def test_items_become_entries():
    found = world()
    agenda, power, gear = found["ag1"], found["p1"], found["g1"]
    assert (agenda.items, agenda.bold_items) == (("Warn someone in time",), ("Wake the whole street",))
    assert (found["ab1"].name, found["ab1"].group, power.group) == ("Peal", "Bellringer", "Soot")
    assert power.description == "Instant, Self\nClimb a chimney within {<CAT> range 0}."
    assert (gear.description, gear.scrip, gear.kit) == ("1 KP\nBrass & ash.", 2, 1)
    assert found["d1"].kind == "anomaly_power"


def test_an_item_keeps_its_own_name_where_foundrys_field_was_never_filled_in():
    item = foundry.item(
        "p", "blasphemyPower", "Ember", powerName="Blasphemy Power Name", powerDescription="default"
    )
    (arrival,) = read(item).entries
    assert (arrival.entry.name, arrival.entry.description) == ("Ember", None)


@pytest.mark.parametrize(
    ("required", "bursts", "cost"),
    [
        (True, 2, "Costs 2 bursts"),
        (True, 1, "Costs a burst"),
        (True, 0, "Costs all bursts left"),
        (False, 1, None),
    ],
)
def test_a_bonds_ability_counts_its_bursts(required, bursts, cost):
    fields = {"abilityName": "Bond Ability", "requiresPsycheBurst": required, "psycheBurstCost": bursts}
    (arrival,) = read(foundry.item("b", "bondAbility", "Vigil", **fields)).entries
    assert (arrival.entry.name, arrival.entry.description) == ("Vigil", cost)


def test_a_domain_names_its_affliction():
    domain = foundry.item("d", "domain", "Smog", domainDescription="Thick.", afflictionEffect="af1")
    assert read(domain, world()).entries[0].entry.description == "Thick.\nIts affliction: Cinder cough."
    assert "the affliction of “Smog” only by id" in read(domain).warnings[0]


def test_traumas_that_were_never_written_are_no_questions():
    traumas = [{"question": question} for question in ("Question 1", "Who rang?", "Question ")]
    assert read(foundry.sin(traumas=traumas)).entries[0].entry.anomaly.questions == ("Who rang?",)


def test_a_character_comes_whole_with_the_library_and_says_what_she_lacks_without_it():
    career = read(foundry.character(), world()).character.career
    assert (career.cat, career.hunts_survived, career.xp, career.scrip) == (3, 2, 3, 7)
    assert (career.strain, career.strain_cap, career.marks) == (2, 9, 1)
    assert career.sheet.skills == foundry.SKILLS
    assert career.sheet.agenda == "Bellringer: Warn someone in time"
    assert career.sheet.descriptions["Smudge"] == "Passive\nYou leave no prints."
    alone = read(foundry.character())
    assert alone.character.career.sheet.powers == ("Smudge",)
    for lacking in ("agenda items", "bold items", "agenda abilities", "powers", "hunts survived"):
        assert any(lacking in warning for warning in alone.warnings)


@pytest.mark.parametrize(
    ("file", "warning"),
    [
        (foundry.character(skills=foundry.SKILLS | {"force": 4}), "force from 4 to 3"),
        (foundry.character(CATLEVEL={"value": 7}), "Her CAT is 7 in the file"),
        (foundry.character(biography="<p>Long.</p>", stress={"value": 2}), "her biography and stress"),
        (foundry.character(currentBlasphemyPowers=[]), "holds “Smudge” but does not list"),
        (foundry.character("H" * 70), "cut to 60"),
        (foundry.sin(traumas=[{"question": f"Q{n}?"} for n in range(4)]), "left out: “Q3?”"),
        (foundry.sin(selectedTalismans=[{"name": "Fog"}]), "no place for its talismans"),
        (foundry.sin(palace="Far. " * 200), "its whole text is a note"),
        (foundry.item("a", "affliction", "Ague", afflictionDescription="x" * 4001), "cut to 4,000"),
        ([foundry.item("m", "sinMark", "Eyes"), foundry.item("g", "item", "Rope")], "type “sinMark”"),
    ],
)
def test_what_does_not_fit_is_named(file, warning):
    assert any(warning in one for one in read(file, world()).warnings)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One</p><p>Two<br>Three</p>", "One\nTwo\nThree"),
        ("<ul><li><p>Salt</p></li><li>Ash &amp; oak</li></ul>", "- Salt\n- Ash & oak"),
        ("<table><tr><td>1</td><td>Near</td></tr></table>", "1 | Near"),
        ("Up to {<CAT> area 0}, if 1 < 2", "Up to {<CAT> area 0}, if 1 < 2"),
        ('<script>alert(1)</script><img src="data:AAAA" onerror="x()">Seen', "Seen"),
        ("See @UUID[Item.abc]{Boat Hook}.", "See Boat Hook."),
        ("<p>&nbsp;</p>\0", ""),
    ],
)
def test_html_becomes_text(html, text):
    assert plain(html) == text


ZOE = foundry.character("Zoë Quill")
TEXT = saved(ZOE, indent=2).decode()


@pytest.mark.parametrize(
    "file",
    [
        pytest.param(TEXT.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(TEXT.encode("utf-16"), id="UTF-16"),
        pytest.param(TEXT.replace("\n", "\r\n").encode(), id="Windows line ends"),
        pytest.param(normalize("NFD", TEXT).encode(), id="separate accents"),
        pytest.param(saved(ZOE | {"name": "<b>Zoë\tQuill</b>&nbsp;"}), id="markup in a name"),
        pytest.param(TEXT.replace('"scrip": 7', '"scrip": "7"').encode(), id="a number as text"),
        pytest.param(TEXT.replace('"scrip": 7', '"scrip": 7.0').encode(), id="a number with a point"),
        pytest.param(
            saved(ZOE | {"_stats": None, "flags": {"exportSource": {"system": "cain"}}}), id="Foundry 12"
        ),
    ],
)
def test_a_file_as_it_is_really_saved_reads_like_a_clean_one(file):
    assert read_file(file, {}) == read(ZOE)


GEAR = {"kind": "gear", "name": "Rope"}
BAD_FILES = {
    "is empty": b" \n",
    "not JSON": b"```json\n{}\n```",
    "not text in UTF-8": TEXT.encode("cp1252"),
    "cut short or damaged at line 2": TEXT[:20].encode(),
    "nested more than": b"[" * 100_000,
    "number that is too long": b'{"a": ' + b"9" * 5000 + b"}",
    "NaN where a number": library(GEAR | {"scrip": float("nan")}),
    "some other JSON": saved({"resolution": {}}),
    "“dnd5e” system": saved(ZOE | {"_stats": {"systemId": "dnd5e"}}),
    "has no name": saved(ZOE | {"name": " "}),
    "skills": saved(ZOE | {"system": {}}),
    "type “mundane”": saved(ZOE | {"type": "mundane"}),
    "Item 2 cannot be read": saved([foundry.item("g", "item", "Rope"), 7]),
    "3,000 items": saved([{}] * 3001),
    "600,000 commas": b"[" + b"{}," * 300_000 + b"{}]",
    "which no library holds": saved(
        [foundry.item(id, "agendaTask", id * 500) for id in "abcdefghijklmnopqrst"]
        + [foundry.item("1", "agenda", "Echo", boldedTasks=[*"abcdefghijklmnopqrst"])] * 300
    ),
    "200,000 HTML tags": saved(foundry.sin(palace="<p>" * 200_000)),
    "another version": library(format="vespers-library/2"),
    "unknown field `price`": library(GEAR | {"price": 1}),
    "without NUL": library(GEAR | {"description": "\0"}),
    "Entry 2, `anomaly`": library(GEAR, GEAR | {"anomaly": {"cat": 1}}),
    "Entry 1, `name`": library(GEAR | {"name": "\u200b"}),
    "library cannot be read": library(GEAR).replace(b"Rope", b"\\ud800"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_names_its_cause(cause):
    with pytest.raises((Malformed, Refused, TooLarge)) as refused:
        read_file(BAD_FILES[cause], {})
    assert cause in refused.value.detail
