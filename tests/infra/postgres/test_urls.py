import ssl
from urllib.parse import parse_qsl, urlsplit

import pytest

from infra.errors import SetupError
from infra.postgres.urls import read_url


@pytest.mark.parametrize(
    ("url", "each"),
    [
        (
            "postgres://a:p%40,s@one,[::1]:6/db",
            ["postgres://a:p%40,s@one/db?", "postgres://a:p%40,s@[::1]:6/db?"],
        ),
        (
            "postgresql:///db?host=one,two&port=6,7",
            ["postgresql:///db?host=one&port=6", "postgresql:///db?host=two&port=7"],
        ),
        (
            "postgresql://one/db?keepalives=1&gssencmode=disable&channel_binding=prefer&options=-c%20a%3Db",
            ["postgresql://one/db?options=-c%20a%3Db"],
        ),
    ],
)
def test_each_host_gets_a_url_that_asyncpg_understands(url, each):
    assert read_url(url).urls == each


def test_channel_binding_asked_for_by_a_variable_is_not_ignored_either(monkeypatch):
    monkeypatch.setenv("PGCHANNELBINDING", "require")
    [url] = read_url("postgresql://one/db?sslmode=require&sslrootcert=own.crt&sslcert=me.crt").urls
    options = dict(parse_qsl(urlsplit(url).query))
    assert options == {"sslmode": "verify-full", "sslrootcert": "own.crt", "sslcert": "me.crt"}


@pytest.mark.parametrize("option", ["channel_binding=require", "sslrootcert=system"])
def test_a_python_that_knows_no_file_of_roots_still_verifies_the_server(option, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    assert ssl.get_default_verify_paths().cafile is None
    [url] = read_url(f"postgresql://one/db?sslmode=require&{option}").urls
    options = dict(parse_qsl(urlsplit(url).query))
    assert options["sslmode"] == "verify-full"
    assert ssl.create_default_context(cafile=options["sslrootcert"]).get_ca_certs()


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("one/db?channel_binding=require&sslmode=disable", "needs TLS"),
        ("one/db?sslrootcert=system&sslmode=disable", "needs TLS"),
        ("/db?host=/run/postgresql&channel_binding=require", "not a Unix socket"),
        ("one/db?channel_binding=yes", "Write disable, prefer or require"),
        ("one/db?gssencmode=require", "Write sslmode=verify-full"),
        ("one/db?sslmode:require", "name=value"),
        ("one/db?connect_timeout=soon", "whole number"),
        ("/db?host=a,b,c&port=1,2", "2 ports for 3 hosts"),
    ],
)
def test_what_cannot_be_given_is_refused_with_what_to_write(rest, cause):
    with pytest.raises(SetupError, match=cause):
        read_url(f"postgresql://{rest}")
