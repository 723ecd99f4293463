"""Servers start only for tests that ask for one of these fixtures. Each xdist worker has its own."""

import gc
import shutil
from contextlib import ExitStack

import pytest

from tests.support.browser import browser, chromium, running_browser  # noqa: F401 (fixtures)
from tests.support.servers import Databases, Deployment


def pytest_configure(config):
    config.addinivalue_line("markers", "full_chromium: this file needs what the headless shell lacks")
    gc.set_threshold(20_000, 20, 100)  # As for every `vespers` command.


@pytest.fixture(scope="session")
def databases(tmp_path_factory):
    """The session's Postgres. A test that stops Postgres makes its own `Databases` instead."""
    path = tmp_path_factory.mktemp("postgres")
    with Databases(path) as running:
        yield running
    shutil.rmtree(running.postgres.cluster.path)


@pytest.fixture(scope="session")
def server(databases, tmp_path_factory):
    """One API and one worker, shared by all tests that leave them running."""
    with Deployment(databases, tmp_path_factory.mktemp("server")) as deployment:
        deployment.ignore_outages()
        yield deployment


@pytest.fixture(scope="session")
def two_apis(databases, tmp_path_factory):
    """Two API processes on one database and no worker, shared by all tests that leave them running."""
    with Deployment(databases, tmp_path_factory.mktemp("two"), apis=2, workers=0) as deployment:
        deployment.ignore_outages()
        yield deployment


@pytest.fixture
def deploy(request, tmp_path_factory):
    """`deploy(apis=1, workers=1, env={...})` starts a deployment that is this test's alone.

    With `own_postgres=True`, the test may also stop or kill `deployment.databases.postgres`.
    """
    with ExitStack() as started:

        def start(*, own_postgres=False, **options):
            path = tmp_path_factory.mktemp("deployment")
            if own_postgres:
                started.callback(shutil.rmtree, path / "postgres", ignore_errors=True)
                databases = started.enter_context(Databases(path))
            else:
                databases = request.getfixturevalue("databases")
            return started.enter_context(Deployment(databases, path, **options))

        yield start


@pytest.fixture
def stores(deploy):
    """A fresh migrated database and an empty Redis, with no API or worker: `.database_url`, `.redis_url`."""
    return deploy(apis=0, workers=0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """Shows the end of the shared server's logs beside a failure."""
    report = yield
    if report.failed and (deployment := getattr(item, "funcargs", {}).get("server")):
        report.sections.append(("server logs", deployment.logs()[-6000:]))
    return report
