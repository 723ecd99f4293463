"""Judging a URL by its text, to refuse early what could never be delivered. Nothing is looked up."""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from domain.kernel.refusal import Refused
from infra.outgoing.guard import Network, may_connect

_is_host_name = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}").fullmatch
_is_discord = re.compile(r"(?:.+\.)?discord(?:app)?\.com").fullmatch


def _host(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        host = (parts.hostname or "").removesuffix(".").encode("idna").decode()
        if parts.scheme in ("http", "https") and parts.port != 0 and not re.search(r"[\s\\]", url.strip()):
            return host if _is_host_name(host) else str(ip_address(host))
    # The URL may be a secret, so no message repeats it.
    raise Refused("bad-url", "The URL must be http:// or https://, a host and a path, without spaces.", "url")


def _plain_addresses(host: str) -> list[str]:
    """Those that the host stands for whatever DNS says."""
    if host.rpartition(".")[2] == "localhost":
        return ["127.0.0.1", "::1"]
    with suppress(OSError):
        # Resolvers read 2130706433 and 0x7f.1 as addresses too.
        return [socket.inet_ntoa(socket.inet_aton(host))]
    return [host] if ":" in host else []


def require_usable(url: str, allowed: Sequence[Network]) -> None:
    addresses = _plain_addresses(_host(url))
    if addresses and not any(may_connect(address, allowed) for address in addresses):
        raise Refused(
            "address-not-allowed",
            "This server sends only to public addresses. "
            "Its operator can allow others with VESPERS_WEBHOOK_ALLOWED_NETWORKS.",
            "url",
        )


def is_discord(url: str) -> bool:
    return bool(_is_discord(_host(url)))


def origin(url: str) -> str:
    """The part of a URL that holds no secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
