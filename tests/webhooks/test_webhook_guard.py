"""Addresses are judged as text. The only connections go to receivers that these tests start."""

import asyncio
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.kernel.refusal import Refused
from infra.errors import SetupError
from infra.outgoing.guard import may_connect, read_networks
from infra.outgoing.sender import MAX_BODY, open_sender
from services.deliveries.targets import origin, require_usable
from tests.support.receiver import Receiver

INSIDE_V4 = [
    *("0.0.0.0", "0.1.2.3", "10.0.0.1", "100.64.0.0", "100.127.255.255", "127.0.0.1", "127.255.0.9"),
    *("169.254.0.7", "172.16.0.0", "172.31.255.255", "192.0.0.170", "192.168.1.1", "198.19.0.1"),
    *("203.0.113.5", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
]
INSIDE_V6 = ["::", "::1", "fe80::1", "fe80::1%eth0", "fec0::1", "fd00::1", "ff02::1", "2001:db8::1", "100::1"]
EMBEDDINGS = ["::ffff:{}", "::{}", "::ffff:0:{}", "64:ff9b::{}", "64:ff9b:1::{}", "2600::5efe:{}"]
TUNNELS = ["2002:7f00:1::", "2002:a00:1::1", "2001:0:4136:e378:8000:63bf:80ff:fffe"]
PUBLIC = [
    "11.0.0.0",
    "100.63.255.255",
    "100.128.0.0",
    "172.32.0.0",
    "2600::1",
    "::ffff:11.0.0.1",
    "64:ff9b::11.0.0.1",
]


def test_only_public_addresses_pass_however_they_are_written():
    embedded = [form.format(address) for form in EMBEDDINGS for address in INSIDE_V4]
    refused = [*INSIDE_V4, *INSIDE_V6, *embedded, *TUNNELS, "", "a.name", "011.0.0.1"]
    assert [address for address in refused + PUBLIC if may_connect(address, ())] == PUBLIC


def test_the_operator_allows_blocks_and_nothing_beside_them():
    allowed = read_networks("10.1.0.0/16, fd00::/8 127.0.0.1")
    inside = ["10.1.2.3", "::ffff:10.1.2.3", "fd00::1", "127.0.0.1"]
    assert [a for a in [*inside, "10.2.0.1", "127.0.0.2", "::1"] if may_connect(a, allowed)] == inside
    with pytest.raises(SetupError, match=r"VESPERS_WEBHOOK_ALLOWED_NETWORKS.*lan"):
        read_networks("lan")


@pytest.mark.parametrize(
    ("code", "urls"),
    [
        (
            "bad-url",
            ["", "a.invalid/x", "ftp://a.invalid", "http://", "http://a.invalid:99999", "http://a b/"],
        ),
        (
            "bad-url",
            ["http://[::1", "http://a..invalid", "http://a.invalid\\@b.invalid", "http://a.invalid:0"],
        ),
        ("address-not-allowed", ["http://localhost", "http://A.LocalHost./", "http://[::ffff:7f00:1]:80"]),
        (
            "address-not-allowed",
            ["http://2130706433", "http://0x7f.1", "http://u@10.0.0.1", "http://１０。0。0。1"],
        ),
    ],
)
def test_a_url_that_could_never_work_is_refused_by_its_text(code, urls):
    for url in urls:
        with pytest.raises(Refused) as refusal:
            require_usable(url, ())
        assert refusal.value.code == code, url


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from("a1.:@/[]%#?é。\\ -") | st.characters(codec="utf-8"), max_size=12))
def test_any_url_is_refused_or_has_an_origin_without_secrets(text):
    secret = "longer-than-any-generated-text"
    url = f"https://name:{secret}@{text}/{secret}"
    try:
        require_usable(url, ())
    except Refused as refusal:
        assert secret not in refusal.detail
    else:
        assert secret not in origin(url)


def post(url, allowed="127.0.0.1", times=1, seconds=30):
    async def send():
        async with open_sender(read_networks(allowed), seconds) as sender:
            return [await sender.post(url, {}, b"{}") for _ in range(times)][-1]

    return asyncio.run(send())


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_the_guard_judges_the_address_that_is_connected_to(host):
    with Receiver() as receiver:
        url = f"http://{host}:{receiver.port}/"
        assert "not public" in post(url, allowed="").failure and not receiver.requests
        assert post(url).status == 200


def test_proxies_and_cookies_are_not_used(monkeypatch):
    with Receiver(lambda request: (200, {"Set-Cookie": "a=b"}, b"")) as receiver, Receiver() as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        monkeypatch.setenv("no_proxy", "")
        post(f"http://localhost:{receiver.port}/", times=2)
        assert not proxy.requests and "cookie" not in receiver.requests[1].headers


def test_an_answer_is_bounded_in_size_and_time():
    with Receiver(lambda request: (200, {"Content-Encoding": "gzip"}, b"x" * 5_000_000)) as receiver:
        assert post(receiver.url).body == b"x" * MAX_BODY
        receiver.answer = lambda request: (200, {"Content-Length": 100}, b"never finished")
        assert post(receiver.url).status == 200
        receiver.answer = lambda request: (200, {"Long": "x" * 100_000}, b"")
        assert post(receiver.url).failure == "The answer was not valid HTTP."
        let_go = threading.Event()
        receiver.answer = lambda request: let_go.wait(60) and 200
        assert post(receiver.url, seconds=0.1).failure == "The receiver did not answer in time."
        let_go.set()
