"""A verifier written from docs/audit.md alone, set beside the project's; and the statistics."""

import hashlib
import hmac
import itertools
import json
import re
from collections import Counter

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from domain.audit.canonical import parse, write
from domain.audit.reading import read_evidence
from domain.audit.receipt import Chain
from domain.audit.statistics import chi_square_tail
from domain.games import GAMES
from domain.kernel.messages import type_of
from domain.table.commands import SERVER_COMMANDS
from domain.testing.local_table import plain
from infra.signing import KeyPair
from services.history.receipts import signed_receipt
from tests.support.records import played
from tests.support.servers import ROOT
from tests.support.shares import commit_to

PAGE = (ROOT / "docs/audit.md").read_text()
FORMAT_1, FORMAT_2, EVIDENCE = map(json.loads, re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL))


def mix_of(entropy):
    mix = b""
    for text in entropy:
        mix = hashlib.sha256(mix + text.encode()).digest()
    return mix


def with_shares(mix, shares):
    added = b"".join(bytes([seat]) + bytes.fromhex(share) for seat, share in sorted(shares.items()))
    return hashlib.sha256(mix + added).digest() if shares else mix


def key_of(seed, entropy, shares=None):
    return hmac.digest(bytes.fromhex(seed), b"dice:" + with_shares(mix_of(entropy), shares or {}), "sha256")


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def require_signed(document):
    signature = document.pop("signature")
    signer = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature["public_key"]))
    signer.verify(bytes.fromhex(signature["value"]), canonical(document))


def face(key, counter, index, sides):
    draws = (hmac.digest(key, f"{counter}:{index}:{n}".encode(), "sha256") for n in itertools.count())
    numbers = (int.from_bytes(draw[:4], "big") for draw in draws)
    return next(x for x in numbers if x < 2**32 - 2**32 % sides) % sides + 1


def test_the_vectors_follow_from_the_page():
    given = FORMAT_1
    seed, dice, deal, seal = bytes.fromhex(given["seed"]), given["dice"], given["deal"], given["seal"]
    key = key_of(given["seed"], given["entropy"])
    assert hashlib.sha256(seed).hexdigest() == given["commitment"]
    assert (mix_of(given["entropy"]).hex(), key.hex()) == (given["mix"], given["key"])
    assert [face(key, dice["counter"], i, dice["sides"]) for i in range(8)] == dice["faces"]
    deck = deal["deck"]
    assert [deck.pop(face(key, f"deal/{deal['label']}", i, len(deck)) - 1) for i in range(3)] == deal["dealt"]
    assert (
        hmac.digest(seed, "seal:{seat}:{phase}:{move}".format(**seal).encode(), "sha256").hex()
        == seal["value"]
    )


def test_the_vectors_for_shares_follow_from_the_page():
    shares = {}
    for given in FORMAT_2["reveals"]:
        shares[given["seat"]] = given["share"]
        key = key_of(FORMAT_1["seed"], FORMAT_1["entropy"], shares)
        assert commit_to(FORMAT_2["table"], given["share"]) == given["commit"]
        assert with_shares(mix_of(FORMAT_1["entropy"]), shares).hex() == given["mix"]
        assert (key.hex(), [face(key, "heat/3", i, 6) for i in range(8)]) == (given["key"], given["faces"])


def test_the_vector_for_receipts_follows_from_the_page_and_from_the_server():
    hashes, (receipt,) = [b""], EVIDENCE["receipts"]
    for event in EVIDENCE["events"]:
        hashed = {name: value for name, value in event.items() if name != "n"}
        hashes.append(hashlib.sha256(hashes[-1] + canonical(hashed)).digest())
    assert hashes[1].hex() in PAGE and hashes[2].hex() == receipt["hash"]
    require_signed(dict(receipt))
    key = KeyPair(bytes.fromhex(receipt["signature"]["public_key"]), bytes.fromhex(FORMAT_1["seed"]))
    chain = Chain(EVIDENCE["table"]).after(read_evidence(canonical(EVIDENCE)).events)
    assert plain(signed_receipt(chain, key)) == receipt


def test_the_page_gives_every_field_of_the_commands_that_the_api_does_not_publish():
    for command in SERVER_COMMANDS:
        row = re.search(rf"^\| `{type_of(command)}` \|.*", PAGE, re.MULTILINE)[0]
        assert [name for name in command.__struct_fields__ if f"`{name}`" not in row] == ["ask"]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("with_a_share", [False, True])
def test_a_stranger_can_check_the_signature_and_the_dice(game, with_a_share):
    record = played(game, shares=with_a_share).record()
    require_signed(record)
    drawn, shares = Counter(), {}
    for event in record["events"]:
        if event["type"] == "table.share_revealed":
            shares[event["seat"]] = event["data"]["share"]
        for roll in event["rolls"]:
            counter = roll["counter"]
            seed = record["secret_seed" if counter.startswith("secret/") else "seed"]
            for die in roll["dice"]:
                assert die == face(
                    key_of(seed, record["entropy"], shares), counter, drawn[counter], roll["sides"]
                )
                drawn[counter] += 1
    assert drawn and bool(shares) == with_a_share


def test_the_canonical_form_spells_numbers_and_sorts_keys_as_javascript_does():
    text = r'{"\ufb33": [2.0, 1e2, 0.00001, 1e-7, -0.0], "\ud83d\ude00": "\u001F\u007f\/\n"}'
    assert write(parse(text)).decode() == '{"😀":"\\u001f\x7f/\\n","\ufb33":[2,100,0.00001,1e-7,0]}'


@pytest.mark.parametrize(("value", "freedom"), [(3.841, 1), (5.991, 2), (11.070, 5), (30.144, 19)])
def test_the_chi_square_tail_matches_the_five_percent_points(value, freedom):
    assert chi_square_tail(value, freedom) == pytest.approx(0.05, abs=1e-4)
