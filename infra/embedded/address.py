"""The address that the API listens on, and those at which other machines reach it."""

import errno
import re
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self

import httpx
import psutil

from infra.errors import SetupError

_LOOPBACK_OF_WILDCARD = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}
is_loopback = re.compile(r"localhost|127\.[0-9.]+|::1").fullmatch
# Containers, virtual machines and tunnels, which a phone in the same room is not on.
_VIRTUAL = (
    "br-",
    "bridge",
    "cni",
    "docker",
    "lxc",
    "lxd",
    "podman",
    "tailscale",
    "tap",
    "tun",
    "utun",
    "vbox",
    "veth",
    "virbr",
    "vmnet",
    "wg",
    "zt",
)


def _own_hosts(family: socket.AddressFamily) -> list[str]:
    """From the list of interfaces, so nothing is sent. The likeliest to be the local network is first."""
    running = [name for name, status in psutil.net_if_stats().items() if status.isup]
    addresses = psutil.net_if_addrs()
    found = [
        (name.startswith(_VIRTUAL), ip_address(one.address))
        for name in running
        for one in addresses.get(name, ())
        if one.family == family
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private))
    return [str(host) for _, host in found if not (host.is_loopback or host.is_link_local)]


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def vacant(cls, host: str = "127.0.0.1", port: int = 0) -> Self:
        """Checks that a server could listen here. Port 0 picks a free one."""
        try:
            with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((host, port))
                return cls(host, probe.getsockname()[1])
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise SetupError(
                    f"Port {port} on {host} is already in use. Choose another --port."
                ) from error
            raise SetupError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error

    @property
    def url(self) -> str:
        host = _LOOPBACK_OF_WILDCARD.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def is_wildcard(self) -> bool:
        return self.host in _LOOPBACK_OF_WILDCARD

    def network_urls(self) -> list[str]:
        """Where other machines reach it, the likeliest first."""
        if not self.is_wildcard:
            return [] if is_loopback(self.host) else [self.url]
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        return [Address(host, self.port).url for host in _own_hosts(family)]

    def healthy(self) -> bool:
        try:
            # No proxy, and no loading of certificates at each poll of a plain HTTP address.
            return httpx.get(f"{self.url}/health", trust_env=False, verify=False).status_code == 200
        except httpx.TransportError:
            return False
