from contextlib import ExitStack

import pytest

from tests.support.receiver import ALLOW_LOOPBACK, Receiver
from tests.support.servers import Deployment


@pytest.fixture(scope="session")
def hooked(databases, tmp_path_factory):
    """Two workers that may deliver to loopback."""
    with Deployment(
        databases, tmp_path_factory.mktemp("hooked"), workers=2, env=ALLOW_LOOPBACK
    ) as deployment:
        yield deployment
        assert '"level":"error"' not in deployment.logs()


@pytest.fixture
def receive(hooked):
    """Starts receivers. Their webhooks go before they do, so nothing is sent to a port that is given up."""
    with ExitStack() as started:
        yield lambda *arguments, **options: started.enter_context(Receiver(*arguments, **options))
        hooked.sql("DELETE FROM webhooks")


@pytest.fixture
def inbox(hooked):
    """`inbox(Push)` starts a stand-in. As above, the channels go first."""
    with ExitStack() as started:
        yield lambda kind, **options: started.enter_context(kind(**options))
        hooked.sql("DELETE FROM channels")
