import shutil
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from tests.support.client import Client
from tests.support.other_origin import listening, serving
from tests.support.servers import Deployment
from tests.vtt.foundry_world import FoundryFiles, World
from tests.vtt.hosting import SMALLEST, Guest
from tests.web.conftest import visit  # noqa: F401 (a fixture)


@pytest.fixture(scope="session")
def hosts(databases, tmp_path_factory):
    """A server and four other origins. Foundry's is in its CORS list, and `stranger` is in no list.

    Owlbear's is another site, so its frames have storage of their own. The rest differ from Vespers only by
    port, so their frames share its storage.
    """
    foundry, pages = tmp_path_factory.mktemp("foundry"), tmp_path_factory.mktemp("pages")
    shutil.copy(Path(__file__).with_name("owlbear_stand_in.html"), pages / "owlbear.html")
    (pages / "index.html").write_text(
        '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">'
    )
    with ExitStack() as running:
        foundry_server = running.enter_context(listening(foundry, FoundryFiles))
        owlbear, friend, stranger = (running.enter_context(serving(pages)) for _ in range(3))
        owlbear = owlbear.replace("127.0.0.1", "localhost")
        env = {
            "VESPERS_CORS_ORIGINS": foundry_server.origin,
            "VESPERS_FRAME_ORIGINS": f"{owlbear}/, {friend}",
        }
        server = running.enter_context(Deployment(databases, tmp_path_factory.mktemp("framed"), env=env))
        yield SimpleNamespace(
            server=server,
            url=server.url,
            foundry_server=foundry_server,
            foundry_folder=foundry,
            owlbear=owlbear,
            friend=friend,
            stranger=stranger,
        )


@pytest.fixture
def guest(hosts, browser):
    """`guest()` is a `Guest` in a browser of her own. Any error in her console fails the test."""
    guests = []

    def new(**options):
        guests.append(Guest(browser, hosts.url, **options))
        return guests[-1]

    yield new
    assert [error for one in guests for error in one.errors] == []


@pytest.fixture
def world(hosts):
    """An empty world in Foundry, with this server's module."""
    world = hosts.foundry_server.world = World(hosts.foundry_server.origin, hosts.foundry_folder)
    world.install(Client(hosts.url).get("/foundry/vespers.zip").content)
    return world


@pytest.fixture
def in_foundry(world, guest):
    """A user of that world, who has opened the module's window unless told not to."""

    def join(user, *, beside=None, opens=True, **who):
        one = guest(beside=beside)
        one.tab.goto(world.address(user, **who))
        one.tab.locator("#controls button").wait_for()
        if opens:
            one.tab.locator("#controls button").click()
            one.enter()
        return one

    return join


@pytest.fixture
def in_owlbear(hosts, guest):
    """A player in a room, whose window leaves the popover the least size that /embed takes."""

    def join(_name=None):
        one = guest()
        one.tab.set_viewport_size(SMALLEST)
        one.tab.goto(
            f"{hosts.owlbear}/owlbear.html?{urlencode({'manifest': f'{hosts.url}/owlbear/manifest.json'})}"
        )
        return one.enter()

    return join
