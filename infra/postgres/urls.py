"""Reading a Postgres URL as libpq writes it, of which asyncpg understands only a part."""

import os
import re
import ssl
from pathlib import Path
from urllib.parse import parse_qsl, quote, urlencode

import certifi
from msgspec import Struct

from infra.errors import SetupError

CONNECT_SECONDS = 5

_URL = re.compile(r"(postgres(?:ql)?://(?:[^@/?]*@)?)([^/?]*)([^?]*)\??(.*)", re.DOTALL)
_VARIABLES = {
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "gssencmode": "PGGSSENCMODE",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
}
# These find a dead server, which `Watch` does sooner.
_KEEPALIVES = ("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout")


class Hosts(Struct, frozen=True):
    """`urls` has one for each host, so that a host that hangs cannot hide the next."""

    urls: list[str]
    connect_seconds: int
    # The URL asked for channel binding, and the server's certificate and name are verified in its place.
    binding_replaced: bool


def _refusal(cause: str) -> SetupError:
    return SetupError(f"VESPERS_DATABASE_URL {cause}")


def _is_required(options: dict[str, str], name: str) -> bool:
    value = options.pop(name, "prefer")
    if value not in ("disable", "prefer", "require"):
        raise _refusal(f"has {name}={value}. Write disable, prefer or require.")
    return value == "require"


def _verify_fully(options: dict[str, str], asked_by: str) -> None:
    if options.get("sslmode") == "disable":
        raise _refusal(f"has {asked_by}, which needs TLS, and sslmode=disable. Remove one of them.")
    options["sslmode"] = "verify-full"
    own_roots = Path(os.path.expanduser("~/.postgresql/root.crt"))  # noqa: PTH111 (there may be no home)
    if options.get("sslrootcert", str(own_roots) if own_roots.exists() else "system") == "system":
        # As a file, since asyncpg ignores the URL's other TLS options when it is handed a context.
        # Many builds of Python know the system's roots only as a folder, or not at all.
        options["sslrootcert"] = ssl.get_default_verify_paths().cafile or certifi.where()


def _each_host(authority: str, options: dict[str, str]) -> list[tuple[str, dict[str, str]]]:
    """Hosts are listed either before the path, or as `host=` and `port=`."""
    if authority or "host" not in options:
        return [(host, options) for host in authority.split(",")]
    hosts, ports = options["host"].split(","), options.get("port", "").split(",")
    if len(ports) not in (1, len(hosts)):
        raise _refusal(f"has {len(ports)} ports for {len(hosts)} hosts.")
    pairs = zip(hosts, ports * len(hosts), strict=False)
    return [("", options | {"host": host, "port": port}) for host, port in pairs]


def read_url(url: str) -> Hosts:
    """Any other option goes on to Postgres, which refuses what it does not know. So none is ignored."""
    if (parts := _URL.fullmatch(url)) is None:
        raise _refusal("must begin with postgresql://.")
    start, authority, path, query = parts.groups()
    options = {name: value for name, variable in _VARIABLES.items() if (value := os.environ.get(variable))}
    try:
        given = parse_qsl(query, strict_parsing=True)
    except ValueError:
        raise _refusal("has an option without a value. Write each as name=value, joined by &.") from None
    options |= {name: value for name, value in given if name not in _KEEPALIVES}
    seconds = options.pop("connect_timeout", "0")
    if not seconds.isdecimal():
        raise _refusal(f"has connect_timeout={seconds}. Write a whole number of seconds.")
    if _is_required(options, "gssencmode"):
        raise _refusal("has gssencmode=require, which Vespers cannot give. Write sslmode=verify-full.")
    if binding := _is_required(options, "channel_binding"):
        if re.search(r"(^|,)(/|%2F|$)", authority or options.get("host", ""), re.IGNORECASE):
            raise _refusal("has channel_binding=require, which needs TLS. Name a host, not a Unix socket.")
        _verify_fully(options, "channel_binding=require")
    elif options.get("sslrootcert") == "system":
        _verify_fully(options, "sslrootcert=system")
    urls = [
        f"{start}{host}{path}?{urlencode(own, quote_via=quote)}"
        for host, own in _each_host(authority, options)
    ]
    return Hosts(urls, int(seconds) or CONNECT_SECONDS, binding)
