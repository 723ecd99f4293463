"""The files in infra/deploy, run by a real nginx and a real Caddy. Only addresses and paths are changed."""

import os
import shutil
import socket
import struct
import threading
from contextlib import contextmanager

from infra.embedded.address import Address
from infra.embedded.process import Process
from tests.support.browser import unavailable
from tests.support.servers import ROOT

DEPLOY = ROOT / "infra/deploy"


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    return found or unavailable(f"{name} is not installed")


class Listening(Process):
    """A program that is ready once its port on 127.0.0.1 answers."""

    def __init__(self, argv, port, folder, env=None, **options):
        name = os.path.basename(argv[0])  # noqa: PTH119
        claim_file, log = folder / f"{name}.claim", folder / f"{name}.log"
        super().__init__(name, argv, claim_file=claim_file, env=env or {}, log=log, **options)
        self.port = port

    def ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __exit__(self, *_):
        self.kill()


def edited(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text, f"{name} has no {old}"
        text = text.replace(old, new)
    return text


@contextmanager
def nginx(folder, changes):
    """Yields its URL. `changes` must point the site at its upstream, and at a name server if it needs one."""
    address = Address.vacant()
    local = {"listen 80": f"listen 127.0.0.1:{address.port}", "/var/log/nginx": str(folder)}
    (folder / "site.conf").write_text(edited("nginx.conf", local | changes))
    uses = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    included = "site.conf; access_log off; " + "; ".join(f"{use}_temp_path {use}" for use in uses)
    main = edited("nginx-main.conf", {"/etc/nginx/conf.d/*.conf": included, "auto": "1"})
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; {'user root;' * (os.geteuid() == 0)}\n{main}"
    )
    argv = [program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with Listening(argv, address.port, folder):
        yield address.url


@contextmanager
def caddy(folder, upstream_port):
    """Yields its URL and its root certificate. It signs for itself, and reaches nothing but Vespers."""
    port = Address.vacant().port
    offline = "admin off\nskip_install_trust\nauto_https disable_redirects\nocsp_stapling off\n"
    changes = {"\n{\n": "\n{\n" + offline, "\tencode": "tls internal\nbind 127.0.0.1\nencode"}
    (folder / "Caddyfile").write_text(edited("Caddyfile", changes))
    url = f"https://127.0.0.1:{port}"
    env = {"HOME": str(folder), "VESPERS_PUBLIC_URL": url, "VESPERS_PORT": str(upstream_port)}
    with Listening([program("caddy"), "run", "--config", folder / "Caddyfile"], port, folder, env):
        yield url, folder / ".local/share/caddy/pki/authorities/local/root.crt"


class NameServer:
    """Answers every question for an IPv4 address with `.addresses`, as Docker's does for a service."""

    def __init__(self, addresses):
        self.addresses = addresses
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._socket.sendto(b"", ("127.0.0.1", self.port))
        self._thread.join()
        self._socket.close()

    def _serve(self):
        while (received := self._socket.recvfrom(512))[0]:
            query, asker = received
            addresses = self.addresses if query.endswith(b"\0\1\0\1") else []
            head = query[:2] + struct.pack("!5H", 0x8180, 1, len(addresses), 0, 0)
            answers = (
                struct.pack("!3HIH", 0xC00C, 1, 1, 600, 4) + socket.inet_aton(one) for one in addresses
            )
            self._socket.sendto(head + query[12:] + b"".join(answers), asker)
