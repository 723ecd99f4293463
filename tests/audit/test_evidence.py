"""`vespers verify` with and without what a player kept."""

import json
from copy import deepcopy

import pytest
from click.testing import CliRunner
from msgspec.json import encode

from api.cli import main
from domain.audit.receipt import Chain
from domain.games.nuns_on_the_run.maps.format import abbey
from domain.table import commands as c
from domain.testing.local_table import HOST, TABLE_ID, plain
from infra.signing import new_key_pair
from services.history.receipts import signed_receipt
from tests.support.records import KEY, LoggedTable, played

ROLL = {"type": "rnr.roll", "attempt": "Run"}


def receipt(table, public_n=None, key=KEY, table_id=TABLE_ID):
    return plain(signed_receipt(Chain(table_id).after(table.feed()[:public_n]), key))


def evidence(table):
    kept = {"events": plain(table.feed()), "receipts": [receipt(table, 5), receipt(table)]}
    return {"format": "vespers-evidence/1", "table": TABLE_ID, **kept}


@pytest.fixture
def verify(tmp_path):
    """Returns the exit code and the output on one line."""

    def run(table, *flags, **files):
        (tmp_path / "record").write_bytes(table.file())
        for option, content in files.items():
            (tmp_path / option).write_bytes(content if isinstance(content, bytes) else encode(content))
            flags += (f"--{option}", str(tmp_path / option))
        result = CliRunner().invoke(main, ["verify", str(tmp_path / "record"), *flags])
        assert isinstance(result.exception, SystemExit | None), result.exception
        return result.exit_code, " ".join(result.output.split())

    return run


def two_rolls(order=(1, 2), seed="test", pause=0):
    table = LoggedTable.started("run-nun-run", "nun", "nun", seed=seed)
    table.advance(pause)
    for seat in order:
        table.send(seat, ROLL)
    table.send(HOST, c.Abandon())
    return table


def one_move(which):
    table = LoggedTable.started("nuns-on-the-run", "novice", "novice", "guard")
    table.send(1, table.actions(1, "notr.move")[which].command)
    table.send(HOST, c.Abandon())
    return table


@pytest.mark.parametrize(
    ("true", "forged"),
    [
        pytest.param(two_rolls(), two_rolls(order=(2, 1)), id="reordered moves"),
        pytest.param(two_rolls(), two_rolls(pause=9), id="a moved clock"),
        pytest.param(two_rolls(), two_rolls(seed="other"), id="another seed"),
        pytest.param(two_rolls(), two_rolls(order=()), id="an early ending"),
        pytest.param(one_move(0), one_move(1), id="a changed hidden path"),
    ],
)
def test_another_legal_game_passes_alone_and_says_so_but_fails_against_evidence(verify, true, forged):
    code, said = verify(forged)
    assert code == 0 and "This is a legal game. It is not shown to be the game that was played" in said
    assert json.loads(verify(forged, "--json")[1])["shown_as_played"] is False
    for kept in ({"evidence": evidence(true)}, {"feed": true.feed(2)}, {"receipt": receipt(true)}):
        assert verify(forged, **kept)[0] == 1
        code, said = verify(true, "--json", **kept)
        assert (code, json.loads(said)["shown_as_played"]) == (0, True)
    assert "signed two histories" in verify(forged, receipt=receipt(true))[1]


@pytest.mark.parametrize("option", ["feed", "receipt"])
def test_an_evidence_file_also_serves_as_a_feed_or_as_receipts(verify, option):
    assert verify(two_rolls(), **{option: evidence(two_rolls())})[0] == 0
    assert verify(two_rolls(pause=1), **{option: evidence(two_rolls())})[0] == 1


def test_evidence_of_part_of_a_game_does_not_vouch_for_the_rest(verify):
    table = two_rolls()
    for kept, covered in (({"receipt": receipt(table, 5)}, 5), ({"feed": table.feed()[3:]}, 0)):
        code, said = verify(table, **kept)
        assert code == 0 and f"only the first {covered} of 9 public events" in said


def test_pieces_of_evidence_add_up(verify):
    table = two_rolls()
    said = verify(table, "--json", receipt=receipt(table, 5), feed=table.feed()[5:])[1]
    assert json.loads(said)["shown_as_played"] is True


def test_the_last_events_of_a_game_expose_a_record_that_ends_before_them(verify):
    code, said = verify(two_rolls(order=()), feed=two_rolls().feed()[-2:])
    assert code == 1 and "The game goes on in the feed" in said


def test_a_feed_that_saw_the_secrets_opened_asks_for_a_newer_record(verify):
    code, said = verify(played("cain", opened=False), feed=played("cain").feed())
    assert code == 3 and "download the record again" in said


def test_a_map_with_a_tiny_coordinate_is_compared_like_any_other(verify):
    def on_a_map(x):
        map = plain(abbey())
        map["walls"].append({"x1": x, "y1": 0, "x2": 0, "y2": 0.5})
        table = LoggedTable("nuns-on-the-run", options={"map": map})
        table.send(HOST, c.Abandon())
        return table

    assert verify(on_a_map(6.123e-17), evidence=evidence(on_a_map(6.123e-17)))[0] == 0
    assert verify(on_a_map(6.123e-17), evidence=evidence(on_a_map(1e-7)))[0] == 1


def test_a_receipt_fetched_after_the_record_still_agrees_with_it(verify):
    closed, opened = played("cain", opened=False), played("cain")
    assert len(opened.feed()) > len(closed.feed())
    code, said = verify(closed, receipt=receipt(opened))
    assert code == 3 and "receipt ok" in said


def test_a_receipt_under_another_key_counts_only_if_that_key_is_given(verify):
    table, old = two_rolls(), new_key_pair()
    kept, record_key = receipt(table, key=old), ("--key", KEY.public.hex())
    assert verify(table, receipt=kept)[0] == 3
    assert verify(table, *record_key, receipt=kept)[0] == 2
    assert verify(table, *record_key, "--key", old.public.hex(), receipt=kept)[0] == 0
    assert verify(two_rolls(pause=1), receipt=kept)[0] == 1


GOOD = receipt(two_rolls())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (encode(GOOD)[:-30], "cut short"),
        (receipt(two_rolls(), table_id="another"), 'of table "another"'),
        (GOOD | {"hash": "0" * 64}, "changed since it was signed"),
        (GOOD | {"signature": None}, "not signed"),
        (GOOD | {"public_n": 0}, "public_n"),
        (GOOD | {"format": "vespers-receipt/2"}, "newer"),
        (two_rolls().file(), "not a Vespers receipt"),
        ([], "no receipt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unusable_receipt_is_explained_and_does_not_blame_the_record(verify, content, cause):
    code, said = verify(two_rolls(), receipt=content)
    assert code == 2 and cause in said


def test_files_given_to_the_wrong_option_are_named(verify):
    table = two_rolls()
    assert "It is a receipt" in verify(table, feed=GOOD)[1]
    assert "It is a receipt" in verify(table, key=GOOD)[1]
    assert "not a Vespers evidence" in verify(table, evidence=GOOD)[1]


def test_no_mangling_of_evidence_crashes_the_verifier(verify):
    table = two_rolls()
    kept = evidence(table)
    places = [(), ("events", 0), ("receipts", 0), ("receipts", 0, "signature")]
    for place in places:
        for junk in (None, -1, 10**30, "x", [], {}, [0]):
            mangled = node = deepcopy(kept)
            for step in place:
                node = node[step]
            for key, value in list(node.items()):
                node[key] = junk
                assert verify(table, evidence=json.dumps(mangled).encode())[0] in (0, 1, 2, 3)
                node[key] = value
