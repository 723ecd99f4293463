"""The operator, who can read the database, against a player who commits to a share and one who does not."""

import json
from functools import reduce
from itertools import count

import pytest

from domain.audit.reading import read_feed
from domain.audit.receipt import Chain
from domain.kernel.dice import dice_key, face, mix_in
from tests.support.client import Client, ok, problem, seated_table
from tests.support.records import checked, not_passed
from tests.support.shares import commit_to, share_of

# The chance of meeting the order by luck is one in 7,776, and the share below is a fixed one.
ORDERED = [1, 1, 1, 1, 1]
STORED = ("events", "commands")


def everything_stored(server, table):
    queries = (f"SELECT row_to_json(t) FROM {name} t WHERE stream = '{table['id']}'" for name in STORED)
    return server.sql(" UNION ALL ".join(queries))


def aim(server, table, counter):
    """An entropy that gives the ordered dice, from all that the database holds."""
    events = [json.loads(row).get("data", {}) for row in everything_stored(server, table).splitlines()]
    seed = next(bytes.fromhex(data["seed"]) for data in events if data.get("type") == "table.seeds_drawn")
    mix = reduce(mix_in, [data["entropy"] for data in events if data.get("entropy")], b"")

    def gives_the_order(entropy):
        key = dice_key(seed, mix_in(mix, entropy))
        return all(face(key, counter, i, 6) == wanted for i, wanted in enumerate(ORDERED))

    return next(filter(gives_the_order, map(str, count())))


def first_dice(server, *, commits, reveals):
    victim, accomplice, share = Client.register(server.url), Client.register(server.url), share_of("Ada")
    table = victim.create(seed="A fixed seed keeps the test the same in every run.")
    victim.sit(table, entropy="hers", **({"commit": commit_to(table["id"], share)} if commits else {}))
    accomplice.sit(table, entropy=aim(server, table, "heat/1" if commits else "heat"))
    accomplice.send(table, "table.leave")
    victim.send(table, "table.start")
    assert share not in everything_stored(server, table)
    if reveals:
        victim.send(table, "table.reveal", share=share)
    rolled = victim.send(table, "rnr.roll", attempt="Run", pact=3)["events"][-1]
    victim.send(table, "table.abandon")
    checks = checked(
        victim.get(f"/v1/tables/{table['id']}/record").content, json.dumps(victim.events(table)).encode()
    )
    assert not_passed(checks) == {}
    return rolled["data"]["dice"], checks["shares"].detail


@pytest.mark.parametrize(("commits", "told"), [(False, "could have chosen"), (True, "let her share lapse")])
def test_the_operator_can_aim_dice_that_no_share_protects_and_the_verifier_says_so(server, commits, told):
    dice, detail = first_dice(server, commits=commits, reveals=False)
    assert dice == ORDERED and told in detail


def test_the_operator_cannot_aim_the_dice_of_a_player_who_committed(server):
    dice, detail = first_dice(server, commits=True, reveals=True)
    assert dice != ORDERED and "revealed her share at event 8, after 0 dice" in detail


def test_a_wrong_early_or_repeated_share_gets_a_clear_answer_and_changes_nothing(server):
    ada, share = Client.register(server.url), share_of("Ada")
    table = ada.create()
    malformed = ada.post(f"/v1/tables/{table['id']}/seats", {"role": "nun", "commit": "AB" * 32})
    assert "64 lowercase hex digits" in problem(malformed, 400)
    assert ada.sit(table, commit=commit_to(table["id"], share))["seats"][0]["share"] == "committed"
    assert "has not started" in problem(ada.attempt(table, "table.reveal", share=share), 409, "table-lobby")
    ada.send(table, "table.start")
    before = ada.events(table)
    problem(ada.attempt(table, "table.reveal", share=share_of("Bea")), 409, "wrong-share")
    problem(ada.attempt(table, "table.reveal", share=share[:40]), 400)
    assert ada.events(table) == before
    first, again = (ada.send(table, "table.reveal", share=share) for _ in range(2))
    assert (len(first["events"]), again["events"], again["view"]) == (1, [], first["view"])


def test_a_receipt_is_the_hash_of_what_she_received_and_shows_no_secret(server):
    table, (ada, bea) = seated_table(server.url)
    path = f"/v1/tables/{table['id']}/receipt"
    at_the_start = ok(ada.get(path))
    ada.send(table, "table.say", text="Psst", to=2)
    assert ok(bea.get(path)) == at_the_start
    problem(Client.register(server.url).get(path), 404)
    for number in range(120):
        ada.send(table, "table.say", text=f"Line {number} 🕯")
    ada.send(table, "table.abandon")
    receipt, feed = ok(bea.get(path)), read_feed(json.dumps(bea.events(table)).encode())
    chain = Chain(table["id"]).after(event for event in feed if event.public_n)
    assert (receipt["public_n"], receipt["hash"]) == (feed[-1].public_n, chain.hash.hex())
    record = ada.get(f"/v1/tables/{table['id']}/record").content
    assert not_passed(checked(record, receipts=json.dumps([at_the_start, receipt]).encode())) == {}


def test_a_spectators_sheet_stays_out_of_the_record(server):
    table, (ada, _) = seated_table(server.url)
    Client.register(server.url).sit(table, "spectator", sheet={"too large for JavaScript": 2**63 - 1})
    ada.send(table, "table.abandon")
    record = ada.get(f"/v1/tables/{table['id']}/record").content
    assert b"JavaScript" not in record and not_passed(checked(record)) == {}
